"""How many neighbours a sample has, and how large its sampling error may be at most.

These come from first-order perturbation on a flat space, for where no size can be predicted.
"""

import numpy as np

from manifolds import Manifold
from manifolds.analysis.common import GAP, Array, Fit
from manifolds.convergence import eigenspaces

FEWEST_NEIGHBOURS = 10  # below this the graph is barely connected, and first order says nothing
_MARGIN = 1.5  # over an estimate of the mean error, for what that estimate leaves out


def eigenvalue_noise(t: float, eigenvalue: float, m: float) -> float:
    """Sampling disturbs the density by white noise of size 1/√m. With p the eigenvalue of P, the
    walk lets the share g = 2p (1 - p⁴) through, and the worst of a few eigenvalues moves by 2g/√m.
    """
    p = np.exp(-t * eigenvalue / 4)
    return float(4 * p * (1 - p**4) / np.sqrt(m))


def sampling_ceiling(error: str, spectrum: Array, fit: Fit, m: float, neighbours: float) -> float:
    """For the `error` "values" or "l2". The `spectrum` has one more value than the fit has modes.

    An eigenfunction moves by an eigenvalue's noise times λ / gap. A local mean over N neighbours
    adds √(tλ / 2N) to that, and a sample's weight with itself adds 1/N to both.
    """
    if neighbours < FEWEST_NEIGHBOURS:
        return np.inf
    noise = eigenvalue_noise(fit.t, top := spectrum[fit.modes - 1], m)
    if error == "l2":
        local = np.sqrt(fit.t * top / (2 * neighbours))
        noise = np.hypot(noise * crowding(spectrum, fit.modes), local)
    return float(_MARGIN * (noise + 1 / neighbours))


def crowding(spectrum: Array, modes: int) -> float:
    """The largest λ / gap at the end of an eigenspace."""
    stops = [each.stop for each in eigenspaces(spectrum, modes, GAP)]
    return float(max(spectrum[k - 1] / (spectrum[k] - spectrum[k - 1]) for k in stops))


def neighbour_count(fit: Fit, m: float, space: Manifold) -> float:
    """A sample's weight to all others, in units of its weight with itself. That is 1 for the n
    pairs of a view with itself, and the kernel's mean over the fibre for the other pairs."""
    signal, fibre = mean_weights(fit.t, space)
    return m * signal * fibre / (1 / fit.n + (1 - 1 / fit.n) * fibre)


def mean_weights(t: float, space: Manifold) -> tuple[float, float]:
    """The kernel's mean over the signal factor, and over the fibre."""
    width = float(np.sqrt(np.pi * t))
    fibre = width ** (space.dim - space.signal_dim) * space.volume / space.whole.volume
    return width**space.signal_dim / space.volume, min(1.0, fibre)
