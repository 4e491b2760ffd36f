"""The Gaussian kernel, averaged over the views of each pair of samples."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, product

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import MAX_SAMPLES, Array, OutOfReach, check_between, check_positive
from manifolds.learning._kernel.fused import GROUP, TILE, add_weights, fill_tile, mirror_tile
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._views import Views, as_views, check_same_columns, named_part, spread_over

_ENTRIES = 2**22  # of a block of rows
PRODUCTS_FROM = 24  # coordinates: from here on, matrix products beat direct differences
# |x|² + |y|² - 2 x · y errs by a few roundings of |x|², so this keeps weights within 1e-12.
_LARGEST_NORM = 100.0  # the most that |x|² / t may be, after centring

FillTile = Callable[[int, int], None]


def integrated_kernel(
    views: ArrayLike | Views, bandwidth: float, *, others: ArrayLike | Views | None = None
) -> Array:
    """W[i, j] = mean over all view pairs (x of sample i, y of sample j) of exp(-|x - y|² / t).

    Parameters
    ----------
    views : array (m, n, D) or (m, D), or a list of m arrays (nᵢ, D)
        The views of m samples. Points (m, D) count as one view each.
    bandwidth : float
        t, in the squared units of the views.
    others : array or list like `views`, optional
        The m' samples of the columns. By default they are those of the rows.

    Returns
    -------
    ndarray (m, m) or (m, m')
        The weights, from 0 to 1. A result of over 30,000² entries is refused.

    Notes
    -----
    Beyond the result it holds a copy of the views and, if their numbers differ, one block of the
    result. It takes as many threads as BLAS may use, so threadpoolctl and OMP_NUM_THREADS limit it.

    Examples
    --------
    >>> from manifolds.learning import integrated_kernel
    >>> integrated_kernel([[0.0], [1.0]], bandwidth=1.0).round(3)
    array([[1.   , 0.368],
           [0.368, 1.   ]])
    """
    bandwidth = check_between("bandwidth", check_positive("bandwidth", bandwidth), 1e-300)
    left = as_views(views, "views")
    right = left if others is None else as_views(others, "others")
    if left.features != right.features:
        raise ValueError(f"views have D={left.features} coordinates, others D={right.features}")
    check_same_columns(named_part(views, "views"), named_part(others, "others"), "views and others")
    check_size(len(left), len(right))
    return weights_between(left, right, bandwidth, threaded=True)


def weights_between(left: Views, right: Views, t: float, threaded: bool = False) -> Array:
    """With no checks. If the two are one object, half of the result is computed."""
    rows = left.groups()
    columns = rows if right is left else right.groups()
    if len(rows) == len(columns) == 1:
        return _block(rows[0][1], columns[0][1], t, threaded)
    out = np.empty((len(left), len(right)))
    for place, (i, first) in enumerate(rows):
        for j, second in columns[place if right is left else 0 :]:
            out[np.ix_(i, j)] = block = _block(first, second, t, threaded)
            if right is left:
                out[np.ix_(j, i)] = block.T
    return out


def row_blocks(
    queries: Views, views: Views, t: float, own: np.ndarray | None = None
) -> Iterator[Array]:
    """The weights from `queries` to `views`, some rows at a time. If the queries are the samples
    `own`, their weights with themselves are left out."""
    for rows, some in queries.chunks(max(16, _ENTRIES // len(views))):
        block = weights_between(some, views, t, threaded=True)
        if own is not None:
            block[np.arange(len(block)), own[rows]] = 0
        yield block


def weighted_sums(
    queries: Views, views: Views, t: float, loads: Array, own: np.ndarray | None = None
) -> Array:
    """Those weights times `loads` (m, ·), in blocks that stay in the cache."""

    def part(pair: tuple[tuple[slice, Views], tuple[slice, Views]]) -> tuple[slice, Array]:
        (rows, some), (columns, others) = pair
        block = weights_between(some, others, t)
        if own is not None:
            block[own[rows, None] == np.arange(columns.start, columns.start + len(others))] = 0
        return rows, block @ loads[columns]

    out = np.zeros((len(queries), loads.shape[1]))
    width = max(2 * TILE, 2 * TILE**2 // max(len(queries), 1))
    for rows, sums in in_threads(part, product(queries.chunks(TILE), views.chunks(width))):
        out[rows] += sums
    return out


def probe_weights(views: Views, t: float, most: int) -> tuple[Array, Array]:
    """For some evenly spread samples, the total weight to the others and that to itself."""
    probes = spread_over(len(views), most)
    some = views.take(probes)
    to_others = weighted_sums(some, views, t, np.ones((len(views), 1)), probes)[:, 0]
    return to_others, own_weights(some, t)


def own_weights(views: Views, t: float) -> Array:
    """The diagonal of W."""
    if views.counts.max() == 1:
        return np.ones(len(views))
    own = np.empty(len(views))
    for samples, points in views.groups():
        total = np.full(len(points), points.shape[1] / 2)
        for first in range(1, points.shape[1]):
            offsets = points[:, :first] - points[:, first, None]
            total += np.exp(np.einsum("mnd,mnd->mn", offsets, offsets) / -t).sum(axis=1)
        own[samples] = 2 * total / points.shape[1] ** 2
    return own


def _block(left: Array, right: Array, bandwidth: float, threaded: bool) -> Array:
    """Between arrays (m, n, D) and (m', n', D)."""
    out = np.empty((len(left), len(right)))
    by_products = left.shape[2] >= PRODUCTS_FROM and _by_products(left, right, bandwidth, out)
    fill = by_products or _by_differences(left, right, bandwidth, out)
    width = TILE * (1 if right is left or by_products else max(1, TILE // max(len(left), 1)))

    def fill_strips(start: int) -> None:
        for column in range(start, min(start + width, len(right)), TILE):
            for row in range(0, column + 1 if right is left else len(left), TILE):
                fill(row, column)
                if right is left:
                    mirror_tile(out, row, column)

    starts = range(0, len(right), width)[::-1]  # tallest first
    list(in_threads(fill_strips, starts) if threaded else map(fill_strips, starts))
    return out


def _by_differences(left: Array, right: Array, bandwidth: float, out: Array) -> FillTile:
    ambient = left.shape[2]
    padded = np.zeros((*left.shape[:2], ambient + -ambient % GROUP))
    padded[..., :ambient] = left

    def fill(row: int, column: int) -> None:
        some = right[column : column + TILE]
        strip = np.zeros((some.shape[1], padded.shape[2], len(some)))
        strip[:, :ambient] = some.transpose(1, 2, 0)
        fill_tile(padded[row : row + TILE], strip, bandwidth, out, row, column)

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

        def add(pairs: Iterable[tuple[int, ...]]) -> None:
            for a, b in pairs:
                add_weights(x[a, i] @ y[b, j].T, x_norms[a, i], y_norms[b, j], total)

        if right is left and row == column:  # the views (b, a) give the transpose of (a, b)
            add(combinations(range(len(x)), 2))
            total += total.T
            add((a, a) for a in range(len(x)))
        else:
            add(np.ndindex(len(x), len(y)))
        out[i, j] = total / (len(x) * len(y))

    return fill


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_SAMPLES**2:
        raise OutOfReach(
            f"a dense {rows:,} × {columns:,} matrix needs {8e-9 * rows * columns:,.1f} GB; "
            f"the limit is {MAX_SAMPLES:,} × {MAX_SAMPLES:,}. The estimators go further with "
            "solver='low-rank' or 'sparse', between which solver='auto' picks"
        )
