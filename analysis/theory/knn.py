"""The worst-case excess risk of k-NN, as Wang's Theorem 2 and a flat space predict it.

One smooth regression function is too easy: with the best k its risk falls like 1/s in every
dimension, and the theorem's k forces the predicted slope on any representation. So the risk here is
the greatest over the family

    γⱼ = ½ + sin(jθ) / (2 jᵃ),    j = 1, 2, …

where θ, the phase, is arc length along the signal factor, scaled to 2π, or its like on a
surface. The Hölder exponent is a. For a margin exponent β, γⱼ is ½ outside a share j^(-aβ) of the
phases.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import pdist
from scipy.special import gamma, hyp0f1, ndtr

from manifolds import Circle, Manifold, Sphere
from manifolds.analysis.common import Array


class Family(NamedTuple):
    """The Hölder exponent a ≤ 1 and the margin exponent β ≤ 1."""

    holder: float = 1.0
    margin: float = 0.0

    def frequencies(self, s: int) -> np.ndarray:
        """The worst j grows no faster than s^(1/(2a+1)). For a = 1 these end at 45 when
        s = 16,000; for a rougher family they are thinned to as many."""
        most, count = (round(1.8 * s ** (1 / (2 * a + 1))) for a in (self.holder, 1))
        return (
            np.unique(np.geomspace(1, most, count).round())
            if most > count
            else np.arange(1, most + 1)
        )

    def share(self, j: np.ndarray) -> Array:
        """A whole number of half waves, so that γ stays continuous."""
        return np.round(2 * j ** (1 - self.holder * self.margin)) / (2 * j)

    def margins(self, theta: Array, j: np.ndarray) -> Array:
        """2γⱼ - 1, of shape (points, frequencies)."""
        inside = theta[:, None] <= 2 * np.pi * self.share(j)
        return np.sin(np.outer(theta, j)) / j**self.holder * inside


LIPSCHITZ = Family()
_MATCHED_AT = 2000  # labels, near the middle of those that are tried


def seen_by(space: Manifold, representation: str) -> tuple[int, float]:
    """The dimension and the volume of the space in which a representation finds neighbours."""
    seen = space.whole if representation == "raw" else space
    return seen.signal_dim, seen.volume


@cache
def flat_risk(
    space: Manifold, representation: str, s: int, family: Family = LIPSCHITZ
) -> tuple[float, int]:
    """The risk and the best k in a flat, uniformly sampled space of the same volume.

    The k neighbours fill a ball, whose mean of sin(jθ) is its value at the centre times the
    ball's Fourier transform. The vote is taken as normal, with the variance of a fair coin.
    """
    dim, volume = seen_by(space, representation)
    k, j = odd_grid(s - 1)[:, None, None], family.frequencies(s)[:, None]
    radius = (volume * k / s * gamma(dim / 2 + 1)) ** (1 / dim) / np.sqrt(np.pi)
    wavenumber = j * phase(space, space.quadrature(2)[0])[1]
    margin = np.sin(np.pi * (np.arange(32) + 0.5) / 32) / j**family.holder
    kept = hyp0f1(dim / 2 + 1, -((wavenumber * radius) ** 2) / 4)
    worst = (family.share(j) * margin * ndtr(-margin * kept * np.sqrt(k))).mean(axis=2).max(axis=1)
    return float(worst.min()), int(k.flat[worst.argmin()])


def prescribed_k(space: Manifold, representation: str, s: int, power: float, family: Family) -> int:
    """The odd number next to c₀ s^power. The theorem leaves c₀ free, and it is set so that this is
    the flat space's best k at one s."""
    _, best = flat_risk(space, representation, _MATCHED_AT, family)
    return min(int(best * (s / _MATCHED_AT) ** power), s - 2) | 1


@cache
def is_thin(space: Manifold, s: int) -> bool:
    """Whether the best neighbourhood on the raw points is wider than the manifold in some
    direction. A ball of its radius then holds clearly less than it would in flat space."""
    (dim, volume), k = seen_by(space, "raw"), flat_risk(space, "raw", s)[1]
    radius = (volume * k / s * gamma(dim / 2 + 1)) ** (1 / dim) / np.sqrt(np.pi)
    return bool(np.mean(pdist(space.sample(1500, rng=0).views[:, 0]) < radius) < 0.8 * k / s)


def predicted_floor(space: Manifold, m: int, n: int, t: float) -> float:
    """Nyström reads the phase off the mn views near a point, so it errs by a normal amount of
    variance σ² = t · volume / (4 m n (2πt)^(d/2)). The excess risk of γⱼ is then
    (1 - exp(-j²σ²/2)) / (πj), which is greatest at jσ = 1.585."""
    sigma = np.sqrt(t * space.whole.volume / (4 * m * n * (2 * np.pi * t) ** (space.dim / 2)))
    return float(sigma * (1 - np.exp(-(1.585**2) / 2)) / (1.585 * np.pi))


def odd_grid(largest: int) -> np.ndarray:
    """Odd values of k, which cannot tie, about 15% apart."""
    steps = int(np.log(largest) / np.log(1.15)) + 2
    return np.unique((np.geomspace(1, largest, steps).astype(np.int64) - 1) | 1)


def phase(space: Manifold, signal: Array) -> tuple[Array, float]:
    """θ at each point, and its gradient's length. It is the polar angle on a sphere, and the
    first angle on a flat torus. In general the first eigenfunction is taken as cos θ."""
    if isinstance(first := space.factors[0], Sphere):
        return np.arccos(signal[:, first.dim]), 1 / first.radius
    if isinstance(first, Circle):
        return signal[:, 0], 1 / first.radius
    # Along an arc that gives only half a turn.
    turns = 2 if space.signal_dim == 1 and space.has_boundary else 1
    cosine = np.clip(space.eigenfunctions(signal, 2)[:, 1] / _height(space), -1, 1)
    return turns * np.arccos(cosine), turns * float(np.sqrt(space.eigenvalues(2)[1]))


@cache
def _height(space: Manifold) -> float:
    """A little over the first eigenfunction's peak, so that the arccosine stays smooth."""
    return 1.001 * np.abs(space.eigenfunctions(space.sample(20_000, rng=0).signal, 2)[:, 1]).max()
