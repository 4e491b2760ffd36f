"""Twisted and solid shapes, against references that share no code with `Parametric`."""

from itertools import product

import numpy as np
import pytest
import shapes
from numpy import cos, pi, sin
from scipy import sparse
from scipy.linalg import eigh
from scipy.optimize import brentq
from scipy.sparse.linalg import eigsh
from scipy.special import spherical_jn
from shapes import TURN, surface

from manifolds import Parametric, Sphere, check_manifold

COUNT = 11  # the constant and ten more


def by_cells(speed, ends, closes, rows, columns):
    """Finite volumes for the metric speed² da² + db², glued by (2π, b) ~ (0, -b)."""
    da, db = 2 * pi / rows, (ends[1] - ends[0]) / columns
    a, b = np.meshgrid(np.arange(rows) + 0.5, np.arange(columns) + 0.5, indexing="ij")
    a, b, cell = a * da, ends[0] + b * db, np.arange(rows * columns).reshape(rows, columns)
    inner = np.s_[:, : None if closes else -1]
    links = [
        (cell, np.vstack([cell[1:], cell[0, ::-1]]), db / da / speed(a + da / 2, b)),
        (cell[inner], np.roll(cell, -1, 1)[inner], (da / db * speed(a, b + db / 2))[inner]),
    ]
    i, j, weight = (np.concatenate([x.ravel() for x in each]) for each in zip(*links, strict=True))
    flows = sparse.coo_array((weight, (i, j)), (cell.size, cell.size))
    flows = flows + flows.T
    stiffness = sparse.diags_array(flows.sum(axis=1)) - flows
    mass = sparse.diags_array(speed(a, b).ravel() * da * db)
    start = np.random.default_rng(0).normal(size=mass.shape[0])
    values = eigsh(stiffness.tocsc(), 2 * COUNT, mass, sigma=-0.1, v0=start)[0]
    return np.sort(values)[:COUNT]


def romberg(*problem, columns):
    coarse, middle, fine = (by_cells(*problem, 64 * k, columns * k) for k in (1, 2, 4))
    return (64 * fine - 20 * middle + coarse) / 45


def moebius():
    return romberg(lambda a, w: np.hypot(2 + w * cos(a / 2), w / 2), (-1, 1), False, columns=20)


def klein():
    return romberg(lambda a, b: np.hypot(2 + cos(b), sin(b) / 2), TURN, True, columns=32)


def veronese(a, b):
    x = [sin(a) * cos(b), sin(a) * sin(b), cos(a)]
    return [p * q / 2**0.5 for p, q in product(x, x)]


def screwed(a, b):
    """A flat torus whose ends meet after 0.3 of a turn."""
    return [cos(a), sin(a), cos(b + 0.3 * a), sin(b + 0.3 * a)]


PROJECTIVE = np.repeat([0, 6, 20], [1, 5, 5])
SURFACES = {
    "Möbius strip": (shapes.moebius, moebius),
    "its sides swapped": (
        lambda: surface(lambda w, a: shapes.band(a, w), [(-1, 1), (-pi, pi)], [False, True]),
        moebius,
    ),
    "Klein bottle": (shapes.klein, klein),
    "its flip off centre": (
        lambda: surface(lambda a, b: shapes.bottle(a, b + 0.7), [TURN, TURN], [True, True]),
        klein,
    ),
    "a shift": (
        lambda: surface(screwed, [TURN, TURN], [True, True]),
        lambda: np.repeat([0, 1, 2, 4], [1, 4, 4, 2]),
    ),
    "an edge glued to itself": (
        lambda: surface(veronese, [(0, pi / 2), TURN], [False, True]),
        lambda: PROJECTIVE,
    ),
    "a twist between poles": (
        lambda: surface(veronese, [(0, pi), (0, pi)], [False, True]),
        lambda: PROJECTIVE,
    ),
}


@pytest.mark.parametrize(("shape", "reference"), SURFACES.values(), ids=SURFACES)
def test_a_twisted_surface(shape, reference):
    assert shape().eigenvalues(COUNT) == pytest.approx(reference(), rel=1e-6, abs=1e-10)


AXES = np.array([1, 1.1, 1.25, 1.5])


