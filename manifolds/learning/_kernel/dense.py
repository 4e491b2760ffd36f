"""W as one array."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import BLOCK
from manifolds.learning._kernel.gaussian import integrated_kernel
from manifolds.learning._kernel.on_views import GaussianKernel, GaussianSums
from manifolds.learning._kernel.threads import in_threads


@dataclass
class DenseWeights:
    matrix: Array

    def __matmul__(self, values: Array) -> Array:
        if values.ndim == 1 or len(values) < 2 * BLOCK:
            return self.matrix @ values
        # In our own threads, since a block solver keeps those of BLAS idle.
        parts = np.array_split(self.matrix, len(values) // BLOCK)
        return np.concatenate(list(in_threads(lambda part: part @ values, parts)))

    def diagonal(self) -> Array:
        return self.matrix.diagonal()

    def set_diagonal(self, values: Array) -> None:
        np.fill_diagonal(self.matrix, values)

    def count_pieces(self, least: float) -> int:
        return int(self.pieces(least).max()) + 1

    def pieces(self, least: float) -> np.ndarray:
        """The number of each sample's piece. It reads a row at a time, since SciPy would make a
        sparse copy that is larger than W."""
        labels, count = np.full(len(self.matrix), -1), 0
        for start in range(len(labels)):
            if labels[start] >= 0:
                continue
            labels[start], waiting = count, [start]
            while waiting:
                reached = np.flatnonzero((self.matrix[waiting.pop()] > least) & (labels < 0))
                labels[reached] = count
                waiting += reached.tolist()
            count += 1
        return labels


class DenseGaussian(GaussianKernel):
    def weights(self) -> DenseWeights:
        return DenseWeights(integrated_kernel(self.views, self.bandwidth))

    def sums_at_queries(self, loads: Array) -> GaussianSums:
        return GaussianSums(self.views, self.bandwidth, loads)
