"""Claims and curves that set a sweep's rows beside those of a sweep of predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from manifolds.analysis.common import Row
from manifolds.study import Claim, Curve, Rate, Section, Series, Sweep


@dataclass(frozen=True)
class Compared:
    """The `theory` has one trial for each point of the `measured` sweep."""

    measured: Sweep
    theory: Sweep

    @classmethod
    def of(
        cls, sweep: Sweep, prediction: Callable[..., Row], judged: Callable[[Row], bool] = bool
    ) -> "Compared":
        """The `prediction` takes each point, and its repeats if that point is `judged`."""
        points = [
            point | {"of_repeats": repeats if judged(point) else 0}
            for point, repeats in zip(sweep.points, sweep.repeats, strict=True)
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

    def section(
        self,
        name: str,
        title: str,
        source: str,
        statement: str,
        rates: Sequence[Rate],
        columns: Mapping[str, str] | None = None,
    ) -> Section:
        """As `Section.of_rates`, with each rate's size predicted and drawn. The `columns` rename
        the measured ones for the prediction."""
        section = Section.of_rates(name, title, source, statement, self.measured, rates)
        renamed, claims = columns or {}, []
        for rate in rates:
            words = f"{title}: {rate.label}, size at m = {rate.end['m']}"
            size = self.size(words, rate.series, rate.end, renamed.get(rate.series.y, ""))
            claims += [*rate.claims(title), size]
        for panel in section.panels:
            panel.curves[:0] = [
                self.curve(
                    each.series, "" if place else "predicted", renamed.get(each.series.y, "")
                )
                for place, each in enumerate(panel.curves)
            ]
        return replace(section, claims=claims, other_sweeps=[self.theory])

    def curve(self, series: Series, label: str = "predicted", column: str = "") -> Curve:
        """Of the prediction, wherever there is one."""
        where = series.where | {"sweep": self.theory.name, "predicted": 1}
        return Curve(label, Series(where, series.x, column or series.y), fit=False, guide=True)


def as_control(claim: Claim, why: str = "this must be caught") -> Claim:
    return replace(claim, expected="fails", note=f"A deliberate control: {why}.")
