"""`Parametric` with a nuisance: its limit, its sampler and what it refuses."""

import numpy as np
import pytest
import shapes
from numpy import cos, pi, sin
from scipy.special import i0, i1
from shapes import TURN, surface

from manifolds import Circle, Sphere, check_manifold, get_manifold
from manifolds.convergence import ExactOperator, Influence
from manifolds.experiments.beyond._shapes import by_longitude


def general(a, b):
    big, small = 1.5 + 0.3 * sin(a) * cos(b), 0.6 + 0.25 * cos(a)
    return [big * cos(a), big * sin(a), small * cos(b), small * sin(b)]


def area(a, b):
    """Of `general`, by hand."""
    along = (1.5 + 0.3 * sin(a) * cos(b)) ** 2 + (0.3 * cos(a) * cos(b)) ** 2 + (0.25 * sin(a)) ** 2
    across = (0.3 * sin(a) * sin(b)) ** 2 + (0.6 + 0.25 * cos(a)) ** 2
    return np.sqrt(along * across - (0.09 * cos(a) * cos(b) * sin(a) * sin(b)) ** 2)


def following(u):
    return np.exp(1.5 * cos(u[:, 1] - u[:, 0]))


@pytest.fixture(scope="module", params=["volume", "parameters"])
def dependent(request):
    density = following if request.param == "parameters" else lambda u: following(u) / area(*u.T)
    more = {"density": density, "nuisance": 1, "density_per": request.param}
    return surface(general, [TURN, TURN], [True, True], **more)


@pytest.mark.parametrize(
    ("alpha", "values"),
    [(0, [0.38252, 0.53857, 1.77359, 1.80729]), (1, [0.41386, 0.50043, 1.77529, 1.79311])],
)
def test_the_limit_is_the_restricted_laplacians(dependent, alpha, values):
    """The values are from a separate solve, to five places."""
    assert dependent.eigenvalues(5, alpha)[1:] == pytest.approx(values, abs=6e-6)


def test_each_view_is_drawn_given_its_signal(dependent):
    sample = dependent.sample(4000, n_views=2, rng=0)
    first, second = (sample.nuisance[:, k, 0] - sample.signal[:, 0] for k in (0, 1))
    assert cos([first, second]).mean(axis=1) == pytest.approx(i1(1.5) / i0(1.5), abs=0.03)
    assert abs(np.corrcoef(sin(first), sin(second))[0, 1]) < 0.06
    assert abs(np.mean(np.exp(1j * sample.signal))) < 0.05


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_wangs_torus(alpha):
    given, known = shapes.torus(nuisance=1, density_per="parameters"), get_manifold("torus")
    x = np.linspace(0, 6, 7)
    assert given.eigenvalues(9, alpha) == pytest.approx(known.eigenvalues(9, alpha), rel=1e-7)
    assert given.volume == pytest.approx(known.volume) and given.dim == 2 * given.signal_dim
    assert given.density(x) == pytest.approx(known.density(x))
    assert np.allclose(*(each.heat_kernel(x, x, 5, alpha) for each in (given, known)), atol=1e-7)


def test_two_parameters_of_signal_with_poles():
    def formula(a, b, c):
        return [sin(a) * cos(b), sin(a) * sin(b), cos(a), cos(c + b), sin(c + b)]

    sheared = surface(formula, [(0, pi), TURN, TURN], [False, True, True], nuisance=1)
    assert sheared.eigenvalues(9) == pytest.approx(Sphere().eigenvalues(9), rel=1e-7)
    assert not sheared.has_boundary


def test_two_parameters_of_nuisance():
    def formula(a, r, b):
        return [cos(a), sin(a), r * cos(b), r * sin(b)]

    tilted = {"density": lambda u: (2 + cos(u[:, 0])) * (1 + u[:, 1] ** 2), "nuisance": 2}
    solid = surface(formula, [TURN, (0, 1), TURN], [True, False, True], **tilted)
    assert solid.eigenvalues(7, 0) == pytest.approx(Circle(tilt=0.5).eigenvalues(7, 0), rel=1e-7)
    assert solid.sample(5, 3, rng=0).nuisance.shape == (5, 3, 2)


def test_the_whole_is_the_shape_with_no_nuisance():
    strip = shapes.moebius(nuisance=1)
    assert strip.whole.eigenvalues(6) == pytest.approx(shapes.moebius().eigenvalues(6))
    assert strip.whole.has_boundary and not strip.has_boundary
    assert strip.whole.accuracy(6) < 1e-6
    assert strip.whole == strip.whole != strip


def test_the_contract_holds_with_a_twist_and_a_dependence():
    check_manifold(shapes.moebius(nuisance=1, density=lambda u: 2 + u[:, 1] * sin(u[:, 0] / 2)))


def bias_in_views(n):
    return ExactOperator(by_longitude(), 0.1, 3, n_views=n).view_shift[1:]


def test_the_limit_for_two_views_by_a_sum_over_both():
    """On a ring every signal is alike, so λ₁ is the mean of 1 / ρ² under the walk's weight."""
    rho = 2 + cos(psi := np.linspace(*TURN, 200, endpoint=False))
    chance = np.exp(cos(psi)) / np.exp(cos(psi)).sum()
    p = chance / rho
    two, unlimited = chance * p * ((1 / np.add.outer(p, p)) @ chance) ** 2, chance * p
    ratio = np.average(rho**-2.0, weights=two) / np.average(rho**-2.0, weights=unlimited)
    assert bias_in_views(2) == pytest.approx(ratio - 1)


def test_the_bias_falls_like_one_over_n():
    many, more = bias_in_views(200), bias_in_views(400)
    assert many / more == pytest.approx(2, rel=0.01)


def disc(a, r):
    return [r * cos(a), r * sin(a)]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: surface(disc, [TURN, (0, 1)], [True, False], nuisance=1), "joins different"),
        (
            lambda: surface(lambda b, a: shapes.bottle(a, b), [TURN] * 2, [True] * 2, nuisance=1),
            "joins different signals",
        ),
        (lambda: shapes.torus(nuisance=2), "leaves none"),
        (lambda: shapes.torus(nuisance=True), "integer"),
        (lambda: shapes.torus(density_per="area"), "unknown density_per"),
        (lambda: Influence(shapes.torus(nuisance=1), 8.0, 3, n_views=3), "needs a Product"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
