"""The modes of a walk whose W is sparse."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import eigsh, splu

from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.sparse import SparseWeights
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.lanczos import Operator, largest_eigenpairs, without
from manifolds.learning._solvers.symmetric import CUT, DIRECT_BELOW, SymmetricForm, margin


class SparseSolver:
    """By products with W, or by a factorisation where that is cheap or they are slow."""

    name = "sparse"

    def eigenpairs(self, walk: Walk[SparseWeights], count: int) -> Eigenpairs:
        form, weights = SymmetricForm.of(walk), walk.weights.matrix
        is_large = len(walk.own) >= max(DIRECT_BELOW, 8 * count)
        if is_large and _factors_cheaply(weights):
            return _by_inverse(form, weights, count)
        if found := form.by_lanczos(lambda x: weights @ x, count):
            return found
        if is_large:
            return _by_inverse(form, weights, count)
        check_size(*weights.shape)
        return form.directly(weights.toarray(), count)


def rough_eigenpairs(walk: Walk[SparseWeights], count: int, tol: float) -> Eigenpairs:
    """To a tolerance, by a factorisation. It may miss copies of a repeated eigenvalue, so it only
    serves the search for a bandwidth."""
    form = SymmetricForm.of(walk)
    inverse = without(_inverse(form, walk.weights.matrix), form.trivial[:, None])
    sizes, vectors = eigsh(inverse, count, tol=tol, rng=np.random.default_rng(0))
    return form.for_walk(1 + CUT - 1 / sizes, vectors, count)


def _by_inverse(form: SymmetricForm, weights: csr_array, count: int) -> Eigenpairs:
    """At a small t the eigenvalues crowd towards 1, and only an inverse parts them quickly."""

    def size_margin(size: float) -> float:
        return size**2 * margin(1 + CUT - 1 / size)

    sizes, vectors = largest_eigenpairs(_inverse(form, weights), form.trivial, count, size_margin)
    return form.for_walk(1 + CUT - 1 / sizes, vectors, count)


def _inverse(form: SymmetricForm, weights: csr_array) -> Operator:
    """Of 1 + CUT less the symmetric form."""
    both = diags_array(form.scale)
    matrix = ((1 + CUT) * eye_array(len(form.scale)) - both @ weights @ both).tocsc()
    return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).solve


def _factors_cheaply(weights: csr_array) -> bool:
    """Reordered into a band of width b, W factors in m b² operations, or in about b³ if that is
    less. Lanczos takes some 30 products for each of the m / b steps across the graph."""
    m, places = weights.shape[0], np.argsort(reverse_cuthill_mckee(weights, symmetric_mode=True))
    rows = np.arange(0, m, 1 + m // 1000)
    some = weights[rows].tocoo()
    band = 1.0 + np.abs(places[rows[some.row]] - places[some.col]).max(initial=0)
    return bool(band**2 * min(m, 4 * band) < 100 * weights.nnz * m / band)
