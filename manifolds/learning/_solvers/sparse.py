"""The modes of a walk whose W is sparse."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import eigsh, splu

from manifolds._common import OutOfReach
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.block import block_size, by_block
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.lanczos import Operator, largest_eigenpairs, without
from manifolds.learning._solvers.multigrid import Multigrid
from manifolds.learning._solvers.symmetric import CUT, DIRECT_BELOW, SymmetricForm, margin

_BLOCK_FROM = 2000  # samples
_FILLED = 0.2  # of W, from which few steps cross the graph
_STRONG = 0.04  # of a row's largest weight
_LONG = 4  # bands of the strong weights, from which multigrid pays
_STEPS = 400
MAX_FILL = 400_000_000  # entries of a factorisation: 4.8 GB


@dataclass(frozen=True)
class SparseSolver:
    """By products with W, or by a factorisation where that is cheap or they are slow. `tol` is
    relative to μ. Modes past the `wanted` ones are spares, whose residuals may be 30 times as
    large. Few samples are solved to rounding."""

    tol: float = 1e-6
    wanted: int | None = None
    name = "sparse"

    def eigenpairs(self, walk: Walk[SparseWeights], count: int) -> Eigenpairs:
        form, m = SymmetricForm.of(walk), len(walk.own)
        if m >= max(_BLOCK_FROM, 12 * block_size(count)) and (found := self._at_once(walk, count)):
            return found
        weights, is_large = walk.weights.matrix, m >= max(DIRECT_BELOW, 8 * count)
        if is_large and _factors_cheaply(weights):
            return _by_inverse(form, weights, count)
        if found := form.by_lanczos(lambda x: weights @ x, count):
            return found
        if is_large:
            return _by_inverse(form, weights, count)
        check_size(*weights.shape)
        return form.directly(weights.toarray(), count)

    def _at_once(self, walk: Walk[SparseWeights], count: int) -> Eigenpairs | None:
        """None if a factorisation is faster, as for a curve, or if the iteration stalls."""
        m, entries, multigrid = len(walk.own), walk.weights.entries, None
        if entries < _FILLED * m**2:
            strong = walk.weights.strongest(_STRONG)
            order, band = _banded(strong)
            # In the time of one operation of SuperLU's, the iteration does about twenty.
            if _operations(m, band * entries / max(strong.nnz, 1)) < 100 * entries + 30_000 * m:
                return None
            if m > _LONG * band:
                multigrid = Multigrid(SymmetricForm.of(walk), strong[order][:, order], order)
        tol = self.tol * np.where(np.arange(count) < (self.wanted or count), 1, 30)
        return by_block(walk, count, tol, _STEPS // (4 if multigrid else 1), multigrid)


def rough_eigenpairs(walk: Walk[SparseWeights], count: int, tol: float) -> Eigenpairs:
    """To a tolerance, by a factorisation. It may miss copies of a repeated eigenvalue, so it only
    serves the search for a bandwidth."""
    form = SymmetricForm.of(walk)
    inverse = without(_inverse(form, walk.weights.matrix), form.trivial[:, None])
    start = np.random.default_rng(0).uniform(-1, 1, len(form.scale))
    sizes, vectors = eigsh(inverse, count, tol=tol, v0=start)
    return form.for_walk(1 + CUT - 1 / sizes, vectors, count)


def _by_inverse(form: SymmetricForm, weights: csr_array, count: int) -> Eigenpairs:
    """At a small t the eigenvalues crowd towards 1, and only an inverse parts them quickly."""

    if (m := len(form.scale)) ** 2 > MAX_FILL:
        band = _banded(weights)[1]
        if (fill := 2 * weights.nnz + band * min(2 * m, 12 * band)) > MAX_FILL:
            raise OutOfReach(
                f"the modes crowd too closely for an iteration, and a factorisation would take "
                f"about {12e-9 * fill:,.0f} GB; use a larger bandwidth or more neighbours"
            )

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
    """Lanczos takes some 30 products for each of the m / band steps across the graph."""
    m, band = weights.shape[0], _banded(weights)[1]
    return bool(_operations(m, band) < 100 * weights.nnz * m / band)


def _operations(m: int, band: float) -> float:
    """Of a factorisation: as a band, or by cutting the graph in parts if that takes fewer."""
    return band**2 * min(m, 4 * band)


def _banded(weights: csr_array) -> tuple[np.ndarray, float]:
    """An order of the rows that keeps the weights near the diagonal, and about how near."""
    order = reverse_cuthill_mckee(weights, symmetric_mode=True)
    rows, places = np.arange(0, len(order), 1 + len(order) // 1000), np.argsort(order)
    some = weights[rows].tocoo()
    return order, 1.0 + np.abs(places[rows[some.row]] - places[some.col]).max(initial=0)
