"""Wang's Swiss rolls: (u cos u, u sin u, h), with u uniform on (1.5π, 4.5π) and h on (0, 10).

The signal of roll 1 is u, along the spiral. That of roll 2 is the height h.
"""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold, cached_spectrum
from manifolds.geometry._bases import gauss_legendre
from manifolds.geometry._interval import Interval, within
from manifolds.geometry._parametric import Parametric
from manifolds.geometry._product import Product, WholeProduct
from manifolds.geometry._spectrum import Spectrum

START, STOP, HEIGHT = 1.5 * np.pi, 4.5 * np.pi, 10.0


def arc_length(u: Array) -> Array:
    """∫ √(1 + u²) du from START."""
    return (u * np.hypot(1, u) + np.arcsinh(u) - START * np.hypot(1, START) - np.arcsinh(START)) / 2


_UNROLLED = Interval(float(arc_length(np.array(STOP))))


@dataclass(frozen=True)
class Spiral(Manifold):
    """The curve (u cos u, u sin u): an interval whose density is not uniform in arc length."""

    @property
    def dim(self) -> int:
        return 1

    @property
    def volume(self) -> float:
        return _UNROLLED.length

    @property
    def has_boundary(self) -> bool:
        return True

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return rng.uniform(START, STOP, (m, 1))

    def _embed(self, points: Array) -> Array:
        return points * np.hstack([np.cos(points), np.sin(points)])

    def _density(self, points: Array) -> Array:
        return 1 / ((STOP - START) * np.hypot(1, points[:, 0]))

    def _contains(self, points: Array) -> bool:
        return within(points, START, STOP)

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        u, du = gauss_legendre(order, START, STOP)
        return u[:, None], np.hypot(1, u) * du

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        if alpha == 1:
            flat = cached_spectrum(_UNROLLED, count, alpha)
            return Spectrum(flat.values, lambda points: flat.functions(arc_length(points)))
        return Parametric(self._embed, [(START, STOP)], density=self._density)._spectrum(
            count, alpha
        )

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        if alpha == 1:
            return _UNROLLED._heat_kernel(arc_length(x), arc_length(y), time, alpha)
        return super()._heat_kernel(x, y, time, alpha)


class SwissRoll2(Product):
    """Interval × spiral, with the height as the last ambient coordinate, as printed."""

    @property
    def whole(self) -> Manifold:
        return WholeSwissRoll2(self.signal, self.nuisance)


class WholeSwissRoll2(WholeProduct):
    def _embed(self, points: Array) -> Array:
        return np.roll(super()._embed(points), -1, axis=1)


SWISS_ROLL_1 = Product(Spiral(), Interval(HEIGHT))
SWISS_ROLL_2 = SwissRoll2(Interval(HEIGHT), Spiral())
