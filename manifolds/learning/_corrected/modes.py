"""The modes of the cells: one value for each sample, however many views it has."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import cg, splu

from manifolds._common import Array
from manifolds.learning._corrected.cells import Cells
from manifolds.learning._kernel.dense import DenseWeights
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._progress import report
from manifolds.learning._solvers.dense import DenseSolver
from manifolds.learning._solvers.sparse import SparseSolver


@dataclass(frozen=True)
class ModeSettings:
    """`count` is the number of modes after the constant. The rest are as in `DiffusionMaps`."""

    count: int
    alpha: float
    is_dense: bool
    tol: float


class Modes(NamedTuple):
    """The `eigenvalues` after 0. At each point of the cloud, the modes' `values` and the point's
    share of the `stationary` law. The graph has so many `pieces`."""

    eigenvalues: Array
    values: Array
    stationary: Array
    pieces: int


def modes_of(cells: Cells, settings: ModeSettings) -> Modes:
    """The least eigenpairs of energy over mass, among functions that the views of a sample
    share."""
    used = np.flatnonzero(cells.volumes)
    samples = np.unique(cells.cloud.owners[used], return_inverse=True)[1]
    if samples.max() == len(used) - 1:
        samples = np.arange(len(used))  # the cloud's order keeps neighbours close in memory
    places = used.astype(np.int32), samples.astype(np.int32)
    gather = sparse.csr_array((np.ones(len(used)), places), (len(cells.cloud), samples.max() + 1))
    weights = _limit_weights(cells, gather, settings.alpha)
    roots = sparse.diags_array(np.sqrt(weights))
    between = (gather.T @ roots @ cells.conductances @ roots @ gather).tocsr()
    between -= sparse.diags_array(between.diagonal())
    masses, outflow = gather.T @ (weights * cells.volumes), between.sum(axis=1)

    # The solvers take a walk. That of I - step · Laplacian has the same modes, though a small cell
    # gives it a negative diagonal.
    step, unit = masses.sum() / outflow.sum() / 2, outflow.mean()
    matrix = ((between + sparse.diags_array(masses / step - outflow)) / unit).tocsr()
    pieces = sparse.csgraph.connected_components(between > 0)[0]
    report("modes")
    if settings.is_dense:
        check_size(*matrix.shape)
        walk = Walk(DenseWeights(matrix.toarray()), ByDensity(0), True)
        values, vectors = DenseSolver().eigenpairs(walk, settings.count)
    else:
        thin = Walk(SparseWeights.of(matrix), ByDensity(0), True)
        values, vectors = SparseSolver(settings.tol).eigenpairs(thin, settings.count)
    stationary = weights * cells.volumes / masses.sum()
    return Modes(
        _without_dispersion((1 - values) / step, cells), gather @ vectors, stationary, pieces
    )


def _without_dispersion(eigenvalues: Array, cells: Cells) -> Array:
    """Across a step h, a difference sees a wave of the wavenumber k as one of 2 sin(kh/2) / h.
    This inverts that to second order. In d dimensions, 3 / (d + 2) of h² lies along the wave."""
    loss = eigenvalues * cells.square_step * 3 / (cells.dimension + 2) / 12
    return eigenvalues * (1 + loss + 8 / 5 * loss**2)


def _limit_weights(cells: Cells, gather: sparse.csr_array, alpha: float) -> Array:
    """p² / q^(2α), under which the papers' walk has its limit. p is the density of the views, and q
    its mean over those of a sample. With one view and α = 1 no density is needed."""
    if alpha == 1 and gather.nnz == gather.shape[1]:
        return np.ones(len(cells.cloud))
    density = _density(cells)
    means = gather @ (gather.T @ density / gather.sum(axis=0))
    return density**2 / np.where(means > 0, means, 1) ** (2 * alpha)


def _density(cells: Cells) -> Array:
    """With the mean 1. The points' masses diffuse until each has spread over P^(4/(d+4)) of the P
    cells, which is the rate at which a kernel estimate errs least. Two implicit steps leave no
    cusp."""
    size, dimension = len(cells.cloud), cells.dimension
    volumes = cells.volumes / cells.volumes.sum()
    time = size ** (-2 / (dimension + 4)) * cells.volumes.sum() ** (2 / dimension - 1) / (8 * np.pi)
    time *= 1 + cells.is_pushed
    outflow = time * cells.conductances.sum(axis=1)
    diagonal = np.where(volumes > 0, volumes + outflow, 1)
    matrix = (sparse.diags_array(diagonal) - time * cells.conductances).tocsc()

    def by_iteration(loads: Array) -> Array:
        return cg(matrix, loads, rtol=1e-8, M=sparse.diags_array(1 / diagonal))[0]

    solve = splu(matrix, "MMD_AT_PLUS_A").solve if dimension <= 2 else by_iteration

    def smoothed(masses: Array) -> Array:
        return np.maximum(solve(volumes * solve(masses)), np.finfo(float).eps)

    masses = cells.cloud.masses * (volumes > 0)
    masses /= masses.sum()
    # What the first estimate leaves unexplained takes back its blur (Jones, Linton and Nielsen).
    first = smoothed(masses)
    return first * smoothed(masses / first)
