"""The neighbours that each point of a cloud looks at, once its outliers are gone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manifolds._common import Array
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.tangents import is_listed
from manifolds.learning._kernel.nearest import EXACT_UP_TO, TIED, TREE_UP_TO, Index, index_of
from manifolds.learning._kernel.tiles import tree_order

_FEW = 0.01  # of the points: a smaller group, apart from the rest, is taken for outliers


def listed(dimension: int) -> int:
    """How many neighbours a point looks at. They hold the whole cell of all but one in 200."""
    return 16 * max(dimension, 2)


@dataclass(frozen=True)
class Lists:
    """For each point of the `cloud`, its `nearest` in the order of their distances, the last of
    which is in `radii`. `around` has those and a few more, and the point itself as a filler."""

    cloud: Cloud
    index: Index
    nearest: np.ndarray
    radii: Array
    around: np.ndarray


def lists_of(cloud: Cloud, dimension: int) -> Lists:
    count = min(listed(dimension), len(cloud) // 2)
    if len(cloud) > EXACT_UP_TO and cloud.points.shape[1] <= TREE_UP_TO:
        cloud = cloud.take(tree_order(cloud.points))  # neighbours then lie close in memory
    index = index_of(cloud.points, count + 1)
    distances, nearest = index.nearest(cloud.points, count + 1)
    # An outlier lists points of the manifold, but they do not list it.
    own = np.arange(len(cloud))[:, None]
    columns, ends = np.where(is_listed(distances**2), nearest, own), np.arange(len(cloud) + 1)
    graph = sparse.csr_array(
        (np.ones(columns.size, bool), columns.ravel(), ends * (count + 1)), (len(cloud),) * 2
    )
    is_stray = in_small_groups(graph, count)
    if 0 < is_stray.sum() < len(cloud) - count:
        cloud = cloud.take(~is_stray)
        index, own = index_of(cloud.points, count + 1), own[: len(cloud)]
        distances, nearest = index.nearest(cloud.points, count + 1)
    inner = np.where(is_listed(distances**2), nearest, own)[:, 1:]
    around = np.hstack([inner, _listing_from_afar(distances, nearest, count // 4)])
    return Lists(cloud, index, nearest[:, 1:], distances[:, -1], around)


def in_small_groups(graph: sparse.csr_array, most: int) -> np.ndarray:
    """Whether a point reaches, and is reached from, few others, and at `most` so many."""
    graph.sum_duplicates()  # SciPy's search for strong components never ends on repeated entries
    labels = connected_components(graph, connection="strong")[1]
    return np.bincount(labels)[labels] <= np.clip(_FEW * len(labels), 1, most)


def _listing_from_afar(distances: Array, nearest: np.ndarray, most: int) -> np.ndarray:
    """For each point, the nearest of those that list it and that it does not list. Beside a dense
    patch, only they show the other side."""
    radii = distances[:, -1] * (1 - TIED)
    listing, places = np.nonzero((distances < radii[:, None]) & (distances >= radii[nearest]))
    others = nearest[listing, places]
    order = np.lexsort((distances[listing, places], others))
    listing, others = listing[order], others[order]
    ranks = np.arange(len(others)) - np.searchsorted(others, others)
    found, kept = np.repeat(np.arange(len(nearest))[:, None], most, axis=1), ranks < most
    found[others[kept], ranks[kept]] = listing[kept]
    return found
