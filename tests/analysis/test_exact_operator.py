"""The exact operator on any fibre and under noise, against closed forms and brute force."""

import numpy as np
import pytest
import shapes
from scipy.special import iv

from manifolds import Circle, Noisy, get_manifold
from manifolds.analysis.outside import outside_trial
from manifolds.analysis.theory.outside import predicted_errors, towards_the_limit
from manifolds.convergence import ExactOperator
from manifolds.experiments.beyond.outside_the_model import rough_fit
from manifolds.learning import DiffusionMaps
from manifolds.study import Case


@pytest.mark.parametrize("alpha", [0, 1])
def test_quadrature_over_the_fibre_gives_the_torus_its_closed_form(alpha):
    exact = ExactOperator(get_manifold("torus"), 8.0, 5, alpha=alpha).eigenvalues
    torus = shapes.torus(nuisance=1, density_per="parameters")
    assert ExactOperator(torus, 8.0, 5, alpha=alpha).eigenvalues == pytest.approx(exact, rel=1e-4)


def test_even_noise_widens_the_kernel_of_a_circle():
    t, widened = 0.2, 0.2 + 4 * 0.05**2
    exact = 4 * (1 - iv(1, 2 / widened) / iv(0, 2 / widened)) / t
    assert ExactOperator(Noisy(Circle(), 0.05, 300), t, 3).eigenvalues[1:] == pytest.approx(exact)


def test_uneven_noise_weights_the_walk_as_in_a_fit():
    noisy = Noisy(Circle(), lambda x: 0.04 + 0.015 * x[:, 0], ambient=100)
    model = DiffusionMaps(2, bandwidth=0.3, self_loops=False)
    found = np.mean(
        [model.fit(noisy.sample(800, 2, rng=k).views).eigenvalues_ for k in range(6)], 0
    )
    predicted, clean = (
        ExactOperator(noisy, 0.3, 3, n_views=2).eigenvalues,
        ExactOperator(Circle(), 0.3, 3).eigenvalues,
    )
    assert found == pytest.approx(predicted, rel=0.03) and abs(predicted[2] / clean[2] - 1) > 0.1


def test_the_walk_reaches_the_limit_where_views_of_one_signal_differ_threefold_in_speed():
    *_, last = towards_the_limit(None, Case("bottle", shapes.klein(nuisance=1)), 0.4, 3)
    assert last["limit"] < 1e-3


def test_the_bandwidth_for_noise_in_many_coordinates_is_one_that_the_estimator_takes():
    noisy = Noisy(Circle(), sigma=0.05, ambient=2000)
    model = DiffusionMaps(2, bandwidth=rough_fit(Case("noisy", noisy)).t, self_loops=False)
    assert model.fit(noisy.sample(500, rng=0).views).eigenvalues_[1:] == pytest.approx(1, abs=0.3)


def test_the_ceiling_allows_for_the_dimming_that_noise_in_many_coordinates_brings():
    """With it the error is four times that of the clean circle, whose own ceiling it exceeds."""
    rng, point = np.random.default_rng(0), {"m": 600, "n": 1, "t": 0.1, "modes": 3}
    clean, noisy = Case("clean", Circle()), Case("noisy", Noisy(Circle(), 0.04, 400))
    error = np.mean([outside_trial(rng, noisy, **point)["values"] for _ in range(20)])
    rows = [predicted_errors(rng, case, **point, of_repeats=20) for case in (clean, noisy)]
    without, allowed = (row["values_tolerance"] for row in rows)
    assert without < error < rows[1]["values"] + allowed < 3 * error
