"""The graph Laplacian applied to one test function, on a unit circle or sphere with density
f ∝ 1 + a z.

The function is g = z + z²/2, where z is the height. Its limit has a closed form:

    -(1/w) div(w ∇g) = -Δg + (2 - 2α) · drift,    drift = -∇log f · ∇g
"""

from typing import NamedTuple

import numpy as np

from analysis.theory.cases import signal_factor
from analysis.theory.exact import exact_walk
from analysis.theory.schedules import effective_size
from manifolds import Circle, Manifold, Sphere, get_manifold
from manifolds._common import Array
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study._plan import Row

ALPHAS = (0.0, 0.5, 1.0)
_QUERIES = 256


class Terms(NamedTuple):
    """g, |∇g|², -Δg and the drift, at some points."""

    g: Array
    steepness: Array
    laplacian: Array
    drift: Array

    def limit(self, alpha: float) -> Array:
        return self.laplacian + (2 - 2 * alpha) * self.drift


def terms_at(space: Manifold, signal: Array) -> Terms:
    factor = signal_factor(space)
    assert isinstance(factor, Circle | Sphere) and factor.radius == 1
    z = np.cos(signal[:, 0]) if isinstance(factor, Circle) else signal[:, -1]
    across = 1 - z**2  # |∇z|²
    drift = -factor.tilt / (1 + factor.tilt * z) * across * (1 + z)
    return Terms(z + z**2 / 2, across * (1 + z) ** 2, factor.dim * z * (1 + z) - across, drift)


def graph_laplacian(weights: Array, g: Array, t: float, alpha: float) -> Array:
    """4 (I - P) g / t."""
    balance = weights.sum(axis=1) ** -alpha
    return 4 * (g - weights @ (balance * g) / (weights @ balance)) / t


def theorem_1_operator(weights: Array, g: Array, t: float) -> Array:
    """Wang's point cloud operator: Σᵢ Wₓᵢ (g(x) - gᵢ) / (t √(Dₓ Dᵢ)), with D = W 1."""
    root = weights.sum(axis=1) ** -0.5
    return root * (g * (weights @ root) - weights @ (root * g)) / t


def exact_laplacian(space: Manifold, signal: Array, t: float, alpha: float) -> Array:
    walk = exact_walk(space, t, alpha)
    mean = walk.step(signal, terms_at(space, walk.nodes).g[:, None])[:, 0]
    return 4 * (terms_at(space, signal).g - mean) / t


def operator_trial(rng: np.random.Generator, manifold: str, m: int, n: int, t: float) -> list[Row]:
    """The coefficients of -Δg and of the drift, by least squares over the samples. That averages
    away the noise at each point, which at feasible m is as large as the drift."""
    terms, weights = _draw(rng, manifold, m, n, t, self_loops=False)[1:]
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
    terms, weights = _draw(rng, manifold, m, n, t, self_loops=True)[1:]
    if wang:
        estimate = 4 * theorem_1_operator(weights, terms.g, t)
    else:
        estimate = graph_laplacian(weights, terms.g, t, alpha)
    error = np.abs(estimate - terms.limit(alpha)).max() / np.abs(terms.limit(alpha)).max()
    return [{"m_over_log_m": effective_size(m), "sup": error}]


def operator_bias_trial(rng: np.random.Generator, manifold: str, t: float) -> list[Row]:
    """The same error with infinitely many samples. Nothing is random."""
    space, rows = get_manifold(manifold), []
    points, _ = space.quadrature(128 if space.signal_dim == 1 else 24)
    for alpha in ALPHAS:
        limit = terms_at(space, points).limit(alpha)
        error = np.abs(exact_laplacian(space, points, t, alpha) - limit).max() / np.abs(limit).max()
        rows.append({"alpha": alpha, "epsilon": np.sqrt(t) / 2, "sup": error})
    return rows


def noise_trial(rng: np.random.Generator, manifold: str, m: int, t: float) -> list[Row]:
    """The root mean square distance from the exact operator at the same t."""
    signal, terms, weights = _draw(rng, manifold, m, 1, t, self_loops=False)
    rows = []
    for alpha in ALPHAS:
        exact = exact_laplacian(get_manifold(manifold), signal[:_QUERIES], t, alpha)
        miss = graph_laplacian(weights, terms.g, t, alpha)[:_QUERIES] - exact
        rows.append({"alpha": alpha, "epsilon": np.sqrt(t) / 2, "noise": np.sqrt(np.mean(miss**2))})
    return rows


def predicted_noise(space: Manifold, m: int, t: float, alpha: float) -> float:
    """To first order, and with no fitted constant.

    The error at x is ∇g · ∇ of the sampling noise in the density, smoothed by the kernel. At
    the frequency where P has the eigenvalue p, that smoothing is p (1 - αp): the density
    estimate takes part of the noise away again. Its square integrates to three Gaussians.
    """
    points, volumes = space.quadrature(32)
    energy, power = volumes @ terms_at(space, points).steepness, space.dim / 2 + 1
    kept = 1 - 2 * alpha * (2 / 3) ** power + alpha**2 * (1 / 2) ** power
    return float(np.sqrt(4 * energy * kept / (m * t * (2 * np.pi * t) ** (space.dim / 2))))


def density_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, alpha: float
) -> list[Row]:
    """The second eigenvalue on a circle, which the density moves most."""
    space = get_manifold(manifold)
    model = DiffusionMaps(2, bandwidth=t, alpha=alpha, self_loops=False)
    estimate = model.fit(space.sample(m, n, rng).views).eigenvalues_[2]
    truths = {"own": space.eigenvalues(3, alpha)[2], "beltrami": space.eigenvalues(3)[2]}
    return [{"estimate": estimate, **truths}]


def own_operator_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """On any manifold, with the eigenfunctions of each α's limit as the test functions."""
    space = get_manifold(manifold)
    sample, rows = space.sample(m, n, rng), []
    weights = integrated_kernel(sample.views, t)
    np.fill_diagonal(weights, 0.0)
    for alpha in ALPHAS:
        functions = space.eigenfunctions(sample.signal, modes, alpha)
        limit = functions * space.eigenvalues(modes, alpha)
        estimate = np.column_stack([graph_laplacian(weights, g, t, alpha) for g in functions.T])
        errors = {
            "l2": np.linalg.norm(estimate - limit) / np.linalg.norm(limit),
            "scale": np.vdot(estimate, limit) / np.vdot(limit, limit),
        }
        rows.append({"alpha": alpha, "m_over_log_m": effective_size(m), **errors})
    return rows


def _draw(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, *, self_loops: bool
) -> tuple[Array, Terms, Array]:
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    weights = integrated_kernel(sample.views, t)
    if not self_loops:
        np.fill_diagonal(weights, 0.0)
    return sample.signal, terms_at(space, sample.signal), weights
