"""The graph Laplacian, applied to the test function of `analysis.theory.pointwise`."""

import numpy as np

from analysis.common import Array, Row
from analysis.theory.hand_settings import effective_size
from analysis.theory.pointwise import ALPHAS, Terms, terms_at
from manifolds import get_manifold
from manifolds.learning import integrated_kernel


def graph_laplacian(weights: Array, g: Array, t: float, alpha: float) -> Array:
    """4 (I - P) g / t."""
    balance = weights.sum(axis=1) ** -alpha
    return 4 * (g - weights @ (balance * g) / (weights @ balance)) / t


def theorem_1_operator(weights: Array, g: Array, t: float) -> Array:
    """Wang's point cloud operator: Σᵢ Wₓᵢ (g(x) - gᵢ) / (t √(Dₓ Dᵢ)), with D = W 1."""
    root = weights.sum(axis=1) ** -0.5
    return root * (g * (weights @ root) - weights @ (root * g)) / t


def operator_trial(rng: np.random.Generator, manifold: str, m: int, n: int, t: float) -> list[Row]:
    """The coefficients of -Δg and of the drift, by least squares over the samples. That averages
    away the noise at each point, which at feasible m is as large as the drift."""
    terms, weights = sampled_terms(rng, manifold, m, n, t, self_loops=False)[1:]
    design, rows = np.column_stack([terms.laplacian, terms.drift]), []
    for alpha in ALPHAS:
        scale, drift = np.linalg.lstsq(design, graph_laplacian(weights, terms.g, t, alpha))[0]
        row = {"alpha": alpha, "scale": scale, "drift": drift / scale, "true_drift": 2 - 2 * alpha}
        rows.append(row | {"true_scale": 1.0, "printed_scale": scale / 4})
    printed, operator = -terms.limit(0.5), theorem_1_operator(weights, terms.g, t)
    rows[1]["theorem_1_scale"] = operator @ printed / (printed @ printed)
    return rows


def sup_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, alpha: float, wang: bool
) -> list[Row]:
    """The largest error at any sample, relative to the limit's peak, of DWW's operator or of
    four times Wang's."""
    terms, weights = sampled_terms(rng, manifold, m, n, t, self_loops=True)[1:]
    if wang:
        estimate = 4 * theorem_1_operator(weights, terms.g, t)
    else:
        estimate = graph_laplacian(weights, terms.g, t, alpha)
    error = np.abs(estimate - terms.limit(alpha)).max() / np.abs(terms.limit(alpha)).max()
    return [{"m_over_log_m": effective_size(m), "sup": error}]


def sampled_terms(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, *, self_loops: bool
) -> tuple[Array, Terms, Array]:
    """The signal of m new samples, the test function's terms there, and their weights W."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    weights = integrated_kernel(sample.views, t)
    if not self_loops:
        np.fill_diagonal(weights, 0.0)
    return sample.signal, terms_at(space, sample.signal), weights
