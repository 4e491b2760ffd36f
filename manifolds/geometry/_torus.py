"""Wang's torus. It is a warped product, not an isometric one, as its fibres differ in length."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold, cached_spectrum
from manifolds.geometry._circle import Circle
from manifolds.geometry._counting import check_size
from manifolds.geometry._galerkin import SturmLiouville
from manifolds.geometry._product import WholeProduct, independent_rule, product_rule
from manifolds.geometry._spectrum import Spectrum, separate

MAJOR, MINOR = 10.0, 5.0
_ANGLES = WholeProduct(Circle(), Circle())


def _rho(phi: Array) -> Array:
    return MAJOR + MINOR * np.cos(phi)


@dataclass(frozen=True, repr=False)
class Torus(Circle):
    """Wang's torus in R³: (ρ cos ψ, ρ sin ψ, 5 sin φ), with ρ = 10 + 5 cos φ and uniform angles.

    The signal is the meridian angle φ, and the nuisance ψ. `embed` gives (ρ, z).

    The views have density ∝ 1/ρ on the surface, so the limit's weight there is ρ^(2α-2).
    Integrating over the fibre leaves the meridian circle with the weight ρ^(2α-1).

    Examples
    --------
    >>> from manifolds import Torus
    >>> Torus().eigenvalues(3).round(4)
    array([0.    , 0.0391, 0.0449])
    """

    radius: float = field(default=MINOR, init=False)
    tilt: float = field(default=0.0, init=False)

    def __repr__(self) -> str:
        return "Torus()"

    @property
    def dim(self) -> int:
        return 2

    @property
    def signal_dim(self) -> int:
        return 1

    @property
    def whole(self) -> Manifold:
        return WholeTorus()

    @property
    def _columns(self) -> int:
        return 1

    def _draw_nuisance(self, signals: Array, rng: np.random.Generator) -> Array:
        return Circle()._draw(len(signals), rng)

    def _fibre_rule(self, signals: Array, spacing: float) -> tuple[Array, Array]:
        return independent_rule(Circle(MAJOR + MINOR), len(signals), spacing)

    def _even_nuisance(self, signals: Array, t: float) -> Array:
        angles, _ = Circle(MAJOR + MINOR)._counting_rule(t)
        return np.broadcast_to(angles, (len(signals), *angles.shape))

    def _embed(self, points: Array) -> Array:
        """The meridian in its half-plane: (ρ, z)."""
        return np.hstack([_rho(points), MINOR * np.sin(points)])

    def _weight_power(self, alpha: float) -> tuple[float, float]:
        return MINOR / MAJOR, 2 * alpha - 1


@dataclass(frozen=True)
class WholeTorus(Manifold):
    """The surface itself, with points (φ, ψ)."""

    @property
    def dim(self) -> int:
        return 2

    @property
    def volume(self) -> float:
        return 4 * np.pi**2 * MAJOR * MINOR

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return _ANGLES._draw(m, rng)

    def _embed(self, points: Array) -> Array:
        phi, psi = points.T
        rho = _rho(phi)
        return np.column_stack([rho * np.cos(psi), rho * np.sin(psi), MINOR * np.sin(phi)])

    def _density(self, points: Array) -> Array:
        return 1 / (4 * np.pi**2 * MINOR * _rho(points[:, 0]))

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        points, weights = _ANGLES._quadrature(order)
        return points, weights * MINOR * _rho(points[:, 0])

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        """Both angles are uniform, and the outer equator is three times as long as a meridian."""
        meridian, equator = (Circle(radius)._counting_rule(t) for radius in (MINOR, MAJOR + MINOR))
        check_size(len(meridian[0]) * len(equator[0]), t)
        return product_rule(meridian, equator)

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        def profile(level: float, size: int) -> Spectrum:
            return SturmLiouville(
                (-np.pi, np.pi),
                speed=lambda u: MINOR,
                weight=lambda u: _rho(u) ** (2 * alpha - 2),
                section=_rho,
                potential=lambda u: level / _rho(u) ** 2,
            ).solve_periodic(size)

        fibre = partial(cached_spectrum, Circle(), alpha=1.0)
        return separate(count, fibre, profile, _ANGLES._split)
