"""Surfaces of two angles that break an assumption of the papers, each a deformed flat torus."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from manifolds import Circle, Interval, Manifold, Noisy, Parametric, Product
from manifolds.analysis.common import Array
from manifolds.study import Case

BANDWIDTH, AMBIENT = 0.1, 20  # to which the sizes of the boundary and of the noise refer
TURN = (0.0, 2 * math.pi)
_Formula = Callable[[Array, Array], Array]


def deformed(make: Callable[..., Manifold], *size: float) -> Case:
    """At size 0 each is the product of two unit circles."""
    return Case("flat-torus", None if size == (0,) else partial(make, *size))


def warp(size: float) -> Manifold:
    return of_angles(lambda phi, psi: _two_circles(1.0, phi, 1 + size * np.cos(phi), psi))


def spread(most: float) -> Manifold:
    def law(phi: Array, psi: Array) -> Array:
        concentration = most * (1 + np.cos(phi)) / 2
        return np.exp(concentration * np.cos(psi)) / np.i0(concentration)

    return of_angles(lambda phi, psi: _two_circles(1.0, phi, 1.0, psi), law)


def dependence(concentration: float) -> Manifold:
    law = partial(_following, concentration)
    return of_angles(lambda phi, psi: _two_circles(1.0, phi, 1.0, psi), law)


def boundary(size: float) -> Manifold:
    return Product(Interval(math.sqrt(BANDWIDTH) / size), Circle())


def noise(size: float) -> Manifold:
    return Noisy(Product(Circle(), Circle()), size * math.sqrt(BANDWIDTH / AMBIENT), AMBIENT)


def general() -> Manifold:
    """Each radius varies, the signal's with the nuisance too, and ψ follows φ."""

    def embed(phi: Array, psi: Array) -> Array:
        radii = 1.5 + 0.3 * np.sin(phi) * np.cos(psi), 0.6 + 0.25 * np.cos(phi)
        return _two_circles(radii[0], phi, radii[1], psi)

    return of_angles(embed, partial(_following, 1.5))


def by_longitude() -> Manifold:
    """A ring in R³ whose signal goes the long way round, so its speed varies along each fibre."""
    return of_angles(
        lambda phi, psi: _two_circles(2 + np.cos(psi), phi, 1.0, psi)[:, [0, 1, 3]],
        lambda phi, psi: np.exp(np.cos(psi)),
    )


def of_angles(embed: _Formula, law: _Formula | None = None) -> Parametric:
    """φ is uniform, and ψ given φ has a density in proportion to the `law`."""
    density = (lambda u: law(*u.T)) if law else None
    shape = (lambda u: embed(*u.T)), [TURN, TURN], [True, True]
    return Parametric(*shape, density, nuisance=1, density_per="parameters")


def _two_circles(first: Array | float, phi: Array, second: Array | float, psi: Array) -> Array:
    waves = first * np.cos(phi), first * np.sin(phi), second * np.cos(psi), second * np.sin(psi)
    return np.column_stack(waves)


def _following(concentration: float, phi: Array, psi: Array) -> Array:
    return np.exp(concentration * np.cos(psi - phi))
