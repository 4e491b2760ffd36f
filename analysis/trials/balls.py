"""Definition 1 of Dunson, Wu and Wu: the L² norm of a vector, by counting points in ε-balls."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import gamma

from analysis.common import Array


def ball_normalised(vectors: Array, points: Array, t: float, dim: int) -> Array:
    """Columns v of `vectors` (m, K), scaled so that |ball| Σ vᵢ² / (points in ball i) = 1."""
    epsilon = np.sqrt(t) / 2
    counts = KDTree(points).query_ball_point(points, epsilon, return_length=True)
    ball = (np.sqrt(np.pi) * epsilon) ** dim / gamma(dim / 2 + 1)
    return vectors / np.sqrt(ball * (1 / counts) @ vectors**2)
