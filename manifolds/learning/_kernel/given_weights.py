"""The checks on a W that a user computed: that it holds weights, and what it says of the volume."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from scipy.stats import rankdata
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked
from manifolds.learning._constants import PROBES, SINGLE_ROUNDING
from manifolds.learning._views import Frame, spread_over
from manifolds.learning._weighting import Masses

Matrix: TypeAlias = Array | sparse.csr_array


@runtime_checkable
class _IndexedFrame(Frame, Protocol):
    @property
    def index(self) -> Iterable[object]: ...


def as_weights(data: object, columns: int | None = None) -> Matrix:
    """A copy of W: symmetric (m, m) or, given `columns`, the weights (m', m) of new samples."""
    check_unmasked("W", data)
    if isinstance(data, _IndexedFrame) and not columns:
        names = list(data.index), list(data.columns)
        if names[0] != names[1] and set(names[0]) == set(names[1]):
            raise ValueError(
                "the rows and the columns of W must name the samples in the same order"
            )
    weights = check_array(
        data, "csr", dtype=np.float64, order="C", copy=True, allow_nd=True, input_name="W"
    )
    if sparse.issparse(weights):
        weights = sparse.csr_array(weights)
    if weights.shape[1:] != (columns or weights.shape[0],):
        wanted = f"(m', {columns}), against the fitted samples" if columns else "(m, m)"
        found = f"X has {weights.shape[1]} features, but transform is expecting {columns} features"
        raise ValueError(
            f"with affinity='precomputed', X must be weights of shape {wanted}; got {weights.shape}"
            + (f". {found} as input" if columns else "")
        )
    if weights.min() < 0:
        raise ValueError(f"Negative values in data: W must not be negative, got {weights.min():g}")
    if columns:
        return weights
    if not weights.max():
        raise ValueError("W holds only zeros")
    if _holds_distances(weights):
        raise ValueError(
            "W looks like distances: its diagonal is 0, and its entries grow as samples get "
            "further apart. Pass the points, or the weights exp(-distance² / t) with bandwidth=t"
        )
    if (asymmetry := (weights - weights.T).max() / weights.max()) > SINGLE_ROUNDING:
        raise ValueError(
            f"W must be symmetric, and differs from its transpose by {asymmetry:.2g} of its "
            "largest weight; pass (W + W.T) / 2"
        )
    weights += weights.T
    weights /= 2
    return weights


def _holds_distances(weights: Matrix) -> bool:
    if weights.diagonal().max() > SINGLE_ROUNDING * weights.max():
        return False
    probes = spread_over(weights.shape[0], PROBES)
    block = sparse.csr_array(weights[probes][:, probes]).toarray()
    if np.mean(block > 0) < 0.5:
        return _heavy_edges_are_long(weights, probes[::3])
    # Once centred, distances have large negative eigenvalues and hardly a positive one. A kernel
    # has large positive ones, and dropping its diagonal lowers none below about -max W.
    centred = block - block.mean(axis=0) - block.mean(axis=1, keepdims=True) + block.mean()
    lowest, *_, highest = np.linalg.eigvalsh(centred + centred.T) / 2
    return bool(lowest < -1.2 * block.max() and highest < -lowest / 2)


def _heavy_edges_are_long(weights: Matrix, probes: np.ndarray) -> bool:
    """For a neighbour graph. The ends of a short edge share more of their neighbours."""
    agreements = []
    for probe in probes:
        row = sparse.csr_array(weights[[probe]])
        some = spread_over(row.nnz, 50)
        theirs = sparse.csr_array(weights[row.indices[some]]) > 0
        shared = theirs[:, row.indices].sum(axis=1)
        overlap = shared / (theirs.sum(axis=1) + row.nnz - shared)
        if len(some) > 3 and np.ptp(row.data[some]) and np.ptp(overlap):
            agreements.append(np.corrcoef(rankdata(row.data[some]), rankdata(overlap))[0, 1])
    if len(agreements) < 10:
        return False
    return bool(np.mean(agreements) < -4 * np.std(agreements) / np.sqrt(len(agreements)) - 0.1)


def flatness(weights: Matrix, is_fitted: bool = False) -> Array:
    """For some of its rows, the mean entry over the largest. Distances are much flatter than a
    narrow kernel. New samples have no weight with themselves, so fitted ones go without it."""
    probes = spread_over(weights.shape[0], PROBES)
    rows = sparse.coo_array(weights[probes])
    if is_fitted:
        rows.data[probes[rows.row] == rows.col] = 0
    return rows.mean(axis=1) / np.maximum(rows.max(axis=1).toarray().ravel(), 1e-300)


@dataclass(frozen=True)
class KernelSigns:
    """What W shows of its own scale and shape, on both of which the volume rests.

    `dimension` is that in which a Gaussian's weights fall off as these do, or NaN if unknown.
    """

    doubt_of_scale: str
    dimension: float

    @classmethod
    def of(cls, weights: Matrix, n_views: int | None, masses: Masses | None) -> "KernelSigns":
        own, largest = weights.diagonal(), float(weights.max())
        if n_views is not None and n_views > 1:
            is_plain = own.min() >= 1 / n_views - SINGLE_ROUNDING and largest <= 1 + SINGLE_ROUNDING
            doubt = f"its diagonal is not that of integrated_kernel for {n_views} views"
            return cls("" if is_plain else doubt, np.nan)
        # The closest of all pairs has nearly the full weight, so a largest of 1 shows the scale.
        if not own.any() and not 0.99 <= largest <= 1 + SINGLE_ROUNDING:
            return cls(f"its diagonal is 0, and its largest weight {largest:.3g} is not 1", np.nan)
        if own.any() and own.min() < largest * (1 - SINGLE_ROUNDING):
            return cls("its diagonal is not its largest weight throughout", np.nan)
        probes = spread_over(len(own), PROBES)
        rows = sparse.coo_array(weights[probes])
        is_other = probes[rows.row] != rows.col
        others: Array = rows.data[is_other] / (own.max() or 1.0)
        loads, at_home = others, 0.0
        if masses:  # a sample's own mass counts, as in the volume
            loads, at_home = others * masses.values[rows.col[is_other]], masses.values[probes].sum()
        # Under a Gaussian's own weight, the mean of |x - y|² / t is half the dimension.
        return cls("", float(-2 * xlogy(loads, others).sum() / max(loads.sum() + at_home, 1e-300)))

    def doubt(self, dim: int) -> str:
        """Why the volume from W may be wrong for a manifold of this dimension, if it may."""
        if self.doubt_of_scale:
            return f"W does not show its scale, as {self.doubt_of_scale}"
        if abs(self.dimension / dim - 1) > 0.25:
            return (
                f"W does not look like exp(-|x - y|² / t) in {dim} dimensions: its weights fall "
                f"off as that would in {self.dimension:.1f}"
            )
        return ""
