"""The influence function, against finite differences of a plain dense operator."""

import numpy as np
import pytest
import shapes
from scipy.spatial.distance import cdist
from scipy.special import ive

from manifolds import Circle, Interval, Product, Sample, Sphere, get_manifold
from manifolds.convergence import Influence, eigenvalue_error
from manifolds.learning import DiffusionMaps

ELLIPSE, T, COUNT = shapes.ellipse(), 0.4, 5


def plain(points, mass, alpha, less_diagonal=0.0):
    """The eigenvalues for points of any masses, from the definition."""
    W = np.exp(-cdist(points, points, "sqeuclidean") / T) - np.diag(less_diagonal / mass)
    A = W * mass * (W @ mass) ** -alpha
    walk = np.sort(np.linalg.eigvals(A / A.sum(axis=1, keepdims=True)).real)[::-1]
    return 4 * (1 - walk[:COUNT]) / T


def nodes(space, order=64):
    signal, volumes = space.quadrature(order)
    return signal, space.embed(signal), volumes * space.density(signal)


def as_sample(space, signal):
    return Sample(space.embed(signal)[:, None], signal, np.empty((len(signal), 1, 0)))


def test_its_eigenvalues_are_the_exact_operators():
    sphere = 4 * (1 - ive(np.array([0, 1, 1, 1, 2]) + 0.5, 2 / T) / ive(0.5, 2 / T)) / T
    assert Influence(Sphere(), T, 5).eigenvalues == pytest.approx(sphere, rel=1e-5)
    assert Influence(get_manifold("sphere-circle"), T, 4, n_views=3).eigenvalues == pytest.approx(
        sphere[:4], rel=1e-5
    )


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("space", [ELLIPSE, Interval(4.0)], ids=["ellipse", "interval"])
def test_it_is_the_derivative_in_the_mass_of_a_point(space, alpha):
    (_, points, mass), step = nodes(space), 1e-6
    sample = space.sample(4, rng=0)
    found = Influence(space, T, COUNT, alpha=alpha)(sample)
    for point, matrix in zip(sample.views, found, strict=True):
        more, less = (
            plain(np.vstack([points, point]), np.r_[mass, each], alpha) for each in (step, -step)
        )
        assert matrix.diagonal() == pytest.approx((more - less) / (2 * step), abs=2e-3)


@pytest.mark.parametrize("alpha", [0.0, 1.0])
@pytest.mark.parametrize("self_loops", [True, False])
def test_the_remainders_mean_is_half_the_mean_second_derivative(alpha, self_loops):
    """A repeated eigenvalue has no derivative, so the interval serves."""
    space, step, m = Interval(4.0), 1e-4, 10**4
    (signal, points, mass), influence = nodes(space, 32), Influence(space, T, COUNT, alpha=alpha)
    centre = plain(points, mass, alpha)
    bends = [
        sum(plain(points, mass + sign * step * one, alpha) - centre for sign in (1, -1)) / step**2
        for one in np.eye(len(mass))
    ]
    expected = mass @ np.array(bends) / 2
    # `predict` solves a small matrix, and so already has the second order among these modes.
    mixing = np.tensordot(mass, influence(as_sample(space, signal)) ** 2, 1)[:, 1:]
    gaps = (centre[:, None] - centre + np.diag([np.inf] * COUNT))[:, 1:]
    expected -= np.sum(mixing / gaps, axis=1)
    if not self_loops:
        expected += (plain(points, mass, alpha, less_diagonal=1e-7) - centre) / 1e-7
    mean, deviation = influence.remainder(m, self_loops=self_loops)
    assert np.all(np.abs(m * mean - expected)[1:] < 4 * m * deviation[1:] / 2048**0.5)


def test_its_mean_is_zero_and_its_mean_square_gives_the_standard_errors():
    influence, (signal, _, mass) = Influence(ELLIPSE, T, COUNT), nodes(ELLIPSE)
    at_nodes = influence(as_sample(ELLIPSE, signal))
    assert np.tensordot(mass, at_nodes, 1) == pytest.approx(0, abs=1e-4)
    squares = mass @ at_nodes.diagonal(axis1=1, axis2=2) ** 2
    assert influence.standard_errors(2000) == pytest.approx(np.sqrt(squares / 2000), abs=1e-5)


@pytest.mark.parametrize(
    ("space", "t", "count", "n"),
    [
        (Circle(), 0.6, 5, 1),
        (Product(ELLIPSE, Interval(2.0)), 1.0, 4, 3),
        (Product(ELLIPSE, Interval(2.0)), 1.0, 4, 1),
        (get_manifold("torus"), 48.0, 5, 1),
        (get_manifold("torus"), 12.0, 3, 3),
    ],
    ids=["repeated", "views", "whole", "whole-torus", "torus-views"],
)
def test_it_predicts_each_fit_and_how_the_fits_scatter(space, t, count, n):
    influence, m, repeats = Influence(space, t, count, n_views=n), 600, 60
    samples = [space.sample(m, n, rng=seed) for seed in range(repeats)]
    found = np.array(
        [DiffusionMaps(count - 1, bandwidth=t).fit(x.views).eigenvalues_ for x in samples]
    )
    predicted = np.array([influence.predict(each) for each in samples])
    left, (mean, deviation) = (found - predicted)[:, 1:], np.array(influence.remainder(m))[:, 1:]
    assert np.all(
        np.abs(left.mean(axis=0) - mean) < 4 * deviation / repeats**0.5 + 0.05 * abs(mean)
    )
    assert np.linalg.norm(left.std(axis=0)) == pytest.approx(np.linalg.norm(deviation), rel=0.35)
    scatter = np.linalg.norm(predicted - influence.eigenvalues) / repeats**0.5
    assert scatter == pytest.approx(np.linalg.norm(influence.standard_errors(m)), rel=0.25)


def test_a_count_may_cut_through_an_eigenspace():
    sample = Sphere().sample(500, rng=0)
    cut, whole = (Influence(Sphere(), T, count).predict(sample) for count in (3, 4))
    assert cut == pytest.approx(whole[:3])


def test_units_do_not_matter():
    small, large = (
        Influence(Circle(size), T * size**2, 3).predict(Circle(size).sample(300, rng=0)) * size**2
        for size in (1e-3, 1e3)
    )
    assert eigenvalue_error(small, large) < 1e-6


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Influence("torus", T, 3), "must be a manifold"),
        (lambda: Influence(Circle(), 0, 3), "bandwidth"),
        (lambda: Influence(Circle(), T, 1), "count"),
        (lambda: Influence(Circle(), T, 3, alpha=2), "alpha"),
        (lambda: Influence(Circle(), 1e-9, 3), "use a wider bandwidth"),
        (lambda: Influence(get_manifold("torus"), 0.01, 3), "over 60000 nodes"),
        (lambda: Influence(Circle(), 100, 9), "wipes out"),
        (lambda: Influence(Circle(), T, 3)(Circle().sample(9).views), "give the Sample"),
        (lambda: Influence(Circle(), T, 3)(Circle(2.0).sample(9)), "do not lie where"),
        (lambda: Influence(Circle(), T, 3)(Sphere().sample(9)), "must have shape"),
        (lambda: Influence(TUBE, T, 3).predict(TUBE.sample(9, 3)), "has 3 views"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


TUBE = Product(Circle(), Circle(0.5))
