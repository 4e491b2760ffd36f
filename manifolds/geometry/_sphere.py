"""The sphere S^p, sampled uniformly or not."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import gamma, roots_jacobi

from manifolds._common import Array, check_between, check_count, check_positive
from manifolds.geometry._base import MAX_MODES, MAX_TILT, NEGLIGIBLE, Manifold, cached_spectrum
from manifolds.geometry._bases import gegenbauer, polynomials
from manifolds.geometry._circle import Circle
from manifolds.geometry._galerkin import SturmLiouville
from manifolds.geometry._spectrum import Spectrum, separate

MAX_DIM = 100


@dataclass(frozen=True)
class Sphere(Manifold):
    """S^dim in R^(dim+1) with density ∝ 1 + tilt · z. Points are unit vectors, z coming last.

    Laplace-Beltrami eigenvalues: l (l + dim - 1) / radius².

    Parameters
    ----------
    dim : int, default 2
        From 1 to 100.
    radius : float, default 1.0
        Positive.
    tilt : float, default 0.0
        From -0.95 to 0.95. With 0 the sampling is uniform.

    Examples
    --------
    >>> from manifolds import Sphere
    >>> Sphere().eigenvalues(5)
    array([0., 2., 2., 2., 6.])
    """

    dim: int = 2
    radius: float = 1.0
    tilt: float = 0.0

    def __post_init__(self) -> None:
        check_between("dim", check_count("dim", self.dim), 1, MAX_DIM)
        check_positive("radius", self.radius)
        check_between("tilt", self.tilt, -MAX_TILT, MAX_TILT)

    @property
    def volume(self) -> float:
        return _unit_area(self.dim) * self.radius**self.dim

    @property
    def _columns(self) -> int:
        return self.dim + 1

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        points = rng.standard_normal((m, self.dim + 1))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        if self.tilt:  # moving to the antipode with this chance gives the density exactly
            points[rng.random(m) < (1 - self.tilt * points[:, -1]) / 2] *= -1
        return points

    def _embed(self, points: Array) -> Array:
        return self.radius * points

    def _density(self, points: Array) -> Array:
        return (1 + self.tilt * points[:, -1]) / self.volume

    def _contains(self, points: Array) -> bool:
        return bool(np.allclose(np.linalg.norm(points, axis=1), 1))

    def _shifted(self, points: Array, step: Array) -> Array:
        """The reflection that swaps a point with an end of the last axis gives its tangents."""
        mirror = points.copy()
        mirror[:, -1] += np.where(points[:, -1] < 0, -1, 1)
        flat = np.append(step, 0.0)
        moved = points + flat - mirror * (2 * mirror @ flat / np.sum(mirror**2, axis=1))[:, None]
        return moved / np.linalg.norm(moved, axis=1, keepdims=True)

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        if self.dim == 1:
            angles, weights = Circle(self.radius).quadrature(order)
            return Circle().embed(angles), weights
        ring, ring_weights = Sphere(self.dim - 1).quadrature(order)
        z, z_weights = roots_jacobi((order + 1) // 2, self.dim / 2 - 1, self.dim / 2 - 1)
        points = np.hstack(
            [np.kron(np.sqrt(1 - z**2)[:, None], ring), np.repeat(z, len(ring))[:, None]]
        )
        return points, np.kron(z_weights, ring_weights) * self.radius**self.dim

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        if self.dim == 1:
            circle = cached_spectrum(Circle(self.radius, self.tilt), count, alpha)
            return Spectrum(
                circle.values, lambda points: circle.functions(np.arctan2(*points.T)[:, None])
            )
        fibre = partial(cached_spectrum, Sphere(self.dim - 1), alpha=1.0)
        return separate(count, fibre, partial(self._profile, alpha), _polar)

    def _profile(self, alpha: float, level: float, count: int) -> Spectrum:
        """The functions of the polar angle that multiply a harmonic of S^(dim-1)."""
        p, radius = self.dim, self.radius
        order = round((np.sqrt((p - 2) ** 2 + 4 * level) - (p - 2)) / 2)

        def basis(angle: Array, size: int) -> tuple[Array, Array]:
            sin, cos = np.sin(angle)[:, None], np.cos(angle)[:, None]
            g, slope = polynomials(cos[:, 0], size, order + p / 2 - 1)
            outer = order * sin ** max(order - 1, 0) * cos
            return sin**order * g, outer * g - sin ** (order + 1) * slope

        if self.tilt and alpha != 1:
            return SturmLiouville(
                (0, np.pi),
                speed=lambda u: radius,
                weight=lambda u: (1 + self.tilt * np.cos(u)) ** (2 - 2 * alpha),
                section=lambda u: (radius * np.sin(u)) ** (p - 1),
                potential=lambda u: level / (radius * np.sin(u)) ** 2,
            ).solve(basis, count)
        return Spectrum(
            self._level(order + np.arange(count)),
            lambda angle: basis(angle[:, 0], count)[0] / radius ** (p / 2),
        )

    def _level(self, degree: np.ndarray) -> Array:
        return degree * (degree + self.dim - 1) / self.radius**2

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        few_modes = self.dim <= 2 and time > self.radius**2 / 8  # then one matrix product is faster
        if few_modes or (self.tilt and alpha != 1):
            return super()._heat_kernel(x, y, time, alpha)
        # The addition theorem. Multiplicities grow like degree^(dim-1), hence the longer series.
        degrees = np.arange(MAX_MODES)
        decay = self._level(degrees) * time
        kept = decay < NEGLIGIBLE + self.dim * np.log1p(degrees)
        if kept[-1]:
            raise ValueError(f"time={time:g} is too short: it needs over {MAX_MODES} degrees")
        power = self.dim / 2 - 1
        series = zip(
            np.exp(-decay[: np.flatnonzero(kept)[-1] + 1]),
            gegenbauer(np.ones(()), power),
            gegenbauer(np.clip(x @ y.T, -1, 1), power),
            strict=False,
        )
        total = sum(weight * at_pole * zonal for weight, at_pole, zonal in series)
        return np.asarray(total) / (_unit_area(self.dim - 1) * self.radius**self.dim)


def _unit_area(dim: int) -> float:
    return float(2 * np.pi ** ((dim + 1) / 2) / gamma((dim + 1) / 2))


def _polar(points: Array) -> tuple[Array, Array]:
    """The polar angle (m, 1) and the direction on S^(dim-1), which is arbitrary at a pole."""
    ring = points[:, :-1]
    width = np.linalg.norm(ring, axis=1, keepdims=True)
    direction = np.divide(
        ring, width, out=np.full_like(ring, ring.shape[1] ** -0.5), where=width > 0
    )
    return np.arctan2(width, points[:, -1:]), direction
