"""The estimator's graph Laplacian, applied to the test function of `analysis.theory.pointwise`."""

import math

import numpy as np
from scipy.optimize import newton

from analysis.common import Array, Row
from analysis.theory.hand_settings import effective_size, signal_factor
from analysis.theory.pointwise import ALPHAS, VIEWS, terms_at
from analysis.theory.pointwise_errors import bias_constant
from analysis.trials.mistakes import NO_MISTAKE, Mistake
from manifolds import Circle, Manifold, Sphere, get_manifold
from manifolds.learning import DiffusionMaps, integrated_kernel


def graph_laplacian(
    views: Array,
    values: Array,
    t: float,
    alpha: float,
    *,
    self_loops: bool = False,
    mistake: Mistake = NO_MISTAKE,
) -> Array:
    """4 (I - P) / t, by the estimator."""
    t, alpha = t * mistake.factor("bandwidth"), mistake.alpha(alpha)
    model = DiffusionMaps(1, bandwidth=t, alpha=alpha, self_loops=self_loops)
    return mistake.factor("operator", "bandwidth") * model.laplacian(views, values)


def theorem_1_factor(views: Array, t: float, self_loops: bool) -> Array:
    """Wang's point cloud operator, Σᵢ Wₓᵢ (g(x) - gᵢ) / (t √(Dₓ Dᵢ)) with D = W 1, is this times a
    quarter of the graph Laplacian for α = ½."""
    weights = integrated_kernel(views, t)
    if not self_loops:
        np.fill_diagonal(weights, 0.0)
    root = weights.sum(axis=1) ** -0.5
    return root * (weights @ root)


def operator_trial(rng: np.random.Generator, manifold: str, m: int, n: int, t: float) -> list[Row]:
    """The coefficients of -Δg and of the drift, by least squares over the samples. That averages
    away the noise at each point, which at feasible m is as large as the drift."""
    space, rows = get_manifold(manifold), []
    sample = space.sample(m, n, rng)
    terms = terms_at(space, sample.signal)
    for alpha in ALPHAS:
        estimate = graph_laplacian(sample.views, terms.g, t, alpha)
        scale, drift = np.linalg.lstsq(np.column_stack([terms.laplacian, terms.drift]), estimate)[0]
        row = {"alpha": alpha, "scale": scale, "drift": drift / scale, "true_drift": 2 - 2 * alpha}
        rows.append(row | {"true_scale": 1.0, "printed_scale": scale / 4})
        if alpha == 0.5:
            printed = -terms.limit(alpha)
            operator = theorem_1_factor(sample.views, t, self_loops=False) * estimate / 4
            rows[-1]["theorem_1_scale"] = operator @ printed / (printed @ printed)
    return rows


def sup_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, alpha: float, wang: bool
) -> list[Row]:
    """The largest error at any sample, relative to the limit's peak, of DWW's operator or of
    four times Wang's."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    terms = terms_at(space, sample.signal)
    estimate = graph_laplacian(sample.views, terms.g, t, alpha, self_loops=True)
    if wang:
        estimate *= theorem_1_factor(sample.views, t, self_loops=True)
    return [{"m_over_log_m": effective_size(m), "sup": _sup_error(estimate, terms.limit(alpha))}]


def operator_bias_trial(
    rng: np.random.Generator,
    manifold: str,
    t: float,
    alpha: float,
    wang: bool,
    mistake: Mistake = NO_MISTAKE,
) -> list[Row]:
    """The same error with no noise: the samples are the nodes of a quadrature rule. `leading` is
    its prediction."""
    space = get_manifold(manifold)
    signal, views = evenly_spread(space, t)
    terms = terms_at(space, signal)
    estimate = graph_laplacian(views, terms.g, t, alpha, self_loops=True, mistake=mistake)
    if wang:
        estimate *= theorem_1_factor(views, t, self_loops=True)
    errors = {
        "sup": _sup_error(estimate, terms.limit(alpha)),
        "leading": t * bias_constant(space, alpha, wang),
    }
    return [{"epsilon": math.sqrt(t) / 2, **errors}]


def evenly_spread(space: Manifold, t: float) -> tuple[Array, Array]:
    """Signals of equal mass, and their views.

    On a circle the signals are quantiles. On the sphere each is a parallel, at the two Gauss points
    of each of many bands of equal mass, and its views go round that parallel.
    """
    factor = signal_factor(space)
    assert isinstance(factor, Circle | Sphere)
    tilt, turn = factor.tilt, Circle().quadrature(math.ceil(8 / math.sqrt(t)))[0]
    ring = Circle().embed(turn)
    if isinstance(factor, Sphere):
        bands = math.ceil(4 / t)
        share = (
            np.arange(bands)[:, None] + 0.5 + np.array([-1, 1]) / math.sqrt(12)
        ).ravel() / bands
        z = newton(lambda x: (x + 1) / 2 + tilt * (x**2 - 1) / 4 - share, 2 * share - 1)[
            :, None, None
        ]
        views = np.concatenate([np.sqrt(1 - z**2) * ring, z * np.ones((len(ring), 1))], axis=2)
        return views[:, 0], views
    even = Circle().quadrature(4 * len(turn))[0][:, 0]
    signal = newton(lambda x: x + tilt * np.sin(x) - even, even)[:, None]
    # Every sample has the same few views, so the fibre gives each weight the same factor.
    nuisance = Circle().quadrature(VIEWS)[0] if space.dim > 1 else np.empty((1, 0))
    points = np.hstack(
        [np.repeat(signal, len(nuisance), axis=0), np.tile(nuisance, (len(signal), 1))]
    )
    return signal, space.whole.embed(points).reshape(len(signal), len(nuisance), -1)


def _sup_error(estimate: Array, limit: Array) -> float:
    return float(np.abs(estimate - limit).max() / np.abs(limit).max())
