"""The nearest fitted rows to each query: exactly or, for many rows of many coordinates, nearly."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.neighbors import NearestNeighbors

from manifolds._common import Array
from manifolds.learning._kernel.fused import distances_to, keep_least
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._progress import report
from manifolds.learning._views import spread_over

Metric = str | Callable[[Array, Array], float]
Rows: TypeAlias = Array | sparse.csr_array
Found = tuple[Array, np.ndarray]
"""Distances (m', count), and the rows that are so far away."""

EXACT_UP_TO, RECALL = 10_000, 0.98  # rows; and the share of the true neighbours to find past that
TREE_UP_TO = 15  # coordinates, as in scikit-learn
_AXES, _LISTED = 48, 3  # the fewest principal axes, and candidates for each neighbour
_PROBES, _QUERIES, _COLUMNS = 200, 256, 512


class Index(Protocol):
    def nearest(self, queries: Rows) -> Found:
        """Each query's result depends on that query alone."""


def index_of(rows: Rows, count: int, metric: Metric) -> Index:
    """A shortlist on as few axes as find enough of some rows' true neighbours, or else exact."""
    m, features = rows.shape
    if metric == "euclidean" and isinstance(rows, np.ndarray) and m > max(EXACT_UP_TO, 20 * count):
        sizes = [_AXES * 2**i for i in range(3) if 2 * _AXES * 2**i <= features] or [features]
        if features > TREE_UP_TO and (shortlist := _tested_shortlist(rows, count, sizes)):
            return shortlist
    is_tree = isinstance(rows, np.ndarray) and features <= TREE_UP_TO and metric == "euclidean"
    return _Exact(NearestNeighbors(n_neighbors=count, metric=metric).fit(rows), is_tree)


@dataclass(frozen=True)
class _Exact:
    """scikit-learn's search of a tree takes one thread, and its other searches take all."""

    search: NearestNeighbors
    is_tree: bool

    def nearest(self, queries: Rows) -> Found:
        return _in_parts(self.search.kneighbors, queries, 8192, in_threads if self.is_tree else map)


class _Shortlist:
    """The rows that are nearest along some principal `axes`, ranked by their true distances."""

    def __init__(self, rows: Array, count: int, centre: Array, axes: Array) -> None:
        self.rows, self.count, self.axes, self.centre = rows, count, axes, centre
        reduced = np.concatenate([self._reduced(each) for each in np.array_split(rows, 64)])
        self.unit = np.abs(reduced).max()  # so that single precision can hold the squares
        reduced /= self.unit
        # With a 1 after a query x, the product with these is |y|² - 2 x · y.
        self.columns = np.column_stack([-2 * reduced, np.sum(reduced**2, axis=1)]).astype("f4")

    def nearest(self, queries: Rows) -> Found:
        return _in_parts(self._nearest, queries, _QUERIES, in_threads)

    def _reduced(self, rows: Array) -> Array:
        return (rows - self.centre) @ self.axes.T

    def _nearest(self, queries: Rows) -> Found:
        queries = queries if isinstance(queries, np.ndarray) else queries.toarray()
        reduced = np.pad(self._reduced(queries) / self.unit, ((0, 0), (0, 1)), constant_values=1)
        reduced, shape = reduced.astype("f4"), (len(queries), _LISTED * self.count)
        least, listed = np.full(shape, np.inf, "f4"), np.zeros(shape, int)
        for start in range(0, len(self.rows), _COLUMNS):
            keep_least(reduced @ self.columns[start : start + _COLUMNS].T, start, least, listed)
        distances = distances_to(queries, self.rows, listed)
        order = np.argsort(distances, axis=1, kind="stable")[:, : self.count]
        return np.take_along_axis(distances, order, 1), np.take_along_axis(listed, order, 1)


def _tested_shortlist(rows: Array, count: int, sizes: list[int]) -> _Shortlist | None:
    principal = PCA(sizes[-1], random_state=0).fit(rows[spread_over(len(rows), 8000)])
    probes = rows[spread_over(len(rows), _PROBES)]
    parts = [
        euclidean_distances(probes - principal.mean_, each - principal.mean_)
        for each in np.array_split(rows, 64)
    ]
    reach = np.partition(np.hstack(parts), count - 1, axis=1)[:, count - 1, None]
    for size in sizes:
        shortlist = _Shortlist(rows, count, principal.mean_, principal.components_[:size])
        if np.mean(shortlist.nearest(probes)[0] <= reach * (1 + 1e-6)) >= RECALL:
            return shortlist
    return None


def _in_parts(search: Callable[[Rows], Found], queries: Rows, size: int, each: Callable) -> Found:
    starts, found = range(0, queries.shape[0], size), []
    for part in each(lambda start: search(queries[start : start + size]), starts):
        found.append(part)
        report("neighbours", len(found) / len(starts))
    distances, nearest = map(np.concatenate, zip(*found, strict=True))
    return distances, nearest
