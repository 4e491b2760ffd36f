"""The mean walk against the exact operator of the built-in manifolds, and against brute force."""

import numpy as np
import pytest
import shapes
from scipy.special import iv

from analysis.theory.derived import derived
from analysis.theory.exact import exact_operator
from analysis.theory.mean_walk import MeanWalk
from analysis.theory.outside import towards_the_limit
from manifolds import Circle, Noisy, get_manifold
from manifolds.learning import DiffusionMaps


@pytest.mark.parametrize("alpha", [0, 1])
def test_quadrature_over_the_fibre_gives_the_torus_its_closed_form(alpha):
    exact = exact_operator(get_manifold("torus"), 8.0, alpha, 5).eigenvalues
    for torus in get_manifold("torus"), shapes.torus(nuisance=1, density_per="parameters"):
        assert MeanWalk(torus, 8.0, 5, alpha).eigenvalues == pytest.approx(exact, rel=1e-4)


def test_even_noise_widens_the_kernel_of_a_circle():
    t, widened = 0.2, 0.2 + 4 * 0.05**2
    exact = 4 * (1 - iv(1, 2 / widened) / iv(0, 2 / widened)) / t
    assert MeanWalk(Noisy(Circle(), 0.05, 300), t, 3).eigenvalues[1:] == pytest.approx(exact)


def test_uneven_noise_weights_the_walk_as_in_a_fit():
    noisy = Noisy(Circle(), lambda x: 0.04 + 0.015 * x[:, 0], ambient=100)
    model = DiffusionMaps(2, bandwidth=0.3, self_loops=False)
    found = np.mean(
        [model.fit(noisy.sample(800, 2, rng=k).views).eigenvalues_ for k in range(6)], 0
    )
    predicted, clean = (
        MeanWalk(noisy, 0.3, 3, n=2).eigenvalues,
        MeanWalk(Circle(), 0.3, 3).eigenvalues,
    )
    assert found == pytest.approx(predicted, rel=0.03) and abs(predicted[2] / clean[2] - 1) > 0.1


def test_the_walk_reaches_the_limit_where_views_of_one_signal_differ_threefold_in_speed():
    bottle = shapes.klein(nuisance=1)
    *_, last = towards_the_limit(bottle, 0.4, 3, 1.0, {"limit": bottle.eigenvalues(3)})
    assert last["limit"] < 1e-3


def test_the_bandwidth_for_noise_in_many_coordinates_is_one_that_the_estimator_takes():
    noisy = Noisy(Circle(), sigma=0.05, ambient=2000)
    model = DiffusionMaps(2, bandwidth=derived(noisy).rough.t, self_loops=False)
    assert model.fit(noisy.sample(500, rng=0).views).eigenvalues_[1:] == pytest.approx(1, abs=0.3)
