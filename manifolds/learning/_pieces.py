"""The number of pieces of a graph, for when there are more of them than modes."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from manifolds._common import Array
from manifolds.learning._kernel import weights_between
from manifolds.learning._low_rank import LowRank
from manifolds.learning._views import Views
from manifolds.learning._weights import Weights


def count_pieces(weights: Weights, least: float) -> int:
    """Two samples are joined by a weight above `least`."""
    if isinstance(weights, LowRank):
        return _through_landmarks(weights, least)
    if sparse.issparse(weights):
        return connected_components(weights > least, directed=False)[0]
    return int(_labels(weights, least).max()) + 1


def _labels(weights: Array, least: float) -> np.ndarray:
    """A row at a time, since SciPy would make a sparse copy that is larger than W."""
    labels, count = np.full(len(weights), -1), 0
    for start in range(len(weights)):
        if labels[start] >= 0:
            continue
        labels[start], waiting = count, [start]
        while waiting:
            reached = np.flatnonzero((weights[waiting.pop()] > least) & (labels < 0))
            labels[reached] = count
            waiting += reached.tolist()
        count += 1
    return labels


def _through_landmarks(kernel: LowRank, least: float) -> int:
    """Every view has a landmark close by, and a sample joins the pieces that hold its views."""
    landmarks, views = Views.single(kernel.basis.points), kernel.views
    labels = _labels(weights_between(landmarks, landmarks, kernel.basis.t), least)
    of_views = labels[KDTree(landmarks.points).query(views.points)[1]]
    of_first_views = np.repeat(of_views[np.cumsum(views.counts) - views.counts], views.counts)
    links = np.ones(len(of_views)), (of_views, of_first_views)
    graph = sparse.csr_array(links, shape=(labels.max() + 1,) * 2)
    return connected_components(graph, directed=False)[0]
