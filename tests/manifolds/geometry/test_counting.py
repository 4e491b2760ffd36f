"""Counted samples, against closed forms and against real ones."""

import numpy as np
import pytest
import shapes
from scipy.special import ive

from manifolds import Circle, Interval, Mesh, Noisy, Parametric, Product, Sphere, get_manifold
from manifolds.convergence import ExactOperator, assert_rate, measure_errors
from manifolds.learning import DiffusionMaps

TURN = (0, 2 * np.pi)


def eigenvalues(space, t, count=4, m=10**18, rng=0):
    sample = space.sample_counts(m, t, rng)
    model = DiffusionMaps(count, bandwidth=t).fit(sample.views, sample_weight=sample.counts)
    return model.eigenvalues_


@pytest.mark.parametrize("m", [1, 7, 1e6, 10**17 + 3, 9 * 10**18])
@pytest.mark.parametrize("name", ["interval", "torus", "swiss-roll-2", "ellipsoid-sphere"])
def test_the_counts_are_positive_and_sum_to_m(name, m):
    space = get_manifold(name)
    sample, again = (space.sample_counts(m, 2.0, rng=0) for _ in range(2))
    assert sum(sample.counts.tolist()) == m and sample.counts.min() > 0
    assert np.array_equal(sample.counts, again.counts)
    first_views = space.whole.embed(np.hstack([sample.signal, sample.nuisance[:, 0]]))
    assert np.array_equal(sample.views[:, 0], first_views)


def test_a_sample_is_the_callers_own():
    Circle().sample_counts(10**6, 0.1, rng=0).signal[:] = 0
    assert np.ptp(Circle().sample_counts(10**6, 0.1, rng=0).signal) > 6


