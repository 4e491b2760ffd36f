"""The leading eigenpairs of a walk on a low-rank kernel, from a problem as small as its rank.

With the diagonal of W, the symmetric form of P is Z Zᵀ for Z = diag(scale) C M^(-1/2), so Zᵀ Z
gives its modes. Without it, or with exact rows for weak samples, P is not of low rank. Those modes
then start an iteration and, as the diagonal does not enter the Laplacian, nearly invert it too.
An iteration can pass a mode by, so its result is held against a count of the modes.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh, eigvalsh, null_space, solve_triangular
from scipy.linalg.lapack import dsygst
from scipy.sparse import diags_array

from manifolds._common import Array, OutOfReach
from manifolds.learning._constants import SPARE
from manifolds.learning._kernel.low_rank import LowRankWeights
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.accuracy import allowed
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.subspace import refined

_PRODUCTS = 40  # steps, after which a wider block is the quicker way on
_CLEAR = 100  # times the kernel's error, below which an eigenvalue of P is lost in it


@dataclass(frozen=True)
class LowRankSolver:
    """The block of its iteration widens until it misses no mode. `tol` is relative to μ."""

    tol: float
    name = "low-rank"

    def eigenpairs(self, walk: Walk[LowRankWeights], count: int) -> Eigenpairs:
        most = len(walk.own) - 1
        for size in sorted({min((count + SPARE) * factor, most) for factor in (1, 2, 4)}):
            if pairs := _from_block(walk, count, size, self.tol):
                return Eigenpairs(*pairs)
        raise OutOfReach(
            f"at bandwidth={walk.weights.basis.t:g} solver='low-rank' cannot find all of the first "
            f"{count} modes; use a larger bandwidth, or another solver"
        )


def _from_block(
    walk: Walk[LowRankWeights], count: int, size: int, tol: float
) -> tuple[Array, Array] | None:
    """None if a mode is missing."""
    kernel, m = walk.weights, len(walk.own)
    plain = np.array_equal(walk.loops, walk.own) and not len(kernel.weak)
    strong = _Strong(walk, size + 1 if plain else 4 * size + 20)
    vectors = strong.modes(size + 1)
    if plain and vectors.shape[1] > size:
        # If the graph is in pieces, the constant may be any mix of the first modes.
        rest = null_space((walk.stationary @ vectors)[None])
        values, turn = eigh((rest.T * strong.values) @ rest)
        return np.minimum(values[::-1][:count], 1), vectors @ (rest @ turn[:, ::-1][:, :count])

    least = 1e-3 * (1 - strong.values[: size + 1].min(initial=1)) + 1e-12  # of 1 - p, to divide by
    weak = _Weak(walk, least)

    def precondition(residuals: Array) -> Array:
        return weak.filled(strong.inverse(residuals, least), residuals)

    def done(found: Array, residuals: Array) -> bool:
        return bool(np.all(residuals[:count] <= allowed(found[:count], tol) / 10))

    padding = np.random.default_rng(0).normal(size=(m, size + 1 - vectors.shape[1]))
    start = np.hstack([weak.filled(vectors, 0 * vectors), weak.modes(size), padding])
    values, vectors = refined(walk, start, size, _PRODUCTS, precondition, done)
    unresolved = _CLEAR * kernel.basis.residual
    values[np.abs(values) < unresolved] = 0
    # The second term is what rounding does to the count, through the inverse of M.
    margin = allowed(values[:count], tol)[-1] + 10 * np.finfo(float).eps / kernel.basis.residual
    level = max(values[count - 1], unresolved) + margin
    if _modes_above(walk, level) > 1 + np.sum(values > level - margin / 2):
        return None
    return np.minimum(values[:count], 1), vectors[:, :count]


def _modes_above(walk: Walk[LowRankWeights], level: float) -> int:
    """How many eigenvalues of P, with the trivial one, exceed a positive `level`.

    By Sylvester's law of inertia they are as many as the negative ones of level · degree - A. Among
    the strong samples that is a positive diagonal less a matrix of low rank. Eliminating the
    diagonal keeps the count, and leaves a matrix over the landmarks and the weak samples.
    """
    kernel, balance = walk.weights, walk.balance
    factor, weak = kernel.basis.factor, kernel.weak
    diagonal = level * walk.degree + (walk.own - walk.loops) * balance**2
    reduced = balance**2 * kernel.strong / diagonal
    gram = kernel.features.gram(np.sqrt(reduced))
    matrix = np.eye(len(factor)) - dsygst(gram.T, factor, lower=True, overwrite_a=True)[0]
    if len(weak):
        scale = balance[weak] / np.sqrt(walk.degree[weak])
        rows = diags_array(scale) @ kernel.weak_rows
        arriving = (diags_array(reduced) @ rows.T).tocsr()
        between = -solve_triangular(factor, kernel.features.transposed_times(arriving), lower=True)
        direct = rows[:, weak].toarray() * scale + np.diag(walk.loops[weak] * scale**2)
        among = level * np.eye(len(weak)) - direct - (rows @ arriving).toarray()
        matrix = np.block([[matrix, between], [between.T, among]])
    return int(np.sum(eigvalsh(matrix, lower=True, overwrite_a=True, check_finite=False) < 0))


class _Strong:
    """The first modes of the walk among the samples that are not weak, with their diagonal."""

    def __init__(self, walk: Walk[LowRankWeights], count: int) -> None:
        kernel, self.walk = walk.weights, walk
        self.features, factor = kernel.features, kernel.basis.factor
        balance = walk.balance * kernel.strong
        reached = kernel @ balance if len(kernel.weak) else walk.reached
        degree = balance * (reached + (walk.own - walk.loops) * balance)
        self.per_degree = np.divide(1, degree, out=0 * degree, where=balance > 0)[:, None]
        self.lift = balance[:, None] * self.per_degree
        gram = self.features.gram(balance * np.sqrt(self.per_degree[:, 0]))
        small, rank = dsygst(gram.T, factor, lower=True, overwrite_a=True)[0], len(factor)
        first = max(rank - count, 0), rank - 1
        values, axes = eigh(small, subset_by_index=first, overwrite_a=True, check_finite=False)
        kept = np.flatnonzero(values > _CLEAR * kernel.basis.residual)[::-1]
        self.values = values[kept]
        axes = axes[:, kept] / np.sqrt(self.values)
        self.coefficients = solve_triangular(factor, axes, lower=True, trans="T")

    def modes(self, count: int) -> Array:
        vectors = self.features.times(
            self.coefficients[:, :count] * np.sqrt(self.walk.degree.sum())
        )
        vectors *= self.lift
        return vectors

    def inverse(self, residuals: Array, least: float) -> Array:
        """About (I - P)⁻¹ residuals."""
        loads = residuals * self.walk.degree[:, None]
        amounts = self.coefficients.T @ self.features.transposed_times(loads * self.lift)
        amounts *= (self.values / np.maximum(1 - self.values, least))[:, None]
        return loads * self.per_degree + self.lift * self.features.times(
            self.coefficients @ amounts
        )


class _Weak:
    """The walk among the weak samples, solved densely. A few of them may hold a mode alone."""

    def __init__(self, walk: Walk[LowRankWeights], least: float) -> None:
        self.walk, self.samples, self.rows = walk, walk.weights.weak, walk.weights.weak_rows
        self.root = np.sqrt(walk.degree[self.samples])[:, None]
        self.scale = walk.balance[self.samples, None] / self.root
        block = self.rows[:, self.samples].toarray() + np.diag(walk.loops[self.samples])
        values, self.axes = np.linalg.eigh(self.scale * block * self.scale.T)
        self.inverse = (self.axes / np.maximum(1 - values, least)) @ self.axes.T

    def modes(self, count: int) -> Array:
        vectors = np.zeros((len(self.walk.own), min(count, len(self.samples))))
        vectors[self.samples] = self.axes[:, ::-1][:, :count] / self.root
        return vectors

    def filled(self, vectors: Array, residuals: Array) -> Array:
        """`vectors`, which are 0 at the weak samples, made to solve (I - P) v = residuals there."""
        if len(self.samples):
            arriving = self.scale * (self.rows @ (self.walk.balance[:, None] * vectors))
            loads = arriving + self.root * residuals[self.samples]
            vectors[self.samples] = self.inverse @ loads / self.root
        return vectors
