"""Rows that repeat another. They show nothing new of a shape, and so are no neighbours."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

from manifolds._common import Array
from manifolds.learning._constants import SINGLE_ROUNDING

Rows: TypeAlias = Array | sparse.csr_array


def first_copies(rows: Rows) -> np.ndarray:
    """For each row, the first that equals it but for rounding.

    Rows are compared along three random directions, which takes one sort in any number of columns.
    """
    directions = np.random.default_rng(0).normal(size=(rows.shape[1], 3))
    shadows = (rows - rows[0] if isinstance(rows, np.ndarray) else rows) @ directions
    spread = np.median(np.abs(shadows - np.median(shadows, axis=0)), axis=0)
    order = np.argsort(shadows[:, 0], kind="stable")
    is_new = np.r_[
        True, np.any(np.abs(np.diff(shadows[order], axis=0)) > SINGLE_ROUNDING * spread, axis=1)
    ]
    firsts = np.empty(len(order), int)
    firsts[order] = np.minimum.reduceat(order, np.flatnonzero(is_new))[np.cumsum(is_new) - 1]
    return firsts
