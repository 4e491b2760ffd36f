"""A formula that is not one to one describes another manifold than its samples do."""

import numpy as np
import pytest
from numpy import cos, pi, sin
from shapes import TURN, curve, surface

from manifolds import Circle, ClosedForm, Product, check_manifold


def ring(a, b):
    return [(3 + cos(a)) * cos(b), (3 + cos(a)) * sin(b), sin(a)]


def moebius(a, h):
    return [(2 + h * cos(a / 2)) * cos(a), (2 + h * cos(a / 2)) * sin(a), h * sin(a / 2)]


TWICE = {
    "circle twice": lambda: curve(lambda a: [cos(a), sin(a)], (0, 4 * pi)),
    "ellipse five times": lambda: curve(lambda a: [2e-3 * cos(5 * a), 1e-3 * sin(5 * a)]),
    "uneven speed": lambda: curve(lambda a: [f(2 * a + 0.5 * sin(a)) for f in (cos, sin)]),
    "ends that overlap": lambda: curve(lambda a: [cos(a), sin(a)], (0, 6.3), periodic=False),
    "figure eight": lambda: curve(lambda a: [sin(a + 0.3), sin(2 * a + 0.6)]),
    "torus twice": lambda: surface(ring, [TURN, (0, 4 * pi)], [True, True]),
    "torus along a diagonal": lambda: surface(
        lambda a, b: ring(a + b, a - b), [TURN, TURN], [True, True]
    ),
    "thin cylinder": lambda: surface(
        lambda a, h: [cos(a), sin(a), h], [(0, 7), (0, 0.01)], [False, False]
    ),
    "sphere twice": lambda: surface(
        lambda a, b: [sin(a) * cos(b), sin(a) * sin(b), cos(a)],
        [(0, pi), (0, 4 * pi)],
        [False, True],
    ),
    "Möbius strip twice": lambda: surface(moebius, [(0, 4 * pi), (-0.5, 0.5)], [True, False]),
}


@pytest.mark.parametrize("shape", TWICE)
def test_it_is_refused(shape):
    with pytest.raises(ValueError, match=r"not one to one: u = \(.*\) and u = \(.*\) give"):
        TWICE[shape]()


def test_a_shape_that_only_comes_close_to_itself_is_kept():
    tight = curve(lambda a: [cos(a), sin(a), 1e-5 * a], (0, 6 * pi), periodic=False)
    nearly_closed = curve(lambda a: [cos(a), sin(a)], (0, 6.283), periodic=False)
    assert (tight.volume, nearly_closed.volume) == pytest.approx((6 * pi, 6.283))


class CircleTwice(ClosedForm):
    bounds = ((0, 4 * pi),)

    def position(self, u):
        return np.hstack([cos(u), sin(u)])

    def level(self, k, u):
        waves = np.hstack([cos(k * u / 2), sin(k * u / 2)]) if k else u * 0 + np.sqrt(0.5)
        return k**2 / 4, waves / np.sqrt(2 * pi)


@pytest.mark.parametrize("manifold", [CircleTwice(), Product(Circle(), CircleTwice())])
def test_known_formulas_on_a_double_cover_break_the_contract(manifold):
    with pytest.raises(AssertionError, match="not one to one"):
        check_manifold(manifold)
