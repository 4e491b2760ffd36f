"""A bandwidth that shrinks as m grows, and the bound that a theorem proves along it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from analysis.common import ERROR_NAMES, Names, Row
from analysis.theory.hand_settings import (
    ANCHOR,
    FitSettings,
    effective_size,
    recovered,
    significant,
)
from analysis.theory.model import bias_order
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

    def true_exponent(self, manifold: str) -> float:
        """Of m / log m in the error, in the limit. The bandwidth falls so slowly that the bias
        leads, and that is of order ε², or ε at a boundary or a crease."""
        space = recovered(manifold, self.start(manifold).n)
        return -self.power(manifold) * bias_order(space)

    def bound(
        self, sweep: str, manifold: str, error: str, *, power_of_epsilon: float, m: int
    ) -> Rate:
        """The column `error` of a sweep is at most a constant times that power of ε, up to m.

        At a boundary, which no theorem allows, no more is claimed than the order of the bias.
        """
        true = self.true_exponent(manifold)
        note = (
            f"Along this schedule the true exponent is that of the bias, {true:.3f}, unless a "
            "symmetry cancels that."
        )
        return Rate(
            ERROR_NAMES[error],
            Series({"sweep": sweep, "manifold": manifold}, "m_over_log_m", error),
            slope=max(-power_of_epsilon * self.power(manifold), true),
            kind="bound",
            end={"m": m},
            note=note.replace("-", "−"),
        )
