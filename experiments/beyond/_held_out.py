"""Clouds with known spectra that played no part in setting the default fit's constants.

Some are no random samples of a smooth manifold, and so no `Manifold`: they have corners, lie on a
grid, or hold copies and outliers. A boundary has Neumann's condition.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import jvp, spherical_jn, yvp
from sklearn.datasets import make_s_curve

from manifolds import Sphere, get_manifold
from manifolds.analysis.common import Array

COUNT, SIZE = 8, 1500  # eigenvalues after 0, and points
Draw = Callable[[np.random.Generator], Array]


class Shape(NamedTuple):
    """`spectrum` has 0 and at least the next few eigenvalues, ascending."""

    draw: Draw
    spectrum: Array
    dimension: int
    volume: float


def _interval(length: float) -> Array:
    return (np.pi * np.arange(COUNT + 1) / length) ** 2


def _loop(length: float) -> Array:
    return (2 * np.pi * (np.arange(1, COUNT + 2) // 2) / length) ** 2


def _product(*spectra: Array) -> Array:
    return np.sort(sum(np.meshgrid(*spectra)), axis=None)[: COUNT + 1]


def _radial(flux: Callable[[int, float], float], copies: Callable[[int], int]) -> Array:
    """The squared roots k of flux(order, k), each as often as its order has `copies`."""
    found = [0.0]
    for order in range(COUNT + 1):
        for low, high in pairwise(np.arange(0.1, 14, 0.1)):
            if flux(order, low) * flux(order, high) < 0:
                found += [brentq(lambda k, n=order: flux(n, k), low, high) ** 2] * copies(order)
    return np.sort(found)[: COUNT + 1]


def _fan(turn: float) -> Array:
    """A disc of radius 1, or the cone that this share of one rolls up to."""
    return _radial(lambda n, k: jvp(n / turn, k), lambda n: 1 + (n > 0))


def _curve(
    embed: Callable[[Array], list[Array]], start: float, end: float, is_closed: bool
) -> Shape:
    """Uniform in its parameter, and so not in its length."""
    steps = np.diff(embed(np.linspace(start, end, 200_001)))
    length = float(np.linalg.norm(steps, axis=0).sum())
    spectrum = _loop(length) if is_closed else _interval(length)
    return Shape(
        lambda rng: np.column_stack(embed(rng.uniform(start, end, SIZE))), spectrum, 1, length
    )


def _inside(is_in: Callable[[Array], np.ndarray], *sides: float) -> Draw:
    """Uniform in a part of the box with these sides and its centre at 0."""

    def draw(rng: np.random.Generator) -> Array:
        points = (rng.random((4 * SIZE, len(sides))) - 0.5) * sides
        return points[is_in(points.T)][:SIZE]

    return draw


def _turned(profile: Callable[[Array], tuple[Array, Array]]) -> Draw:
    """A surface of revolution, whose `profile` takes uniform numbers to radii and heights."""

    def draw(rng: np.random.Generator) -> Array:
        (radii, heights), angles = profile(rng.random(SIZE)), rng.uniform(0, 2 * np.pi, SIZE)
        return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), heights])

    return draw


def _built_in(name: str, m: int = SIZE, n: int = 1) -> Shape:
    space = get_manifold(name)
    spectrum = space.eigenvalues(COUNT + 1)
    return Shape(
        lambda rng: space.sample(m, n, rng).views, spectrum, space.signal_dim, space.volume
    )


def _flat_torus(rng: np.random.Generator) -> Array:
    angles = rng.uniform(0, 2 * np.pi, (SIZE, 2))
    return np.hstack([np.cos(angles), np.sin(angles)]) * [1, 0.6, 1, 0.6]


def _hexagonal(rng: np.random.Generator) -> Array:
    """A grid that is shifted at random, and cut to the rectangle."""
    rows, columns = np.mgrid[-2:40, -2:60] + rng.random((2, 1, 1))
    points = 0.04 * np.column_stack(
        [(columns + rows.round() % 2 / 2).ravel(), 0.75**0.5 * rows.ravel()]
    )
    return points[np.all((points > 0) & (points < [2, 1]), axis=1)]


def _sphere(rng: np.random.Generator, m: int = SIZE) -> Array:
    return Sphere().sample(m, rng=rng).views[:, 0]


def _patched_sphere(rng: np.random.Generator) -> Array:
    """Half of the points lie in a cap of radius 0.1."""
    cap = _turned(lambda u: (0.1 * u**0.5, np.sqrt(1 - 0.01 * u)))(rng)
    return np.vstack([_sphere(rng, 1000), cap[:1000]])


def _noisy_sphere(rng: np.random.Generator) -> Array:
    return np.pad(_sphere(rng), ((0, 0), (0, 97))) + 0.03 * rng.normal(size=(SIZE, 100))


@cache
def held_out() -> dict[str, Shape]:
    """By name."""
    rectangle = _inside(lambda x: x[0] < np.inf, 2, 1)
    sheet = Shape(rectangle, _product(_interval(2), _interval(1)), 2, 2.0)
    degrees = np.repeat(np.arange(4), np.arange(1, 5))  # of the harmonics that are even in height
    bowl = Shape(_turned(lambda u: (np.sqrt(1 - u**2), u)), degrees * (degrees + 1.0), 2, 2 * np.pi)
    tube = _turned(lambda u: (1 + 0 * u, 2 * u))
    cylinder = Shape(tube, _product(_loop(2 * np.pi), _interval(2)), 2, 4 * np.pi)
    sphere = _built_in("sphere")
    triangle = np.sort([np.pi**2 * (i * i + j * j) for i in range(5) for j in range(i + 1)])
    annulus = _radial(
        lambda n, k: jvp(n, k) * yvp(n, k / 2) - jvp(n, k / 2) * yvp(n, k), lambda n: 1 + (n > 0)
    )
    ball = _radial(lambda n, k: spherical_jn(n, k, derivative=True), lambda n: 2 * n + 1)
    # M. Dauge's benchmark for Maxwell's equations, which in the plane have this spectrum.
    ell = np.array([0, 1.47562182, 3.53403137, np.pi**2, np.pi**2, 11.38947940])
    return {
        "ellipse": _curve(lambda u: [2 * np.cos(u), np.sin(u)], 0, 2 * np.pi, True),
        "trefoil": _curve(
            lambda u: [np.sin(u) + 2 * np.sin(2 * u), np.cos(u) - 2 * np.cos(2 * u), np.sin(3 * u)],
            0,
            2 * np.pi,
            True,
        ),
        "spiral": _curve(lambda u: [u * np.cos(u), u * np.sin(u)], np.pi, 6 * np.pi, False),
        "rectangle": sheet,
        "triangle": Shape(_inside(lambda x: x[0] > x[1], 1, 1), triangle, 2, 0.5),
        "L": Shape(_inside(lambda x: x.min(axis=0) < 0, 2, 2), ell, 2, 3.0),
        "annulus": Shape(
            _turned(lambda u: (np.sqrt(0.25 + 0.75 * u), 0 * u)), annulus, 2, 0.75 * np.pi
        ),
        "narrow cone": Shape(
            _turned(lambda u: (u**0.5 / 4, (15 / 16 * u) ** 0.5)), _fan(1 / 4), 2, np.pi / 4
        ),
        "hemisphere": bowl,
        "cylinder": cylinder,
        "S-curve": Shape(
            lambda rng: make_s_curve(SIZE, random_state=rng.integers(2**31))[0],
            _product(_interval(3 * np.pi), _interval(2)),
            2,
            6 * np.pi,
        ),
        "two unequal circles": Shape(
            _flat_torus, _product(_loop(2 * np.pi), _loop(1.2 * np.pi)), 2, 2.4 * np.pi**2
        ),
        "ellipsoid": _built_in("ellipsoid"),
        "ball": Shape(_inside(lambda x: np.sum(x**2, axis=0) < 1, 2, 2, 2), ball, 3, 4 / 3 * np.pi),
        "solid cylinder": Shape(
            _inside(lambda x: np.hypot(x[0], x[1]) < 1, 2, 2, 2),
            _product(_fan(1), _interval(2)),
            3,
            2 * np.pi,
        ),
        "brick": Shape(
            _inside(lambda x: x[0] < np.inf, 2, 1.4, 1),
            _product(*map(_interval, (2, 1.4, 1))),
            3,
            2.8,
        ),
        "sphere-3": _built_in("sphere-3"),
        "hexagonal grid": sheet._replace(draw=_hexagonal),
        "quantised rectangle": sheet._replace(draw=lambda rng: np.round(30 * rectangle(rng)) / 30),
        "sphere with a patch": sphere._replace(draw=_patched_sphere),
        "sphere under noise": sphere._replace(draw=_noisy_sphere),
        "hemisphere with copies": bowl._replace(
            draw=lambda rng: np.repeat(bowl.draw(rng), rng.integers(1, 6, SIZE), axis=0)
        ),
        "cylinder with outliers": cylinder._replace(
            draw=lambda rng: np.vstack([tube(rng), rng.uniform(-3, 3, (5, 3))])
        ),
        "ellipsoid from views": _built_in("ellipsoid-circle", 1000, 3),
    }
