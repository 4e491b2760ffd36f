"""`Mesh` against polyhedra whose spectra are known."""

import pickle
from itertools import product

import numpy as np
import pytest
from numpy import pi
from scipy.optimize import brentq
from scipy.sparse import diags, kronsum
from scipy.sparse.linalg import eigsh
from scipy.spatial.transform import Rotation
from scipy.special import j0, j1

from manifolds import Circle, ManifoldWarning, Mesh, Product, check_manifold
from manifolds.geometry._meshes.intrinsic import Triangulation

trimesh = pytest.importorskip("trimesh")
igl = pytest.importorskip("igl")

CORNERS = np.array(list(product((0, 1), repeat=3)))
QUADS = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
TETRAHEDRON = CORNERS[[0, 3, 5, 6]] / 2**0.5, [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]
SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]
COUNT = 11


def lowest(values):
    return np.sort(list(values))[:COUNT]


def tetrahedron():
    """It is half of a flat torus, and keeps one mode of each opposite pair."""
    waves = [(j, k) for j, k in product(range(-4, 5), repeat=2) if (j, k) >= (0, 0)]
    return lowest(4 * pi**2 / 3 * (j * j + j * k + k * k) for j, k in waves)


def prism(sides=48, height=3):
    """An open tube of long, thin faces, whose seam has its vertices twice."""
    angles = np.linspace(0, 2 * pi, sides + 1)
    points = [[np.cos(a), np.sin(a), h] for a in angles for h in (0, height)]
    return Mesh(points, 2 * np.arange(sides)[:, None] + [0, 2, 3, 1], join_twins=True)


def tube():
    around = 48 * 2 * np.sin(pi / 48)
    waves = product(range(-4, 5), range(5))
    return lowest((2 * pi * j / around) ** 2 + (pi * k / 3) ** 2 for j, k in waves)


