"""The references that the experiments lean on, against plainer derivations."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from manifolds import Circle, Interval, Sphere, get_manifold
from manifolds.analysis.cases import EXAMPLES, TORUS, signal_fit, whole_fit
from manifolds.analysis.common import GAP
from manifolds.analysis.theory.bias_constants import on_unit_sphere
from manifolds.analysis.trials.counted import counted_ball_normalised
from manifolds.analysis.trials.counted_views import weights_of_counted_views
from manifolds.analysis.trials.knn import excess_risks, nearest
from manifolds.analysis.trials.spectral import ball_normalised
from manifolds.convergence import ExactOperator, eigenspace_error
from manifolds.convergence._errors import eigenspaces
from manifolds.experiments.dww.theorem_2 import FOR_EIGENVALUES, FOR_EIGENVECTORS
from manifolds.experiments.wang import theorem_3
from manifolds.learning import DiffusionMaps, integrated_kernel


@pytest.mark.parametrize(
    ("space", "degrees"), [(Circle(), [0, 1, 1, 2, 2]), (Sphere(), [0, 1, 1, 1, 2, 2])]
)
def test_exact_operator_on_a_sphere_is_a_ratio_of_bessel_functions(space, degrees):
    bessel = [on_unit_sphere(space.dim, 0.3, degree) for degree in degrees]
    assert ExactOperator(space, 0.3, len(degrees)).eigenvalues == pytest.approx(bessel, rel=1e-7)


@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_exact_operator_on_the_torus_is_the_estimator_on_a_fine_grid(alpha):
    torus, angles = get_manifold("torus"), 2 * np.pi * np.arange(64) / 64
    grid = np.stack(np.meshgrid(angles, angles, indexing="ij"), axis=-1).reshape(-1, 2)
    views = torus.whole.embed(grid).reshape(64, 64, 3)
    model = DiffusionMaps(4, bandwidth=16, alpha=alpha).fit(views)
    exact = ExactOperator(torus, 16.0, 5, alpha=alpha)
    assert exact.eigenvalues == pytest.approx(model.eigenvalues_, rel=1e-7)
    vectors = exact.eigenvectors(angles[:, None])[:, 1:]
    assert eigenspace_error(model.embedding_, vectors, exact.eigenvalues[1:]) < 1e-6


def test_bias_at_a_boundary_has_its_known_size():
    interval = Interval(10.0)
    biases = [
        ExactOperator(interval, 4 * epsilon**2, 2).eigenvalues[1] / interval.eigenvalues(2)[1]
        for epsilon in (0.2, 0.1, 0.05)
    ]
    assert biases == pytest.approx([0.944, 0.971, 0.986], abs=1e-3)


def test_ball_counts_normalise_in_l2_whatever_the_density():
    sphere = get_manifold("nonuniform-sphere")
    points = sphere.sample(6000, rng=0).signal
    truth = sphere.eigenfunctions(points, 4)
    assert ball_normalised(7 * truth, points, t=0.1, dim=2) == pytest.approx(truth, rel=0.02)


def test_neighbours_and_risks_match_scikit_learn():
    rng = np.random.default_rng(0)
    points, queries, ks = rng.normal(size=(300, 3)), rng.normal(size=(45, 3)), np.array([1, 5, 21])
    neighbours = nearest(points, queries, 21)
    assert np.array_equal(neighbours, NearestNeighbors().fit(points).kneighbors(queries, 21)[1])
    labels, margin = rng.integers(2, size=(300, 2, 3), dtype=np.uint8), rng.uniform(-1, 1, (45, 3))
    for k, risks in zip(ks, excess_risks(neighbours, labels, margin, ks), strict=True):
        votes = KNeighborsClassifier(k).fit(points, labels.reshape(300, 6)).predict(queries)
        wrong = votes.reshape(45, 2, 3) != (margin > 0)[:, None]
        assert risks == pytest.approx((wrong * np.abs(margin)[:, None]).mean(axis=(0, 1)))


def test_a_balls_share_is_what_its_count_tends_to():
    """Against the area and the mean density of a cap, which a chord of ε cuts off a sphere."""
    sphere, t = get_manifold("nonuniform-sphere"), 0.08
    sample, ones = sphere.sample_counts(10**16, t, rng=0), np.ones((1, 1))
    heights = sample.signal[:, 2]
    in_caps = (1 + sphere.tilt * heights * (1 - t / 16)) / (4 * np.pi)
    right = np.sum(sample.counts / 10**16 / in_caps)
    found = counted_ball_normalised(ones.repeat(len(heights), 0), sphere, sample, t)[0, 0] ** -2
    assert found - 4 * np.pi == pytest.approx(right - 4 * np.pi, rel=0.03)


def test_counted_balls_see_curvature_as_real_ones_do():
    """On a circle a ball of radius ε holds an arc of 4 arcsin(ε/2)."""
    sample, t = Circle().sample_counts(10**16, 0.04, rng=0), 0.04
    found = counted_ball_normalised(np.ones((len(sample.counts), 1)), Circle(), sample, t)[0, 0]
    assert found**-2 / (2 * np.pi) - 1 == pytest.approx(0.05 / np.arcsin(0.05) - 1, rel=0.02)


@pytest.mark.parametrize(
    ("schedule", "root"),
    [(FOR_EIGENVALUES, 21), (FOR_EIGENVECTORS, 16), (theorem_3.SCHEDULE, 21)],
)
def test_schedules_are_the_printed_ones(schedule, root):
    few, many = (schedule.point(TORUS, m)["t"] for m in (10**4, 10**18))
    ratio = (np.log(1e18) / 1e18) / (np.log(1e4) / 1e4)
    assert np.sqrt(many / few) == pytest.approx(ratio ** (1 / root), rel=1e-5)


def test_counted_views_have_the_mean_weights_of_real_ones():
    space, t, n, rng = get_manifold("nonuniform-fibre"), 0.5, 3, np.random.default_rng(0)
    sample = space.sample(600, n, rng)
    counted = weights_of_counted_views(rng, space, sample.signal, n, t)
    real = integrated_kernel(sample.views, t)
    assert counted.mean() == pytest.approx(real.mean(), rel=0.03)
    assert counted.diagonal().mean() == pytest.approx(real.diagonal().mean(), rel=0.03)


@pytest.mark.parametrize("case", EXAMPLES)
def test_settings_follow_their_stated_rules(case):
    for fit, seen in (signal_fit(case), case.manifold), (whole_fit(case), case.manifold.whole):
        values = seen.eigenvalues(fit.modes + 1)
        assert fit.t * values[-2] / 4 < 0.25
        assert eigenspaces(values, fit.modes, GAP)[-1].stop == fit.modes
