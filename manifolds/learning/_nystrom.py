"""The kernel's sums from new samples over the fitted ones, each solver in its own way."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from manifolds._common import Array
from manifolds.learning._kernel import weighted_sums
from manifolds.learning._low_rank import Basis, Features, tiles_of
from manifolds.learning._sparse_kernel import WEAK, sparse_between
from manifolds.learning._views import Views
from manifolds.learning._volume import own_weights

_FEW = 256  # queries, for which exact rows are the cheaper


@dataclass(frozen=True)
class Sums:
    """W(queries, views) · loads, for `loads` (m, ·) whose first columns are 1 and q^(-α).

    Given a `least` weight it is sparse or, given a `basis` too, of low rank. Queries that these
    would serve badly get exact rows, and samples with a heavy load exact columns.
    """

    views: Views
    t: float
    loads: Array
    least: float = 0.0
    basis: Basis | None = None

    def __call__(self, queries: Views) -> Array:
        if not self.least or len(queries) <= _FEW:
            return weighted_sums(queries, self.views, self.t, self.loads)
        if self.basis:
            features = Features(tiles_of(queries), self.basis)
            sums = features.times(self._coefficients)
            unsure = features.unspanned() > 100 * self.basis.residual
            unsure |= sums[:, 0] < own_weights(queries, self.t)
        else:
            m, loads = len(self.views), self._light_loads()
            weights = (
                sparse_between(x, self.views, self.t, self.least) for _, x in queries.chunks(m)
            )
            sums = np.concatenate([each @ loads for each in weights])
            unsure = sums[:, 0] < WEAK
        sums += weighted_sums(
            queries, self.views.take(self._heavy), self.t, self.loads[self._heavy]
        )
        sums[unsure] = weighted_sums(queries.take(unsure), self.views, self.t, self.loads)
        return sums

    def _light_loads(self) -> Array:
        return self.loads * ~self._heavy[:, None]

    @property
    def _heavy(self) -> np.ndarray:
        """Samples with less weight to the others than one neighbour gives, which α makes up for."""
        return self.loads[:, 1] > self.views.counts**2

    @cached_property
    def _coefficients(self) -> Array:
        assert self.basis
        features = Features(tiles_of(self.views), self.basis)
        return self.basis.solve(features.transposed_times(self._light_loads()))
