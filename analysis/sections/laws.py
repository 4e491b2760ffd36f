"""A law is a curve with two claims: its slope, and its size at the converged end."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from analysis.sections.scope import under
from analysis.theory.cases import significant
from analysis.theory.hypotheses import Hypothesis
from manifolds.study._plan import Claim, Curve, Panel, Row, Section, Series, Sweep

Names = Sequence[str]

METHOD = ("t", "modes", "time", "alpha")  # settings that leave the sample as it is
SLACK = 0.3  # a bound's tolerance, as a share of its slope, so that an error that stays flat fails
_TOO_SMALL = "No size is claimed: theory gives none for so few samples."
_AXES = {
    "m": "samples m",
    "m_over_log_m": "m / log m",
    "n": "views n",
    "t": "bandwidth t",
    "epsilon": "bandwidth ε",
    "s": "labels s",
    "index": "index of the eigenvalue",
    "tau": "time τ",
}


@dataclass(frozen=True)
class Law:
    """`series` follows x^slope, and at the rows `end` its mean is size ± size_tolerance.

    A slope of None claims the size alone, and a `size_tolerance` of None the slope alone. So do
    an infinite one, with a note, and a `control`, whose one claim must fail.
    """

    label: str
    series: Series
    kind: str
    slope: float | None
    tolerance: float
    end: Row
    size_tolerance: float | None
    size: float = 0.0
    note: str = ""
    control: bool = False
    source: str = ""

    @property
    def manifold(self) -> str:
        return self.series.where["manifold"]

    def as_bound(self) -> "Law":
        """For a manifold with derived settings. There a higher order may lead at these sizes, or a
        leading constant vanish, and an error that falls faster contradicts nothing."""
        assert self.slope is not None
        return replace(self, kind="bound", tolerance=SLACK * abs(self.slope))

    def claims(self, title: str, slope: str = "slope") -> list[Claim]:
        name, claims = f"{title}: {self.label}", []
        expected = "fails" if self.control else "holds"
        too_small = self.size_tolerance == math.inf
        if self.slope is not None:
            note = f"{self.note} {_TOO_SMALL}".strip() if too_small else self.note
            prediction = self.kind, self.slope, self.tolerance, self.series
            claims.append(Claim(f"{name}, {slope}", self.manifold, *prediction, note, expected))
        if self.size_tolerance is not None and not (too_small or (self.control and claims)):
            at = ", ".join(f"{key} = {value:g}" for key, value in self.end.items())
            series = replace(self.series, where=self.series.where | self.end)
            prediction = (
                "value",
                significant(self.size, 3),
                significant(self.size_tolerance, 3),
                series,
            )
            claims.append(
                Claim(f"{name}, size at {at}", self.manifold, *prediction, self.note, expected)
            )
        return [replace(claim, source=self.source) for claim in claims]


def bound_claim(name: str, series: Series, slope: float, source: str = "") -> Claim:
    """A second, proved rate for a series whose law already claims its size."""
    manifold = series.where["manifold"]
    return Claim(name, manifold, "bound", slope, SLACK * -slope, series, source=source)


def law_section(
    name: str,
    title: str,
    source: str,
    statement: str,
    sweep: Sweep,
    laws: Sequence[Law],
    ylabel: str = "relative error",
    hypotheses: Collection[Hypothesis] = (),
) -> Section:
    """A panel for each manifold. Each claim names those of the `hypotheses` that it breaks."""
    panels = [
        law_panel(manifold, [law for law in laws if law.manifold == manifold], ylabel)
        for manifold in dict.fromkeys(law.manifold for law in laws)
    ]
    claims = [claim for law in laws for claim in law.claims(title)]
    return under(hypotheses, Section(name, title, source, statement, sweep, panels, claims))


def law_panel(title: str, laws: Sequence[Law], ylabel: str = "relative error") -> Panel:
    """The curves of some laws on one manifold, with a reference line for each distinct slope."""
    curves = []
    for place, law in enumerate(laws):
        references = {}
        if law.slope is not None and law.slope not in [each.slope for each in laws[:place]]:
            references["bound" if law.kind == "bound" else "theory"] = law.slope
        curves.append(Curve(law.label, law.series, law.slope is not None, references))
    return Panel(title, laws[0].manifold, _AXES[laws[0].series.x], ylabel, curves)


def among(manifolds: Sequence[str], group: Iterable[str]) -> list[str]:
    """Those of the chosen manifolds that a section runs on."""
    return [each for each in group if each in manifolds]


def repeated(
    name: str, points: list[Row], repeats: int, trial: Callable[..., list[Row]], *method: str
) -> Sweep:
    """A sweep with equal repeats at each distinct point. Bandwidths see the same sample."""
    distinct = [point for place, point in enumerate(points) if point not in points[:place]]
    return Sweep(name, distinct, [repeats] * len(distinct), (*METHOD, *method), trial)


def tapered(repeats: int, points: Sequence[Row], size: str) -> list[int]:
    """`repeats` at the largest size, and more at the smaller ones, where they are cheap."""
    largest = max((point[size] for point in points), default=1)
    return [round(repeats * math.sqrt(largest / point[size])) for point in points]
