"""The weights C from samples to landmarks.

Landmarks are single views, so a row of C costs n kernel values a landmark, not n². C is used a
tile at a time, and a tile meets only the landmarks in its reach.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from manifolds._common import Array
from manifolds.learning._constants import BLOCK
from manifolds.learning._kernel.fused import add_at
from manifolds.learning._kernel.gaussian import own_weights, weights_between
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._kernel.tiles import Tile, tiled
from manifolds.learning._progress import report
from manifolds.learning._views import Views

KEPT_ENTRIES = 2**26  # a C of up to 512 MB is kept; a larger one is computed anew in each pass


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
    return tiled(views, int(np.clip(len(views) // 64, BLOCK // 2, BLOCK)))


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

        for done, found in enumerate(in_threads(one, range(len(self.tiles)))):
            report("a pass over the landmarks' weights", done / len(self.tiles))
            yield found
