"""Samples in small groups that lie close in space, so that far groups can be skipped."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial import cKDTree

from manifolds._common import Array
from manifolds.learning._views import Views


@dataclass(frozen=True)
class Tile:
    """The `views` of some `samples`, all within `radius` of `centre`."""

    samples: np.ndarray
    views: Views
    centre: Array
    radius: float

    def reaches(self, points: Array, reach: float | Array) -> np.ndarray:
        """The indices of those points that may lie within `reach` of a view."""
        offsets = points - self.centre
        return np.flatnonzero(np.einsum("ij,ij->i", offsets, offsets) <= (self.radius + reach) ** 2)


def tree_order(points: Array) -> np.ndarray:
    """An order in which points that follow each other lie close."""
    return cKDTree(points, 2).indices


def tiled(views: Views, most: int) -> list[Tile]:
    """The leaves of a k-d tree on the samples' means, of at most `most` samples, in its order."""
    # Unlike KDTree, it shows where each node starts and ends.
    tree = cKDTree(views.means, most)
    edges, nodes = [0], [tree.tree]
    while nodes:
        node = nodes.pop()
        if node.lesser is None:  # equal points share one leaf, however many they are
            edges += [*range(node.start_idx + most, node.end_idx, most), node.end_idx]
        else:
            nodes += [node.greater, node.lesser]
    ordered = views.take(tree.indices)
    starts, tiles = np.concatenate([[0], np.cumsum(ordered.counts)]), []
    for first, last in pairwise(edges):
        points = ordered.points[starts[first] : starts[last]]
        centre = points.mean(axis=0)
        radius = float(np.sqrt(np.sum((points - centre) ** 2, axis=1).max()))
        own = Views(points, ordered.counts[first:last])
        tiles.append(Tile(tree.indices[first:last], own, centre, radius))
    return tiles
