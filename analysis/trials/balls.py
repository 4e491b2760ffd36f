"""Definition 1 of Dunson, Wu and Wu: the L² norm of a vector, by counting points in ε-balls."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gamma

from analysis.common import Array
from manifolds import CountedSample, Manifold
from manifolds.learning import integrated_kernel

_WEIGHTS = 2**22  # held at once


def ball_normalised(vectors: Array, points: Array, t: float, dim: int) -> Array:
    """Columns v of `vectors` (m, K), scaled so that |ball| Σ vᵢ² / (points in ball i) = 1."""
    epsilon = np.sqrt(t) / 2
    counts = KDTree(points).query_ball_point(points, epsilon, return_length=True)
    ball = (np.sqrt(np.pi) * epsilon) ** dim / gamma(dim / 2 + 1)
    return vectors / np.sqrt(ball * (1 / counts) @ vectors**2)


def counted_ball_normalised(
    vectors: Array, space: Manifold, sample: CountedSample, t: float
) -> Array:
    """The same for a counted sample, whose nodes are too far apart to resolve a ball's edge.

    A ball's count tends to m times its share of the density. Any radial kernel sees the density
    with a relative error that is its second moment times one function of the place, up to O(ε⁴).
    The ball's moment is 1 / (2d + 4) of the Gaussian's, whose error the nodes do resolve. At a
    boundary this keeps the order of the error, ε, but not its constant.
    """
    shares, density = sample.counts / sample.counts.sum(), space.density(sample.signal)
    blocks = np.array_split(sample.views, min(1 + len(shares) ** 2 // _WEIGHTS, len(shares)))
    mass = np.concatenate([integrated_kernel(x, t, others=sample.views) @ shares for x in blocks])
    by_gaussian = mass / (np.pi * t) ** (space.dim / 2)
    by_ball = density + (by_gaussian - density) / (2 * space.dim + 4)
    return vectors / np.sqrt(shares / by_ball @ vectors**2)
