"""Weights on a neighbour graph, with a scale of its own for each point."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from manifolds._common import Array
from manifolds.learning._kernel.nearest import Index, Metric, Rows, index_of
from manifolds.learning._views import averaging

_FALL = 3  # of the log weight, out to the last neighbour; chosen on digits, MNIST and blood cells


class Points(NamedTuple):
    """A row for each view, sample after sample, and each sample's number of them. If distances are
    precomputed, a row has those to the fitted samples."""

    rows: Rows
    counts: np.ndarray


@dataclass(frozen=True)
class NeighbourKernel:
    """From a view to each of its `count` nearest, exp(-3 distance² / the farthest one's²).

    No weight is under 0.05, so even an outlier readily leaves itself. A fitted view is its own
    nearest. There is no `index` if distances are precomputed.
    """

    count: int
    index: Index | None
    to_samples: sparse.csr_array

    @classmethod
    def on(cls, fitted: Points, n_neighbors: int, metric: Metric) -> "NeighbourKernel":
        """With n views of each sample, it takes n times as many neighbours."""
        count = min(round((n_neighbors + 1) * fitted.counts.mean()), fitted.rows.shape[0])
        index = None if metric == "precomputed" else index_of(fitted.rows, count, metric)
        return cls(count, index, averaging(fitted.counts).T.tocsr())

    def weights(self, queries: Points) -> sparse.csr_array:
        """(m', m): the mean over all pairs of views."""
        if self.index is None:
            distances, nearest = _smallest(queries.rows, self.count)
        else:
            distances, nearest = self.index.nearest(queries.rows)
        if np.isnan(distances).any():
            raise ValueError("the metric gives NaN for some samples, as a cosine may for zeros")
        is_known = np.isfinite(distances)
        reach = np.max(distances, axis=1, where=is_known, initial=1e-300, keepdims=True)
        weights = np.exp(-_FALL * (distances / reach) ** 2)
        ends = np.r_[0, np.cumsum(is_known.sum(axis=1))]
        shape = len(weights), self.to_samples.shape[0]
        between = sparse.csr_array((weights[is_known], nearest[is_known], ends), shape)
        if shape == (len(queries.counts), self.to_samples.shape[1]):  # all have one view
            return between
        return averaging(queries.counts) @ between @ self.to_samples


def with_zero_diagonal(distances: Rows) -> Rows:
    """Precomputed distances among the fitted samples, once they are checked. A neighbour graph may
    or may not store each sample's to itself."""
    if distances.shape[0] != distances.shape[1]:
        raise ValueError(
            f"with metric='precomputed', X must be distances of shape (m, m); got {distances.shape}"
        )
    if distances.diagonal().max() > 1e-3 * distances.max():
        raise ValueError(
            "with metric='precomputed', X must hold distances, with 0 on its diagonal; for "
            "similarities, use DiffusionMaps(affinity='precomputed')"
        )
    if isinstance(distances, np.ndarray):
        return distances
    stored, own = distances.tocoo(), np.arange(distances.shape[0])
    places = np.r_[own, stored.row], np.r_[own, stored.col]
    return sparse.csr_array((np.r_[0.0 * own, stored.data], places), distances.shape)


def _smallest(distances: Rows, count: int) -> tuple[Array, np.ndarray]:
    """Of each row, with their columns. Where a sparse row stores fewer, the rest are infinite."""
    if isinstance(distances, np.ndarray):
        columns = np.argpartition(distances, count - 1, axis=1)[:, :count]
        return np.take_along_axis(distances, columns, axis=1), columns
    stored = distances.tocoo()
    order = np.lexsort((stored.data, stored.row))
    rows, rank = stored.row[order], np.arange(stored.nnz) - distances.indptr[stored.row[order]]
    found = np.full((distances.shape[0], count), np.inf)
    columns, kept = np.zeros(found.shape, int), rank < count
    found[rows[kept], rank[kept]] = stored.data[order[kept]]
    columns[rows[kept], rank[kept]] = stored.col[order[kept]]
    return found, columns
