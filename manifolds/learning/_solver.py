"""The leading eigenpairs of the random walk on a graph."""

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import dsymv, dsyr
from scipy.sparse import diags_array, eye_array, issparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import ArpackError, eigsh, splu

from manifolds._common import Array
from manifolds.learning._kernel import check_size
from manifolds.learning._lanczos import Operator, basis_size, largest_eigenpairs, without
from manifolds.learning._walk import Walk
from manifolds.learning._weights import Weights

CUT = 1e-9  # a mode with 1 - p under this belongs to a part that is not joined to the rest
_DIRECT_BELOW = 300


def walk_eigenpairs(walk: Walk, count: int) -> tuple[Array, Array]:
    """The `count` largest eigenvalues of P after the trivial 1, descending, and their
    eigenvectors (m, count), with Σ πᵢ vᵢ² = 1. The walk's weights may be overwritten."""
    weights, scale, root = _symmetric_form(walk)
    # Each solver moves the trivial eigenvalue away, so that it cannot mix with one close to 1.
    if issparse(weights) and len(root) >= max(_DIRECT_BELOW, 8 * count):
        pairs = None if _factors_cheaply(weights) else _lanczos(weights, scale, root, count)
        pairs = pairs or _inverted(weights, scale, root, count)
    else:
        pairs = _lanczos(weights, scale, root, count) or _direct(weights, scale, root, count)
    return _of_walk(*pairs, root, count)


def rough_eigenpairs(walk: Walk, count: int, tol: float) -> tuple[Array, Array]:
    """The same to a tolerance, by factorising a sparse W. It may miss copies of a repeated
    eigenvalue, so it only serves the search for a bandwidth."""
    weights, scale, root = _symmetric_form(walk)
    inverse = without(_inverse(weights, scale), root[:, None])
    sizes, vectors = eigsh(inverse, count, tol=tol, rng=np.random.default_rng(0))
    return _of_walk(1 + CUT - 1 / sizes, vectors, root, count)


def _symmetric_form(walk: Walk) -> tuple[Weights, Array, Array]:
    """P is similar to diag(scale) W diag(scale), whose trivial eigenvector is the last of these."""
    return walk.weights, walk.balance / np.sqrt(walk.degree), np.sqrt(walk.stationary)


def _of_walk(values: Array, vectors: Array, root: Array, count: int) -> tuple[Array, Array]:
    order = np.argsort(values)[::-1][:count]
    return np.minimum(values[order], 1.0), vectors[:, order] / root[:, None]


def _margin(value: float) -> float:
    """By how much an eigenvalue of P that is left out may exceed this one, and count as a copy."""
    return 1e-7 * abs(1 - value) + 1e-13


def _inverted(weights: Weights, scale: Array, root: Array, count: int) -> tuple[Array, Array]:
    """Eigenpairs of the symmetric form, for a sparse W. At a small t the eigenvalues crowd towards
    1, and only an inverse parts them quickly."""
    sizes, vectors = largest_eigenpairs(
        _inverse(weights, scale), root, count, lambda size: size**2 * _margin(1 + CUT - 1 / size)
    )
    return 1 + CUT - 1 / sizes, vectors


def _inverse(weights: Weights, scale: Array) -> Operator:
    """Of 1 + CUT less the symmetric form."""
    both = diags_array(scale)
    matrix = ((1 + CUT) * eye_array(len(scale)) - both @ weights @ both).tocsc()
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def _factors_cheaply(weights: Weights) -> bool:
    """Reordered into a band of width b, W factors in m b² operations, or in about b³ if that is
    less. Lanczos takes some 30 products for each of the m / b steps across the graph."""
    m, places = weights.shape[0], np.argsort(reverse_cuthill_mckee(weights, symmetric_mode=True))
    rows = np.arange(0, m, 1 + m // 1000)
    some = weights[rows].tocoo()
    band = 1.0 + np.abs(places[rows[some.row]] - places[some.col]).max(initial=0)
    return bool(band**2 * min(m, 4 * band) < 100 * weights.nnz * m / band)


def _lanczos(weights: Weights, scale: Array, root: Array, count: int) -> tuple[Array, Array] | None:
    """None where a direct solve is the cheaper: a small matrix, many pairs or slow progress."""
    if len(root) < max(_DIRECT_BELOW, 4 * basis_size(count)):
        return None

    def shifted(x: Array) -> Array:
        # Adding x also turns ARPACK's relative test of convergence into an absolute one.
        product = weights @ (scale * x) if issparse(weights) else dsymv(1.0, weights.T, scale * x)
        return scale * product + x

    try:
        values, vectors = largest_eigenpairs(
            shifted, root, count, lambda value: _margin(value - 1), products=len(root)
        )
    except ArpackError:
        return None
    return values - 1, vectors


def _direct(weights: Weights, scale: Array, root: Array, count: int) -> tuple[Array, Array]:
    if issparse(weights):
        check_size(*weights.shape)
        weights = weights.toarray()
    weights *= scale
    weights *= scale[:, None]
    matrix = dsyr(-2.0, root, lower=True, a=weights.T, overwrite_a=True)
    m = len(weights)
    return eigh(matrix, subset_by_index=(m - count, m - 1), overwrite_a=True, check_finite=False)
