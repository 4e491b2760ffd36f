"""W without the weights that are too small to count."""

import numpy as np
from scipy import sparse

from manifolds._common import Array, OutOfReach
from manifolds.learning._kernel import row_blocks, weights_between
from manifolds.learning._threads import in_threads
from manifolds.learning._tiles import Tile, tiled
from manifolds.learning._views import Views
from manifolds.learning._volume import own_weights

MAX_ENTRIES = 150_000_000  # 1.8 GB, and three times that while it is built
WEAK = 1e-3  # a sample whose weights sum to less gets a row that is cut beside its own largest
_TILE, _NEAR_TILES, _MAX_PAIRS = 128, 64, 2e10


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
