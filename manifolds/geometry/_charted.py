"""What a formula over a box gives with no spectrum: the volume, a sampler and quadrature."""

from functools import cached_property

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold
from manifolds.geometry._interval import within
from manifolds.geometry._patch import Patch, shown

_HEADROOM = 1.1  # of the sampler's envelope, over the largest value on a fine grid


class Charted(Manifold):
    """Points are the parameters of `_patch`."""

    _patch: Patch

    @property
    def dim(self) -> int:
        return self._patch.dim

    @cached_property
    def volume(self) -> float:
        return float(self._fine[1].sum())

    def _unscaled_density(self, u: Array) -> Array:
        return np.ones(len(u))

    @cached_property
    def _degrees(self) -> np.ndarray:
        """Those that resolve the shape and its metric along each side."""
        patch = self._patch
        centre = patch.positions(patch.rule([8] * patch.dim)[0]).mean(axis=0)
        parts = (
            lambda u: patch.positions(u) - centre,
            lambda u: patch.speeds(u) * patch.span,
            patch.area,
        )
        return np.max([patch.degrees(part, "the embedding") for part in parts], axis=0)

    @cached_property
    def _density_degrees(self) -> np.ndarray:
        return self._patch.degrees(self._unscaled_density, "density")

    @cached_property
    def _fine(self) -> tuple[Array, Array, Array]:
        """The nodes of a rule that is exact to rounding, with their volumes and area elements."""
        degrees = np.maximum(self._degrees, self._density_degrees)
        nodes, weights = self._patch.rule((3 if self.dim < 3 else 1) * degrees + 8)
        areas = self._patch.area(nodes)
        return nodes, weights * areas, areas

    @cached_property
    def _lengths(self) -> Array:
        """For each side, its length if it ran at its greatest speed throughout."""
        return self._patch.speeds(self._fine[0]).max(axis=0) * self._patch.span

    @cached_property
    def _mass_and_peak(self) -> tuple[float, float]:
        nodes, volumes, areas = self._fine
        density = self._unscaled_density(nodes)
        return float(volumes @ density), _HEADROOM * float(np.max(density * areas))

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        """By rejection from the box."""
        patch, (mass, peak) = self._patch, self._mass_and_peak
        kept = np.empty((0, self.dim))
        while len(kept) < m:
            batch = round((m - len(kept) + 16) * peak * patch.span.prod() / mass)
            u = patch.low + patch.span * rng.random((min(batch, 2**18), self.dim))
            chance = self._unscaled_density(u) * patch.area(u) / peak
            if chance.max() > 1:
                raise ValueError(
                    f"the density has too narrow a peak at {shown(u[chance.argmax()])}"
                )
            kept = np.vstack([kept, u[rng.random(len(u)) < chance]])
        return kept[:m]

    def _embed(self, points: Array) -> Array:
        return self._patch.positions(self._patch.inside(points))

    def _density(self, points: Array) -> Array:
        return self._unscaled_density(self._patch.inside(points)) / self._mass_and_peak[0]

    def _contains(self, points: Array) -> bool:
        patch = self._patch
        sides = np.flatnonzero(~patch.periodic)
        return all(within(points[:, side], patch.low[side], patch.high[side]) for side in sides)

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        """A longer side gets more nodes."""
        counts = np.round(order * self._lengths / self.volume ** (1 / self.dim))
        nodes, weights = self._patch.rule(np.maximum(counts, max(2, order // 2)))
        return nodes, weights * self._patch.area(nodes)

    def _shifted(self, points: Array, step: Array) -> Array:
        return points + step * self._patch.span
