"""Whether a curve bears out the one line that was fitted through it.

A steep first step can hide an error that has stalled since, and a spike in the middle hardly moves
the line at all.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.convergence._rates import slope_interval

_SHORTEST = math.log(1.4)  # of a tail's range of sizes; over less, a slope is mostly scatter
_JUMP = math.log(1.5)  # a departure that no bend explains, in the mean error between two sizes


class Departure(NamedTuple):
    """A stretch of the curve that `fails` the rate or leaves it `inconclusive`, and why."""

    verdict: str
    reason: str


def departure(
    sizes: Array, groups: list[Array], kind: str, predicted: float, tolerance: float
) -> Departure | None:
    """The gravest one, for ascending `sizes` and the errors at each."""
    # With the converged end last and the logarithm of the size running towards it, every law
    # falls, whichever the sign of its slope.
    sign = -1 if predicted > 0 else 1
    curve = _Curve(sizes[::sign], groups[::sign], sign)
    rate, sharp = -abs(predicted), kind == "sharp"
    found = [*_tails(curve, sharp, rate, tolerance), *_jumps(curve, sharp, rate, tolerance)]
    return min(found, key=lambda each: each.verdict != "fails", default=None)


class _Curve:
    """Errors in the order in which they should fall."""

    def __init__(self, sizes: Array, groups: list[Array], sign: int) -> None:
        self.sizes, self.groups, self.sign = sizes, groups, sign
        self.progress = sign * np.log(sizes)
        self.logs = np.log([group.mean() for group in groups])

    def slope(self, places: list[int]) -> tuple[float, float, float]:
        """Over some of its points, with the 95% interval."""
        return slope_interval(np.exp(self.progress[places]), [self.groups[i] for i in places])

    def stretch(self, first: int, last: int) -> str:
        return f"from {self.sizes[first]:g} to {self.sizes[last]:g}"


def _tails(curve: _Curve, sharp: bool, rate: float, tolerance: float) -> Iterator[Departure]:
    """Each run of sizes that reaches the converged end must keep the rate.

    A tail may leave the law by as much as the whole line may, so its tolerance grows as its range
    shrinks. But it must keep half of the rate, or a flat end would pass.
    """
    count, whole = len(curve.sizes), np.ptp(curve.progress)
    for first in range(1, count - 1):
        if (length := np.ptp(curve.progress[first:])) < _SHORTEST:
            return
        room = tolerance * whole / length
        steepest = rate - room if sharp else -math.inf
        flattest = rate + (min(room, max(tolerance, -rate / 2)) if rate else room)
        slope = np.polyfit(curve.progress[first:], curve.logs[first:], 1)[0]
        if steepest - 1e-9 <= slope <= flattest + 1e-9:
            continue
        _, low, high = curve.slope(list(range(first, count)))
        limit = steepest if slope < steepest else flattest
        figures = (
            f"{curve.stretch(first, -1)} its slope is {curve.sign * slope:.3f}, past the limit "
            f"of {curve.sign * limit:.3f} for that stretch"
        )
        if high < steepest:
            yield Departure("fails", f"the error falls off the law: {figures}")
        elif low > flattest:
            change = "grows again" if low > -rate else "stalls"
            yield Departure("fails", f"the error {change}: {figures}")
        elif flattest < 0 <= slope:
            yield Departure("inconclusive", f"the error may have stalled: {figures}")


def _jumps(curve: _Curve, sharp: bool, rate: float, tolerance: float) -> Iterator[Departure]:
    """Between any two sizes, a sharp law must keep near its rate. A bound may be slow to set in,
    so it must only not grow."""
    steepest, flattest = rate - tolerance, rate + tolerance if sharp else max(rate + tolerance, 0)
    for first in range(len(curve.sizes) - 1):
        lengths, changes = (
            each[first + 1 :] - each[first] for each in (curve.progress, curve.logs)
        )
        excess = changes - flattest * lengths
        if sharp:
            excess = np.maximum(excess, steepest * lengths - changes)
        if excess[worst := int(excess.argmax())] <= _JUMP:
            continue
        last, room = first + 1 + worst, _JUMP / lengths[worst]
        _, low, high = curve.slope([first, last])
        if low > flattest + room or (sharp and high < steepest - room):
            factor = f"{np.exp(changes[worst]):.3g}"
            words = f"{curve.stretch(first, last)} it changes by a factor of {factor}"
            yield Departure("fails", f"the error leaves the law: {words}")
