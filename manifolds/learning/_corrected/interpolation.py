"""The modes between the points that have cells."""

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import BLOCK
from manifolds.learning._corrected.cells import Cells
from manifolds.learning._kernel.nearest import index_of

_NEAREST = 8  # points whose tangent planes are blended; about as many as a cell has faces


class Interpolation:
    """A mean of the nearest points' linear expansions, with the weights of Franke and Little. It is
    continuous, and exact at those points."""

    def __init__(self, cells: Cells, values: Array) -> None:
        used = np.flatnonzero(cells.volumes)
        self._points, self._axes = cells.cloud.points[used], cells.axes[used]
        self._values, self._radii = values[used], cells.radii[used]
        self._reach = self._radii.max()
        self._gradients = np.stack([(each @ values)[used] for each in cells.slopes], axis=1)
        self._count = min(_NEAREST + 1, len(used))
        is_whole = len(used) == len(cells.cloud)
        self._index = cells.index if is_whole else index_of(self._points, self._count)

    def __call__(self, queries: Array) -> tuple[Array, np.ndarray]:
        """The values, and which queries lie further out than any list reaches."""
        nearest = self._index.nearest(queries, self._count)[1]
        parts = [
            self._among(queries[start : start + BLOCK], nearest[start : start + BLOCK])
            for start in range(0, len(queries), BLOCK)
        ]
        values, is_outside = map(np.concatenate, zip(*parts, strict=True))
        return values, is_outside

    def _among(self, queries: Array, nearest: np.ndarray) -> tuple[Array, np.ndarray]:
        offsets, radii = queries[:, None] - self._points[nearest], self._radii[nearest]
        distances = np.linalg.norm(offsets, axis=2)
        ratios = np.maximum(distances / distances.max(axis=1, keepdims=True), 1e-12)
        weights = (1 / ratios - 1) ** 2 + 1e-24  # the sum stays positive if all are equally far
        steps = np.einsum("qkD,qkDd->qkd", offsets, self._axes[nearest])
        # A gradient says nothing of what lies far beyond its cell.
        steps /= np.maximum(2 * np.linalg.norm(steps, axis=2) / radii, 1)[..., None]
        found = self._values[nearest] + np.einsum("qkd,qkdn->qkn", steps, self._gradients[nearest])
        means = np.einsum("qk,qkn->qn", weights / weights.sum(axis=1, keepdims=True), found)
        return means, distances.min(axis=1) > self._reach
