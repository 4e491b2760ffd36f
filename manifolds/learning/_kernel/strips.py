"""A sparse W, held in strips of rows that threads can take one each."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manifolds._common import Array
from manifolds.learning._constants import NEIGHBOURS
from manifolds.learning._kernel.fused import rows_times_columns, rows_times_vector
from manifolds.learning._kernel.threads import in_threads

_TASK = 200_000  # entries, which are worth handing to a thread


class Strip(NamedTuple):
    """Some `rows` of a matrix, compressed."""

    rows: np.ndarray
    ends: np.ndarray
    columns: np.ndarray
    weights: Array


@dataclass
class SparseWeights:
    """The diagonal, `own`, is held apart, so that it can change at no cost."""

    strips: list[Strip]
    own: Array

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> "SparseWeights":
        """It takes over a square `matrix`."""
        rows, own, ends = np.arange(matrix.shape[0]), matrix.diagonal(), matrix.indptr
        matrix.data[matrix.indices == np.repeat(rows.astype(np.int32), np.diff(ends))] = 0
        strips = []
        for some in np.array_split(rows, min(1 + matrix.nnz // _TASK, len(rows))):
            own_ends = ends[some[0] : some[-1] + 2]
            span = slice(own_ends[0], own_ends[-1])
            local = (own_ends - own_ends[0]).astype(np.int32)
            columns = matrix.indices[span].astype(np.int32, copy=False)
            strips.append(Strip(some, local, columns, matrix.data[span]))
        return cls(strips, own)

    @property
    def entries(self) -> int:
        return sum(len(strip.weights) for strip in self.strips)

    @property
    def matrix(self) -> sparse.csr_array:
        """A copy, in one piece."""
        return assembled(self.strips, len(self.own)) + sparse.diags_array(self.own)

    def __matmul__(self, values: Array) -> Array:
        values = np.ascontiguousarray(values, self.own.dtype)
        out = np.empty_like(values)
        multiply = rows_times_vector if values.ndim == 1 else rows_times_columns

        def work(strips: list[Strip]) -> None:
            for strip in strips:
                multiply(*strip, self.own, values, out)

        size = max(1, len(self.strips) * _TASK // max(self.entries, 1))
        tasks = [self.strips[i : i + size] for i in range(0, len(self.strips), size)]
        list(in_threads(work, tasks) if len(tasks) > 1 else map(work, tasks))
        return out

    def diagonal(self) -> Array:
        return self.own

    def set_diagonal(self, values: Array) -> None:
        self.own = values

    def count_pieces(self, least: float) -> int:
        return connected_components(self.matrix > least, directed=False)[0]

    def strongest(self, share: float) -> sparse.csr_array:
        """The weights off the diagonal that are at least `share` of the largest in their row or in
        their column. Where most are, as for a flat kernel, a few from each row stand for them."""

        def thinned(strip: Strip) -> Strip:
            largest = np.maximum.reduceat(np.append(strip.weights, 0), strip.ends[:-1])
            kept = strip.weights > np.repeat(share * largest, np.diff(strip.ends))
            places = np.flatnonzero(kept)
            if 2 * len(places) > len(kept):
                places = places[:: max(1, len(places) // (2 * NEIGHBOURS * len(strip.rows)))]
            ends = np.searchsorted(places, strip.ends).astype(np.int32)
            return Strip(strip.rows, ends, strip.columns[places], strip.weights[places])

        some = assembled(list(in_threads(thinned, self.strips)), len(self.own))
        return some.maximum(some.T)


def assembled(strips: list[Strip], width: int) -> sparse.csr_array:
    """Of strips that hold each row once."""
    rows, _, columns, weights = map(np.concatenate, zip(*strips, strict=True))
    lengths = np.concatenate([[0], *(np.diff(strip.ends) for strip in strips)])
    ends = np.cumsum(lengths).astype(np.int32)
    return sparse.csr_array((weights, columns, ends), shape=(len(rows), width))[np.argsort(rows)]
