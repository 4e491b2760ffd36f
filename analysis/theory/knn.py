"""The worst-case excess risk of k-NN: Wang's Theorem 2.

One smooth regression function is too easy: with the best k its risk falls like 1/s in every
dimension. Setting k = s^(2/(2+dim)) instead forces the predicted slope on any representation.
So the risk here is the least over k of the greatest over the family

    γⱼ = ½ + sin(jθ) / (2 jᵃ),    j = 1, 2, …

where θ, the phase, is arc length along the signal factor, scaled to 2π, or its like on a
surface. The Hölder exponent is a. For a margin exponent β, γⱼ is ½ outside a share j^(-aβ) of the
phases.
"""

import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.special import gamma, hyp0f1, ndtr

from manifolds import Circle, Interval, Manifold, ManifoldWarning, Sphere, get_manifold
from manifolds._common import Array
from manifolds.geometry._product import WholeProduct
from manifolds.geometry._swiss_roll import Spiral, arc_length
from manifolds.study._plan import Row

REPRESENTATIONS = ("raw", "Θ₁", "Θ₂")
QUERIES = 512
LABELLINGS = 8  # the risk is averaged over these before the worst j and the best k are taken


class Family(NamedTuple):
    """The Hölder exponent a ≤ 1 and the margin exponent β ≤ 1."""

    holder: float = 1.0
    margin: float = 0.0

    def exponent(self, dim: int) -> float:
        return -self.holder * (1 + self.margin) / (2 * self.holder + dim)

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


def knn_trial(rng: np.random.Generator, manifold: str, s: int) -> list[Row]:
    """One row for each representation, all on the same s labelled points."""
    space = get_manifold(manifold)
    sample = space.sample(s + QUERIES, rng=rng)
    points = representations(space, sample.signal, sample.views[:, 0])
    return worst_risks(rng, space, sample.signal, points, LIPSCHITZ)


def worst_risks(
    rng: np.random.Generator,
    space: Manifold,
    signal: Array,
    points: dict[str, Array],
    family: Family,
) -> list[Row]:
    """A row for each representation in `points`. The last `QUERIES` points are the queries."""
    s = len(signal) - QUERIES
    j = family.frequencies(s)
    margin = family.margins(phase(space, signal)[0], j)
    draws = rng.integers(2**16, size=(s, LABELLINGS, len(j)), dtype=np.uint16)
    labels = (draws < (2**15 * (1 + margin[:s, None])).astype(np.float32)).view(np.uint8)
    rows = []
    for name, each in points.items():
        # The flat model only places the grid of k, and the best k must lie inside it.
        ks = _odd_grid(min(3 * flat_risk(space, name, s, family)[1] + 64, s - 1))
        risk = excess_risks(nearest(each[:s], each[s:], int(ks[-1])), labels, margin[s:], ks)
        best = int(risk.max(axis=1).argmin())
        if best == len(ks) - 1:
            warnings.warn("the best k is the largest tried", ManifoldWarning, stacklevel=1)
        worst = int(risk[best].argmax())
        rows.append(
            {"representation": name, "risk": risk[best, worst], "k": ks[best], "j": j[worst]}
        )
    return rows


def representations(space: Manifold, signal: Array, raw: Array) -> dict[str, Array]:
    """The raw points, Θ₁ = (η₁, …, η_N) and Θ₂ = (exp(-l λₖ) ηₖ), from the true eigenfunctions.

    N covers two levels, since on one Θ₂ would be a multiple of Θ₁. The time l is 1 / λ₁.
    """
    count = 1 + 4 * space.signal_dim
    values, functions = space.eigenvalues(count)[1:], space.eigenfunctions(signal, count)[:, 1:]
    weighted = functions * np.exp(-values / values[0])
    return dict(zip(REPRESENTATIONS, (raw, functions, weighted), strict=True))


