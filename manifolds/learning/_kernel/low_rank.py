"""W ≈ C M⁻¹ Cᵀ, for the weights C from samples to landmarks and M between landmarks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from manifolds._common import Array, OutOfReach
from manifolds.learning._kernel.dense import DenseWeights
from manifolds.learning._kernel.features import Basis, Features, tiles_of
from manifolds.learning._kernel.gaussian import own_weights, weights_between
from manifolds.learning._kernel.landmarks import landmarks
from manifolds.learning._kernel.on_views import ApproximateSums, GaussianKernel
from manifolds.learning._kernel.sparse import WEAK, exact_rows
from manifolds.learning._kernel.tiles import Tile
from manifolds.learning._views import Views

_EXACT_ROWS = 512  # the most for weak samples; each costs as much as a landmark
_WEAK_BELOW = 2.0  # times a sample's own weight, for that to all others


class LowRankWeights:
    """W as an operator. The rows and columns of the most isolated samples, `weak`, are exact: their
    weights would drown in the error of the weights with themselves."""

    def __init__(
        self, views: Views, features: Features, weak_below: Array | float = _WEAK_BELOW
    ) -> None:
        self.views, self.features, self.basis = views, features, features.basis
        t, residual = self.basis.t, self.basis.residual
        self.own = self._diagonal = own_weights(views, t)
        self._sums = self._smooth(np.ones(len(views)))
        shares = self._sums / self.own - 1
        order = np.argsort(shares, kind="stable")
        self.weak = order[:_EXACT_ROWS][(shares < weak_below)[order[:_EXACT_ROWS]]]
        if np.any(shares[order[_EXACT_ROWS:][:1]] < 1e-4):
            raise OutOfReach(
                f"at bandwidth={t:g} over {_EXACT_ROWS} samples are nearly isolated, which is too "
                "many for solver='low-rank'; use a larger bandwidth, or solver='sparse'"
            )
        self.strong = np.ones(len(views))
        self.strong[self.weak] = 0
        self.weak_rows = exact_rows(views.take(self.weak), views, t, residual / 100, self.weak)

    def __matmul__(self, values: Array) -> Array:
        rows = values.T
        strong = (rows * self.strong).T
        out = (
            self._sums.copy() if values.ndim == 1 and np.all(strong == 1) else self._smooth(strong)
        )
        out += self.weak_rows.T @ values[self.weak] if len(self.weak) else 0
        out[self.weak] = self.weak_rows @ values
        if (shift := self._diagonal - self.own * self.strong).any():
            out += (rows * shift).T
        return out

    def diagonal(self) -> Array:
        return self._diagonal

    def set_diagonal(self, values: Array) -> None:
        self._diagonal = values

    def count_pieces(self, least: float) -> int:
        """Every view has a landmark close by, and a sample joins the pieces that hold its views."""
        marks, counts = Views.single(self.basis.points), self.views.counts
        labels = DenseWeights(weights_between(marks, marks, self.basis.t)).pieces(least)
        of_views = labels[KDTree(marks.points).query(self.views.points)[1]]
        of_first_views = np.repeat(of_views[np.cumsum(counts) - counts], counts)
        links = np.ones(len(of_views)), (of_views, of_first_views)
        graph = sparse.csr_array(links, shape=(labels.max() + 1,) * 2)
        return connected_components(graph, directed=False)[0]

    def _smooth(self, values: Array) -> Array:
        return self.features.times(self.basis.solve(self.features.transposed_times(values)))


@dataclass(frozen=True)
class _LowRankSums(ApproximateSums):
    basis: Basis

    def approximate(self, queries: Views) -> tuple[Array, np.ndarray]:
        features = Features(tiles_of(queries), self.basis)
        sums = features.times(self._coefficients)
        unspanned = features.unspanned() > 100 * self.basis.residual
        return sums, unspanned | (sums[:, 0] < own_weights(queries, self.t))

    @cached_property
    def _coefficients(self) -> Array:
        features = Features(tiles_of(self.views), self.basis)
        return self.basis.solve(features.transposed_times(self.light_loads()))


@dataclass(frozen=True)
class LowRankGaussian(GaussianKernel):
    """`company` is how many more points a sample stands for, whose weights the walk keeps. They
    count as its neighbours: else every node of a rule on a curve would need an exact row."""

    company: Array | float = 0.0

    def weights(self) -> LowRankWeights:
        weak_below = np.maximum(_WEAK_BELOW - self.company, WEAK)
        return LowRankWeights(self.views, Features(self._tiles, self._basis), weak_below)

    def sums_at_queries(self, loads: Array) -> _LowRankSums:
        return _LowRankSums(self.views, self.bandwidth, loads, self._basis)

    @cached_property
    def _tiles(self) -> list[Tile]:
        return tiles_of(self.views)

    @cached_property
    def _basis(self) -> Basis:
        points, t = self.views.points, self.bandwidth
        singles = self._tiles if len(points) == len(self.views) else tiles_of(Views.single(points))
        return Basis(*landmarks(singles, t, self.error), t, self.error)
