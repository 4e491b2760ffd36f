"""A heat kernel from eigenpairs."""

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import MAX_SAMPLES, Array, check_between, check_count, check_positive
from manifolds.learning._health import warn_of_truncation


def heat_kernel_rows(
    eigenvalues: Array,
    functions: Array,
    time: float,
    dim: int,
    n_modes: int | None,
    rows: ArrayLike | None,
) -> Array:
    """With the arguments of `DiffusionMaps.heat_kernel`, which it checks."""
    if n_modes is not None:
        check_between("n_modes", check_count("n_modes", n_modes), 1, functions.shape[1])
    functions = functions[:, :n_modes]
    decay = np.exp(-check_positive("time", time) * eigenvalues[:n_modes])
    chosen = functions if rows is None else functions[_indices(rows, len(functions))]
    if (entries := len(chosen) * len(functions)) > MAX_SAMPLES**2:
        raise ValueError(
            f"{len(chosen):,} rows of the heat kernel need {8e-9 * entries:,.1f} GB; choose at "
            f"most {MAX_SAMPLES**2 // len(functions):,} with rows="
        )
    warn_of_truncation(eigenvalues, len(decay), time, dim)
    return (chosen * decay) @ functions.T


def _indices(rows: ArrayLike, m: int) -> np.ndarray:
    try:
        return np.arange(m)[rows].reshape(-1)  # type: ignore[index]
    except IndexError as error:
        raise ValueError(f"rows must be indices or a mask of the {m} samples: {error}") from None
