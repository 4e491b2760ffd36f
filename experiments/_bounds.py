"""A theorem's bound along its schedule, with the predicted error laid over the measured one."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.compared import Compared
from analysis.theory.hand_settings import significant
from analysis.theory.predicted import total_errors
from analysis.theory.schedules import Schedule
from manifolds.study import Panel, Section, Sweep

OVERLAID = (
    "The line without markers is the predicted error: the bias, two orders of noise and the "
    "diagonal, with nothing fitted. It ends where a sample has under three neighbours."
)


@dataclass(frozen=True)
class Bound:
    """Along a `schedule`, each of a `trial`'s `errors` is at most that power of ε."""

    _: KW_ONLY
    sweep: str
    schedule: Schedule
    errors: Mapping[str, float]
    trial: Callable[..., list[Row]]
    own_settings: Callable[[str], Row] = lambda manifold: {}
    """What a manifold's points have besides those of the schedule."""

    def section(
        self, name: str, title: str, source: str, statement: str, settings: Settings, chosen: Names
    ) -> Section:
        """With the size of each error predicted at the largest m."""
        return self._along(name, title, source, statement, settings, chosen, drawn=False)[0]

    def lead_section(
        self, name: str, title: str, source: str, statement: str, settings: Settings, chosen: Names
    ) -> Section:
        """For one error, with its prediction drawn across m and, beside that, across t."""
        (error,), m = self.errors, sorted(settings["m"])[-2]
        statement += f" {OVERLAID} On the right, t varies at m = {m}."
        section, along = self._along(name, title, source, statement, settings, chosen, drawn=True)
        points = [
            point | {"t": significant(point["t"] * factor, 6)}
            for point in self._points(chosen, [m])
            for factor in settings["t_factor"]
        ]
        repeats = max(settings["map_repeats"], settings["repeats"] // 2)
        sweep = Sweep(f"{self.sweep}-t", self.trial, points, repeats, FIT_KEYS)
        across = Compared.of(sweep, total_errors, judged=lambda _: False, measure=error)
        panels = []
        for over_m in section.panels:
            over_m.curves.insert(0, along.curve(over_m.curves[0].series))
            panels += [over_m, across.across_t(over_m, error)]
        others = [along.theory, across.measured, across.theory]
        return replace(section, panels=panels, other_sweeps=others)

    def _along(
        self,
        name: str,
        title: str,
        source: str,
        statement: str,
        settings: Settings,
        chosen: Names,
        drawn: bool,
    ) -> tuple[Section, Compared]:
        largest, (first, *_) = max(settings["m"]), self.errors
        points = self._points(chosen, settings["m"])
        both = Compared.of(
            Sweep(self.sweep, self.trial, points, settings["repeats"], same_sample=FIT_KEYS),
            total_errors,
            judged=lambda point: point["m"] == largest,
            drawn=drawn,
            measure="vectors" if first in ("sup", "l2") else first,
        )
        panels, claims = [], []
        for each in chosen:
            rates = [
                self.schedule.bound(self.sweep, each, error, power_of_epsilon=power, m=largest)
                for error, power in self.errors.items()
            ]
            claims += [claim for rate in rates for claim in both.claims(title, rate)]
            panels.append(Panel.of_rates(each, rates))
            panels[-1].curves[0].references["in the limit"] = self.schedule.true_exponent(each)
        sweeps = [both.theory]
        return Section(
            name, title, source, statement, both.measured, panels, claims, other_sweeps=sweeps
        ), both

    def _points(self, chosen: Names, sizes: list[int]) -> list[Row]:
        points = self.schedule.points(chosen, sizes)
        return [point | self.own_settings(point["manifold"]) for point in points]
