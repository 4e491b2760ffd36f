"""W in its three forms, and the checks on one that a user computed."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked

Weights = Any  # a dense float64 array, a CSR array or a LowRank

_ASYMMETRY = 1e-6  # relative to the largest weight; float32 rounds less than this


def as_weights(data: Any, columns: int | None = None) -> Weights:
    """A copy of W: symmetric (m, m) or, given `columns`, the weights (m', m) of new samples."""
    check_unmasked("W", data)
    checks: dict[str, Any] = {"accept_sparse": "csr", "order": "C", "allow_nd": True}
    weights = check_array(data, dtype=np.float64, copy=True, input_name="W", **checks)
    if sparse.issparse(weights):
        weights = sparse.csr_array(weights)
    if weights.shape[1:] != (columns or weights.shape[0],):
        wanted = f"(m', {columns}), against the fitted samples" if columns else "(m, m)"
        raise ValueError(
            f"with affinity='precomputed', X must be weights of shape {wanted}; got {weights.shape}"
        )
    if weights.min() < 0:
        raise ValueError(f"W must not be negative, and holds {weights.min():g}")
    if columns:
        return weights
    if not weights.max():
        raise ValueError("W holds only zeros")
    if (asymmetry := (weights - weights.T).max() / weights.max()) > _ASYMMETRY:
        raise ValueError(
            f"W must be symmetric, and differs from its transpose by {asymmetry:.2g} of its "
            "largest weight; pass (W + W.T) / 2"
        )
    weights += weights.T
    weights /= 2
    return weights


def with_diagonal(weights: Weights, values: Array) -> Weights:
    """A dense matrix is changed in place."""
    if sparse.issparse(weights):
        return weights - sparse.diags_array(weights.diagonal()) + sparse.diags_array(values)
    if isinstance(weights, np.ndarray):
        np.fill_diagonal(weights, values)
        return weights
    return weights.with_diagonal(values)


def typical_weight(weights: Weights) -> float:
    """Σ W² / Σ W, for a W with no diagonal."""
    entries = weights.data if sparse.issparse(weights) else weights
    if isinstance(entries, np.ndarray):
        return float(np.vdot(entries, entries) / entries.sum())
    return weights.typical_weight()
