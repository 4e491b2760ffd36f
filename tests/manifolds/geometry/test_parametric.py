"""`Parametric` against references that share no code with it, and what it refuses."""

import numpy as np
import pytest
import shapes
from numpy import cos, pi, sin
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq
from scipy.special import jnp_zeros
from shapes import TURN, curve, surface

from manifolds import Circle, Parametric, Product, Sphere, check_manifold, get_manifold

COUNT = 21  # the constant and twenty more
WAVES = np.arange(COUNT)
SPIRAL = quad(lambda u: np.hypot(1, u), 1.5 * pi, 4.5 * pi)[0]


def loop(speed):
    """A closed curve is a circle of the same length."""
    length = quad(speed, *TURN, limit=500, epsabs=1e-12, epsrel=1e-12)[0]
    return (2 * pi * ((WAVES + 1) // 2) / length) ** 2


def segment(length):
    return (pi * WAVES / length) ** 2


def sums(first, second):
    return np.sort(np.add.outer(first, second), axis=None)[:COUNT]


def trefoil_speed(a):
    return np.linalg.norm([cos(a) + 4 * cos(2 * a), 4 * sin(2 * a) - sin(a), 3 * cos(3 * a)])


def bessel():
    roots = [jnp_zeros(order, 5) for order in [0, *np.repeat(range(1, 12), 2)]]
    return np.sort([0, *np.concatenate(roots) ** 2])[:COUNT]


def spheroid():
    """By Prüfer's angle, which passes a multiple of π/2 at the equator for each mode in turn."""

    def excess(value, order, turns):
        def slope(a, angle):
            speed = np.hypot(cos(a), 2 * sin(a))
            pull = value * sin(a) - order**2 / sin(a)
            return speed * (cos(angle) ** 2 / sin(a) + pull * sin(angle) ** 2)

        start = [np.arctan2(1, order)]
        end = solve_ivp(slope, (1e-5, pi / 2), start, "DOP853", rtol=1e-10, atol=1e-10).y[0, -1]
        return end - turns * pi / 2

    values = [0.0]
    for order in range(4):
        for turns in range(1 + (order == 0), 9):
            if excess(13, order, turns) > 0:
                values += [brentq(excess, 0.1, 13, (order, turns), xtol=1e-9)] * (1 + (order > 0))
    return np.sort(values)[:COUNT]


REFERENCES = {
    "ellipse": (shapes.ellipse, lambda: loop(lambda a: np.hypot(2 * sin(a), cos(a)))),
    "trefoil": (shapes.trefoil, lambda: loop(trefoil_speed)),
    "ripple": (
        shapes.ripple,
        lambda: loop(lambda a: np.hypot(1 + 0.02 * cos(40 * a), 0.8 * sin(40 * a))),
    ),
    "helix": (shapes.helix, lambda: segment(6 * pi * np.hypot(1, 0.3))),
    "cylinder": (shapes.cylinder, lambda: sums(loop(lambda a: 1), segment(3))),
    "swiss-roll": (shapes.swiss_roll, lambda: sums(segment(SPIRAL), segment(10))),
    "torus": (shapes.torus, lambda: get_manifold("torus").whole.eigenvalues(COUNT)),
    "sheared": (lambda: shapes.torus(1), lambda: get_manifold("torus").whole.eigenvalues(COUNT)),
    "sphere": (lambda: shapes.spheroid(1), lambda: Sphere().eigenvalues(COUNT)),
    "spheroid": (shapes.spheroid, spheroid),
    "disc": (shapes.disc, bessel),
}


@pytest.mark.parametrize(("shape", "reference"), REFERENCES.values(), ids=REFERENCES)
def test_the_first_twenty_eigenvalues(shape, reference):
    manifold = shape()
    assert manifold.eigenvalues(COUNT) == pytest.approx(reference(), rel=1e-7, abs=0)
    assert 0 < manifold.accuracy(COUNT) < 1e-6


@pytest.mark.parametrize("scale", [1e-4, 1e5])
def test_units_and_position_do_not_matter(scale):
    moved = curve(lambda a: [scale * (50 + 2 * cos(a)), scale * sin(a)])
    assert moved.eigenvalues(9) * scale**2 == pytest.approx(shapes.ellipse().eigenvalues(9))


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_a_density_enters_the_spectrum_unless_alpha_is_one(alpha):
    given = curve(lambda a: [cos(a), sin(a)], density=lambda u: 14 + 7 * cos(u[:, 0]))
    known, x = Circle(tilt=0.5), np.linspace(-7, 7, 9)
    assert given.eigenvalues(COUNT, alpha) == pytest.approx(known.eigenvalues(COUNT, alpha))
    assert given.density(x) == pytest.approx(known.density(x))
    kernels = (each.heat_kernel(x, x, 0.2, alpha) for each in (given, known))
    assert np.allclose(*kernels, atol=1e-7)


def test_the_heat_kernel_passes_through_a_pole():
    u = np.array([[0, 0], [0, 2], [0.1, 1], [2, 5], [pi, 3]])
    sphere = shapes.spheroid(1)
    x = sphere.embed(u)
    assert np.allclose(sphere.heat_kernel(u, u, 0.3), Sphere().heat_kernel(x, x, 0.3), atol=1e-6)


def test_samples_are_uniform_in_volume_and_not_in_the_parameters():
    radii = shapes.disc().sample(20_000, rng=0).signal[:, 1]
    assert np.mean(radii < 0.5) == pytest.approx(0.25, abs=0.015)


def test_a_boundary_is_told_from_a_pole():
    assert not shapes.spheroid().has_boundary
    assert shapes.spheroid(reach=pi / 2).has_boundary and shapes.helix().has_boundary


@pytest.mark.parametrize(
    "shape",
    [
        lambda: Product(shapes.ellipse(density=lambda u: 2 + sin(u[:, 0])), Circle(0.5)),
        shapes.helix,
        shapes.spheroid,
        shapes.saddle,
    ],
)
def test_the_contract_holds(shape):
    check_manifold(shape())


def line(formula, **more):
    return Parametric(formula, **{"bounds": [(0, 1)]} | more)


def band(a, w):
    return [(1 + w * cos(a / 2)) * cos(a), (1 + w * cos(a / 2)) * sin(a), w * sin(a / 2)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: curve(lambda a: [cos(a), sin(a)], (0, 6.28)), "periodic but does not close"),
        (lambda: curve(lambda a: [cos(a), sin(a)], periodic=False), "mark it periodic"),
        (lambda: curve(lambda a: [cos(a**2), sin(a**2)], (1, (1 + 2 * pi) ** 0.5)), "smoothly"),
        (lambda: curve(lambda a: [cos(a) ** 3, sin(a) ** 3]), "degenerate"),
        (lambda: curve(lambda a: [cos(a), 0 * a]), "degenerate"),
        (lambda: line(lambda u: (u - 0.31234) ** 3), r"degenerate near u = \(0.31"),
        (lambda: line(lambda u: 0 * u), "constant"),
        (lambda: surface(lambda x, y: [x + y, x + y], [(0, 1)] * 2, None), "degenerate"),
        (lambda: surface(band, [TURN, (-0.3, 0.3)], None), "Möbius"),
        (lambda: line(lambda u: np.hstack([u, u > 0.4])), "not smooth"),
        (lambda: line(lambda u: np.where(u > 0.5, np.nan, u)), "not finite"),
        (lambda: line(lambda u: u[:, 0]), r"points \(k, D\)"),
        (lambda: line(lambda u: u, bounds=(0, 1)), "bounds must list"),
        (lambda: line(lambda u: u, bounds=[(1, 0)]), "low < high"),
        (lambda: line(lambda u: u, bounds=[(0, 1)] * 4), "up to 3 parameters"),
        (lambda: line(lambda u: u, periodic=[True, False]), "each of the 1 sides"),
        (lambda: line(lambda u: u, density=lambda u: u[:, 0]), "positive"),
        (lambda: line(lambda u: u, density=lambda u: 1.0), r"numbers \(k,\)"),
        (lambda: shapes.spheroid().eigenvalues(3000), "do not converge"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_complex_values_are_refused():
    """Their real part alone would be another shape."""
    with pytest.raises(ValueError, match="embed must be real, not complex"):
        Parametric(lambda u: np.hstack([np.exp(1j * u), sin(u)]), [(0, 2 * pi)], [True])
