"""The papers' estimator on real samples, as its formula reads, with no fast path."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from manifolds.analysis.common import Array


class Answer(NamedTuple):
    """In the estimators' conventions, with the constant mode first."""

    eigenvalues: Array
    vectors: Array
    volume: float


def plain_estimate(views: Array, t: float, alpha: float, count: int, dim: int) -> Answer:
    """From views (m, n, D), for a signal factor of dimension `dim`."""
    m, n, _ = views.shape
    points = views.reshape(m * n, -1)
    pairs = np.exp(-cdist(points, points, "sqeuclidean") / t)
    weights = pairs.reshape(m, n, m, n).mean(axis=(1, 3))
    q, own = weights.sum(axis=1), weights.diagonal()
    affinity = weights / np.outer(q, q) ** alpha
    degree = affinity.sum(axis=1)
    values, vectors = np.linalg.eigh(affinity / np.sqrt(np.outer(degree, degree)))
    vectors = vectors[:, ::-1][:, :count] / np.sqrt(degree / degree.sum())[:, None]
    between = (n * own - 1) / (n - 1) if n > 1 else own
    volume = (np.pi * t) ** (dim / 2) * np.mean(between * (m - 1) / (q - own))
    return Answer(np.r_[0, 4 * (1 - values[::-1][1:count]) / t], vectors, float(volume))
