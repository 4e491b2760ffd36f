"""The compiled inner loops of the kernel.

All are in this one file because Numba's cache misses edits to callees in other files. They are
serial and release the GIL: Numba's own threading layers abort under Python threads or a fork.
"""

import math
from typing import Any

import numpy as np
from numba import config, njit, types
from numba.extending import intrinsic

from manifolds._common import Array
from manifolds._compiling import compiled

GROUP = 4  # coordinates a loop
TILE = 256  # samples a side: a tile's rows stay in the first-level cache

_LOG2_E = 1 / math.log(2)
_LN2_HIGH = 0.693359375  # short, so that its product with the exponent is exact
_LN2_LOW = -2.1219444005469058e-4
_ROUNDER = 1.5 * 2.0**52 + 1023  # adding it leaves the biased, rounded exponent in the low bits
_UNDERFLOW = -708.0
# The Chebyshev interpolant of (exp(r) - 1) / r on |r| ≤ ln(2)/2, highest power first.
_SERIES = tuple(
    np.polynomial.Chebyshev.interpolate(lambda r: np.expm1(r) / r, 9, domain=(-0.3466, 0.3466))
    .convert(kind=np.polynomial.Polynomial)
    .coef[::-1]
)


@intrinsic
def _power_of_two(context: Any, rounded: Any) -> Any:
    """The float whose exponent field is the low bits of `rounded`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integer = context.get_value_type(types.int64)
        bits = builder.shl(builder.bitcast(args[0], integer), integer(52))
        return builder.bitcast(bits, args[0].type)

    return types.float64(types.float64), generate


@intrinsic
def _prefer_wide_vectors(context: Any) -> Any:
    """Let LLVM use 512-bit registers in the calling function, where the processor has them."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # llvmlite's own `add` knows no string attributes, but prints whatever the set holds.
        set.add(builder.function.attributes, '"prefer-vector-width"="512"')
        return context.get_dummy_value()

    return types.none(), generate


@njit(inline="always", fastmath={"contract"})
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0, to 1e-14 relative. Unlike the library's, it vectorises."""
    rounded = x * _LOG2_E + _ROUNDER
    k = rounded - _ROUNDER
    r = (x - k * _LN2_HIGH) - k * _LN2_LOW
    c0, c1, c2, c3, c4, c5, c6, c7, c8, c9 = _SERIES
    r2 = r * r
    even = (((c1 * r2 + c3) * r2 + c5) * r2 + c7) * r2 + c9
    odd = (((c0 * r2 + c2) * r2 + c4) * r2 + c6) * r2 + c8
    value = (1.0 + r * (even + r * odd)) * _power_of_two(rounded)
    return value if x > _UNDERFLOW else 0.0


if config.DISABLE_JIT:  # an intrinsic exists only in compiled code
    _exp, _prefer_wide_vectors = math.exp, lambda: None


@compiled(fastmath={"contract"}, error_model="numpy")
def fill_tile(
    left: Array, right: Array, bandwidth: float, out: Array, row: int, column: int
) -> None:
    """Write the weights between `left` (a, n, D) and `right` (n', D, b) at out[row:, column:].

    The samples of `right` are its last axis, so that every inner loop runs along them. D is a
    multiple of GROUP, and the last group of coordinates shares the exponential's loop.
    """
    _prefer_wide_vectors()
    n_right, ambient, width = right.shape
    squares = np.zeros(width)
    total = np.empty(width)
    rate = -1.0 / bandwidth
    share = 1 / (left.shape[1] * n_right)
    for i in range(left.shape[0]):
        total[:] = 0.0
        for a in range(left.shape[1]):
            for b in range(n_right):
                for d in range(0, ambient, GROUP):
                    x, y = left[i, a], right[b]
                    x0, x1, x2, x3 = x[d], x[d + 1], x[d + 2], x[d + 3]
                    y0, y1, y2, y3 = y[d], y[d + 1], y[d + 2], y[d + 3]
                    if d + GROUP < ambient:
                        if d == 0:
                            squares[:] = 0.0
                        for j in range(width):
                            some = squares[j] + (x0 - y0[j]) ** 2 + (x1 - y1[j]) ** 2
                            squares[j] = some + (x2 - y2[j]) ** 2 + (x3 - y3[j]) ** 2
                    else:
                        for j in range(width):
                            some = squares[j] + (x0 - y0[j]) ** 2 + (x1 - y1[j]) ** 2
                            total[j] += _exp((some + (x2 - y2[j]) ** 2 + (x3 - y3[j]) ** 2) * rate)
        target = out[row + i, column : column + width]
        for j in range(width):
            target[j] = total[j] * share


@compiled(fastmath={"contract"})
def add_weights(products: Array, left: Array, right: Array, total: Array) -> None:
    """Add exp(-|x - y|²) to `total` (a, b), from x · y (a, b), |x|² (a,) and |y|² (b,)."""
    _prefer_wide_vectors()
    for i in range(len(left)):
        inner, target, norm = products[i], total[i], left[i]
        for j in range(len(right)):
            target[j] += _exp(min(2 * inner[j] - norm - right[j], 0.0))


