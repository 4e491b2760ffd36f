"""The Gaussian kernel, averaged over the views of each pair of samples."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from joblib import cpu_count
from numpy.typing import ArrayLike

from manifolds._common import Array, check_between, check_positive, thread_pools
from manifolds.learning._fused import TILE, add_weights, fill_tile, mirror_tile
from manifolds.learning.views import Views, as_views

MAX_SAMPLES = 30_000  # a dense kernel of 7.2 GB

_PRODUCTS_FROM = 24  # coordinates: from here on, matrix products beat direct differences
# |x|² + |y|² - 2 x · y errs by a few roundings of |x|², so this keeps weights within 1e-12.
_LARGEST_NORM = 100.0  # the most that |x|² / t may be, after centring

FillTile = Callable[[int, int], None]


def integrated_kernel(
    views: ArrayLike | Views, bandwidth: float, *, others: ArrayLike | Views | None = None
) -> Array:
    """W[i, j] = mean over all view pairs (x of sample i, y of sample j) of exp(-|x - y|² / t).

    `views` is (m, n, D), or (m, D) for one view, or a list of m arrays (nᵢ, D), and `bandwidth` is
    t. The result is (m, m), or (m, m') against `others`. Beyond the result it holds a copy of the
    views and, if their numbers differ, one block of the result.
    It takes as many threads as BLAS may use, so threadpoolctl and OMP_NUM_THREADS limit it.
    """
    bandwidth = check_between("bandwidth", check_positive("bandwidth", bandwidth), 1e-300)
    left = as_views(views, "views")
    right = left if others is None else as_views(others, "others")
    if left.features != right.features:
        raise ValueError(f"views have D={left.features} coordinates, others D={right.features}")
    check_size(len(left), len(right))
    rows = left.groups()
    columns = rows if others is None else right.groups()
    if len(rows) == len(columns) == 1:
        return _block(rows[0][1], columns[0][1], bandwidth)
    out = np.empty((len(left), len(right)))
    for place, (i, first) in enumerate(rows):
        for j, second in columns[place if others is None else 0 :]:
            out[np.ix_(i, j)] = block = _block(first, second, bandwidth)
            if others is None:
                out[np.ix_(j, i)] = block.T
    return out


def _block(left: Array, right: Array, bandwidth: float) -> Array:
    """Between arrays (m, n, D) and (m', n', D). If they are one, half of it is computed."""
    out = np.empty((len(left), len(right)))

    by_products = left.shape[2] >= _PRODUCTS_FROM and _by_products(left, right, bandwidth, out)
    fill = by_products or _by_differences(left, right, bandwidth, out)

    def fill_strip(column: int) -> None:
        for row in range(0, column + 1 if right is left else len(left), TILE):
            fill(row, column)
            if right is left:
                mirror_tile(out, row, column)

    pool = ThreadPoolExecutor(_thread_count())
    with thread_pools().limit(limits=1 if by_products else None), pool:
        list(pool.map(fill_strip, reversed(range(0, len(right), TILE))))  # tallest first
    return out


def _by_differences(left: Array, right: Array, bandwidth: float, out: Array) -> FillTile:
    def fill(row: int, column: int) -> None:
        strip = np.ascontiguousarray(right[column : column + TILE].transpose(1, 2, 0))
        fill_tile(left[row : row + TILE], strip, bandwidth, out, row, column)

    return fill


def _by_products(left: Array, right: Array, bandwidth: float, out: Array) -> FillTile | None:
    """None where cancellation would cost accuracy."""
    centre = right.mean(axis=(0, 1))

    def prepared(views: Array) -> tuple[Array, Array]:
        points = np.subtract(views.transpose(1, 0, 2), centre, order="C")
        points /= np.sqrt(bandwidth)
        return points, np.einsum("nmd,nmd->nm", points, points)

    x, x_norms = prepared(left)
    y, y_norms = (x, x_norms) if right is left else prepared(right)
    if not max(x_norms.max(), y_norms.max()) <= _LARGEST_NORM:
        return None

    def fill(row: int, column: int) -> None:
        i, j = slice(row, row + TILE), slice(column, column + TILE)
        total = np.zeros(out[i, j].shape)
        for a, b in np.ndindex(len(x), len(y)):
            add_weights(x[a, i] @ y[b, j].T, x_norms[a, i], y_norms[b, j], total)
        out[i, j] = total / (len(x) * len(y))

    return fill


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_SAMPLES**2:
        raise ValueError(
            f"a dense {rows:,} × {columns:,} matrix needs {8e-9 * rows * columns:,.1f} GB; "
            f"the limit is {MAX_SAMPLES:,} × {MAX_SAMPLES:,}, so use fewer samples, or pass a "
            "sparse W with affinity='precomputed'"
        )


def _thread_count() -> int:
    libraries = thread_pools().select(user_api="blas").info()
    return min([cpu_count(), *(library["num_threads"] for library in libraries)])
