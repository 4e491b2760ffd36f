"""A bandwidth that shrinks as m grows, and the bound that a theorem proves along it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from analysis.common import ERROR_NAMES, Names, Row
from analysis.theory.hand_settings import ANCHOR, FitSettings, recovered, significant
from analysis.theory.total_error import total_ceiling
from manifolds import get_manifold
from manifolds.study import Rate, Series


@dataclass(frozen=True)
class Schedule:
    """ε = √t / 2 ∝ (log m / m)^`exponent`(d), on a manifold of dimension d.

    A theorem leaves the constant free. Here the schedule passes through the setting that `start`
    gives each manifold, at m = ANCHOR.

    Wang's bandwidth has a second term, (log m / n)^(1 / `views_root`(d)). Given that root, n grows
    just fast enough for the two terms to stay in proportion, which is faster than log m.
    """

    _: KW_ONLY
    exponent: Callable[[int], float]
    start: Callable[[str], FitSettings]
    views_root: Callable[[int], int] | None = None
    alpha: float = 1.0

    def power(self, manifold: str) -> float:
        return self.exponent(get_manifold(manifold).dim)

    def at(self, manifold: str, m: int) -> FitSettings:
        t, n, modes = self.start(manifold)
        shrink = (effective_size(ANCHOR) / effective_size(m)) ** self.power(manifold)
        if self.views_root:
            root = self.views_root(get_manifold(manifold).dim)
            n = max(2, round(n * (math.log(m) / math.log(ANCHOR) / shrink**root)))
        return FitSettings(significant(t * shrink**2, 6), n, modes)

    def points(self, manifolds: Names, sizes: Sequence[int]) -> list[Row]:
        more = {} if self.alpha == 1 else {"alpha": self.alpha}
        return [self.at(each, m).point(each, m, **more) for each in manifolds for m in sizes]

    def bound(
        self,
        manifold: str,
        error: str,
        *,
        power_of_epsilon: float,
        m: int,
        ceiling: float | None = None,
    ) -> Rate:
        """The column `error` is at most a constant times that power of ε, and at the last m it is
        under a `ceiling`, by default that of first-order theory.

        At a boundary, which no theorem allows, the bias is of order ε, and no more is claimed.
        """
        fit = self.at(manifold, m)
        if recovered(manifold, fit.n).has_boundary:
            power_of_epsilon = min(power_of_epsilon, 1.0)
        return Rate(
            ERROR_NAMES[error],
            Series({"manifold": manifold}, "m_over_log_m", error),
            slope=-power_of_epsilon * self.power(manifold),
            kind="bound",
            end={"m": m},
            size_tolerance=ceiling or total_ceiling(error, manifold, fit, m, self.alpha),
        )


def effective_size(m: int) -> float:
    """m / log m, against which the bounds are straight lines."""
    return m / math.log(m)
