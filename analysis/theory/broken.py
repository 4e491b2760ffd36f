"""Shapes that break an assumption of the papers, each with what Wang's product formula gives.

That formula is the Laplace-Beltrami operator of the signal's own curve, whatever the fibres do.
"""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from analysis.common import Array
from analysis.theory.projections import projections
from manifolds import Circle, Interval, Manifold, Noisy, Parametric, Product, get_manifold

BANDWIDTH, AMBIENT = 0.1, 20  # to which the sizes of the boundary and of the noise refer
_TURN = (0.0, 2 * math.pi)
_Formula = Callable[[Array, Array], Array]


class Broken(NamedTuple):
    space: Manifold
    as_product: Manifold


@cache
def broken(violation: str, size: float) -> Broken:
    """At size 0 each is the product of two unit circles. The size of the last three is unused."""
    flat = get_manifold("flat-torus")
    if violation == "general":
        return Broken(_of_angles(_general, partial(_following, 1.5)), Circle(1.5))
    if violation == "longitude":
        return Broken(_of_angles(_by_longitude, lambda phi, psi: np.exp(np.cos(psi))), Circle(2.0))
    if violation == "cryo-em":
        upright = Parametric(
            lambda angle: projections(angle[:, 0], 0 * angle[:, 0]), [_TURN], [True]
        )
        return Broken(_of_angles(projections), upright)
    if not size:
        return Broken(flat, flat)
    if violation == "boundary":
        arc = Product(Interval(math.sqrt(BANDWIDTH) / size), Circle())
        return Broken(arc, arc)
    if violation == "noise":
        return Broken(Noisy(flat, size * math.sqrt(BANDWIDTH / AMBIENT), AMBIENT), flat)
    laws = {
        "dependence": partial(_following, size),
        "spread": partial(_narrowing, size),
        "warp": None,
    }
    return Broken(_of_angles(partial(_warped, size * (violation == "warp")), laws[violation]), flat)


def _of_angles(embed: _Formula, law: _Formula | None = None) -> Parametric:
    """φ is uniform, and ψ given φ has a density in proportion to the `law`."""
    return Parametric(
        lambda u: embed(*u.T),
        [_TURN, _TURN],
        [True, True],
        density=(lambda u: law(*u.T)) if law else None,
        nuisance=1,
        density_per="parameters",
    )


def _two_circles(first: Array | float, phi: Array, second: Array | float, psi: Array) -> Array:
    waves = first * np.cos(phi), first * np.sin(phi), second * np.cos(psi), second * np.sin(psi)
    return np.column_stack(waves)


def _warped(size: float, phi: Array, psi: Array) -> Array:
    return _two_circles(1.0, phi, 1 + size * np.cos(phi), psi)


def _general(phi: Array, psi: Array) -> Array:
    """Each radius varies, the signal's with the nuisance too."""
    return _two_circles(1.5 + 0.3 * np.sin(phi) * np.cos(psi), phi, 0.6 + 0.25 * np.cos(phi), psi)


def _by_longitude(phi: Array, psi: Array) -> Array:
    """A ring in R³ whose signal goes the long way round, so its speed varies along each fibre."""
    return _two_circles(2 + np.cos(psi), phi, 1.0, psi)[:, [0, 1, 3]]


def _following(concentration: float, phi: Array, psi: Array) -> Array:
    return np.exp(concentration * np.cos(psi - phi))


def _narrowing(most: float, phi: Array, psi: Array) -> Array:
    concentration = most * (1 + np.cos(phi)) / 2
    return np.exp(concentration * np.cos(psi)) / np.i0(concentration)
