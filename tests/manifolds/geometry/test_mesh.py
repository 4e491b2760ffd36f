"""`Mesh` against polyhedra whose spectra are known, and on files as programs write them."""

import pickle
from itertools import product

import numpy as np
import pytest
from numpy import pi

from manifolds import Circle, Mesh, Product, check_manifold

trimesh = pytest.importorskip("trimesh")
pytest.importorskip("igl")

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
    return Mesh(points, 2 * np.arange(sides)[:, None] + [0, 2, 3, 1])


def tube():
    around = 48 * 2 * np.sin(pi / 48)
    waves = product(range(-4, 5), range(5))
    return lowest((2 * pi * j / around) ** 2 + (pi * k / 3) ** 2 for j, k in waves)


def ell():
    points = [[1, 1], [0, 1], [0, 0], [1, 0], [2, 0], [2, 1], [1, 2], [0, 2]]
    return Mesh(points, [[0, 1, 2, 3], [0, 3, 4, 5], [0, 6, 7, 1]])


def square():
    return lowest(pi**2 * (j * j + k * k) for j, k in product(range(5), repeat=2))


KNOWN = {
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


def obj(corner="{}", faces=QUADS):
    lines = ["v {} {} {}".format(*x) for x in CORNERS] + ["vt 0 0", "vt 1 0", "vn 0 0 1"]
    for place, face in enumerate(faces):
        lines.append("f " + " ".join(corner.format(k + 1, place % 2 + 1) for k in face))
    return "\n".join(lines) + "\n"


def off(faces=QUADS):
    rows = [*CORNERS, *([len(face), *face] for face in faces)]
    return f"OFF\n8 {len(faces)} 0\n" + "".join(" ".join(map(str, x)) + "\n" for x in rows)


def ply(faces=QUADS):
    return (
        "ply\nformat ascii 1.0\nelement vertex 8\n"
        + "".join(f"property float {x}\n" for x in "xyz")
        + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
        + off(faces).split("\n", 2)[2]
    )


def exported(kind):
    return trimesh.creation.box().export(file_type=kind)


MIXED = [[0, 1, 3], [0, 3, 2], *QUADS[1:]]
FILES = {
    "quads.obj": obj,
    "seams.obj": lambda: obj("{}/{}"),
    "normals.OBJ": lambda: obj("{}/{}/1", MIXED),
    "relative.obj": lambda: obj(faces=np.array(QUADS) - 9),
    "materials.obj": lambda: "mtllib gone.mtl\n" + obj().replace("\nf 3", "\nusemtl red\nf 3"),
    "windows.obj": lambda: "\ufeff" + obj().replace("\n", " # é\r\n"),
    "tabs.obj": lambda: obj().replace("f 1 ", "  f\t1\t"),
    "mixed.off": lambda: off(MIXED),
    "quads.ply": ply,
    "binary.ply": lambda: exported("ply"),
    "binary.stl": lambda: exported("stl"),
    "text.stl": lambda: exported("stl_ascii"),
}


def written(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


@pytest.mark.parametrize("name", FILES)
def test_each_file_is_the_closed_cube(tmp_path, name):
    cube = Mesh.read(written(tmp_path, name, FILES[name]()))
    assert (cube.vertices.shape, cube.faces.shape) == ((8, 3), (12, 3))
    assert cube.volume == pytest.approx(6) and not cube.has_boundary


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cloud.obj", obj(faces=[]), "cloud.obj: the mesh has no faces"),
        ("nan.obj", obj().replace("v 1 1 1", "v nan 1 1"), "NaN"),
        ("beyond.obj", obj() + "f 1 2 99\n", "damaged"),
        ("short.off", off()[:-10], "ends early, with 5 of 6 faces"),
        ("short.ply", ply()[:-10], "ends early, with 5 of 6 faces"),
        ("large.off", "OFF\n200000 400000 0\n", "over 300,000 triangles"),
        ("words.ply", "hello", "no PLY file"),
        ("scene.glb", "", r"\.obj, \.off, \.ply, \.stl"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, name, content, message):
    with pytest.raises(ValueError, match=message):
        Mesh.read(written(tmp_path, name, content))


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
        ([[3, 0], [3, 1], [1, 1], [1, 4], [0, 4], [0, 0]], [range(6)], "not convex"),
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