def nearest(points: Array, queries: Array, k: int) -> np.ndarray:
    """The indices (queries, k) of each query's k nearest points, nearest first."""
    bits = (1 << len(points).bit_length()) - 1
    lifted = np.column_stack([points, (points**2).sum(axis=1), np.ones(len(points))]).T.copy()
    probes = np.column_stack([-2 * queries, np.ones(len(queries)), (queries**2).sum(axis=1)])
    out = np.empty((len(queries), k), dtype=np.int64)
    for start in range(0, len(queries), 8):
        # Each index rides in the lowest bits of its squared distance, as sorting values is
        # several times faster than sorting indices.
        keys = (probes[start : start + 8] @ lifted).view(np.int64)
        keys &= ~bits
        keys |= np.arange(len(points))
        keys.partition(k - 1)
        out[start : start + 8] = np.sort(keys[:, :k]) & bits
    return out


@njit(cache=True)
def excess_risks(
    neighbours: np.ndarray, labels: np.ndarray, margin: Array, ks: np.ndarray
) -> Array:
    """E[|2γ - 1| · 1(vote ≠ Bayes rule)] for each odd k and each γ, of shape (ks, family).

    `labels` is (s, labellings, family), of 0 and 1. `margin` is 2γ - 1 at the queries.
    """
    s, labellings, family = labels.shape
    flat = labels.reshape(s, labellings * family)
    risk = np.zeros((len(ks), family))
    votes = np.empty(labellings * family, dtype=np.int32)
    for query in range(len(neighbours)):
        votes[:] = 0
        counted, here = 0, margin[query]
        for i, k in enumerate(ks):
            for neighbour in neighbours[query, counted:k]:
                row = flat[neighbour]
                for lane in range(len(votes)):
                    votes[lane] += row[lane]
            counted = k
            for labelling in range(labellings):
                tally, total = votes[labelling * family : (labelling + 1) * family], risk[i]
                for j in range(family):
                    total[j] += max(-here[j] if 2 * tally[j] > k else here[j], 0.0)
    return risk / (len(neighbours) * labellings)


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
    k, j = _odd_grid(s - 1)[:, None, None], family.frequencies(s)[:, None]
    radius = (volume * k / s * gamma(dim / 2 + 1)) ** (1 / dim) / np.sqrt(np.pi)
    wavenumber = j * phase(space, space.quadrature(2)[0])[1]
    margin = np.sin(np.pi * (np.arange(32) + 0.5) / 32) / j**family.holder
    kept = hyp0f1(dim / 2 + 1, -((wavenumber * radius) ** 2) / 4)
    worst = (family.share(j) * margin * ndtr(-margin * kept * np.sqrt(k))).mean(axis=2).max(axis=1)
    return float(worst.min()), int(k.flat[worst.argmin()])


def risk_ceiling(space: Manifold, representation: str, s: int) -> float:
    """On any shape: twice the flat risk, which is too low where a ball is wider than the fibre."""
    return 2 * max(flat_risk(space, each, s)[0] for each in (representation, "Θ₁"))


def _odd_grid(largest: int) -> np.ndarray:
    """Odd values of k, which cannot tie, about 15% apart."""
    steps = int(np.log(largest) / np.log(1.15)) + 2
    return np.unique((np.geomspace(1, largest, steps).astype(np.int64) - 1) | 1)


def phase(space: Manifold, signal: Array) -> tuple[Array, float]:
    """θ at each point, and its gradient's length. It is the polar angle on a sphere, and the
    first angle on a flat torus. In general the first eigenfunction is taken as cos θ."""
    factor = first = getattr(space, "signal", space)
    while isinstance(first, WholeProduct):
        first = first.first
    if isinstance(factor, Sphere):
        return np.arccos(signal[:, -1]), 1 / factor.radius
    if isinstance(first, Circle):
        return signal[:, 0], 1 / first.radius
    if isinstance(factor, Interval | Spiral):
        length = arc_length(signal[:, 0]) if isinstance(factor, Spiral) else signal[:, 0]
        return 2 * np.pi / factor.volume * length, 2 * np.pi / factor.volume
    cosine = space.eigenfunctions(signal, 2)[:, 1] / _height(space)
    return np.arccos(np.clip(cosine, -1, 1)), float(np.sqrt(space.eigenvalues(2)[1]))


@cache
def _height(space: Manifold) -> float:
    """A little over the first eigenfunction's peak, so that the arccosine stays smooth."""
    return 1.001 * np.abs(space.eigenfunctions(space.sample(20_000, rng=0).signal, 2)[:, 1]).max()
