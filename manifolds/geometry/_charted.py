"""What a formula over a box gives with no spectrum: the volume, a sampler and quadrature."""

from functools import cached_property

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold
from manifolds.geometry._box import shown
from manifolds.geometry._patch import Patch

_HEADROOM = 1.1  # of the sampler's envelope, over the largest value on a fine grid


class Charted(Manifold):
    """Points are the parameters of `_patch`."""

    _patch: Patch

    @property
    def dim(self) -> int:
        return self._patch.dim

    @cached_property
    def volume(self) -> float:
        _, weights, areas = self._fine
        return float(np.sum(weights * areas))

    def _unscaled_density(self, u: Array) -> Array:
        """Per unit of volume."""
        return np.ones(len(u))

    def _unscaled_chance(self, u: Array) -> Array:
        """The same per unit of the parameters."""
        return self._unscaled_density(u) * self._patch.area(u)

    @cached_property
    def _degrees(self) -> np.ndarray:
        """Those that resolve the shape and its metric along each side."""
        patch = self._patch
        centre = patch.positions(patch.box.rule([8] * patch.dim)[0]).mean(axis=0)
        parts = (
            lambda u: patch.positions(u) - centre,
            lambda u: patch.speeds(u) * patch.box.span,
            patch.area,
        )
        return np.max([patch.degrees(part, "the embedding") for part in parts], axis=0)

    @cached_property
    def _density_degrees(self) -> np.ndarray:
        return self._patch.degrees(self._unscaled_density, "density")

    @cached_property
    def _fine(self) -> tuple[Array, Array, Array]:
        """The nodes of a rule that is exact to rounding, with their weights and area elements."""
        degrees = np.maximum(self._degrees, self._density_degrees)
        nodes, weights = self._patch.box.rule((3 if self.dim < 3 else 1) * degrees + 8)
        return nodes, weights, self._patch.area(nodes)

    @cached_property
    def _lengths(self) -> Array:
        """For each side, its length if it ran at its greatest speed throughout."""
        return self._patch.speeds(self._fine[0]).max(axis=0) * self._patch.box.span

    @cached_property
    def _mass_and_peak(self) -> tuple[float, float]:
        nodes, weights, _ = self._fine
        chances = self._unscaled_chance(nodes)
        return float(weights @ chances), _HEADROOM * float(chances.max())

    def _accepts(self, u: Array, rng: np.random.Generator) -> np.ndarray:
        """Which of some uniform proposals a sampler by rejection keeps."""
        chance = self._unscaled_chance(u) / self._mass_and_peak[1]
        if chance.max() > 1:
            raise ValueError(f"the density has too narrow a peak at {shown(u[chance.argmax()])}")
        return rng.random(len(u)) < chance

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        box, (mass, peak) = self._patch.box, self._mass_and_peak
        kept = np.empty((0, self.dim))
        while len(kept) < m:
            batch = round((m - len(kept) + 16) * peak * box.span.prod() / mass)
            u = box.low + box.span * rng.random((min(batch, 2**18), self.dim))
            kept = np.vstack([kept, u[self._accepts(u, rng)]])
        return kept[:m]

    def _embed(self, points: Array) -> Array:
        return self._patch.positions(self._patch.box.inside(points))

    def _density(self, points: Array) -> Array:
        return self._unscaled_density(self._patch.box.inside(points)) / self._mass_and_peak[0]

    def _contains(self, points: Array) -> bool:
        return self._patch.box.contains(points)

    def _node_counts(self, order: int) -> np.ndarray:
        """For each side; a longer one gets more."""
        counts = np.round(order * self._lengths / self.volume ** (1 / self.dim))
        return np.maximum(counts, max(2, order // 2))

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        nodes, weights = self._patch.box.rule(self._node_counts(order))
        return nodes, weights * self._patch.area(nodes)

    def _shifted(self, points: Array, step: Array) -> Array:
        return points + step * self._patch.box.span
