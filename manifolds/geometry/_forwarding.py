"""A manifold whose signal factor is that of another."""

from abc import abstractmethod

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold, cached_spectrum
from manifolds.geometry._spectrum import Spectrum


class Forwarding(Manifold):
    @property
    @abstractmethod
    def _inner(self) -> Manifold: ...

    @property
    def dim(self) -> int:
        return self._inner.dim

    @property
    def signal_dim(self) -> int:
        return self._inner.signal_dim

    @property
    def volume(self) -> float:
        return self._inner.volume

    @property
    def has_boundary(self) -> bool:
        return self._inner.has_boundary

    @property
    def _columns(self) -> int:
        return self._inner._columns

    @property
    def is_smooth(self) -> bool:
        return self._inner.is_smooth

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return self._inner._draw(m, rng)

    def _draw_nuisance(self, signals: Array, rng: np.random.Generator) -> Array:
        return self._inner._draw_nuisance(signals, rng)

    def _fibre_rule(self, signals: Array, spacing: float) -> tuple[Array, Array]:
        return self._inner._fibre_rule(signals, spacing)

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        return self._inner._counting_rule(t)

    def _even_nuisance(self, signals: Array, t: float) -> Array:
        return self._inner._even_nuisance(signals, t)

    def _embed(self, points: Array) -> Array:
        return self._inner._embed(points)

    def _density(self, points: Array) -> Array:
        return self._inner._density(points)

    def _weight(self, points: Array, alpha: float) -> Array:
        return self._inner._weight(points, alpha)

    def _contains(self, points: Array) -> bool:
        return self._inner._contains(points)

    def _shifted(self, points: Array, step: Array) -> Array:
        return self._inner._shifted(points, step)

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        return self._inner._quadrature(order)

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        return cached_spectrum(self._inner, count, alpha)

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        return self._inner._heat_kernel(x, y, time, alpha)
