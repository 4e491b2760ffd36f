"""An ellipsoid with three different axes: closed, positively curved, and with simple eigenvalues.

So it meets the papers' hypotheses, as no closed curve, sphere or surface of revolution does.
"""

import numpy as np

from manifolds._common import Array
from manifolds.geometry._counting import counting_rule
from manifolds.geometry._parametric import Parametric
from manifolds.geometry._sphere import Sphere

AXES = np.array([0.8, 1.0, 1.25])
_UPHILL = np.ones(3) / np.sqrt(3)  # along no axis, so that an uneven density has no mirror


class Ellipsoid(Parametric):
    """Points are the polar angle and the longitude of the unit vector u that the axes stretch. The
    density is in proportion to 1 + tilt · (u₁ + u₂ + u₃) / √3."""

    def __init__(self, tilt: float) -> None:
        def density(angles: Array) -> Array:
            return 1 + tilt * _direction(angles) @ _UPHILL

        bounds = [(0, np.pi), (0, 2 * np.pi)]
        super().__init__(_position, bounds, [False, True], density if tilt else None)
        self.tilt = tilt

    def __repr__(self) -> str:
        return f"Ellipsoid(tilt={self.tilt})"

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        return counting_rule(self, t)

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        """The sphere's rule, which needs fewer nodes than Gauss's in the polar angle."""
        u, weights = Sphere().quadrature(order)
        angles = np.column_stack([np.arccos(u[:, 2]), np.arctan2(u[:, 1], u[:, 0]) % (2 * np.pi)])
        return angles, weights * AXES.prod() * np.linalg.norm(u / AXES, axis=1)


def _direction(angles: Array) -> Array:
    polar, longitude = angles.T
    ring = np.sin(polar)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.cos(polar)])


def _position(angles: Array) -> Array:
    return AXES * _direction(angles)
