"""A rough inverse of a graph's Laplacian, which lets an iteration cross a long graph at once."""

import numpy as np
from pyamg import smoothed_aggregation_solver
from scipy import sparse
from scipy.linalg import pinvh

from manifolds._common import Array
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._solvers.symmetric import SymmetricForm

_COARSEST = 400  # nodes, whose dense inverse is cheaper to apply than a further level
_DAMPING = 1.6  # of Jacobi's step, over a bound on the largest eigenvalue


class Multigrid:
    """One W-cycle over PyAMG's levels for the `strong` weights, whose rows are in that `order`.

    PyAMG's own cycle takes one column at a time. This takes all, in single precision.
    """

    def __init__(self, form: SymmetricForm, strong: sparse.csr_array, order: np.ndarray) -> None:
        scale, trivial, m = sparse.diags_array(form.scale[order]), form.trivial[order], len(order)
        between = scale @ strong @ scale
        # The shift stands in for the weak weights, which may be all that joins two parts.
        matrix = (sparse.diags_array(between @ trivial / trivial + 0.1 / m) - between).tocsr()
        levels = smoothed_aggregation_solver(
            matrix,
            trivial[:, None],
            symmetry="symmetric",
            strength=None,
            smooth=("jacobi", {"weighting": "local", "omega": 2.0}),  # the others draw at random
            presmoother=None,
            postsmoother=None,
            improve_candidates=None,
            max_coarse=_COARSEST,
        ).levels
        self.order, self.places = order, np.argsort(order)
        self.levels = [_Level(each.A, each.P) for each in levels[:-1]]
        self.coarsest = pinvh(levels[-1].A.toarray()).astype(np.float32)

    def __call__(self, residuals: Array) -> Array:
        solved = self._cycle(residuals.astype(np.float32).take(self.order, axis=0), 0)
        return solved.take(self.places, axis=0)

    def _cycle(self, loads: np.ndarray, depth: int) -> Array:
        if depth == len(self.levels):
            return self.coarsest @ loads
        level = self.levels[depth]
        first = level.step * loads
        solved = level.smoother @ first
        solved += first
        coarse_loads = level.down @ (loads - level.matrix @ solved)
        coarse = self._cycle(coarse_loads, depth + 1)
        if depth + 1 < len(self.levels):
            coarse += self._cycle(coarse_loads - self.levels[depth + 1].matrix @ coarse, depth + 1)
        solved += level.up @ coarse
        for _ in range(2):
            solved = level.smoother @ solved
            solved += first
        return solved


class _Level:
    """Jacobi's step takes x to smoother · x + step · loads."""

    def __init__(self, matrix: sparse.sparray, up: sparse.sparray) -> None:
        matrix = sparse.csr_array(matrix, dtype=np.float32)
        self.up = sparse.csr_array(up, dtype=np.float32)
        self.down = self.up.T
        step = _DAMPING / np.maximum(abs(matrix).sum(axis=1), 1e-30)
        smoother = sparse.eye_array(len(step), dtype=np.float32) - sparse.diags_array(step) @ matrix
        self.step, self.smoother = step[:, None], SparseWeights.of(smoother.tocsr())
        self.matrix = SparseWeights.of(matrix)
