"""A heat kernel from eigenpairs."""

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import MAX_SAMPLES, Array, check_between, check_count, check_positive
from manifolds.learning._health import warn_of_truncation


def heat_kernel_rows(
    eigenvalues: Array,
    at_rows: Array,
    at_columns: Array,
    time: float,
    dim: int,
    n_modes: int | None,
    rows: ArrayLike | None,
) -> Array:
    """From the eigenfunctions at two sets of samples, and the arguments of
    `DiffusionMaps.heat_kernel`, which it checks."""
    if n_modes is not None:
        check_between("n_modes", check_count("n_modes", n_modes), 1, at_rows.shape[1])
    at_rows, at_columns = at_rows[:, :n_modes], at_columns[:, :n_modes]
    decay = np.exp(-check_positive("time", time) * eigenvalues[:n_modes])
    chosen = at_rows if rows is None else at_rows[_indices(rows, len(at_rows))]
    if (entries := len(chosen) * len(at_columns)) > MAX_SAMPLES**2:
        raise ValueError(
            f"{len(chosen):,} rows of the heat kernel need {8e-9 * entries:,.1f} GB; choose at "
            f"most {MAX_SAMPLES**2 // len(at_columns):,} with rows="
        )
    warn_of_truncation(eigenvalues, len(decay), time, dim)
    return (chosen * decay) @ at_columns.T


def _indices(rows: ArrayLike, m: int) -> np.ndarray:
    try:
        return np.arange(m)[rows].reshape(-1)  # type: ignore[index]
    except IndexError as error:
        raise ValueError(f"rows must be indices or a mask of the {m} samples: {error}") from None
