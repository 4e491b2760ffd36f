"""The estimator's graph Laplacian, applied to the test function of `analysis.theory.pointwise`."""

import numpy as np

from manifolds.analysis.common import Array, Row, brief, effective_size
from manifolds.analysis.theory.pointwise import ALPHAS, Terms, exact_laplacian, terms_at
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study import Case


def graph_laplacian(views: Array, values: Array, t: float, alpha: float) -> Array:
    """4 (I - P) / t on real samples, with no diagonal in W."""
    return DiffusionMaps(1, bandwidth=t, alpha=alpha, self_loops=False).laplacian(views, values)


def theorem_1_factor(weights: Array, masses: Array) -> Array:
    """Wang's point cloud operator, Σᵢ Wₓᵢ (g(x) - gᵢ) / (t √(Dₓ Dᵢ)) with D = W 1, is this times a
    quarter of the graph Laplacian for α = ½. Each sample counts as often as its mass says."""
    root = (weights @ masses) ** -0.5
    return root * (weights @ (masses * root))


def coefficients(terms: Terms, estimate: Array, alpha: float) -> Row:
    """Those of -Δg and of the drift in an estimate, by least squares over the samples."""
    scale, drift = np.linalg.lstsq(np.column_stack([terms.laplacian, terms.drift]), estimate)[0]
    return {"alpha": alpha, "scale": scale, "drift": drift / scale}


def coefficients_trial(rng: np.random.Generator, manifold: Case, m: int, t: float) -> list[Row]:
    """On counted samples, beside the true ones."""
    space, rows = manifold.load(), []
    sample = space.sample_counts(m, t, rng)
    terms = terms_at(space, sample.signal)
    for alpha in ALPHAS:
        model = DiffusionMaps(1, bandwidth=t, alpha=alpha)
        estimate = model.laplacian(sample.views, terms.g, sample_weight=sample.counts)
        true = {"true_scale": 1.0, "true_drift": 2 - 2 * alpha}
        rows.append(coefficients(terms, estimate, alpha) | true)
    return rows


def operator_trial(rng: np.random.Generator, manifold: Case, m: int, n: int, t: float) -> list[Row]:
    """The coefficients on real samples. The fit averages away the noise at each point, which at
    feasible m is as large as the drift."""
    space, rows = manifold.load(), []
    sample = space.sample(m, n, rng)
    terms = terms_at(space, sample.signal)
    for alpha in ALPHAS:
        estimate = graph_laplacian(sample.views, terms.g, t, alpha)
        rows.append(coefficients(terms, estimate, alpha))
        if alpha == 0.5:
            printed = -terms.limit(alpha)
            weights = integrated_kernel(sample.views, t)
            np.fill_diagonal(weights, 0.0)
            operator = theorem_1_factor(weights, np.ones(m)) * estimate / 4
            rows[-1]["theorem_1_scale"] = operator @ printed / (printed @ printed)
    return rows


def sup_trial(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    t: float,
    alpha: float,
    drift: float,
    wang: bool = False,
) -> Row:
    """On counted samples: the largest error at any of them, relative to the limit's peak, of DWW's
    operator or of four times Wang's. The limit is -Δg plus `drift` times the drift."""
    space = manifold.load()
    sample = space.sample_counts(m, t, rng)
    terms, model = terms_at(space, sample.signal), DiffusionMaps(1, bandwidth=t, alpha=alpha)
    estimate = model.laplacian(sample.views, terms.g, sample_weight=sample.counts)
    if wang:
        estimate *= theorem_1_factor(integrated_kernel(sample.views, t), sample.counts / m)
    limit = terms.laplacian + drift * terms.drift
    error = brief({"sup": np.abs(estimate - limit).max() / np.abs(limit).max()})
    return {"m_over_log_m": effective_size(m), "epsilon": np.sqrt(t) / 2, **error}


def noise_trial(rng: np.random.Generator, manifold: Case, m: int, t: float) -> list[Row]:
    """On counted samples: the root mean square distance from the exact operator at the same t."""
    space, rows = manifold.load(), []
    sample = space.sample_counts(m, t, rng)
    g = terms_at(space, sample.signal).g
    for alpha in 0.0, 1.0:
        model = DiffusionMaps(1, bandwidth=t, alpha=alpha)
        miss = model.laplacian(sample.views, g, sample_weight=sample.counts)
        miss -= exact_laplacian(space, sample.signal, t, alpha)
        noise = brief({"noise": np.sqrt(sample.counts / m @ miss**2)})
        rows.append({"alpha": alpha, "epsilon": np.sqrt(t) / 2, **noise})
    return rows
