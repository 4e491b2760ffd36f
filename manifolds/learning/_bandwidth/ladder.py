"""The first eigenvalues over bandwidths that double, each solve starting from the last."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.metrics.pairwise import euclidean_distances

from manifolds._common import Array
from manifolds.learning._kernel.dense import DenseGaussian, DenseWeights
from manifolds.learning._kernel.gaussian import PRODUCTS_FROM
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._progress import report
from manifolds.learning._solvers.block import by_block
from manifolds.learning._solvers.dense import DenseSolver
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.sparse import rough_eigenpairs
from manifolds.learning._solvers.subspace import refined
from manifolds.learning._views import Views

_NEGLIGIBLE = 1e-7  # of a weight, beside a sample's with itself or to all others
_THIN, _SPARSE = 60, 250  # weights a row, below which a factorisation is cheap, and affordable
_PRODUCTS, _STEEPEST = 3, 8


class Rung(NamedTuple):
    """Eigenvalues of P at t, descending: with no diagonal in W, and to first order with it."""

    t: float
    values: Array
    looped: Array
    gap_shares: Callable[[], Array]


def climb(views: Views, t: float, normalisation: Normalisation, count: int) -> Iterator[Rung]:
    """For t, 2t, 4t and so on, without end. The rates 1 - p are good to about 1%."""
    size, vectors, joined = min(count + count // 4 + 3, len(views) - 1), None, False
    walk_at, some = _walks(views, normalisation), slice(None, None, 1 + len(views) // 128)
    while True:
        report(f"bandwidth: trying {t:.3g}")
        walk = walk_at(t)
        filled = np.mean(walk.weights.matrix[some] > _least(walk)[some, None]) * len(views)
        if vectors is not None and joined and filled > _THIN:
            values, vectors = refined(walk, vectors, size, _PRODUCTS)
        else:
            by_factors = filled <= _SPARSE and len(views) > 300
            values, vectors = _solved(walk, normalisation, size, by_factors)
        joined = 1 - values[count - 1] > 1e-6
        shares = partial(_gap_shares, walk_at, 2 * t, vectors[:, :count])
        yield Rung(t, values[:count], _looped(walk, values, vectors)[:count], shares)
        t *= 2


def _walks(views: Views, normalisation: Normalisation) -> Callable[[float], Walk[DenseWeights]]:
    """The walk at any t. In many coordinates the distances cost the most, so they are kept."""
    if views.features < PRODUCTS_FROM or len(views.points) > len(views):
        return lambda t: Walk(DenseGaussian(views, t).weights(), normalisation, self_loops=False)
    squares = euclidean_distances(views.points - views.points.mean(axis=0), squared=True)
    return lambda t: Walk(DenseWeights(np.exp(squares / -t)), normalisation, self_loops=False)


def _least(walk: Walk) -> Array:
    """For each sample, the weight below which one hardly counts."""
    return _NEGLIGIBLE * np.minimum(walk.own, walk.to_others)


def _looped(walk: Walk, values: Array, vectors: Array) -> Array:
    """A sample that mostly stays put has a mode of its own, which `vectors` lack."""
    staying = walk.own / (walk.own + walk.to_others)
    slowed = 1 - (1 - values) * (1 - walk.stationary * staying @ vectors**2)
    return np.sort(np.concatenate([slowed, staying[staying > 0.5]]))[::-1]


def _gap_shares(walk_at: Callable[[float], Walk], t: float, vectors: Array) -> Array:
    """The share of each mode's Dirichlet energy at t that its few steepest samples hold. For modes
    from a narrower t, gaps in the sample explain a growth of 1 / (1 - share) at most."""
    walk = walk_at(t)
    steepness = walk.step(vectors**2) - 2 * vectors * walk.step(vectors) + vectors**2
    energy = np.sort(walk.stationary[:, None] * np.maximum(steepness, 1e-300), axis=0)
    return energy[-_STEEPEST:].sum(axis=0) / energy.sum(axis=0)


def _solved(
    walk: Walk[DenseWeights], normalisation: Normalisation, count: int, by_factors: bool
) -> Eigenpairs:
    if not by_factors or 4 * count > len(walk.own):
        is_large = len(walk.own) > max(2000, 20 * count)
        rough = by_block(walk, count, tol=0.02, most=60) if is_large else None
        return rough or DenseSolver().eigenpairs(walk, count)
    weights = walk.weights.matrix
    kept = np.nonzero(weights > _least(walk)[:, None])
    some = sparse.csr_array((weights[kept], kept), shape=weights.shape)
    thinned = Walk(SparseWeights.of(some.maximum(some.T)), normalisation, self_loops=True)
    return rough_eigenpairs(thinned, count, tol=1e-4)