def test_the_largest_counts_have_a_binomials_variance():
    rng, m = np.random.default_rng(0), 9 * 10**18
    nodes = len(Circle().sample_counts(m, 50.0).counts)
    found = [Circle().sample_counts(m, 50.0, rng).counts - m // nodes for _ in range(500)]
    assert np.var(found) == pytest.approx(m / nodes * (1 - 1 / nodes), rel=0.04)


@pytest.mark.parametrize(
    ("space", "degrees"),
    [
        (Circle(), [1, 1, 2, 2]),
        (Sphere(), [1, 1, 1, 2]),
        (Product(Circle(), Interval(3.0)), [1, 1, 2, 2]),
    ],
    ids=str,
)
def test_many_give_the_exact_operator_of_the_signal(space, degrees):
    t, order = 0.1, (space.signal_dim - 1) / 2
    bessel = 4 * (1 - ive(np.add(degrees, order), 2 / t) / ive(order, 2 / t)) / t
    assert eigenvalues(space, t)[1:] == pytest.approx(bessel, rel=1e-6)


def warped(u):
    radius = 1 + 0.3 * np.cos(u[:, :1])
    return np.hstack(
        [np.cos(u[:, :1]), np.sin(u[:, :1]), radius * np.cos(u[:, 1:]), np.sin(u[:, 1:])]
    )


@pytest.mark.parametrize(
    ("fibre", "density", "accuracy"),
    [
        (TURN, None, 1e-4),
        (TURN, lambda u: np.exp(0.7 * np.cos(u[:, 1] - u[:, 0])), 1e-4),
        ((0, 2), lambda u: 1 + u[:, 1] / 4, 1e-3),
    ],
)
def test_even_views_stand_for_unlimited_ones_on_a_shape_that_is_no_product(
    fibre, density, accuracy
):
    space = Parametric(warped, [TURN, fibre], [True, fibre == TURN], density, nuisance=1)
    assert eigenvalues(space, 0.2) == pytest.approx(
        ExactOperator(space, 0.2, 5).eigenvalues, rel=accuracy
    )


def test_a_nuisance_of_two_parameters():
    def solid(u):
        return np.column_stack([np.cos(u[:, 0]), np.sin(u[:, 0]), u[:, 1:]])

    space = Parametric(solid, [TURN, (0, 0.3), (0, 0.5)], [True, False, False], nuisance=2)
    assert eigenvalues(space, 0.5, 2) == pytest.approx(eigenvalues(Circle(), 0.5, 2), rel=1e-5)


def test_a_rule_of_many_panels_is_as_exact_as_one():
    nodes, weights = Interval(2.0).quadrature(20_000)
    assert weights @ np.cos(5000 * nodes[:, 0]) == pytest.approx(np.sin(10_000) / 5000, abs=1e-12)


def test_a_mesh_is_counted_as_well_as_its_rule_allows():
    pytest.importorskip("igl")
    square = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
    flat = Product(Interval(), Interval()).whole
    assert eigenvalues(square, 0.05, 3) == pytest.approx(eigenvalues(flat, 0.05, 3), rel=3e-3)


@pytest.mark.filterwarnings("ignore:.*describe single samples")
def test_few_have_the_law_of_real_samples():
    space, t, m, rng = Circle(tilt=0.5), 0.2, 100, np.random.default_rng(0)
    model = DiffusionMaps(2, bandwidth=t)
    real = [model.fit(space.sample(m, rng=rng).views).eigenvalues_[1:] for _ in range(300)]
    counted = [eigenvalues(space, t, 2, m, rng)[1:] for _ in range(300)]
    assert np.all(np.abs(np.mean(real, 0) - np.mean(counted, 0)) < 0.3 * np.std(real, 0))
    assert np.std(counted, 0) == pytest.approx(np.std(real, 0), rel=0.25)


@pytest.mark.parametrize(
    ("space", "t"),
    [
        (Circle(), 1e-300),
        (Sphere(50), 1.0),
        (Interval(), 3e-9),
        (get_manifold("flat-torus-5-1").whole, 0.1),
        (get_manifold("torus"), 0.01),
        (Noisy(Circle()), 0.1),
    ],
    ids=str,
)
def test_what_cannot_be_counted_is_refused(space, t):
    with pytest.raises(ValueError, match="use real samples"):
        space.sample_counts(10**9, t)


@pytest.mark.parametrize("m", [0, -5, 2.5, 10**19, 10**400, np.nan, True, "7"])
def test_a_size_that_is_none_is_refused(m):
    with pytest.raises(ValueError, match="m must be a whole number"):
        Circle().sample_counts(m, 0.1)


def test_the_ellipsoid_has_simple_eigenvalues_and_a_rule_for_its_area():
    ellipsoid = get_manifold("nonuniform-ellipsoid")
    known = [0, 1.604174, 2.035117, 2.294367, 4.995710, 5.275385, 5.831567, 6.769314, 6.776465]
    assert ellipsoid.eigenvalues(9) == pytest.approx(known, abs=1e-6)
    nodes, volumes = ellipsoid.quadrature(40)
    assert volumes.sum() == pytest.approx(ellipsoid.volume, rel=1e-9)
    assert volumes @ ellipsoid.density(nodes) == pytest.approx(1, rel=1e-9)


@pytest.mark.parametrize(
    "measure", ["eigenvalues", "eigenvectors-sup", "eigenvectors-l2", "heat-kernel"]
)
@pytest.mark.parametrize(
    ("space", "last_t", "time"),
    [(shapes.ellipse(), 1e-3, 6.0), (get_manifold("torus"), 0.7, 100.0)],
    ids=str,
)
def test_a_user_asserts_a_theorems_slope(space, last_t, time, measure):
    sizes = np.array([1e13, 1e15, 1e18])
    x = sizes / np.log(sizes)
    slope = -2 / (4 * space.dim + 13)

    def estimator(m):
        return DiffusionMaps(4, bandwidth=last_t * (m / np.log(m) / x[-1]) ** slope)

    errors = measure_errors(space, estimator, sizes, 2, measure=measure, time=time, counted=True)
    assert_rate(x, errors, slope, tolerance=-0.05 * slope)
    with pytest.raises(AssertionError):
        assert_rate(x, errors, 1.15 * slope, tolerance=-0.05 * slope, kind="bound")


@pytest.mark.parametrize(
    ("estimator", "more", "cause"),
    [(DiffusionMaps(), {}, "bandwidth"), (DiffusionMaps(bandwidth=0.1), {"n_views": 3}, "n_views")],
)
def test_counting_needs_a_bandwidth_and_takes_no_views(estimator, more, cause):
    with pytest.raises(ValueError, match=cause):
        measure_errors(Circle(), estimator, [100, 200, 400], 2, counted=True, **more)
