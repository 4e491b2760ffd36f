"""Any other kernel than the Gaussian. Its weights are exact, in a sparse or in a dense matrix."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from manifolds._common import Array
from manifolds._kernels import Kernel
from manifolds.learning._constants import BLOCK, PROBES
from manifolds.learning._kernel.dense import DenseWeights
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.interface import SumsAtQueries
from manifolds.learning._kernel.sparse import Near, among_samples, to_samples
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._views import Views, as_views, spread_over


@dataclass(frozen=True)
class ProfiledKernel(ABC):
    """The mean of η(|x - y| / √t) over pairs of views."""

    views: Views
    bandwidth: float
    profile: Kernel

    full_weight = 1.0
    exact_sums = None

    @property
    def view_counts(self) -> np.ndarray:
        return self.views.counts

    def filled_share(self) -> float:
        """About that of the pairs of views that lie within reach."""
        points = self.views.points
        distances = cdist(
            points[spread_over(len(points), PROBES)], points[:: 1 + len(points) // 10**5]
        )
        return float(np.mean(distances <= self.profile.reach * np.sqrt(self.bandwidth)))

    def of_points(self, left: Array, right: Array) -> Array:
        return self.profile(cdist(left, right) / np.sqrt(self.bandwidth))

    def sums_at_queries(self, loads: Array) -> SumsAtQueries:
        return partial(self._sums, loads)

    @abstractmethod
    def _sums(self, loads: Array, queries: ArrayLike | Views) -> Array:
        """W(queries, views) · loads."""


class DenseProfiled(ProfiledKernel):
    def weights(self) -> DenseWeights:
        check_size(m := len(self.views), m)
        matrix = np.empty((m, m))
        for rows, block in in_threads(self._block, self._chunks(self.views)):
            matrix[rows] = block
        return DenseWeights(matrix)

    def _sums(self, loads: Array, queries: ArrayLike | Views) -> Array:
        blocks = in_threads(self._block, self._chunks(as_views(queries, "X")))
        return np.vstack([block @ loads for _, block in blocks])

    def _chunks(self, views: Views) -> list[tuple[slice, Views]]:
        pairs = int(views.counts.max()) * len(self.views.points)
        return list(views.chunks(max(1, 8 * BLOCK**2 // pairs)))

    def _block(self, chunk: tuple[slice, Views]) -> tuple[slice, Array]:
        rows, some = chunk
        pairs = self.of_points(some.points, self.views.points)
        return rows, some.averaging @ pairs @ self.views.averaging.T


class SparseProfiled(ProfiledKernel):
    def weights(self) -> SparseWeights:
        views, own = self.views, np.empty(len(self.views))
        for samples, points in views.groups():
            offsets = (points - points[:, k, None] for k in range(points.shape[1]))
            lengths = (np.linalg.norm(x, axis=2) / np.sqrt(self.bandwidth) for x in offsets)
            own[samples] = np.mean([self.profile(x).mean(axis=1) for x in lengths], axis=0)
        weights = among_samples(views, self._near(views))
        weights.set_diagonal(own)
        return weights

    def _sums(self, loads: Array, queries: ArrayLike | Views) -> Array:
        chunks = as_views(queries, "X").chunks(len(self.views))
        return np.vstack([to_samples(x, self.views, self._near(x)) @ loads for _, x in chunks])

    def _near(self, left: Views) -> Near:
        def weights(rows: np.ndarray, columns: np.ndarray) -> Array:
            return self.of_points(left.points[rows], self.views.points[columns])

        reach = self.profile.reach * np.sqrt(self.bandwidth)
        return Near(reach, reach, weights, 0.0, "use a smaller bandwidth")
