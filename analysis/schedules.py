"""A bandwidth that shrinks as m grows, and the settings at which counted samples follow it.

A theorem's schedule leaves a constant free: another constant is the same theorem on a larger copy
of the manifold. Here it is set so that the schedule ends, at m = 10¹⁸, on the narrowest bandwidth
whose nodes are affordable, since the narrower t is, the less the next order of the bias counts.

The true exponent is not claimed in three cases. On a surface with a boundary the next order is ε
times the first, and still bends the slope by over 5%. In three dimensions the nodes run out while t
is still wide. The eigenvectors of a homogeneous manifold are exact at every t, by symmetry.
"""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.cases import with_views
from manifolds.analysis.common import EQUAL, Row, effective_size, significant
from manifolds.analysis.hypotheses import bias_order
from manifolds.analysis.theory.distortion import distortion
from manifolds.study import Case

LARGEST = 10**18
# Of a fit, which then takes a second or two. A curve gets the more, for its views, and so does a
# surface where the next order of the bias is slow to fade: at a boundary, and along a steep
# schedule, whose last decades start at a wider t.
_FEW_POINTS, _MANY_POINTS = 6500, 12_500
# A closed surface gets more still, while curvature changes an eigenvalue by over this share. The
# next order then bends a slope by up to five times as much, which is within its tolerance.
_MOST_BENT = 0.006
_STEEP = 1 / 16  # an exponent along which t falls fourfold in the last decades
# The range of the bias's order of size, t λ or at a boundary √(t λ), at the end of a schedule.
# Under it a narrower t gains nothing, and over it the bias is no small term.
_NARROW_ENOUGH, _TOO_WIDE = 0.02, 0.5
_MOST_MODES = 7
_LEAST_GAP = 0.04  # between eigenvalues, relatively, which the bias must not close (DWW's (6))


class End(NamedTuple):
    """The bandwidth at which a schedule ends, and the number of modes that are compared."""

    t: float
    modes: int


@dataclass(frozen=True)
class Schedule:
    """ε = √t / 2 ∝ (log m / m)^`exponent`(d), on a manifold of dimension d.

    From `one_view` the whole manifold is recovered, and from unlimited views its signal factor.
    """

    exponent: Callable[[int], float]
    _: KW_ONLY
    one_view: bool = True
    alpha: float = 1.0

    def power(self, case: Case) -> float:
        return self.exponent(case.manifold.dim)

    def space(self, case: Case) -> Manifold:
        return case.manifold.whole if self.one_view else with_views(case)

    def end(self, case: Case) -> End:
        return end_of_schedule(self.space(case), self.alpha, self.power(case) >= _STEEP)

    def bandwidth(self, case: Case, m: int, last: float, largest: int = LARGEST) -> float:
        """For m samples, if it is the `last` one for the `largest` number."""
        ratio = effective_size(largest) / effective_size(m)
        return significant(last * ratio ** (2 * self.power(case)), 6)

    def point(self, case: Case, m: int) -> Row:
        """That of a trial on counted samples."""
        t, modes = self.end(case)
        point = {"manifold": case, "m": m, "t": self.bandwidth(case, m, t), "modes": modes}
        point |= {"n": 1} if self.one_view else {}
        return point if self.alpha == 1 else point | {"alpha": self.alpha}


@cache
def end_of_schedule(space: Manifold, alpha: float = 1.0, is_steep: bool = False) -> End:
    """It raises `OutOfReach` where counting cannot reach a small bias."""
    if not space.whole.is_smooth:
        raise OutOfReach("a mesh's own spectrum is less accurate than the bias on counted samples")
    modes = _modes_to_compare(space, alpha)
    top, order = space.eigenvalues(modes, alpha)[-1], bias_order(space)
    is_slow = is_steep or space.has_boundary
    takes_many = space.signal_dim == 1 or (space.signal_dim == 2 and is_slow)
    found, aim = None, None
    for step in range(40):
        reach = _TOO_WIDE * 2 ** (-step / 2)
        t = significant(1.0001 * reach / top, 3)  # nudged off the edge of its rounding
        if (points := _points(space, t)) > (_MANY_POINTS if takes_many else _FEW_POINTS):
            if not found or math.isinf(points) or space.signal_dim != 2 or space.has_boundary:
                break
            # What curvature adds is in proportion to t, so one look at it will do.
            aim = aim or found.t * _MOST_BENT / distortion(space, found.t, modes).bend
            if found.t <= aim:
                break
        found = End(t, modes)
        if reach ** (order / 2) < _NARROW_ENOUGH and not aim:
            break
    if not found:
        raise OutOfReach("its samples cannot be counted at a bandwidth whose bias is small")
    return found


@cache
def _points(space: Manifold, t: float) -> float:
    """All the views of a counted sample."""
    try:
        return math.prod(space.sample_counts(10**12, t, rng=0).views.shape[:2])
    except OutOfReach:
        return math.inf


def _modes_to_compare(space: Manifold, alpha: float) -> int:
    """Two levels at least, since the first may have no bias, as on a sphere. On a closed manifold
    more are taken while their gaps are wide, for their bias is nearer its leading order. At a
    boundary it is the other way round."""
    spectrum = space.eigenvalues(24, alpha)
    gaps = np.diff(spectrum) / spectrum[1:]
    ends = (np.flatnonzero(gaps > EQUAL) + 1).tolist()[1:] or [1]
    modes = ends[min(1, len(ends) - 1)]
    for end in ends[2:]:
        if space.has_boundary or end > _MOST_MODES or gaps[end - 1] < _LEAST_GAP:
            break
        modes = end
    return modes