def ellipsoid():
    """Galerkin's method with the polynomials of degree 8 in space, and the metric by hand."""
    y, weights = Sphere(3).quadrature(26)
    powers = np.array([x for x in product(range(9), repeat=4) if sum(x) in (7, 8)])
    normals = y / AXES
    root = np.sqrt(weights * np.linalg.norm(normals, axis=1))[:, None]
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    table = y[:, :, None] ** np.arange(9)

    def monomials(exponents):
        return root * table[:, range(4), np.maximum(exponents, 0)].prod(axis=2)

    slopes = [
        powers[:, k] * monomials(powers - np.eye(4, dtype=int)[k]) / AXES[k] for k in range(4)
    ]
    outward = sum(normals[:, [k]] * slopes[k] for k in range(4))
    stiffness, values = sum(x.T @ x for x in slopes) - outward.T @ outward, monomials(powers)
    return eigh(stiffness, values.T @ values, eigvals_only=True)[:COUNT]


def ball():
    roots = [(1, 1, 3), (2, 2, 4), (0, 4, 5), (3, 4, 5)]
    found = [brentq(lambda x, k=k: spherical_jn(k, x, True), a, b) for k, a, b in roots]
    return np.repeat([0, *np.square(found)], [1, 3, 5, 1, 1])


def hopf(c, a, b):
    return [cos(c) * cos(a), cos(c) * sin(a), sin(c) * cos(b), sin(c) * sin(b)]


def polar(r, a, b):
    return [r * sin(a) * cos(b), r * sin(a) * sin(b), r * cos(a)]


THREE_SPHERE = np.repeat([0, 3, 8], [1, 4, 6])
SOLIDS = {
    "S³": (shapes.ellipsoid, lambda: THREE_SPHERE),
    "S³ by Hopf": (
        lambda: surface(hopf, [(0, pi / 2), TURN, TURN], [False, True, True]),
        lambda: THREE_SPHERE,
    ),
    "S³ by Euler": (
        lambda: surface(
            lambda c, a, b: hopf(c / 2, (a + b) / 2, (b - a) / 2),
            [(0, pi), TURN, (0, 4 * pi)],
            [False, True, True],
        ),
        lambda: THREE_SPHERE,
    ),
    "3-ellipsoid": (lambda: shapes.ellipsoid(AXES), ellipsoid),
    "ball": (lambda: surface(polar, [(0, 1), (0, pi), TURN], [False, False, True]), ball),
    "brick": (
        lambda: Parametric(lambda u: u, [(0, pi), (0, pi / 2), (0, pi / 3)]),
        lambda: sorted(a**2 + 4 * b**2 + 9 * c**2 for a, b, c in product(range(5), repeat=3))[:11],
    ),
}


@pytest.mark.parametrize(("shape", "reference"), SOLIDS.values(), ids=SOLIDS)
def test_three_parameters(shape, reference):
    manifold = shape()
    assert manifold.eigenvalues(COUNT) == pytest.approx(reference(), rel=1e-5, abs=1e-9)
    assert 0 < manifold.accuracy(COUNT) < 5e-5


def test_the_heat_kernel_of_a_solved_three_sphere():
    solved = shapes.ellipsoid()
    u = np.vstack([solved.sample(5, rng=0).signal, [0, 1, 2], [1, pi, 0]])
    exact = Sphere(3).heat_kernel(solved.embed(u), solved.embed(u), 0.7)
    assert np.abs(solved.heat_kernel(u, u, 0.7) - exact).max() < 1e-4 * exact.max()


def test_a_twisted_side_has_no_boundary():
    assert shapes.moebius().has_boundary and not shapes.klein().has_boundary
    assert not shapes.ellipsoid().has_boundary


@pytest.mark.parametrize("turns", [-3, -1, 1, 2])
def test_a_parameter_past_a_twisted_end_is_the_point_that_the_formula_gives(turns):
    u = shapes.klein().sample(20, rng=0).signal + np.array([2 * pi * turns, 0])
    assert shapes.klein().embed(u) == pytest.approx(np.column_stack(shapes.bottle(*u.T)))


def test_the_contract_holds_on_a_klein_bottle():
    check_manifold(shapes.klein())


def figure_eight(a, b):
    rho = 3 + cos(a / 2) * sin(b) - sin(a / 2) * sin(2 * b)
    return [rho * cos(a), rho * sin(a), sin(a / 2) * sin(b) + cos(a / 2) * sin(2 * b)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: surface(shapes.band, [TURN, (-0.5, 1)], [True, False]), "glued, but only whole"),
        (lambda: surface(shapes.band, [(0, 6), (-1, 1)], [True, False]), "even with a twist"),
        (lambda: surface(figure_eight, [TURN, TURN], [True, True]), "not one to one"),
        (lambda: surface(hopf, [(0, pi), TURN, TURN], [False, True, True]), "degenerate"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
