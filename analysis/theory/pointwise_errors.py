"""The graph Laplacian's errors on the test function of `pointwise.py`, with their constants."""

import numpy as np
from numpy.polynomial import Chebyshev

from analysis.common import Array, Row
from analysis.theory.expanded import exact_modes, neighbours, why_no_expansion
from analysis.theory.hand_settings import FitSettings, effective_size, signal_factor
from analysis.theory.pointwise import terms_at
from analysis.theory.sizes import predicted_row
from manifolds import Circle, Manifold, Sphere, get_manifold
from manifolds.convergence._exact.expansion import Expansion, between_views
from manifolds.convergence._exact.grid import COARSE
from manifolds.convergence._exact.modes import Modes, coordinates

_DEGREE = 40  # of the series in the height z
_BATCHES, _DRAWS, _MOST_QUERIES = 4, 128, 1000


def bias_constant(space: Manifold, alpha: float, wang: bool = False) -> float:
    """The largest bias over t, relative to the limit's peak, as t → 0.

    On a unit sphere the kernel acts as 1 + hΔ + h²(Δ²/2 + Δ), up to a factor, for h = t / 4. The
    walk takes g to K(a g) / K(a), where a = f (K f)^(-α) is expanded in the same way. Wang's
    operator has the further factor K(a) / √(K f).
    """
    factor = signal_factor(space)
    assert isinstance(factor, Circle | Sphere)
    z, tilt = Chebyshev([0, 1]), factor.tilt

    def laplacian(u: Chebyshev) -> Chebyshev:
        return (1 - z**2) * u.deriv(2) - factor.dim * z * u.deriv()

    def second(u: Chebyshev) -> Chebyshev:
        return laplacian(laplacian(u)) / 2 + laplacian(u)

    g, f = z + z**2 / 2, 1 + tilt * z
    a = Chebyshev.interpolate(lambda x: f(x) ** (1 - alpha), _DEGREE)
    change = -alpha * Chebyshev.interpolate(lambda x: a(x) * laplacian(f)(x) / f(x), _DEGREE)
    leading = laplacian(a * g) - g * laplacian(a)
    following = laplacian(change * g) - g * laplacian(change) + second(a * g) - g * second(a)
    x = np.linspace(-1, 1, 401)
    bias = (leading(x) * (change + laplacian(a))(x) / a(x) - following(x)) / a(x)
    if wang:
        bias -= leading(x) / a(x) * (laplacian(a)(x) / a(x) - laplacian(f)(x) / f(x))
    return float(np.abs(bias).max() / np.abs(leading(x) / a(x)).max() / 4)


def sup_errors(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    alpha: float,
    wang: bool,
    of_repeats: int,
) -> list[Row]:
    """For `sup_trial`: the exact bias, the diagonal, and the first order of the noise."""
    space, row = get_manifold(manifold), {"m_over_log_m": effective_size(m)}
    if reason := why_no_expansion(space, FitSettings(t, n, 2), m, alpha, COARSE):
        return [row | {"reason": reason}]
    exact, noise = exact_modes(space, t, n, 2, alpha, COARSE), np.random.default_rng(0)
    drawn = [
        _sup_draws(noise, space, exact, m, n, wang) for _ in range(_BATCHES if of_repeats else 1)
    ]
    return [row | predicted_row({"sup": np.concatenate(drawn)}, neighbours(exact, m), of_repeats)]


def _sup_draws(
    rng: np.random.Generator, space: Manifold, exact: Modes, m: int, n: int, wang: bool
) -> Array:
    """Noise changes P g by P(η g) - P g · P η, and Wang's operator has one more factor."""
    grid, sample = exact.grid, space.sample(min(m, _MOST_QUERIES), n, rng)
    expansion, placed = Expansion(exact, coordinates(sample)), exact.place(coordinates(sample))
    nodes, terms = len(grid.mass), terms_at(space, sample.signal)
    g = terms_at(space, grid.points[:, : sample.signal.shape[1]]).g[:, None]

    def step(functions: Array) -> Array:
        return expansion.step(functions)[nodes:]

    white = rng.standard_normal((nodes, _DRAWS)) / np.sqrt(grid.mass[:, None] * m)
    e = white - grid.mass @ white
    u = expansion.step(e / grid.balance[:, None])
    u *= (np.r_[grid.rate, placed.rate] / np.r_[grid.q, placed.q])[:, None]
    eta, mean = e - grid.alpha * u[:nodes], step(g)
    rough = terms.g[:, None] - mean - (step(eta * g) - mean * step(eta))
    own = 1 / n + (1 - 1 / n) * between_views(sample.views, grid.t)
    estimate = 4 / grid.t * rough / (1 + own * placed.balance / placed.rate / m)[:, None]
    if wang:
        estimate *= (placed.rate / np.sqrt(placed.q))[:, None] * (1 + step(eta) - u[nodes:] / 2)
    limit = terms.limit(grid.alpha)[:, None]
    return np.abs(estimate - limit).max(axis=0) / np.abs(limit).max()
