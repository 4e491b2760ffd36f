"""W ≈ C M⁻¹ Cᵀ, for the weights C from samples to landmarks and M between landmarks.

Landmarks are single views, so a row of C costs n kernel values a landmark, not n². C is used a
tile at a time, and a tile meets only the landmarks in its reach.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from manifolds._common import Array, OutOfReach
from manifolds.learning._fused import add_at
from manifolds.learning._kernel import row_blocks, weights_between
from manifolds.learning._landmarks import landmarks
from manifolds.learning._sparse_kernel import exact_rows
from manifolds.learning._threads import in_threads
from manifolds.learning._tiles import Tile, tiled
from manifolds.learning._views import Views, spread_over
from manifolds.learning._volume import own_weights

KEPT_ENTRIES = 2**26  # a C of up to 512 MB is kept; a larger one is computed anew in each pass
_TILE, _EXACT_ROWS, _PROBES = 512, 512, 512


@dataclass(frozen=True)
class Basis:
    """Landmarks that span each point to about `residual`, and M's lower Cholesky factor."""

    points: Array
    factor: Array
    t: float
    residual: float

    def solve(self, right: Array) -> Array:
        return cho_solve((self.factor, True), right, check_finite=False)


def tiles_of(views: Views) -> list[Tile]:
    """Small tiles reach fewer landmarks, and large ones have less overhead."""
    return tiled(views, int(np.clip(len(views) // 64, _TILE // 2, _TILE)))


class Features:
    """C, for any samples."""

    def __init__(self, tiles: list[Tile], basis: Basis) -> None:
        self.tiles, self.basis = tiles, basis
        sizes = [len(tile.samples) for tile in tiles]
        self.shape = sum(sizes), len(basis.points)
        reach = np.sqrt(-basis.t * np.log(basis.residual / 100))
        self._near = [tile.reaches(basis.points, reach) for tile in self.tiles]
        self._kept: list[Array] = []
        if np.dot(sizes, list(map(len, self._near))) <= KEPT_ENTRIES:
            self._kept = [block for _, _, block in self._each(lambda block, *_: block)]

    def times(self, coefficients: Array) -> Array:
        out = np.empty((self.shape[0], *coefficients.shape[1:]))
        for rows, _, part in self._each(lambda block, _, near: block @ coefficients[near]):
            out[rows] = part
        return out

    def transposed_times(self, values: Array) -> Array:
        out = np.zeros((self.shape[1], *values.shape[1:]))
        for _, near, part in self._each(lambda block, rows, _: block.T @ values[rows]):
            out[near] += part
        return out

    def gram(self, scale: Array) -> Array:
        """Cᵀ diag(scale²) C."""

        def work(block: Array, rows: np.ndarray, _: np.ndarray) -> Array:
            scaled = block * scale[rows, None]
            return scaled.T @ scaled

        out = np.zeros((self.shape[1], self.shape[1]))
        for _, near, part in self._each(work):
            add_at(out, near, part)
        return out

    def unspanned(self) -> Array:
        """For each sample, the squared distance from its kernel function to the landmarks' span."""
        basis, out = self.basis, np.empty(self.shape[0])
        inverse = solve_triangular(basis.factor, np.eye(self.shape[1]), lower=True).T
        for tile, (rows, _, spanned) in zip(
            self.tiles,
            self._each(lambda block, _, near: np.sum((block @ inverse[near]) ** 2, axis=1)),
            strict=True,
        ):
            out[rows] = own_weights(tile.views, basis.t) - spanned
        return out

    def _each(
        self, work: Callable[[Array, np.ndarray, np.ndarray], Array]
    ) -> Iterator[tuple[np.ndarray, np.ndarray, Array]]:
        """For each tile, its samples, its landmarks and `work` on its block of C."""

        def one(place: int) -> tuple[np.ndarray, np.ndarray, Array]:
            tile, near = self.tiles[place], self._near[place]
            if self._kept:
                block = self._kept[place]
            elif len(near):
                marks = Views.single(self.basis.points[near])
                block = weights_between(tile.views, marks, self.basis.t)
            else:
                block = np.empty((len(tile.samples), 0))
            return tile.samples, near, work(block, tile.samples, near)

        return in_threads(one, range(len(self.tiles)))


class LowRank:
    """W as an operator. The rows and columns of the most isolated samples, `weak`, are exact: their
    weights would drown in the error of the weights with themselves."""

    def __init__(self, views: Views, t: float, residual: float) -> None:
        self.views, self.shape = views, (len(views), len(views))
        tiles = tiles_of(views)
        singles = tiles if len(views) == len(views.points) else tiles_of(Views.single(views.points))
        self.basis = Basis(*landmarks(singles, t, residual), t, residual)
        self.features = Features(tiles, self.basis)
        self.own = self._diagonal = own_weights(views, t)
        self._sums = self._smooth(np.ones(len(views)))
        shares = self._sums / self.own - 1
        order = np.argsort(shares, kind="stable")
        self.weak = order[:_EXACT_ROWS][shares[order[:_EXACT_ROWS]] < 2]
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

    def with_diagonal(self, values: Array) -> Self:
        self._diagonal = values
        return self

    def typical_weight(self) -> float:
        """From the exact rows of some samples."""
        probes = spread_over(len(self.views), _PROBES)
        blocks = row_blocks(self.views.take(probes), self.views, self.basis.t, probes)
        squares, total = np.sum([(np.vdot(each, each), each.sum()) for each in blocks], axis=0)
        return float(squares / total)

    def coefficients(self, values: Array) -> Array:
        """M⁻¹ Cᵀ values."""
        return self.basis.solve(self.features.transposed_times(values))

    def _smooth(self, values: Array) -> Array:
        return self.features.times(self.coefficients(values))
