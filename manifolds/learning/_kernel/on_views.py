"""What the dense, the sparse and the low-rank form of the Gaussian kernel have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array
from manifolds.learning._kernel.gaussian import weighted_sums
from manifolds.learning._kernel.interface import ExactSums
from manifolds.learning._views import Views, as_views

_FEW = 256  # queries, for which exact rows are the cheaper


@dataclass(frozen=True)
class GaussianKernel:
    """The mean of exp(-|x - y|² / t) over pairs of views, with at most `error` in a weight."""

    views: Views
    bandwidth: float
    error: float = 0.0

    @property
    def full_weight(self) -> float:
        return 1.0

    @property
    def view_counts(self) -> np.ndarray:
        return self.views.counts

    @property
    def exact_sums(self) -> ExactSums | None:
        return self._exact_sums if self.error else None

    def _exact_sums(self, samples: np.ndarray, loads: Array) -> Array:
        return weighted_sums(self.views.take(samples), self.views, self.bandwidth, loads, samples)


@dataclass(frozen=True)
class GaussianSums:
    """W(queries, views) · loads, from exact rows."""

    views: Views
    t: float
    loads: Array

    def __call__(self, queries: ArrayLike | Views) -> Array:
        return weighted_sums(as_views(queries, "X"), self.views, self.t, self.loads)


@dataclass(frozen=True)
class ApproximateSums(GaussianSums, ABC):
    """The same by a faster form of the kernel. Queries that it would serve badly get exact rows,
    and samples with a heavy load exact columns."""

    def __call__(self, queries: ArrayLike | Views) -> Array:
        queries = as_views(queries, "X")
        if len(queries) <= _FEW:
            return super().__call__(queries)
        (sums, unsure), heavy = self.approximate(queries), self._heavy
        sums += weighted_sums(queries, self.views.take(heavy), self.t, self.loads[heavy])
        sums[unsure] = super().__call__(queries.take(unsure))
        return sums

    @abstractmethod
    def approximate(self, queries: Views) -> tuple[Array, np.ndarray]:
        """The sums over `light_loads`, and a mask of the queries for which they are unsure."""

    def light_loads(self) -> Array:
        return self.loads * ~self._heavy[:, None]

    @property
    def _heavy(self) -> np.ndarray:
        """Samples with less weight to the others than one neighbour gives, which α makes up for."""
        return self.loads[:, 1] > self.views.counts**2
