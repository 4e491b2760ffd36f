"""A W that a user computed, as a kernel."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from manifolds._common import Array, warn
from manifolds.learning._kernel.dense import DenseWeights
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.given_weights import Matrix, as_weights, flatness
from manifolds.learning._kernel.interface import Form
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._views import Views


@dataclass(frozen=True)
class _PrecomputedSums:
    """A query is its row of weights. `flattest` is the `flatness` of the flattest fitted row.
    `loads` has a row for each of the user's, with zeros for those that the fit left out."""

    loads: Array
    flattest: float

    def __call__(self, queries: ArrayLike | Views) -> Array:
        weights = as_weights(queries, columns=len(self.loads))
        if np.median(flatness(weights)) > 3 * self.flattest:
            warn("these rows are far flatter than any of the fitted W; are they distances?")
        return weights @ self.loads


class PrecomputedKernel(Generic[Form]):
    """`checked` is a copy of the user's `given` W, and `hold` puts it in the solver's form. Only
    those `rows` and columns are samples of the fit."""

    exact_sums = None

    def __init__(
        self,
        given: ArrayLike,
        checked: Matrix,
        hold: Callable[[Matrix], Form],
        bandwidth: float,
        n_views: int | None,
        rows: np.ndarray,
    ) -> None:
        self._flattest = float(flatness(checked, is_fitted=True).max())
        self._rows, self._size = rows, checked.shape[0]
        checked = among(checked, rows)
        self.bandwidth, self.full_weight = bandwidth, float(checked.max())
        self.view_counts = None if n_views is None else np.full(checked.shape[0], n_views)
        self._given, self._unused, self._hold = given, [checked], hold

    def weights(self) -> Form:
        """The copy serves once, since a solver may overwrite it."""
        if self._unused:
            return self._hold(self._unused.pop())
        return self._hold(among(as_weights(self._given), self._rows))

    def sums_at_queries(self, loads: Array) -> _PrecomputedSums:
        padded = np.zeros((self._size, loads.shape[1]))
        padded[self._rows] = loads
        return _PrecomputedSums(padded, self._flattest)


def among(matrix: Matrix, rows: np.ndarray) -> Matrix:
    """The weights between these ascending `rows`, with no copy if they are all."""
    if len(rows) == matrix.shape[0]:
        return matrix
    return matrix[np.ix_(rows, rows)] if isinstance(matrix, np.ndarray) else matrix[rows][:, rows]


def hold_dense(matrix: Matrix) -> DenseWeights:
    if isinstance(matrix, np.ndarray):
        return DenseWeights(matrix)
    check_size(*matrix.shape)
    return DenseWeights(matrix.toarray())


def hold_sparse(matrix: Matrix) -> SparseWeights:
    return SparseWeights.of(sparse.csr_array(matrix))
