"""W without the weights that are too small to count."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manifolds._common import Array, OutOfReach
from manifolds.learning._kernel.gaussian import own_weights, row_blocks, weights_between
from manifolds.learning._kernel.on_views import ApproximateSums, GaussianKernel
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._kernel.tiles import Tile, tiled
from manifolds.learning._views import Views

MAX_ENTRIES = 150_000_000  # 1.8 GB, and three times that while it is built
WEAK = 1e-3  # a sample whose weights sum to less gets a row that is cut beside its own largest
_TILE, _NEAR_TILES, _MAX_PAIRS = 128, 64, 2e10


@dataclass
class SparseWeights:
    matrix: sparse.csr_array

    def __matmul__(self, values: Array) -> Array:
        return self.matrix @ values

    def diagonal(self) -> Array:
        return self.matrix.diagonal()

    def set_diagonal(self, values: Array) -> None:
        without = self.matrix - sparse.diags_array(self.matrix.diagonal())
        self.matrix = without + sparse.diags_array(values)

    def count_pieces(self, least: float) -> int:
        return connected_components(self.matrix > least, directed=False)[0]


@dataclass(frozen=True)
class _SparseSums(ApproximateSums):
    least: float

    def approximate(self, queries: Views) -> tuple[Array, np.ndarray]:
        loads, chunks = self.light_loads(), queries.chunks(len(self.views))
        sums = np.concatenate(
            [sparse_between(some, self.views, self.t, self.least) @ loads for _, some in chunks]
        )
        return sums, sums[:, 0] < WEAK


class SparseGaussian(GaussianKernel):
    def weights(self) -> SparseWeights:
        return SparseWeights(sparse_kernel(self.views, self.bandwidth, self.error))

    def sums_at_queries(self, loads: Array) -> _SparseSums:
        return _SparseSums(self.views, self.bandwidth, loads, self.error)


def sparse_kernel(views: Views, t: float, least: float) -> sparse.csr_array:
    """It drops the pairs of views with a weight under `least`."""
    weights = sparse_between(views, views, t, least)
    own = own_weights(views, t)
    weights.setdiag(0)
    weak = np.flatnonzero(weights.sum(axis=1) < WEAK * own)
    if len(weak) * len(views) * views.counts.mean() ** 2 > _MAX_PAIRS:
        raise OutOfReach(
            f"bandwidth={t:g} leaves {len(weak):,} samples nearly isolated; use a larger one"
        )
    if len(weak):
        rows = exact_rows(views.take(weak), views, t, least, weak).tocoo()
        exact = sparse.csr_array((rows.data, (weak[rows.row], rows.col)), shape=weights.shape)
        weights = weights.maximum(exact.maximum(exact.T))
    weights.setdiag(own)
    return weights


def sparse_between(left: Views, right: Views, t: float, least: float) -> sparse.csr_array:
    """Single views are tiled, since the views of one sample may lie far apart."""
    rows = tiled(Views.single(left.points), _TILE)
    columns = rows if right is left else tiled(Views.single(right.points), _TILE)
    centres = np.array([tile.centre for tile in columns])
    reach = np.sqrt(-t * np.log(least))
    reaches = reach + np.array([tile.radius for tile in columns])

    def strip(tile: Tile) -> sparse.csr_array:
        near, parts = tile.reaches(centres, reaches), []
        for start in range(0, len(near), _NEAR_TILES):
            some = [columns[each] for each in near[start : start + _NEAR_TILES]]
            points = np.concatenate([each.views.points for each in some])
            close = tile.reaches(points, reach)
            if len(close):
                block = weights_between(tile.views, Views.single(points[close]), t)
                places = np.concatenate([each.samples for each in some])[close].astype(np.int32)
                kept = block > least
                ends = np.concatenate([[0], np.cumsum(kept.sum(axis=1))]).astype(np.int32)
                entries = block[kept], np.broadcast_to(places, kept.shape)[kept], ends
                parts.append(sparse.csr_array(entries, shape=(len(block), len(right.points))))
        empty = sparse.csr_array((len(tile.samples), len(right.points)))
        found = sum(parts[1:], parts[0]) if parts else empty
        return found @ to_samples if len(right) < len(right.points) else found

    to_samples, strips, count = _averaging(right).T.tocsr(), [], 0
    for each in in_threads(strip, rows):
        strips.append(each)
        if (count := count + each.nnz) > MAX_ENTRIES:
            raise OutOfReach(
                f"at bandwidth={t:g} the kernel has over {MAX_ENTRIES:,} weights, the limit of "
                "solver='sparse'; use a smaller bandwidth, or solver='low-rank'"
            )
    stacked = sparse.vstack(strips, format="csr")
    del strips
    order = np.concatenate([tile.samples for tile in rows])
    if len(left) == len(order):
        return stacked[np.argsort(order)]
    return _averaging(left)[:, order] @ stacked


def exact_rows(
    queries: Views, views: Views, t: float, least: float, own: np.ndarray | None = None
) -> sparse.csr_array:
    """The weights of each query that are at least `least` times its largest."""
    parts = [
        sparse.csr_array(block * (block >= least * block.max(axis=1, keepdims=True)))
        for block in row_blocks(queries, views, t, own)
    ]
    return sparse.vstack(parts, format="csr") if parts else sparse.csr_array((0, len(views)))


def _averaging(views: Views) -> sparse.csr_array:
    """(m, Σ n): the mean over each sample's views."""
    ends = np.concatenate([[0], np.cumsum(views.counts)]).astype(np.int32)
    shares: Array = np.repeat(1 / views.counts, views.counts)
    return sparse.csr_array((shares, np.arange(ends[-1], dtype=np.int32), ends))
