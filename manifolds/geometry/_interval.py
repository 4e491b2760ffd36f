"""The interval, with Neumann ends."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array, check_positive
from manifolds.geometry._base import Manifold
from manifolds.geometry._bases import gauss_legendre
from manifolds.geometry._circle import wrapped_gaussian
from manifolds.geometry._spectrum import Spectrum


@dataclass(frozen=True)
class Interval(Manifold):
    """[0, length] in R, sampled uniformly. Eigenvalues: (kπ / length)².

    Parameters
    ----------
    length : float, default 1.0
        Positive.

    Examples
    --------
    >>> import math
    >>> from manifolds import Interval
    >>> Interval(math.pi).eigenvalues(4)
    array([0., 1., 4., 9.])
    """

    length: float = 1.0

    def __post_init__(self) -> None:
        check_positive("length", self.length)

    @property
    def dim(self) -> int:
        return 1

    @property
    def volume(self) -> float:
        return self.length

    @property
    def has_boundary(self) -> bool:
        return True

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return rng.uniform(0, self.length, (m, 1))

    def _embed(self, points: Array) -> Array:
        return points.copy()

    def _contains(self, points: Array) -> bool:
        return within(points, 0, self.length)

    def _shifted(self, points: Array, step: Array) -> Array:
        return points + step * self.length

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        nodes, weights = gauss_legendre(order, 0, self.length)
        return nodes[:, None], weights

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        frequency = np.pi * np.arange(count) / self.length
        height = np.sqrt(np.where(frequency > 0, 2, 1) / self.length)
        return Spectrum(frequency**2, lambda points: height * np.cos(frequency * points))

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        if time > (self.length / 32) ** 2:
            return super()._heat_kernel(x, y, time, alpha)
        period = 2 * self.length
        return wrapped_gaussian(x - y.T, period, time) + wrapped_gaussian(x + y.T, period, time)


def within(points: Array, start: float, stop: float) -> bool:
    """Whether points lie in [start, stop], with room for a finite difference at either end."""
    slack = 1e-3 * (stop - start)
    return bool(np.all((start - slack <= points) & (points <= stop + slack)))
