"""A theorem's bound along its schedule, on counted samples: the printed exponent and the true one.

Along the papers' schedules t falls so slowly that the bias leads in the end. That is of order ε²,
or ε at a boundary, which gives the true exponent.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import leave_out, settings_for, suited_to_bounds, within_model
from analysis.theory.hand_settings import HAND_SETTINGS, effective_size
from analysis.theory.model import bias_order, is_homogeneous
from analysis.theory.schedules import LAST_DECADES, Schedule
from analysis.trials.counted import counted_trial
from analysis.trials.spectral import limit_trial
from manifolds import Manifold, get_manifold
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep

TOLERANCE = 0.05  # of an exponent, as a share of it
SLOWEST = -0.01  # an error that converges has this slope at most; no printed one is as slow
COUNTED = (
    "The samples are counted on the nodes of a quadrature rule. Each slope is fitted over the last "
    "five decades, and must be within 5% of the true exponent and no slower than the printed one."
)
_AXES = {"m_over_log_m": "m / log m", "m": "samples m", "n": "views n"}
_AT_A_BOUNDARY = "At a boundary the bias is of order ε, so the printed power does not extend to it."
_SYMMETRIC = (
    "By symmetry these modes are exact at every t. Only their scale and the noise are left."
)
_UNCOUNTED = "It cannot be counted, and real samples are too few for the rate to show."


def cases(settings: Settings, manifolds: Names, inside: Names, beside: bool = True) -> list[str]:
    """The manifolds that were asked for. By default, those `inside` a theorem's hypotheses and,
    `beside` them, the four of Wang's examples, on which its conclusion may extend."""
    if settings.get("chose_manifolds"):
        return list(manifolds)
    return [*inside, *(HAND_SETTINGS if beside else ())]


def with_views(title: str, manifolds: Names) -> list[str]:
    """Those that Wang's model covers. The rest get a notice."""
    kept = []
    for each in within_model(title, manifolds):
        if get_manifold(each).signal_dim < get_manifold(each).dim:
            kept.append(each)
        else:
            leave_out(title, each, "it has no nuisance factor, so all its views are equal")
    return kept


def last_decades(where: Row, x: str, y: str, sizes: Sequence[int]) -> Series:
    """Its slope is fitted over the last five decades, and over three sizes at least."""
    first = min(max(sizes) // LAST_DECADES, sorted(sizes)[-3])
    return Series(where, x, y, start=effective_size(first) if x == "m_over_log_m" else first)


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


def converges(title: str, series: Series, x: str = "m") -> Claim:
    """A bound in powers of ε says nothing unless ε shrinks, and this claim that it has to."""
    return Claim.bound(f"{title}: the error tends to 0", replace(series, x=x), SLOWEST)


def exponent_panel(
    title: str, label: str, series: Series, printed: float | None, true: float
) -> Panel:
    slopes = {"true": true} if printed is None else {"true": true, "printed": printed}
    curve = Curve(label, series, references=slopes)
    return Panel(title, series.where["manifold"], _AXES[series.x], "relative error", [curve])


def judged_rate(
    title: str, space: Manifold, series: Series, power: float, exponent: float
) -> tuple[list[Claim], Panel]:
    """For an error that is at most ε to a `power`, along ε ∝ x^(-`exponent`)."""
    label, order = ERROR_NAMES[series.y], bias_order(space)
    name, printed, true = f"{title}: {label}", -power * exponent, -order * exponent
    panel = exponent_panel(series.where["manifold"], label, series, printed, true)
    if series.y == "sup" and is_homogeneous(space):
        del panel.curves[0].references["true"]
        return [Claim.measurement(f"{name}, slope", series, kind="sharp", note=_SYMMETRIC)], panel
    # The next order is ε times the first at a boundary, and in three dimensions the nodes run out
    # early. Only elsewhere does the next order fall under the tolerance.
    has_set_in = space.signal_dim <= order
    claims = exponent_claims(name, series, printed, true if has_set_in else None)
    if space.has_boundary and power > order:
        claims[0] = replace(claims[0], expected="fails", note=_AT_A_BOUNDARY)
    return claims, panel


@dataclass(frozen=True)
class Bound:
    """Along a `schedule`, the column `error` is at most a constant times ε to a `power`."""

    _: KW_ONLY
    error: str
    power: float
    schedule: Schedule

    def sections(
        self, name: str, title: str, source: str, statement: str, settings: Settings, chosen: Names
    ) -> list[Section]:
        """On counted samples and, where a manifold cannot be counted, on real ones."""
        schedule, sizes, claims, panels = self.schedule, settings["counted_m"], [], []
        counted = [x for x in chosen if schedule.end(x)]
        for each in counted:
            series = last_decades({"manifold": each}, "m_over_log_m", self.error, sizes)
            space, exponent = schedule.space(each), schedule.power(each)
            own, panel = judged_rate(title, space, series, self.power, exponent)
            claims += own
            panels.append(panel)
        if judged := [each for each in claims if each.expected]:
            where = judged[0].series.where
            claims.append(converges(title, last_decades(where, "m", self.error, sizes)))
        points = [schedule.counted(each, m) for each in counted for m in sizes]
        sweep = Sweep(name, counted_trial, points, settings["counted_repeats"], FIT_KEYS)
        others = [each for each in chosen if each not in counted]
        return [
            Section(name, title, source, f"{statement} {COUNTED}", sweep, panels, claims),
            self._on_real_samples(f"{name}-real", title, source, statement, settings, others),
        ]

    def _on_real_samples(
        self, name: str, title: str, source: str, statement: str, settings: Settings, chosen: Names
    ) -> Section:
        points, claims, panels = [], [], []
        setting, label = "whole" if self.schedule.one_view else "signal", ERROR_NAMES[self.error]
        for each in suited_to_bounds(title, chosen, setting, settings["m"]):
            start = getattr(settings_for(each), setting)
            points += [self.schedule.real(each, start, m) for m in settings["m"]]
            series = Series({"manifold": each}, "m_over_log_m", self.error)
            slope = f"{title}: {label}, slope on real samples"
            claims.append(Claim.measurement(slope, series, kind="sharp", note=_UNCOUNTED))
            printed = {"printed": -self.power * self.schedule.power(each)}
            curve = Curve(label, series, references=printed)
            panels.append(Panel(each, each, _AXES[series.x], "relative error", [curve]))
        sweep = Sweep(name, limit_trial, points, settings["repeats"], FIT_KEYS)
        statement = f"{statement} {_UNCOUNTED}"
        return Section(name, f"{title}, on real samples", source, statement, sweep, panels, claims)
