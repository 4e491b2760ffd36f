"""What the later experiments take as the truth, against plainer derivations."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import ndtr

from manifolds import Circle, Interval, Sphere, get_manifold
from manifolds.analysis.theory import printed
from manifolds.analysis.theory.bias_constants import on_unit_sphere
from manifolds.analysis.theory.knn import Family
from manifolds.analysis.theory.pointwise import ALPHAS, terms_at
from manifolds.analysis.trials.embeddings import explained_share
from manifolds.analysis.trials.pointwise import graph_laplacian
from manifolds.analysis.trials.tables import bayes_error, expected_error, voting
from manifolds.convergence import ExactOperator
from manifolds.experiments.dww.section_2 import geodesic_gaussian
from manifolds.learning import DiffusionMaps


@pytest.mark.parametrize("alpha", ALPHAS)
def test_the_pointwise_operator_is_the_one_that_the_estimator_diagonalises(alpha):
    views = get_manifold("nonuniform-signal").sample(200, 2, rng=0).views
    model = DiffusionMaps(1, bandwidth=0.3, alpha=alpha, self_loops=False).fit(views)
    vector = model.embedding_[:, 0]
    applied = graph_laplacian(views, vector, 0.3, alpha)
    assert applied == pytest.approx(model.eigenvalues_[1] * vector, abs=1e-9)


@pytest.mark.parametrize("alpha", ALPHAS)
@pytest.mark.parametrize("name", ["nonuniform-circle", "nonuniform-sphere"])
def test_the_pointwise_limit_agrees_with_the_spectrum(name, alpha):
    """The limit is self-adjoint, so its inner product with a mode is λ times that of g."""
    space = get_manifold(name)
    points, volumes = space.quadrature(48)
    weighted = space.eigenfunctions(points, 9, alpha).T * space.density(points) ** (2 - 2 * alpha)
    terms = terms_at(space, points)
    assert weighted * volumes @ terms.limit(alpha) == pytest.approx(
        space.eigenvalues(9, alpha) * (weighted * volumes @ terms.g), abs=1e-8
    )


@pytest.mark.parametrize("space", [Circle(), Sphere()])
def test_the_exact_walk_scales_a_harmonic_by_a_ratio_of_bessel_functions(space):
    walk, points = ExactOperator(space, 0.05, 1), space.sample(20, rng=0).signal
    stepped = walk.step(points, space.embed(walk.nodes))
    factor = 1 - 0.05 * on_unit_sphere(space.dim, 0.05, 1) / 4
    assert stepped == pytest.approx(factor * space.embed(points), abs=1e-8)


def test_all_views_are_a_fine_grid_of_views():
    torus, psi = get_manifold("torus"), 2 * np.pi * np.arange(64) / 64
    phi = torus.sample(40, rng=0).signal
    grid = np.stack(np.broadcast_arrays(phi, psi), axis=-1).reshape(-1, 2)
    model = DiffusionMaps(4, bandwidth=16).fit(torus.whole.embed(grid).reshape(40, 64, 3))
    assert ExactOperator(torus, 16.0, 5, signals=phi).eigenvalues == pytest.approx(
        model.eigenvalues_
    )


@pytest.mark.parametrize(("alpha", "excess"), [(0.0, -0.564), (0.5, -0.0187), (1.0, 0.727)])
def test_the_bias_at_a_boundary_is_of_order_epsilon_for_each_alpha(alpha, excess):
    """At a distance εx from the end the kernel has the mass q = Φ(x / √2). The stationary
    density differs from its inner value by a total of δ ε, which moves λ by -4 δ ε / length."""

    def density(x):
        def pull(y):
            return np.exp(-((x - y) ** 2) / 4) / ndtr(y / np.sqrt(2)) ** alpha

        return quad(pull, 0, x + 15)[0] / np.sqrt(4 * np.pi) / ndtr(x / np.sqrt(2)) ** alpha

    delta = quad(lambda x: density(x) - 1, 0, 15)[0]
    assert delta == pytest.approx(excess, rel=0.01)
    ratios = [
        (ExactOperator(Interval(1.0), 4 * x**2, 2, alpha=alpha).eigenvalues[1] / np.pi**2 - 1) / x
        for x in (0.005, 0.01)
    ]
    assert 2 * ratios[0] - ratios[1] == pytest.approx(-4 * delta, rel=0.01, abs=0.005)


@pytest.mark.parametrize("name", ["swiss-roll-1", "swiss-roll-2", "flat-torus", "sphere-circle"])
def test_the_geodesic_gaussian_is_the_heat_kernel_at_short_times(name):
    space = get_manifold(name)
    points, _ = space.quadrature(24)
    time, source = 1e-3 * space.volume ** (2 / space.signal_dim), points[[len(points) // 2]]
    truth = space.heat_kernel(source, points, time)
    assert geodesic_gaussian(space, source, points, time) == pytest.approx(
        truth, abs=0.005 * truth.max()
    )


def test_bayes_errors():
    on_torus = quad(lambda phi: min(np.sin(phi), 1 - np.sin(phi)), 0, np.pi / 2)[0] / (np.pi / 2)
    assert [bayes_error(get_manifold("torus"), delta) for delta in printed.DELTAS] == pytest.approx(
        [on_torus] * 4
    )
    assert bayes_error(get_manifold("swiss-roll-2"), 1) == pytest.approx(0.20495, abs=1e-5)


def test_rows_tied_at_the_kth_distance_all_vote_and_a_tied_vote_is_a_coin():
    train = np.repeat(np.arange(6.0), printed.VIEWS)[:, None]
    assert voting(train, np.zeros((1, 1))).tolist() == [[1] * 12 + [0] * 6]
    errors = [expected_error(np.array([[vote]]), np.array([0.9])) for vote in (4, 0, -2)]
    assert errors == pytest.approx([0.1, 0.5, 0.9])


@pytest.mark.parametrize("family", [Family(), Family(holder=0.5), Family(margin=0.5)])
def test_a_family_meets_its_holder_and_margin_conditions_at_every_frequency(family):
    theta, j = np.linspace(0, 2 * np.pi, 20_001), family.frequencies(8100)
    margins = family.margins(theta, j)
    for lag in (1, 30, 1000):
        change = np.abs(margins[lag:] - margins[:-lag]).max()
        assert change <= 1.5 * theta[lag] ** family.holder
    for level in (0.1, 0.3, 0.9):  # above the least amplitude, where the condition is tight
        mass = np.mean((margins != 0) & (np.abs(margins) <= level), axis=0).max()
        assert level**family.margin / 2 <= mass <= 1.2 * level**family.margin


def test_the_explained_share_is_that_of_the_variance():
    known, hidden = np.random.default_rng(0).normal(size=(2, 20_000, 1))
    shares = [explained_share(known, target) for target in (known, known + hidden, hidden)]
    assert shares == pytest.approx([1, 0.5, 0], abs=0.02)
