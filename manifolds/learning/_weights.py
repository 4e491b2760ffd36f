"""W in its three forms."""

from typing import Any

import numpy as np
from scipy import sparse

from manifolds._common import Array

Weights = Any  # a dense float64 array, a CSR array or a LowRank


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
