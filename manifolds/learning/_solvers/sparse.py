"""The modes of a walk whose W is sparse."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from manifolds._common import Array, OutOfReach
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.block import block_size, by_block
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.lanczos import Operator, largest_eigenpairs
from manifolds.learning._solvers.multigrid import Multigrid
from manifolds.learning._solvers.symmetric import CUT, DIRECT_BELOW, SymmetricForm, margin

_BLOCK_FROM = 2000  # samples; fewer are quicker to factorise
_FILLED = 0.2  # of W, from which few steps cross the graph
_LONG = 4  # bands of the strong weights, from which multigrid pays
_STEPS = 1000  # of the plain iteration, after which it counts as stalled
MAX_FILL = 400_000_000  # entries of a factorisation: 4.8 GB
_MAX_OPERATIONS = 2e12  # of a factorisation: several minutes
_NEVER = 1e-14  # a chance to leave


@dataclass(frozen=True)
class SparseSolver:
    """By products with W, or by a factorisation where that is cheap or they are slow. `tol` is
    relative to μ. Few samples are solved to rounding."""

    tol: float = 1e-6
    name = "sparse"

    def eigenpairs(self, walk: Walk[SparseWeights], count: int) -> Eigenpairs:
        form, m = SymmetricForm.of(walk), len(walk.own)
        if m >= max(_BLOCK_FROM, 12 * block_size(count)):
            # Where a block stalls, Lanczos's method would be slower still.
            found = _of_lone_samples(walk, count) or self._at_once(walk, count)
            return found or _by_inverse(form, walk.weights.matrix, count)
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
            # A few dozen weights a row join the graph, and more would only slow the multigrid.
            strong = walk.weights.strongest(share=float(np.clip(entries / m / 1500, 0.04, 0.3)))
            order, band = _banded(strong)
            # In the time of one operation of SuperLU's, the iteration does about twenty.
            if _operations(m, band * entries / max(strong.nnz, 1)) < 100 * entries + 30_000 * m:
                return None
            if m > _LONG * band:
                multigrid = Multigrid(SymmetricForm.of(walk), strong[order][:, order], order)
        return by_block(walk, count, self.tol, _STEPS // (10 if multigrid else 1), multigrid)


def _of_lone_samples(walk: Walk, count: int) -> Eigenpairs | None:
    """If so many samples never leave themselves but for rounding, each is a mode."""
    lone = np.flatnonzero(walk.loops * walk.balance > (1 - _NEVER) * walk.reached)
    return _of_pieces(walk.stationary, np.arange(len(walk.own)), lone, count)


def _of_pieces(
    stationary: Array, labels: np.ndarray, closed: np.ndarray, count: int
) -> Eigenpairs | None:
    """If there are more `closed` labels than modes, all eigenvalues are 1. An iteration would take
    long over so many copies."""
    if len(closed) <= count:
        return None
    root = np.sqrt(stationary)[:, None]
    modes = np.linalg.qr(
        root * np.column_stack([np.ones(len(root)), labels[:, None] == closed[:count]])
    )[0]
    return Eigenpairs(np.ones(count), modes[:, 1:] / root)


def _by_inverse(form: SymmetricForm, weights: csr_array, count: int) -> Eigenpairs:
    """At a small t the eigenvalues crowd towards 1, and only an inverse parts them quickly."""

    if (m := len(form.scale)) >= _BLOCK_FROM:
        labels = connected_components(weights > 0, connection="strong")[1]
        largest = np.argsort(-np.bincount(labels), kind="stable")
        if found := _of_pieces(form.trivial**2, labels, largest, count):
            return found
        band = _banded(weights)[1]
        fill = 2 * weights.nnz + band * min(2 * m, 12 * band)
        if fill > MAX_FILL or _operations(m, band) > _MAX_OPERATIONS:
            raise OutOfReach(
                "the modes crowd too closely for an iteration, as when outliers are barely joined "
                f"to the rest, and a factorisation would take about {12e-9 * fill:,.1f} GB and "
                "many minutes; use a larger bandwidth or more neighbours, or remove the outliers"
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
