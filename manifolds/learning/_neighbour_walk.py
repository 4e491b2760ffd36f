"""A walk from each sample to its nearest neighbours, however far away they are."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from manifolds._common import Array
from manifolds.learning._constants import FALL
from manifolds.learning._copies import Rows
from manifolds.learning._kernel.nearest import (
    TIED,
    Index,
    Metric,
    Pairs,
    index_of,
    nearest_with_ties,
)
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._solvers.sparse import SparseSolver
from manifolds.learning._spectrum import Standardised
from manifolds.learning._views import averaging, rows_of

_MOST_PAIRS = 2**23  # of a view and a neighbour, which take half a gigabyte


class Points(NamedTuple):
    """A row for each view, sample after sample, and each sample's number of them. If distances are
    precomputed, a row has those to the fitted samples."""

    rows: Rows
    counts: np.ndarray

    def take(self, samples: np.ndarray) -> "Points":
        """A copy of those samples."""
        return Points(self.rows[rows_of(self.counts, samples)], self.counts[samples])

    def with_views(self, most: int) -> "Points":
        """At most so many of each sample's, spread evenly over them."""
        if self.counts.max() <= most:
            return self
        kept, starts = np.minimum(self.counts, most), np.cumsum(self.counts) - self.counts
        ranks = np.arange(kept.sum()) - np.repeat(np.cumsum(kept) - kept, kept)
        steps = np.repeat(self.counts / kept, kept)
        return Points(self.rows[np.repeat(starts, kept) + (ranks * steps).astype(int)], kept)


@dataclass(frozen=True)
class _Kernel:
    """From a view to each of its `count` nearest, exp(-3 distance² / the farthest one's²).

    No weight is under 0.05, so even an outlier readily leaves itself. A fitted view is its own
    nearest.
    """

    count: int
    index: Index
    to_samples: sparse.csr_array

    def pairs(self, queries: Points) -> Pairs:
        return nearest_with_ties(self.index, queries.rows, self.count, self.to_samples.shape[0])

    def weights(self, pairs: Pairs, counts: np.ndarray) -> sparse.csr_array:
        """(m', m): the mean over all pairs of views, for queries with these `counts` of them."""
        shape = len(pairs.reaches), self.to_samples.shape[0]
        places = pairs.queries.astype(np.int32), pairs.rows.astype(np.int32)
        between = sparse.csr_array((_profile(pairs), places), shape)
        if shape == (len(counts), self.to_samples.shape[1]):  # all have one view
            return between
        return averaging(counts) @ between @ self.to_samples


class NeighbourWalk:
    """The slowest `count` modes of the walk on the `whole` of some distinct samples, to `tol`.

    `speeds` are 1 less the walk's eigenvalues, and `vectors` the modes at the samples.
    `square_step` is the mean squared length of a step, `degree` the effective number of a sample's
    neighbours, and `pieces` the number of the graph's.
    `growth` is Levina and Bickel's estimate of the dimension.
    """

    def __init__(
        self, whole: Points, count: int, n_neighbors: int, metric: Metric, tol: float
    ) -> None:
        # With n views of each sample, it takes n times as many neighbours. So the pairs grow as n²,
        # and where they would be too many, the graph joins only some of each sample's views.
        most = np.sqrt(_MOST_PAIRS / (n_neighbors + 1) / len(whole.counts))
        points = whole.with_views(max(int(most), 2))
        listed = min(round((n_neighbors + 1) * points.counts.mean()), points.rows.shape[0])
        index = index_of(points.rows, listed, metric)
        self._kernel = _Kernel(listed, index, averaging(points.counts).T.tocsr())
        pairs = self._kernel.pairs(points)
        self.square_step = float(np.average(pairs.distances**2, weights=_profile(pairs)))
        others = pairs.distances > TIED * pairs.reaches[pairs.queries]  # not a view itself
        logs = np.log(pairs.reaches[pairs.queries[others]] / pairs.distances[others])
        self.growth = max(listed - 2, 1) * len(pairs.reaches) / max(logs.sum(), 1e-300)
        outward = self._kernel.weights(pairs, points.counts)
        del pairs
        symmetric = (outward + outward.T).tocsr()
        walk = Walk(SparseWeights.of(symmetric), ByDensity(0), True)
        self.pieces, self.stationary = walk.weights.count_pieces(0), walk.stationary
        squares = symmetric.power(2).sum(axis=1)  # its diagonal has been taken out
        self.degree = float(np.mean(walk.to_others**2 / np.maximum(squares, 1e-300)))
        values, self._before_step = SparseSolver(tol).eigenpairs(walk, count)
        # A new sample knows its neighbours, but not whose neighbour it is. So the fitted ones are
        # placed by the same step, and the modes are made orthonormal again after it.
        placed = _step(outward, self._before_step) if points is whole else self._stepped(whole)
        self._standardised = Standardised.of(placed, walk.stationary)
        self.speeds, self.vectors = 1 - values, self._standardised(placed)

    def at(self, queries: Points) -> Array:
        """The modes at new samples, by a weighted mean over their nearest fitted ones."""
        return self._standardised(self._stepped(queries))

    def _stepped(self, queries: Points) -> Array:
        m, pairs = len(queries.counts), queries.rows.shape[0] * self._kernel.count
        runs = np.array_split(np.arange(m), min(1 + pairs // _MOST_PAIRS, m))
        parts = map(queries.take, runs) if len(runs) > 1 else [queries]
        weights = [self._kernel.weights(self._kernel.pairs(each), each.counts) for each in parts]
        return _step(sparse.vstack(weights, "csr"), self._before_step)


def _profile(pairs: Pairs) -> Array:
    return np.exp(-FALL * (pairs.distances / pairs.reaches[pairs.queries]) ** 2)


def _step(weights: sparse.csr_array, values: Array) -> Array:
    totals = weights.sum(axis=1)
    if not totals.all():
        raise ValueError(f"row {totals.argmin()} of the distances stores no neighbour")
    return weights @ values / totals[:, None]
