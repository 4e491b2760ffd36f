"""The symmetric matrix that has the walk's eigenvalues, and two ways to its largest."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import dsyr
from scipy.sparse.linalg import ArpackError

from manifolds._common import Array
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.lanczos import Operator, basis_size, largest_eigenpairs

CUT = 1e-9  # a mode with 1 - p under this belongs to a part that is not joined to the rest
DIRECT_BELOW = 300  # samples, for which LAPACK is quicker than any iteration


class SymmetricForm(NamedTuple):
    """P is similar to diag(scale) W diag(scale), whose `trivial` eigenvector has the eigenvalue 1.

    Each way of solving moves that eigenvalue away, so that it cannot mix with one close to 1.
    """

    scale: Array
    trivial: Array

    @classmethod
    def of(cls, walk: Walk) -> "SymmetricForm":
        return cls(walk.balance / np.sqrt(walk.degree), np.sqrt(walk.stationary))

    def by_lanczos(self, times_weights: Operator, count: int) -> Eigenpairs | None:
        """None where a direct solve is the cheaper: a small matrix, many pairs or slow progress."""
        m = len(self.scale)
        if m < max(DIRECT_BELOW, 4 * basis_size(count)):
            return None

        def shifted(x: Array) -> Array:
            # Adding x also turns ARPACK's relative test of convergence into an absolute one.
            return self.scale * times_weights(self.scale * x) + x

        try:
            values, vectors = largest_eigenpairs(
                shifted, self.trivial, count, lambda value: margin(value - 1), products=m
            )
        except ArpackError:
            return None
        return self.for_walk(values - 1, vectors, count)

    def directly(self, weights: Array, count: int) -> Eigenpairs:
        """It overwrites `weights`."""
        weights *= self.scale
        weights *= self.scale[:, None]
        below = min(2 * weights.diagonal().min(), 0) - 2  # the spectrum is above 1 more than this
        matrix = dsyr(below, self.trivial, lower=True, a=weights.T, overwrite_a=True)
        last = len(weights) - count, len(weights) - 1
        values, vectors = eigh(matrix, subset_by_index=last, overwrite_a=True, check_finite=False)
        return self.for_walk(values, vectors, count)

    def for_walk(self, values: Array, vectors: Array, count: int) -> Eigenpairs:
        """From eigenpairs of the symmetric form, in any order."""
        order = np.argsort(values)[::-1][:count]
        return Eigenpairs(np.minimum(values[order], 1.0), vectors[:, order] / self.trivial[:, None])


def margin(value: float) -> float:
    """By how much an eigenvalue of P that is left out may exceed this one, and count as a copy."""
    return 1e-7 * abs(1 - value) + 1e-13
