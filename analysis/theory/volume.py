"""What the two ways of normalising an eigenvector in L² come to, from m samples."""

import math
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gamma

from analysis.common import Array
from manifolds import Manifold
from manifolds.convergence._exact.expansion import between_views
from manifolds.convergence._exact.modes import Modes, coordinates

_REFERENCE = 2000  # samples, over which a mean that the grid cannot give is taken


def kernel_volume(space: Manifold, modes: Modes) -> float:
    """What the kernel's estimate of the volume tends to, as the samples grow in number."""
    grid = modes.grid
    mean = grid.mass @ (grid.between / grid.q)
    return float((np.pi * grid.t) ** (space.signal_dim / 2) * mean)


@lru_cache(maxsize=24)
def volume_excess(space: Manifold, modes: Modes, n: int) -> float:
    """m times the share by which noise in the density raises that estimate: the mean relative
    variance of a weight."""
    sample, grid = space.sample(_REFERENCE, n, rng=0), modes.grid
    blocks = [(x.q, x.kernel**2 @ grid.mass) for x in modes.in_blocks(coordinates(sample))]
    q, squares = map(np.concatenate, zip(*blocks, strict=True))
    return float(np.average(squares / q**2 - 1, weights=between_views(sample.views, grid.t) / q))


def own_views_noise(space: Manifold, modes: Modes, n: int) -> float:
    """√m times the relative spread that the weights between a sample's own views add to that
    estimate, beyond what the grid holds."""
    sample, grid = space.sample(_REFERENCE // 4, n, rng=0), modes.grid
    q = np.concatenate([each.q for each in modes.in_blocks(coordinates(sample))])
    real, on_grid = between_views(sample.views, grid.t) / q, grid.between / grid.q
    mean = float(grid.mass @ on_grid)
    return math.sqrt(max(real.var() - grid.mass @ (on_grid - mean) ** 2, 0)) / mean


def ball_norms(space: Manifold, modes: Modes, m: int) -> Array:
    """The squared norm that DWW's Definition 1 gives each mode. A ball that holds λ other samples
    on average has E[1 / count] = (1 - exp(-λ)) / λ."""
    grid, radius = modes.grid, math.sqrt(modes.grid.t) / 2
    many = KDTree(space.sample(20 * _REFERENCE, rng=0).views[:, 0])
    counts = many.query_ball_point(space.embed(grid.points), radius, return_length=True)
    others = m * (counts + 1) / many.n  # the 1 makes its inverse unbiased
    ball = (math.sqrt(math.pi) * radius) ** space.dim / gamma(space.dim / 2 + 1)
    weights = grid.mass * m * ball * -np.expm1(-others) / others
    return weights @ modes.vectors[:, : modes.count] ** 2
