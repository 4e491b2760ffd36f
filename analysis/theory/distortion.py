"""How far a manifold is from flat, as a kernel of bandwidth t sees it."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from manifolds import Manifold
from manifolds.analysis.common import Array

_PROBES = {1: 256, 2: 20, 3: 8, 4: 6}  # the order of the outer quadrature, by dimension
_PAIRS = 2**22  # held at once


class Distortion(NamedTuple):
    """Each is relative. Curvature and folds raise the first three, and a boundary the third."""

    lift: float
    """The most that an eigenvalue is estimated too high."""
    bend: float
    """The most that its estimate differs from that on a flat space."""
    volume: float
    """The error of the kernel's mass or of its spread. On a thin loop either alone can vanish."""
    blur: float
    """The mean error of the density as the kernel smooths it. The walk's weight has twice that."""


@cache
def sparsest(space: Manifold) -> float:
    """The least density of the signal factor, relative to its mean."""
    each = ((x, x.quadrature(_PROBES.get(x.signal_dim, 2))[0]) for x in space.factors)
    return float(np.prod([x.density(points).min() * x.volume for x, points in each]))


def distortion(space: Manifold, t: float, modes: int) -> Distortion:
    """The worst over the factors, for the modes of each that make up the first `modes`."""
    top = space.eigenvalues(modes)[-1] * (1 + 1e-6)
    counts = {each: int(np.sum(each.eigenvalues(modes) <= top)) for each in space.factors}
    return Distortion(*np.max([_of_factor(x, t, k) for x, k in counts.items()], axis=0).tolist())


@cache
def _of_factor(space: Manifold, t: float, count: int) -> Distortion:
    """A mode's estimate is taken as 2/t times its mean squared change in one step of the kernel."""
    dim, values = space.signal_dim, space.eigenvalues(count)[1:]
    points, volumes = space.quadrature(_PROBES[dim])
    nodes, weights = space.quadrature(int(2.5 * space.volume ** (1 / dim) / np.sqrt(t)) + 10)
    here, there = (space.eigenfunctions(each, count)[:, 1:] for each in (points, nodes))
    integrands = weights[:, None] * np.hstack([np.ones((len(nodes), 1)), there, there**2])
    blocks = np.array_split(space.embed(points), 1 + len(points) * len(nodes) // _PAIRS)
    y, chances = space.embed(nodes), weights * space.density(nodes)

    def integrals(x: Array) -> Array:
        steps = cdist(x, y, "sqeuclidean") / t
        kernel = np.exp(-steps)
        return np.column_stack([kernel * steps @ weights, kernel @ chances, kernel @ integrands])

    spreads, smoothed, sums = np.hsplit(np.vstack([integrals(x) for x in blocks]), [1, 2])
    means, squares = np.hsplit(sums[:, 1:] / sums[:, :1], 2)
    estimates = 2 / t * volumes @ (here**2 - 2 * here * means + squares)
    mass = np.average(sums[:, 0], weights=volumes) / (np.pi * t) ** (dim / 2)
    spread = volumes @ spreads[:, 0] / (volumes @ sums[:, 0]) / (dim / 2)
    blur = np.average(
        np.abs(smoothed[:, 0] / sums[:, 0] / space.density(points) - 1), weights=volumes
    )
    flat = -4 * np.expm1(-t * values / 4) / t
    lift, bend = estimates / values - 1, np.abs(estimates / flat - 1)
    return Distortion(
        lift.max(initial=0), bend.max(initial=0), np.abs([mass - 1, spread - 1]).max(), blur
    )
