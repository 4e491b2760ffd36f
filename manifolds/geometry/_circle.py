"""The circle, sampled uniformly or not."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array, check_between, check_positive
from manifolds.geometry._base import MAX_TILT, NEGLIGIBLE, Manifold
from manifolds.geometry._galerkin import SturmLiouville
from manifolds.geometry._spectrum import Spectrum


@dataclass(frozen=True)
class Circle(Manifold):
    """A circle in R² with density ∝ 1 + tilt · cos φ. Points are angles φ in radians.

    Laplace-Beltrami eigenvalues: (k / radius)², twice for k ≥ 1.

    Parameters
    ----------
    radius : float, default 1.0
        Positive.
    tilt : float, default 0.0
        From -0.95 to 0.95. With 0 the sampling is uniform.

    Examples
    --------
    >>> from manifolds import Circle
    >>> Circle(radius=0.5).eigenvalues(3)
    array([0., 4., 4.])
    """

    radius: float = 1.0
    tilt: float = 0.0

    def __post_init__(self) -> None:
        check_positive("radius", self.radius)
        check_between("tilt", self.tilt, -MAX_TILT, MAX_TILT)

    @property
    def dim(self) -> int:
        return 1

    @property
    def volume(self) -> float:
        return 2 * np.pi * self.radius

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        angle = rng.uniform(0, 2 * np.pi, (m, 1))
        if self.tilt:  # moving to the antipode with this chance gives the density exactly
            moved = rng.random((m, 1)) < (1 - self.tilt * np.cos(angle)) / 2
            angle = (angle + np.pi * moved) % (2 * np.pi)
        return angle

    def _embed(self, points: Array) -> Array:
        return self.radius * np.hstack([np.cos(points), np.sin(points)])

    def _density(self, points: Array) -> Array:
        return (1 + self.tilt * np.cos(points[:, 0])) / self.volume

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        return 2 * np.pi * np.arange(order)[:, None] / order, np.full(order, self.volume / order)

    def _weight_power(self, alpha: float) -> tuple[float, float]:
        """(a, b) such that the limit operator's weight is (1 + a cos φ)^b."""
        return self.tilt, 2 - 2 * alpha

    def _weight(self, points: Array, alpha: float) -> Array:
        tilt, power = self._weight_power(alpha)
        return (1 + tilt * np.cos(points[:, 0])) ** power

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        if all(self._weight_power(alpha)):
            return SturmLiouville(
                (-np.pi, np.pi),
                speed=lambda u: self.radius,
                weight=lambda u: self._weight(u[:, None], alpha),
            ).solve_periodic(count)
        index = np.arange(count)
        k = (index + 1) // 2
        phase = np.where((index % 2 == 0) & (index > 0), np.pi / 2, 0.0)
        height = np.sqrt(np.where(index > 0, 2, 1) / self.volume)
        return Spectrum((k / self.radius) ** 2, lambda points: height * np.cos(k * points - phase))

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        if all(self._weight_power(alpha)) or time > (self.radius / 8) ** 2:
            return super()._heat_kernel(x, y, time, alpha)
        return wrapped_gaussian(self.radius * (x - y.T), self.volume, time)


def wrapped_gaussian(offset: Array, period: float, time: float) -> Array:
    """The heat kernel of the line, summed over images one period apart. It has few terms at
    short times, where the eigenfunction series has many."""
    offset = offset - period * np.round(offset / period)
    images = int(np.sqrt(4 * time * NEGLIGIBLE) / period + 0.5)
    terms = (np.exp(-((offset + k * period) ** 2) / (4 * time)) for k in range(-images, images + 1))
    return sum(terms) / np.sqrt(4 * np.pi * time)
