"""Claims and curves that set a sweep's rows beside those of a sweep of predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from analysis.common import Row
from manifolds.study import Claim, Curve, Rate, Section, Series, Sweep


@dataclass(frozen=True)
class Compared:
    """The `theory` has one trial for some of the points of the `measured` sweep."""

    measured: Sweep
    theory: Sweep

    @classmethod
    def of(
        cls,
        sweep: Sweep,
        prediction: Callable[..., Row | list[Row]],
        *,
        judged: Callable[[Row], bool],
        drawn: bool = True,
        **more: str | float,
    ) -> "Compared":
        """The `prediction` takes each point that is `judged`, and the others too if they are
        `drawn`. It also takes the `more` settings, and the repeats that will be judged."""
        points = [
            point | more | {"of_repeats": repeats if judged(point) else 0}
            for point, repeats in zip(sweep.points, sweep.repeats, strict=True)
            if drawn or judged(point)
        ]
        return cls(sweep, Sweep(f"{sweep.name}-theory", prediction, points, repeats=1, slow=True))

    def series(self, where: Row, x: str, y: str) -> Series:
        return Series({"sweep": self.measured.name, **where}, x, y)

    def size(self, name: str, series: Series, end: Row, column: str = "") -> Claim:
        """That the series has its predicted mean at the `end`. By default the prediction's `column`
        has the name of the measured one."""
        column, where = column or series.y, series.where | end
        predicted = Series(where | {"sweep": self.theory.name}, series.x, f"{column}_claimed")
        tolerance = replace(predicted, y=f"{column}_tolerance")
        return Claim(name, replace(series, where=where), predicted, tolerance)

    def claims(self, title: str, rate: Rate, column: str = "") -> list[Claim]:
        """A rate's slope, and its size at its `end`."""
        at = ", ".join(f"{key} = {value:g}" for key, value in rate.end.items())
        name = f"{title}: {rate.label}, size at {at}"
        size = self.size(name, rate.series, rate.end, column)
        return [*rate.claims(title), replace(size, source=rate.source)]

    def section(
        self,
        name: str,
        title: str,
        source: str,
        statement: str,
        rates: Sequence[Rate],
        columns: Mapping[str, str] | None = None,
        ylabel: str = "relative error",
    ) -> Section:
        """As `Section.of_rates`, with each size predicted, and drawn if it is at every point. The
        `columns` rename the measured ones for the prediction."""
        section = Section.of_rates(
            name, title, source, statement, self.measured, rates, ylabel=ylabel
        )
        renamed, claims = columns or {}, []
        for rate in rates:
            column = renamed.get(rate.series.y, "")
            claims += self.claims(title, rate, column) if rate.end else rate.claims(title)
        if len(self.theory.points) == len(self.measured.points):
            for panel in section.panels:
                sized = {str(rate.series) for rate in rates if rate.end}
                shown = [x.series for x in panel.curves if str(x.series) in sized]
                panel.curves[:0] = [
                    self.curve(each, "" if place else "predicted", renamed.get(each.y, ""))
                    for place, each in enumerate(shown)
                ]
        return replace(section, claims=claims, other_sweeps=[self.theory])

    def curve(self, series: Series, label: str = "predicted", column: str = "") -> Curve:
        """Of the prediction, wherever there is one."""
        where = series.where | {"sweep": self.theory.name, "predicted": 1}
        return Curve(label, Series(where, series.x, column or series.y), fit=False, guide=True)


def as_control(claim: Claim, why: str = "this must be caught") -> Claim:
    return replace(claim, expected="fails", note=f"A deliberate control: {why}.")
