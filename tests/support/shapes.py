"""Curves and surfaces as a user would write them."""

from numpy import column_stack as stack
from numpy import cos, pi, sin

from manifolds import Parametric

TURN = (0, 2 * pi)


def curve(formula, bounds=TURN, periodic=True, **more):
    return Parametric(lambda u: stack(formula(u[:, 0])), [bounds], [periodic], **more)


def surface(formula, bounds, periodic, **more):
    return Parametric(lambda u: stack(formula(*u.T)), bounds, periodic, **more)


def ellipse(scale=1.0, **more):
    return curve(lambda a: [2 * scale * cos(a), scale * sin(a)], **more)


def trefoil():
    return curve(lambda a: [sin(a) + 2 * sin(2 * a), cos(a) - 2 * cos(2 * a), -sin(3 * a)])


def helix():
    return curve(lambda a: [cos(a), sin(a), 0.3 * a], (0, 6 * pi), periodic=False)


def cylinder():
    return surface(lambda a, h: [cos(a), sin(a), h], [TURN, (0, 3)], [True, False])


def swiss_roll():
    return surface(lambda a, h: [a * cos(a), a * sin(a), h], [(1.5 * pi, 4.5 * pi), (0, 10)], None)


def torus(shear=0, **more):
    def formula(a, b):
        rho, around = 10 + 5 * cos(a), b + shear * a
        return [rho * cos(around), rho * sin(around), 5 * sin(a)]

    return surface(formula, [TURN, TURN], [True, True], **more)


def spheroid(height=2.0, reach=pi):
    return surface(
        lambda a, b: [sin(a) * cos(b), sin(a) * sin(b), height * cos(a)],
        [(0, reach), TURN],
        [False, True],
    )


def disc():
    return surface(lambda a, r: [r * cos(a), r * sin(a)], [TURN, (0, 1)], [True, False])


def saddle():
    return surface(lambda x, y: [x, y, 0.5 * x * y], [(-1, 1), (-1, 1)], None)


def ripple():
    return curve(lambda a: [(1 + 0.02 * cos(40 * a)) * wave(a) for wave in (cos, sin)])


def band(a, w, half_turns=1):
    rho = 2 + w * cos(half_turns * a / 2)
    return [rho * cos(a), rho * sin(a), w * sin(half_turns * a / 2)]


def moebius(**more):
    return surface(band, [TURN, (-1, 1)], [True, False], **more)


def bottle(a, b):
    """Klein's, in R⁴."""
    rho = 2 + cos(b)
    return [rho * cos(a), rho * sin(a), sin(b) * cos(a / 2), sin(b) * sin(a / 2)]


def klein(**more):
    return surface(bottle, [TURN, TURN], [True, True], **more)


def ellipsoid(axes=(1, 1, 1, 1)):
    """Of three dimensions, in R⁴."""

    def formula(a, b, c):
        unit = [cos(a), sin(a) * cos(b), sin(a) * sin(b) * cos(c), sin(a) * sin(b) * sin(c)]
        return [length * x for length, x in zip(axes, unit, strict=True)]

    return surface(formula, [(0, pi), (0, pi), TURN], [False, False, True])
