"""The nearest fitted rows to each query: exactly or, for many rows of many coordinates, nearly."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import PAIRWISE_BOOLEAN_FUNCTIONS, euclidean_distances
from sklearn.neighbors import NearestNeighbors

from manifolds._common import Array
from manifolds.learning._constants import BLOCK, PROBES
from manifolds.learning._copies import Rows
from manifolds.learning._kernel.fused import distances_to, keep_least
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._progress import report
from manifolds.learning._views import spread_over

Metric = str | Callable[[Array, Array], float]
Found = tuple[Array, np.ndarray]
"""Ascending distances (m', count), and the rows that are so far away."""

EXACT_UP_TO, RECALL = 10_000, 0.98  # rows; and the share of the true neighbours to find past that
TREE_UP_TO = 15  # coordinates, as in scikit-learn
TIED = 1e-7  # a relative difference of two distances that rounding could have made
_MOST_TIES = 32  # times the wanted neighbours; it bounds the memory where all distances are equal
_AXES, _LISTED = 48, 3  # the fewest principal axes, and candidates for each neighbour


class Index(Protocol):
    def nearest(self, queries: Rows, count: int) -> Found:
        """Each query's result depends on that query alone."""


class Pairs(NamedTuple):
    """Of a query and a fitted row. `reaches` has each query's distance to its last neighbour."""

    queries: np.ndarray
    rows: np.ndarray
    distances: Array
    reaches: Array


def index_of(rows: Rows, count: int, metric: Metric = "euclidean") -> Index:
    """For about `count` neighbours. It is exact, unless a shortlist on few axes finds enough of
    some rows' true neighbours."""
    m, features = rows.shape
    if metric == "precomputed":
        return _Given()
    if metric == "euclidean" and isinstance(rows, np.ndarray):
        if features <= TREE_UP_TO:
            return _Tree(rows)
        sizes = [_AXES * 2**i for i in range(3) if 2 * _AXES * 2**i <= features] or [features]
        # Keeping a shortlist in order takes time as the square of its length, and one such step as
        # long as about 50 of the products in an exact search.
        pays = m > EXACT_UP_TO and m * features > 50 * (_LISTED * count) ** 2
        if pays and (shortlist := _tested_shortlist(rows, count, sizes)):
            return shortlist
    return _Searched(rows, metric)


def nearest_with_ties(index: Index, queries: Rows, count: int, fitted: int) -> Pairs:
    """The `count` nearest of so many `fitted` rows, and all that are as near as the last of them.
    A choice among those would depend on the order of the rows."""
    waiting, width, most = np.arange(queries.shape[0]), count + 1, min(fitted, _MOST_TIES * count)
    reaches = np.empty(len(waiting))
    parts: list[tuple[np.ndarray, np.ndarray, Array]] = []
    while len(waiting):
        distances, rows = index.nearest(queries[waiting] if parts else queries, min(width, most))
        if np.isnan(distances).any():
            raise ValueError("the metric gives NaN for some samples, as a cosine may for zeros")
        wanted = distances[:, :count]
        reaches[waiting] = np.max(wanted, axis=1, where=np.isfinite(wanted), initial=1e-300)
        kept = distances <= reaches[waiting, None] * (1 + TIED)
        is_cut = kept[:, -1] & (width < most)
        kept[is_cut] = False
        parts.append((np.repeat(waiting, kept.sum(axis=1)), rows[kept], distances[kept]))
        waiting, width = waiting[is_cut], 2 * width
    listing, listed, distances = map(np.concatenate, zip(*parts, strict=True))
    return Pairs(listing, listed, distances, reaches)


class _Tree:
    def __init__(self, rows: Array) -> None:
        self.tree = KDTree(rows)

    def nearest(self, queries: Rows, count: int) -> Found:
        queries = queries if isinstance(queries, np.ndarray) else queries.toarray()
        return _in_parts(partial(self.tree.query, k=range(1, count + 1)), queries, 2048, in_threads)


class _Searched:
    """By scikit-learn, on its own threads."""

    def __init__(self, rows: Rows, metric: Metric) -> None:
        # It expands |x - y|² into products, which far from the origin cancel to nothing.
        is_centred = metric in ("euclidean", "sqeuclidean", "l2", "minkowski")
        self.centre = rows.mean(axis=0) if is_centred and isinstance(rows, np.ndarray) else None
        self.is_boolean = metric in PAIRWISE_BOOLEAN_FUNCTIONS
        self.search = NearestNeighbors(metric=metric, metric_params=_scales(rows, metric))
        self.search.fit(self._prepared(rows))

    def nearest(self, queries: Rows, count: int) -> Found:
        search = partial(self.search.kneighbors, n_neighbors=count)
        return _in_parts(search, self._prepared(queries), 8192, map)

    def _prepared(self, rows: Rows) -> Rows:
        if self.centre is not None:
            return rows - self.centre
        if not isinstance(rows, np.ndarray):  # its compiled metrics take only short indices
            indices, ends = (each.astype(np.int32) for each in (rows.indices, rows.indptr))
            return sparse.csr_array((rows.data, indices, ends), rows.shape)
        return rows.astype(bool) if self.is_boolean and np.isin(rows, (0, 1)).all() else rows


def _scales(rows: Rows, metric: Metric) -> dict[str, Array] | None:
    """Two metrics measure in units of the fitted rows' spread. A constant column has none."""
    if isinstance(rows, np.ndarray) and metric == "seuclidean":
        return {"V": np.where(np.ptp(rows, axis=0) > 0, rows.var(axis=0, ddof=1), 1.0)}
    if isinstance(rows, np.ndarray) and metric == "mahalanobis":
        spreads = np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), np.inf)
        correlations = np.atleast_2d(np.cov((rows / spreads).T))
        return {"VI": np.linalg.pinv(correlations, hermitian=True) / np.outer(spreads, spreads)}
    return None


