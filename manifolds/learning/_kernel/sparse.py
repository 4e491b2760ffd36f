"""W without the weights that are too small to count."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from scipy import sparse

from manifolds._common import Array, OutOfReach
from manifolds.learning._constants import DOUBLE_ROUNDING
from manifolds.learning._kernel.fused import compress
from manifolds.learning._kernel.gaussian import own_weights, row_blocks, weights_between
from manifolds.learning._kernel.on_views import ApproximateSums, GaussianKernel
from manifolds.learning._kernel.strips import SparseWeights, Strip, assembled
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._kernel.tiles import Tile, tiled
from manifolds.learning._progress import report
from manifolds.learning._views import Views

MAX_ENTRIES = 150_000_000  # 1.8 GB, and up to three times that with views or isolated samples
WEAK = 1e-3  # a sample whose weights sum to less gets a row that is cut beside its own largest
_TILE = 128  # points of a tile, and tiles that one task compares it with: 16 MB of weights
_MAX_PAIRS = 1e10  # in the exact rows of weak samples: about half a minute


class Near(NamedTuple):
    """How to find the weights above `least` between the views on the left and those on the right.

    Two can have one only if they lie within the reach of either. `weights` takes the places of some
    of each. The `remedy` is for too many.
    """

    left_reach: float | Array
    right_reach: float | Array
    weights: Callable[[np.ndarray, np.ndarray], Array]
    least: float
    remedy: str


@dataclass(frozen=True)
class _SparseSums(ApproximateSums):
    least: float

    def approximate(self, queries: Views) -> tuple[Array, np.ndarray]:
        loads, chunks = self.light_loads(), queries.chunks(len(self.views))
        sums = np.concatenate(
            [
                to_samples(x, self.views, _gaussian(x, self.views, self.t, self.least)) @ loads
                for _, x in chunks
            ]
        )
        return sums, sums[:, 0] < WEAK


class SparseGaussian(GaussianKernel):
    def weights(self) -> SparseWeights:
        return sparse_kernel(self.views, self.bandwidth, self.error)

    def sums_at_queries(self, loads: Array) -> _SparseSums:
        return _SparseSums(self.views, self.bandwidth, loads, self.error)


def sparse_kernel(views: Views, t: float, least: float) -> SparseWeights:
    """It drops the pairs of views with a weight under `least`."""
    own, weights = own_weights(views, t), among_samples(views, _gaussian(views, views, t, least))
    weak = np.flatnonzero(weights @ np.ones(len(own)) < WEAK * own)
    if len(weak) * len(views) * views.counts.mean() ** 2 * (1 + views.features / 20) > _MAX_PAIRS:
        raise OutOfReach(
            f"bandwidth={t:g} leaves {len(weak):,} samples nearly isolated; use a larger one"
        )
    if len(weak):
        rows = exact_rows(views.take(weak), views, t, least, weak).tocoo()
        exact = sparse.csr_array((rows.data, (weak[rows.row], rows.col)), shape=(len(own),) * 2)
        weights = SparseWeights.of(weights.matrix.maximum(exact.maximum(exact.T)))
    weights.set_diagonal(own)
    return weights


def _gaussian(left: Views, right: Views, t: float, least: float) -> Near:
    def weights(rows: np.ndarray, columns: np.ndarray) -> Array:
        return weights_between(
            Views.single(left.points[rows]), Views.single(right.points[columns]), t
        )

    reach = np.sqrt(-t * np.log(least))
    remedy = f"use a smaller one than bandwidth={t:g}, or solver='low-rank'"
    return Near(reach, reach, weights, least, remedy)


def among_samples(views: Views, near: Near) -> SparseWeights:
    """With a diagonal of 0."""
    strips, zeros = _strips(views, views, near), np.zeros(len(views))
    if len(views) == len(views.points):
        return SparseWeights(strips, zeros)
    weights = SparseWeights.of(_between_samples(strips, views, views))
    weights.set_diagonal(zeros)
    return weights


def to_samples(left: Views, right: Views, near: Near) -> sparse.csr_array:
    """For queries on the `left`, which are other objects than the samples on the `right`."""
    return _between_samples(_strips(left, right, near), left, right)


def _between_samples(strips: list[Strip], left: Views, right: Views) -> sparse.csr_array:
    of_views = assembled(strips, len(right))
    return of_views if len(left) == len(left.points) else left.averaging @ of_views


def _strips(left: Views, right: Views, near: Near) -> list[Strip]:
    """From each single view on the left to the samples on the right, but not to itself. Single
    views are tiled, since the views of one sample may lie far apart."""
    rows = tiled(Views.single(left.points), _TILE)
    columns = rows if right is left else tiled(Views.single(right.points), _TILE)
    centres = np.array([tile.centre for tile in columns])
    # A pair at the very edge must not be lost to rounding on one side alone.
    ours = np.broadcast_to(near.left_reach * (1 + DOUBLE_ROUNDING), len(left.points))
    theirs = np.broadcast_to(near.right_reach * (1 + DOUBLE_ROUNDING), len(right.points))
    radii, reaches = np.transpose([(tile.radius, theirs[tile.samples].max()) for tile in columns])
    means = right.averaging.T.tocsr() if len(right) < len(right.points) else None

    def some_of(tile: Tile, reach: float, others: np.ndarray) -> Strip:
        places = np.concatenate([np.empty(0, int), *(columns[each].samples for each in others)])
        places = places[tile.reaches(right.points[places], np.maximum(reach, theirs[places]))]
        block = (
            near.weights(tile.samples, places) if len(places) else np.empty((len(tile.samples), 0))
        )
        own = tile.samples if right is left else np.full(len(block), -1)
        return Strip(tile.samples, *compress(block, places, own, near.least))

    def strip(tile: Tile) -> Strip:
        reach = ours[tile.samples].max()
        others = tile.reaches(centres, radii + np.maximum(reach, reaches))
        parts = [some_of(tile, reach, x) for x in np.array_split(others, 1 + len(others) // _TILE)]
        if len(parts) == 1 and means is None:
            return parts[0]
        shape = len(tile.samples), len(right.points)
        found = reduce(
            add, (sparse.csr_array((x.weights, x.columns, x.ends), shape) for x in parts)
        )
        found = found if means is None else found @ means
        ends, places = (each.astype(np.int32, copy=False) for each in (found.indptr, found.indices))
        return Strip(tile.samples, ends, places, found.data)

    strips, count = [], 0
    for each in in_threads(strip, rows):
        strips.append(each)
        report("weights", len(strips) / len(rows))
        if (count := count + len(each.weights)) > MAX_ENTRIES:
            raise OutOfReach(
                f"the kernel has over {MAX_ENTRIES:,} weights, the limit of solver='sparse'; "
                f"{near.remedy}"
            )
    return strips


def exact_rows(
    queries: Views, views: Views, t: float, least: float, own: np.ndarray | None = None
) -> sparse.csr_array:
    """The weights of each query that are at least `least` times its largest."""
    parts = [
        sparse.csr_array(block * (block >= least * block.max(axis=1, keepdims=True)))
        for block in row_blocks(queries, views, t, own)
    ]
    return sparse.vstack(parts, format="csr") if parts else sparse.csr_array((0, len(views)))
