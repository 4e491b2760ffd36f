"""How large a correct estimator's error may be, for the few claims that predict no size.

These come from first-order perturbation on a flat space. They are ceilings, and each must pass a
correct estimator on a curved space too.
`error` is "values", "l2" or "sup", and `spectrum` holds at least one more value than `modes`.
"""

import numpy as np

from analysis.common import Array
from analysis.theory.hand_settings import GAP, FitSettings
from manifolds import Manifold
from manifolds.convergence._errors import eigenspaces

MARGIN = 1.5  # over an estimate of the mean error, for what that estimate leaves out
FEWEST_NEIGHBOURS = 10  # below this the graph is barely connected, and first order says nothing


def bias_ceiling(error: str, spectrum: Array, t: float, modes: int, boundary: bool) -> float:
    """P's eigenvalue is exp(-tλ/4) on a flat space, so μ is low by tλ/8; as much again is
    allowed for curvature. A boundary acts as if each end had moved by up to ε = √t / 2, which
    changes λ by 4ε / length and an eigenfunction by ε √λ."""
    top = spectrum[modes - 1]
    ends = 2 * np.sqrt(t * spectrum[1]) / np.pi if error == "values" else np.sqrt(t * top) / 2
    return float(t * top / 4 + boundary * ends)


def noise_ceiling(
    error: str, spectrum: Array, fit: FitSettings, m: float, space: Manifold, alpha: float = 1.0
) -> float:
    """Sampling disturbs the density by white noise of size 1/√m.

    With p the eigenvalue of P, the walk lets the share g = 2p (1 - αp⁴) of it through. The largest
    of a few eigenvalues then moves by 2g/√m, and an eigenfunction by that times λ / gap. A local
    mean over N neighbours adds √(tλ / 2N) to an eigenfunction, and a sample's weight with itself
    adds 1/N to both. The sup norm is allowed twice the L² norm.
    """
    return sampling_ceiling(error, spectrum, fit, m, neighbour_count(fit, m, space), alpha)


def sampling_ceiling(
    error: str, spectrum: Array, fit: FitSettings, m: float, neighbours: float, alpha: float = 1.0
) -> float:
    """The same, for a given number of neighbours."""
    t, _, modes = fit
    top = spectrum[modes - 1]
    p = np.exp(-t * top / 4)
    shift = 4 * p * (1 - alpha * p**4) / np.sqrt(m)
    if neighbours < FEWEST_NEIGHBOURS:
        return np.inf
    if error == "values":
        return float(MARGIN * (shift + 1 / neighbours))
    l2 = (
        np.hypot(shift * crowding(spectrum, modes), np.sqrt(t * top / (2 * neighbours)))
        + 1 / neighbours
    )
    return float(MARGIN * l2 * (1 if error == "l2" else 2))


def crowding(spectrum: Array, modes: int) -> float:
    """The largest λ / gap at the end of an eigenspace."""
    stops = [each.stop for each in eigenspaces(spectrum, modes, GAP)]
    return float(max(spectrum[k - 1] / (spectrum[k] - spectrum[k - 1]) for k in stops))


def neighbour_count(fit: FitSettings, m: float, space: Manifold) -> float:
    """A sample's weight to all others, in units of its weight with itself. That is 1 for the n
    pairs of a view with itself, and the kernel's mean over the fibre for the other pairs."""
    signal, fibre = mean_weights(fit.t, space)
    return m * signal * fibre / (1 / fit.n + (1 - 1 / fit.n) * fibre)


def mean_weights(t: float, space: Manifold) -> tuple[float, float]:
    """The kernel's mean over the signal factor, and over the fibre."""
    width = float(np.sqrt(np.pi * t))
    fibre = width ** (space.dim - space.signal_dim) * space.volume / space.whole.volume
    return width**space.signal_dim / space.volume, min(1.0, fibre)
