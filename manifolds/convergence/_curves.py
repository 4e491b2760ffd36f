"""Whether a curve bears out the one line that was fitted through it, and why it does not.

A steep first step can hide an error that has stalled since, and a spike in the middle hardly moves
the line at all. A right rate can also be hidden, by a coarse start or by rounding. Those are only
named: a verdict always rests on every point.
"""

import math
from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.convergence._rates import allowed_range, slope_interval, verdict

_SHORTEST = math.log(1.4)  # of a tail's range of sizes; over less, a slope is mostly scatter
_JUMP = math.log(1.5)  # a departure that no bend explains, in the mean error between two sizes
_HIGHEST_ORDER = 8  # that is believed of errors above 1, unless the prediction is over half of it
_BLOW_UP = math.log(10)  # a fall beyond that order which no scatter explains
_ROUNDING = 1e-13  # some hundreds of units in the last place of 1
_NUMERICAL = 1e-6  # single precision, a difference quotient or a solver may stop as early as this
_CUTS = 12  # the most places at which to try cutting off each end of a curve


class Departure(NamedTuple):
    """A stretch of the curve that `fails` the rate or leaves it `inconclusive`, and why."""

    verdict: str
    reason: str


def departure(
    sizes: Array, groups: list[Array], kind: str, predicted: float, tolerance: float
) -> Departure | None:
    """The gravest one, for ascending `sizes` and the errors at each.

    Where the fitted line itself fails, it is the cause of that, if the curve shows one.
    """
    # With the converged end last and the logarithm of the size running towards it, every law
    # falls, whichever the sign of its slope.
    sign = -1 if predicted > 0 else 1
    curve = _Curve(sizes[::sign], groups[::sign], sign)
    rate, sharp = -abs(predicted), kind == "sharp"
    if blown_up := _blow_up(curve, rate):
        return blown_up
    allowed = allowed_range(kind, predicted, tolerance)
    if verdict(*slope_interval(sizes, groups)[1:], allowed) == "fails":
        cause = _cause(curve, kind, rate, tolerance)
        return Departure("fails", cause) if cause else None
    found = [*_tails(curve, sharp, rate, tolerance), *_jumps(curve, sharp, rate, tolerance)]
    gravest = min(found, key=lambda each: each.verdict != "fails", default=None)
    if gravest and (cause := _cause(curve, kind, rate, tolerance)):
        return gravest._replace(reason=f"{gravest.reason}; {cause}")
    return gravest


class _Curve:
    """Errors in the order in which they should fall."""

    def __init__(self, sizes: Array, groups: list[Array], sign: int) -> None:
        self.sizes, self.groups, self.sign = sizes, groups, sign
        self.progress = sign * np.log(sizes)
        self.means = np.array([group.mean() for group in groups])
        self.logs = np.log(self.means)

    def slope(self, places: list[int]) -> tuple[float, float, float]:
        """Over some of its points, with the 95% interval."""
        return slope_interval(np.exp(self.progress[places]), [self.groups[i] for i in places])

    def part(self, first: int, last: int) -> "_Curve":
        return _Curve(self.sizes[first : last + 1], self.groups[first : last + 1], self.sign)

    def stretch(self, first: int, last: int) -> str:
        return f"from {self.sizes[first]:g} to {self.sizes[last]:g}"


def _blow_up(curve: _Curve, rate: float) -> Departure | None:
    """A fall from errors far above 1 that is too steep for any order of convergence.

    Neither sign would do alone. Large errors may only be in small units, and an exponential decay
    outruns every power. So only the part of a fall that lies above 1 counts.
    """
    order = max(_HIGHEST_ORDER, -2 * rate)
    heights = np.maximum(curve.logs, 0) + order * curve.progress
    falls = np.maximum.accumulate(heights) - heights
    if falls[last := int(falls.argmax())] <= _BLOW_UP:
        return None
    first = int(heights[:last].argmax())
    return Departure(
        "fails",
        f"the error blew up, which shows no rate: {curve.stretch(first, last)} it goes from "
        f"{curve.means[first]:.3g} to {curve.means[last]:.3g}, faster than a power of {order:g} "
        "(if it is that large only by its units, give relative errors)",
    )


def _cause(curve: _Curve, kind: str, rate: float, tolerance: float) -> str:
    """In words, the ends of a curve that hide its rate; or nothing."""
    if rate == 0:  # such a law has no converged end
        return ""
    kept = _kept_stretch(curve, kind, rate, tolerance)
    if kept is None:
        if curve.means[-1] > _ROUNDING:
            return ""
        return f"the error ends at {curve.means[-1]:.2g}, where rounding may hide any rate"
    first, last = kept
    causes = []
    if first > 0:
        causes.append(f"the coarse start, before {curve.sizes[first]:g}, is off the law")
    if last < len(curve.sizes) - 1:
        floor = curve.means[last + 1 :].min()
        words = "a floor or a slower term"
        if floor <= _NUMERICAL * max(1, curve.means[first]):
            words = "rounding" if floor <= _ROUNDING else "rounding, a solver's tolerance or a bias"
        causes.append(f"past {curve.sizes[last]:g} the error meets {words}, near {floor:.2g}")
    slope, *ends = (curve.sign * each for each in curve.slope(list(range(first, last + 1))))
    interval = f" (95% interval {min(ends):.3f} to {max(ends):.3f})" if ends[0] != ends[1] else ""
    return (
        f"{', and '.join(causes)}; {curve.stretch(first, last)} the slope is "
        f"{slope:.3f}{interval}, which the rate allows"
    )


def _kept_stretch(
    curve: _Curve, kind: str, rate: float, tolerance: float
) -> tuple[int, int] | None:
    """The first and last place of the longest run of three or more sizes that would pass alone.
    It may stop short of the converged end only if the error falls too slowly from there on."""
    end, sharp = len(curve.sizes) - 1, kind == "sharp"
    allowed = allowed_range(kind, rate, tolerance)
    cuts = range(0, end - 1, math.ceil(end / _CUTS))
    for first, dropped in sorted(product(cuts, cuts), key=lambda cut: (sum(cut), cut[1]))[1:]:
        if (last := end - dropped) - first < 2:
            break
        change, length = (each[end] - each[last] for each in (curve.logs, curve.progress))
        if dropped and change <= allowed[1] * length:
            continue
        part = curve.part(first, last)
        slope = np.polyfit(part.progress, part.logs, 1)[0]  # far cheaper than its interval
        if (
            verdict(slope, slope, allowed) == "holds"
            and verdict(*curve.slope(list(range(first, last + 1)))[1:], allowed) == "holds"
            and not any(chain(*(x(part, sharp, rate, tolerance) for x in (_jumps, _tails))))
        ):
            return first, last
    return None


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
