"""A few of the lowest modes of a large problem. It iterates on a block of vectors, so it finds
every copy of a repeated eigenvalue."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.linalg import qr

from manifolds._common import Array
from manifolds.geometry._galerkin import lowest_modes

_MOST_STEPS = 200


def refine_modes(
    mass: Any,
    stiffness: Any,
    shift: float,
    solve: Callable[[Array], Array],
    start: Array,
    is_settled: Callable[[Array, Array], bool],
) -> tuple[Array, Array]:
    """As `lowest_modes`, for as many as `start` has columns, by Knyazev's locally optimal steps.

    `solve` applies the inverse of stiffness + shift · mass. `is_settled` judges the eigenvalues
    before and after a step.
    """
    count = start.shape[1]
    values, vectors, earlier = np.full(count, np.inf), start, start[:, :0]
    for _ in range(_MOST_STEPS):
        columns = np.hstack([vectors, solve(mass @ vectors), earlier])
        basis, _ = qr(columns, mode="economic", overwrite_a=True, check_finite=False)
        small = (basis.T @ (each @ basis) for each in (mass, stiffness))
        before, (values, turn) = values, lowest_modes(next(small), next(small), shift, count)
        earlier, vectors = vectors, basis @ turn
        if is_settled(before, values):
            return values, vectors
    raise ValueError(f"the reference's eigenvalues have not settled in {_MOST_STEPS} steps")