def ell():
    points = [[1, 1], [0, 1], [0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [0, 2]]
    return Mesh(points, [[0, 1, 2, 3], [0, 3, 4, 5], [0, 6, 7, 1]])


def square():
    return lowest(pi**2 * (j * j + k * k) for j, k in product(range(5), repeat=2))


def fanned_square():
    """From one corner, to 300 points on each far side. Its faces are needles."""
    steps = np.linspace(0, 1, 301)
    rim = [*([1, y] for y in steps), *([x, 1] for x in steps[-2::-1])]
    return Mesh([[0, 0], *rim], [range(602)])


def capped_square(height):
    """One side has a flat face along it, and so has the diagonal."""
    points = [*SQUARE, [0.3, height], [0.6, 0.6 + height]]
    return Mesh(points, [[0, 1, 4], [4, 1, 2], [0, 4, 2], [0, 2, 5], [0, 5, 3], [5, 2, 3]])


SLIT = (
    [[0, 0], [1, 0], [1, 1], [-1, 1], [-1, -1], [1, -1], [1, 0]],
    [[0, k, k + 1] for k in range(1, 6)],
)

KNOWN = {
    "needles": (fanned_square, square),
    "slivers": (lambda: capped_square(1e-6), square),
    "tetrahedron": (lambda: Mesh(*TETRAHEDRON), tetrahedron),
    "tube": (prism, tube),
    "square": (lambda: Mesh(SQUARE, [[0, 1, 2, 3]]), square),
    "a face with no area": (
        lambda: Mesh([*SQUARE, [0.5, 0.5]], [[0, 1, 2], [0, 4, 3], [4, 2, 3], [0, 2, 4]]),
        square,
    ),
    # M. Dauge's benchmark for Maxwell's equations, whose first mode is singular at the corner.
    "L": (ell, lambda: [0, 1.47562182, 3.53403137, pi**2, pi**2, 11.38947940]),
}


@pytest.mark.parametrize(("shape", "reference"), KNOWN.values(), ids=KNOWN)
def test_the_error_is_within_the_stated_accuracy(shape, reference):
    mesh, exact = shape(), reference()
    assert mesh.accuracy(len(exact)) < 1e-3
    assert mesh.eigenvalues(len(exact)) == pytest.approx(exact, rel=mesh.accuracy(len(exact)))


@pytest.mark.parametrize("shape", [fanned_square, lambda: capped_square(1e-6)])
def test_points_are_followed_into_the_well_shaped_triangles(shape):
    mesh = shape()
    x = np.vstack([mesh.vertices, mesh.sample(2000, rng=0).signal])
    # The fourth mode is the only one with its eigenvalue.
    found = mesh.eigenfunctions(x, 4)[:, 3]
    assert found * np.sign(found[0]) == pytest.approx(2 * np.cos(pi * x[:, :2]).prod(1), abs=5e-3)


def test_the_flips_end_where_libigls_do():
    ball, rng = trimesh.creation.icosphere(2), np.random.default_rng(0)
    vertices = ball.vertices * [6, 1, 1] + rng.normal(0, 0.01, ball.vertices.shape)
    faces = np.array(ball.faces)
    theirs = igl.intrinsic_delaunay_cotmatrix(vertices, faces)[1]
    ours = Triangulation(vertices, faces).arrays()[2]
    assert np.sort(ours, axis=None) == pytest.approx(np.sort(theirs, axis=None))
    assert ours.sum() < 0.95 * igl.edge_lengths(vertices, faces).sum()


def test_a_closed_cylinder_of_thin_faces():
    """Its first mode goes like sin kz on the side and J₀(kr) on the caps, which must meet."""
    part = trimesh.creation.cylinder(radius=1, height=8, sections=200)
    k = brentq(lambda k: 1 / np.tan(4 * k) - j1(k) / j0(k), 0.2, 0.39)
    assert Mesh(part.vertices, part.faces).eigenvalues(2)[1] == pytest.approx(k**2, rel=1e-3)


def test_a_slit_stays_open_unless_it_is_to_be_joined():
    """The first mode changes its sign across the slit. So it is that of the upper half, held at 0
    on the other half of the axis, which finite differences give."""

    def by_differences(n):
        line = diags(
            [-1, np.r_[1, np.full(2 * n - 2, 2.0), 1], -1], [-1, 0, 1], (2 * n, 2 * n)
        ).tolil()
        short, held = line[:n, :n], np.zeros((n, 2 * n))
        short[-1, -1], held[0, :n] = 1, 2
        return n**2 * eigsh(kronsum(line, short) + diags(held.ravel()), 1, sigma=0)[0][0]

    with pytest.warns(ManifoldWarning, match="has a slit.*join_twins=True"):
        slit = Mesh(*SLIT)
    assert slit.eigenvalues(2)[1] == pytest.approx(
        2 * by_differences(80) - by_differences(40), rel=slit.accuracy(2)
    )
    whole = Mesh(*SLIT, join_twins=True)
    assert whole.eigenvalues(2)[1] == pytest.approx(pi**2 / 4, rel=1e-3)
    assert (slit.seams, slit.slits, whole.seams, whole.slits) == (0, 1, 1, 0)
    assert "slits kept" in repr(slit) and "seams joined" in repr(whole)
    with pytest.raises(ValueError, match="join_twins must be"):
        Mesh(*SLIT, join_twins="no")


def test_a_seam_between_pieces_closes_with_the_one_that_meets_it():
    ring = [[np.cos(a), np.sin(a)] for a in np.linspace(0, 2 * pi, 7)]
    side = [[*x, h] for x in ring for h in (0, 1)]
    faces = [*(2 * np.arange(6)[:, None] + [0, 2, 3, 1]), range(14, 20), range(20, 26)]
    points = [*side, *side[:12:2], *side[1:12:2]]
    assert not Mesh(points, faces).has_boundary
    with pytest.raises(ValueError, match="3 pieces"):
        Mesh(points, faces, join_twins=False)


def test_corners_that_only_touch_are_not_joined():
    points = [[0, 0, 0], [1, 0, 0], [2, 1, 0], [1, 2, 1], [0, 1, 0], [0, 0, 0]]
    strip = Mesh(points, [[0, 1, 2], [1, 2, 3], [1, 3, 4], [3, 4, 5]], join_twins=True)
    assert len(np.unique(strip.faces)) == 6


@pytest.mark.parametrize("pose", range(40))
def test_a_concave_polygon_keeps_its_area_in_any_pose(pose):
    outline = [[2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1], [0, 0], [1, 0]]
    turned = Rotation.random(random_state=pose).apply(np.pad(outline, ((0, 0), (0, 1))))
    mesh = Mesh(turned.round(4), [np.roll(range(8), pose)[:: (-1) ** (pose // 8)]])
    assert mesh.volume == pytest.approx(3, rel=1e-3)
    if pose % 7 == 0:
        assert mesh.eigenvalues(2)[1] == pytest.approx(1.475622, rel=1e-3)


def test_a_polygon_may_reach_a_hole_along_an_edge():
    points = [*np.multiply(SQUARE, 3), *np.add(SQUARE, 1)]
    assert Mesh(points, [[0, 1, 2, 3, 0, 4, 7, 6, 5, 4]]).volume == pytest.approx(8)


def test_the_heat_kernel_of_a_square_is_that_of_two_intervals():
    mesh = Mesh(SQUARE, [[0, 1, 2, 3]])
    x, waves = np.vstack([mesh.vertices, mesh.sample(20, rng=0).signal]), pi * np.arange(1, 30)
    factors = [np.cos(x[:, [k]] * waves) * np.exp(-0.02 * waves**2) for k in (0, 1)]
    exact = np.prod([1 + 2 * each @ each.T for each in factors], axis=0)
    assert np.abs(mesh.heat_kernel(x, x, 0.04) - exact).max() < 1e-3 * exact.max()


@pytest.mark.parametrize("scale", [1e-6, 1e5])
def test_units_and_position_do_not_matter(scale):
    moved = Mesh(scale * (TETRAHEDRON[0] + 300), TETRAHEDRON[1])
    assert moved.eigenvalues(COUNT) * scale**2 == pytest.approx(tetrahedron(), rel=1e-3)


def test_a_rule_with_fewer_nodes_than_faces_is_still_accurate():
    ball = trimesh.creation.icosphere(4)
    nodes, weights = Mesh(ball.vertices, ball.faces).quadrature(30)
    corners = ball.triangles
    middles = (corners + np.roll(corners, 1, axis=1)) / 2  # exact for quadratics
    wanted = ball.area_faces @ np.exp(3 * middles[..., 0]).mean(axis=1)
    assert len(nodes) < len(ball.faces) / 3 and weights.min() > 0
    assert weights @ np.exp(3 * nodes[:, 0]) == pytest.approx(wanted, rel=1e-5)


def test_it_keeps_its_contract_in_a_product_and_a_pickle():
    mesh = Mesh(SQUARE, [[0, 1, 2], [0, 2, 3]])
    check_manifold(Product(mesh, Circle()), count=6)
    assert pickle.loads(pickle.dumps(mesh)) == mesh
    with pytest.raises(ValueError, match="do not lie on"):
        mesh.eigenfunctions([[0.5, 0.5, 0.1]], 3)


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        ([*CORNERS, *CORNERS + 2], [*QUADS, *np.add(QUADS, 8)], "2 pieces"),
        ([*CORNERS, *CORNERS + 1], [*QUADS, *np.add(QUADS, 8)], "2 pieces"),
        ([*CORNERS, [-1, -1, 0]], [*QUADS, [0, 1, 8]], r"\(0, 0, 1\) lies in 3 faces"),
        (
            [[0, 0, 0], [1, 0, 0], [2, 1, 0], [1, 2, 1], [0, 1, 0]],
            [[0, 1, 2], [1, 2, 3], [1, 3, 4], [3, 4, 0]],
            "pinched at the vertex",
        ),
        ([[0, 0], [2, 1], [2, 0], [0, 2]], [range(4)], "crosses itself"),
        (SQUARE, [[0, 1, 2], [0, 1, 2]], "lie on each other"),
        (np.multiply(SQUARE, 1j), [range(4)], "not complex"),
        (CORNERS, np.empty((0, 3), int), "no faces"),
        (CORNERS, np.add(QUADS, 1), "from 0 to 7; one is 8"),
        (CORNERS, [[0, 1]], "three or more"),
        (CORNERS.T, QUADS, r"shape \(V, 3\)"),
        ([[0, 0], [1, 1], [2, 2]], [[0, 1, 2]], "no area"),
        (CORNERS, np.zeros((300_001, 3), int), "over 300,000 triangles"),
    ],
)
def test_what_is_no_surface_is_refused_with_the_cause(vertices, faces, message):
    with pytest.raises(ValueError, match=message):
        Mesh(vertices, faces)


def test_too_many_modes_are_refused_before_any_solve():
    with pytest.raises(ValueError, match="do not reach an accuracy"):
        Mesh(*TETRAHEDRON).eigenvalues(5000)
