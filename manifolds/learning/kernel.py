"""The Gaussian kernel, averaged over the views of each pair of samples."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from manifolds._common import Array, check_between, check_positive
from manifolds.learning._fused import TILE, fill_tile, mirror_tile
from manifolds.learning.views import as_views

MAX_SAMPLES = 30_000  # a dense kernel of 7.2 GB


def integrated_kernel(
    views: ArrayLike, bandwidth: float, *, others: ArrayLike | None = None
) -> Array:
    """W[i, j] = mean over all view pairs (x of sample i, y of sample j) of exp(-|x - y|² / t).

    `views` is (m, n, D), or (m, D) for one view, and `bandwidth` is t. The result is (m, m), or
    (m, m') against `others` (m', n', D). It takes no memory beyond the result, and as many
    threads as BLAS may use, so `threadpoolctl` and OMP_NUM_THREADS limit it.
    """
    bandwidth = check_between("bandwidth", check_positive("bandwidth", bandwidth), 1e-300)
    left = as_views(views, "views")
    right = left if others is None else as_views(others, "others")
    if left.shape[2] != right.shape[2]:
        raise ValueError(f"views have D={left.shape[2]} coordinates, others D={right.shape[2]}")
    check_size(len(left), len(right))
    out = np.empty((len(left), len(right)))

    def fill_strip(column: int) -> None:
        strip = np.ascontiguousarray(right[column : column + TILE].transpose(1, 2, 0))
        for row in range(0, column + 1 if others is None else len(left), TILE):
            fill_tile(left[row : row + TILE], strip, bandwidth, out, row, column)
            if others is None:
                mirror_tile(out, row, column)

    with ThreadPoolExecutor(_thread_count()) as pool:
        list(pool.map(fill_strip, reversed(range(0, len(right), TILE))))  # tallest first
    return out


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_SAMPLES**2:
        raise ValueError(
            f"a dense {rows:,} × {columns:,} matrix needs {8e-9 * rows * columns:,.1f} GB; "
            f"the limit is {MAX_SAMPLES:,} × {MAX_SAMPLES:,}, so use fewer samples"
        )


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def _thread_count() -> int:
    return min([cpu_count(), *(library["num_threads"] for library in _blas().info())])
