"""The papers' bandwidth schedules, and the rates that they prove along them.

Each has ε ∝ (log m / m)^power, and bounds an error by a power of ε.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from analysis.theory.cases import ANCHOR, Fit, significant
from analysis.theory.derived import case_of
from manifolds import get_manifold


@dataclass(frozen=True)
class Schedule:
    """ε ∝ (log m / m)^(1 / (factor · d + offset)), through the setting `fit` of each manifold."""

    name: str
    offset: int
    fit: Callable[[str], Fit]
    more_views: bool = False
    factor: int = 4
    alpha: float = 1.0

    def power(self, manifold: str) -> float:
        return 1 / (self.factor * get_manifold(manifold).dim + self.offset)

    def at(self, manifold: str, m: int) -> Fit:
        """With `more_views`, n grows just fast enough that the second term of Wang's bandwidth,
        (log m / n)^(2/(2d+5)), stays proportional to the first. That is faster than log m."""
        t, n, modes = self.fit(manifold)
        shrink = (effective_size(ANCHOR) / effective_size(m)) ** self.power(manifold)
        if self.more_views:
            growth = math.log(m) / math.log(ANCHOR) / shrink ** (2 * get_manifold(manifold).dim + 5)
            n = max(2, round(n * growth))
        return Fit(significant(t * shrink**2, 6), n, modes)


def effective_size(m: int) -> float:
    """m / log m, against which the bounds are straight lines."""
    return m / math.log(m)


DWW_VALUES = Schedule("dww", 13, lambda each: case_of(each).whole)
DWW_VECTORS = Schedule("dww", 8, DWW_VALUES.fit)
DWW_HEAT = Schedule("dww-views", 13, lambda each: case_of(each).heat)
WANG = Schedule("wang", 13, lambda each: case_of(each).signal, more_views=True)