@compiled()
def add_at(total: Array, places: np.ndarray, block: Array) -> None:
    """total[places, places] += block, several times faster than NumPy's."""
    for i in range(len(places)):
        target = total[places[i]]
        for j in range(len(places)):
            target[places[j]] += block[i, j]


@compiled()
def mirror_tile(out: Array, row: int, column: int) -> None:
    """Copy the part of a tile above the diagonal to its mirror image."""
    for j in range(column, min(column + TILE, len(out))):
        for i in range(row, min(row + TILE, j)):
            out[j, i] = out[i, j]


@compiled()
def compress(
    block: Array, places: np.ndarray, own: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray, Array]:
    """The entries of `block` above `least` as compressed rows: the ends of the rows, the `places`
    of the entries' columns, and the entries. Row i leaves out the place own[i]."""
    total = 0
    for value in block.ravel():
        total += int(value > least)
    ends, kept = np.zeros(len(block) + 1, np.int32), 0
    columns, weights = np.empty(total + 1, np.int32), np.empty(total + 1)
    for i in range(len(block)):
        for j in range(len(places)):  # every entry is written, as a branch would often be missed
            columns[kept], weights[kept] = places[j], block[i, j]
            kept += (block[i, j] > least) & (places[j] != own[i])
        ends[i + 1] = kept
    return ends, columns[:kept], weights[:kept]


@compiled(fastmath={"contract", "reassoc"})
def rows_times_columns(
    rows: np.ndarray,
    ends: np.ndarray,
    columns: np.ndarray,
    weights: Array,
    diagonal: Array,
    values: Array,
    out: Array,
) -> None:
    """Write those `rows` of (compressed rows + diagonal) · values (m, k). Four entries share each
    pass along k, which makes it three times as fast as SciPy's."""
    _prefer_wide_vectors()
    width = values.shape[1]
    for i in range(len(rows)):
        total, own, share = out[rows[i]], values[rows[i]], diagonal[rows[i]]
        for j in range(width):
            total[j] = share * own[j]
        rest = ends[i + 1] - (ends[i + 1] - ends[i]) % 4
        for p in range(ends[i], rest, 4):
            a, b = values[np.uint32(columns[p])], values[np.uint32(columns[p + 1])]
            c, d = values[np.uint32(columns[p + 2])], values[np.uint32(columns[p + 3])]
            wa, wb, wc, wd = weights[p], weights[p + 1], weights[p + 2], weights[p + 3]
            for j in range(width):
                total[j] += wa * a[j] + wb * b[j] + wc * c[j] + wd * d[j]
        for p in range(rest, ends[i + 1]):
            a, wa = values[np.uint32(columns[p])], weights[p]
            for j in range(width):
                total[j] += wa * a[j]


@compiled(fastmath={"contract", "reassoc"})
def rows_times_vector(
    rows: np.ndarray,
    ends: np.ndarray,
    columns: np.ndarray,
    weights: Array,
    diagonal: Array,
    values: Array,
    out: Array,
) -> None:
    """The same for values (m,)."""
    for i in range(len(rows)):
        total = diagonal[rows[i]] * values[rows[i]]
        for p in range(np.uint32(ends[i]), np.uint32(ends[i + 1])):
            total += weights[p] * values[np.uint32(columns[p])]
        out[rows[i]] = total


@compiled()
def keep_least(scores: Array, first: int, least: Array, places: np.ndarray) -> None:
    """Merge each row of `scores`, whose columns have the places from `first` on, into the ascending
    row of `least` and its `places`. Most runs of 64 hold nothing new, which one sweep shows."""
    _prefer_wide_vectors()
    last = least.shape[1] - 1
    for i in range(len(scores)):
        kept, at = least[i], places[i]
        for start in range(0, scores.shape[1], 64):
            run, bar, better = scores[i, start : start + 64], kept[last], np.int32(0)
            for j in range(len(run)):
                better = np.int32(better + (run[j] < bar))
            for j in range(len(run) if better else 0):
                if run[j] < kept[last]:
                    k = last
                    while k and kept[k - 1] > run[j]:
                        kept[k], at[k] = kept[k - 1], at[k - 1]
                        k -= 1
                    kept[k], at[k] = run[j], first + start + j


@compiled(fastmath={"contract", "reassoc"})
def distances_to(queries: Array, rows: Array, places: np.ndarray) -> Array:
    """From each query to the rows at its `places`."""
    _prefer_wide_vectors()
    out = np.empty(places.shape)
    for i in range(len(queries)):
        for k in range(places.shape[1]):
            x, y, total = queries[i], rows[places[i, k]], 0.0
            for d in range(len(x)):
                total += (x[d] - y[d]) ** 2
            out[i, k] = np.sqrt(total)
    return out