class _Given:
    """A query is its row of distances. Those that a sparse row does not store are infinite."""

    def nearest(self, queries: Rows, count: int) -> Found:
        if isinstance(queries, np.ndarray):
            columns = np.argpartition(queries, count - 1, axis=1)[:, :count]
            return _ascending(np.take_along_axis(queries, columns, axis=1), columns, count)
        stored = queries.tocoo()
        order = np.lexsort((stored.data, stored.row))
        rows = stored.row[order]
        ranks = np.arange(stored.nnz) - queries.indptr[rows]
        found = np.full((queries.shape[0], count), np.inf)
        columns, kept = np.zeros(found.shape, int), ranks < count
        found[rows[kept], ranks[kept]] = stored.data[order[kept]]
        columns[rows[kept], ranks[kept]] = stored.col[order[kept]]
        return found, columns


class _Shortlist:
    """The rows that are nearest along some principal `axes`, ranked by their true distances."""

    def __init__(self, rows: Array, centre: Array, axes: Array) -> None:
        self.rows, self.axes, self.centre = rows, axes, centre
        reduced = np.concatenate([self._reduced(each) for each in np.array_split(rows, 64)])
        self.unit = np.abs(reduced).max()  # so that single precision can hold the squares
        reduced /= self.unit
        # With a 1 after a query x, the product with these is |y|² - 2 x · y.
        self.columns = np.column_stack([-2 * reduced, np.sum(reduced**2, axis=1)]).astype("f4")

    def nearest(self, queries: Rows, count: int) -> Found:
        return _in_parts(partial(self._nearest, count=count), queries, BLOCK // 2, in_threads)

    def _reduced(self, rows: Array) -> Array:
        return (rows - self.centre) @ self.axes.T

    def _nearest(self, queries: Rows, count: int) -> Found:
        queries = queries if isinstance(queries, np.ndarray) else queries.toarray()
        reduced = np.pad(self._reduced(queries) / self.unit, ((0, 0), (0, 1)), constant_values=1)
        reduced, shape = reduced.astype("f4"), (len(queries), min(_LISTED * count, len(self.rows)))
        least, listed = np.full(shape, np.inf, "f4"), np.zeros(shape, int)
        for start in range(0, len(self.rows), BLOCK):
            keep_least(reduced @ self.columns[start : start + BLOCK].T, start, least, listed)
        return _ascending(distances_to(queries, self.rows, listed), listed, count)


def _ascending(distances: Array, rows: np.ndarray, count: int) -> Found:
    order = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)


def _tested_shortlist(rows: Array, count: int, sizes: list[int]) -> _Shortlist | None:
    some = rows[spread_over(len(rows), 8000)]
    centre = some.mean(axis=0)  # PCA may centre only after its products, which would cancel
    principal = PCA(sizes[-1], random_state=0).fit(some - centre)
    probes = rows[spread_over(len(rows), PROBES)]
    parts = [
        euclidean_distances(probes - centre, each - centre) for each in np.array_split(rows, 64)
    ]
    reach = np.partition(np.hstack(parts), count - 1, axis=1)[:, count - 1, None]
    for size in sizes:
        shortlist = _Shortlist(rows, centre, principal.components_[:size])
        if np.mean(shortlist.nearest(probes, count)[0] <= reach * (1 + TIED)) >= RECALL:
            return shortlist
    return None


def _in_parts(search: Callable[[Rows], Found], queries: Rows, size: int, each: Callable) -> Found:
    starts, found = range(0, queries.shape[0], size), []
    for part in each(lambda start: search(queries[start : start + size]), starts):
        found.append(part)
        report("neighbours", len(found) / len(starts))
    distances, nearest = map(np.concatenate, zip(*found, strict=True))
    return distances, nearest
