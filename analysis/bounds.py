"""A theorem's bound along its schedule, on counted samples: the printed exponent and the true one.

Along the papers' schedules t falls so slowly that the bias leads in the end. That is of order ε²,
or ε at a boundary, which gives the true exponent.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from manifolds import Manifold
from manifolds.analysis.cases import suited
from manifolds.analysis.common import ERROR_NAMES, FIT_KEYS, Cases, Row, Settings, effective_size
from manifolds.analysis.hypotheses import bias_order, is_homogeneous
from manifolds.analysis.schedules import Schedule
from manifolds.analysis.trials.counted import counted_trial
from manifolds.study import Claim, Curve, Key, Panel, Section, Series, Sweep

# The counted sizes are no keys: a rate is claimed only where it has set in.
COUNTED: dict[str, Row] = {
    "smoke": {"counted_m": (10**4, 10**5, 10**6), "counted_repeats": 2},
    "quick": {"counted_m": tuple(10**k for k in (4, 8, 13, 15, 18)), "counted_repeats": 2},
    "full": {"counted_m": tuple(10**k for k in (*range(3, 18, 2), 18)), "counted_repeats": 3},
}
COUNTED_KEYS = {"counted_repeats": Key("repeats on counted samples", 2, 1000)}
TOLERANCE = 0.05  # of an exponent, as a share of it
SLOWEST = -0.01  # an error that converges has this slope at most; no printed one is as slow
METHOD = (
    "The samples are counted on the nodes of a quadrature rule. Each slope is fitted over the last "
    "five decades, and must be within 5% of the true exponent and no slower than the printed one."
)
_AT_A_BOUNDARY = "At a boundary the bias is of order ε, so the printed power does not extend to it."
_SYMMETRIC = (
    "By symmetry these modes are exact at every t. Only their scale and the noise are left."
)


@dataclass(frozen=True, kw_only=True)
class Bound:
    """Along a `schedule`, the column `error` is at most a constant times ε to a `power`."""

    error: str
    power: float
    schedule: Schedule

    def section(
        self, name: str, title: str, source: str, statement: str, settings: Settings, cases: Cases
    ) -> Section:
        schedule, sizes, claims, panels = self.schedule, settings["counted_m"], [], []
        counted = suited(title, cases, schedule.end)
        for case in counted:
            series = last_decades({"manifold": case}, "m_over_log_m", self.error, sizes)
            space, exponent = schedule.space(case), schedule.power(case)
            own, panel = judged_rate(title, space, series, self.power, exponent)
            claims += own
            panels.append(panel)
        if judged := [each for each in claims if each.expected]:
            where = judged[0].series.where
            claims.append(converges(title, last_decades(where, "m", self.error, sizes)))
        points = [schedule.point(case, m) for case in counted for m in sizes]
        repeats = settings["counted_repeats"]
        sweep = Sweep(name, counted_trial, points, repeats, FIT_KEYS, counted=True)
        return Section(name, title, source, f"{statement} {METHOD}", sweep, panels, claims)


def judged_rate(
    title: str, space: Manifold, series: Series, power: float, exponent: float
) -> tuple[list[Claim], Panel]:
    """For an error that is at most ε to a `power`, along ε ∝ x^(-`exponent`)."""
    label, order = ERROR_NAMES[series.y], bias_order(space)
    name, printed, true = f"{title}: {label}", -power * exponent, -order * exponent
    if series.y == "sup" and is_homogeneous(space):
        slope = Claim.measurement(f"{name}, slope", series, kind="sharp", note=_SYMMETRIC)
        return [slope], exponent_panel(label, series, printed=printed)
    # The next order is ε times the first at a boundary, and in three dimensions the nodes run out
    # early. Only elsewhere does the next order fall under the tolerance.
    has_set_in = space.signal_dim <= order
    claims = exponent_claims(name, series, printed, true if has_set_in else None)
    if space.has_boundary and power > order:
        claims[0] = replace(claims[0], expected="fails", note=_AT_A_BOUNDARY)
    return claims, exponent_panel(label, series, true=true, printed=printed)


def exponent_claims(
    name: str, series: Series, printed: float | None, true: float | None
) -> list[Claim]:
    """The printed exponent as a bound, and the true one from both sides."""
    slopes = ("the printed exponent", printed, "bound"), ("the true exponent", true, "sharp")
    return [
        Claim(f"{name}, {words}", series, slope, TOLERANCE * abs(slope), kind=kind)
        for words, slope, kind in slopes
        if slope is not None
    ]


def exponent_panel(label: str, series: Series, **slopes: float) -> Panel:
    axis = {"m_over_log_m": "m / log m", "m": "samples m", "n": "views n"}[series.x]
    case, curve = series.where["manifold"], Curve(label, series, references=slopes)
    return Panel(case, case, axis, "relative error", [curve])


def converges(title: str, series: Series) -> Claim:
    """A bound in powers of ε says nothing unless ε shrinks, and this claim that it has to."""
    return Claim.bound(f"{title}: the error tends to 0", series, SLOWEST)


def last_decades(where: Row, x: str, y: str, sizes: Sequence[int]) -> Series:
    """Its slope is fitted over the last five decades, and over three sizes at least."""
    first = min(max(sizes) // 10**5, sorted(sizes)[-3])
    return Series(where, x, y, start=effective_size(first) if x == "m_over_log_m" else first)
