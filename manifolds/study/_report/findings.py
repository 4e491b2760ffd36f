"""A result as judged from its rows."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from manifolds.study._plan import Claim, Curve, Row, Section, UsageError, agrees
from manifolds.study._plan.panels import MAX_PANELS, shows_means
from manifolds.study._report.verdicts import contradicts, judge
from manifolds.study._store.record import ROWS, Record
from manifolds.study._store.rows import rows_of, select

STANDINGS = ("hold", "fail as expected", "inconclusive", "contradicted", "measured", "not judged")


@dataclass(frozen=True)
class Findings:
    """A result's lines of `claims.csv`, and how many trials it lacks.

    By the name of each section, `warnings` has those of the rows that its figure and its claims
    use, `figures` its PNG, and `tables` its own table, as text.
    """

    folder: Path
    record: Record
    lines: list[Row]
    missing: int
    warnings: dict[str, list[str]]
    figures: dict[str, bytes] = field(default_factory=dict)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Path, record: Record, rows: pd.DataFrame) -> "Findings":
        try:
            lines, missing = judge(record, rows)
        except UsageError as error:
            raise UsageError(f"{folder / ROWS}: {error}") from error
        warnings = {each.name: _warnings(each, rows) for each in record.sections}
        return cls(folder, record, lines, missing, warnings)

    @property
    def unjudged(self) -> list[Row]:
        """The claims that were due a verdict and have none."""
        return [x for x in self.lines if self.record.judged and x["expected"] and not x["verdict"]]

    @property
    def is_sound(self) -> bool:
        """Whether every trial ran, every claim was judged, and none is contradicted."""
        return not (self.missing or self.unjudged or any(map(contradicts, self.lines)))

    def lines_of(self, section: Section) -> list[Row]:
        """One for each of its claims."""
        return [line for line in self.lines if line["section"] == section.name]


def _warnings(section: Section, rows: pd.DataFrame) -> list[str]:
    if "warning" not in rows or not (rows := rows_of(rows, section)).warning.count():
        return []
    parts: list[Claim | Curve] = [curve for panel in section.panels for curve in panel.curves]
    parts += section.claims
    used = {place for each in parts for place in select(rows, each.series.where).index}
    return list(rows.warning[sorted(used)].dropna())


def panel_of(section: Section, claim: Claim) -> int | None:
    """The place of the first panel with the claim's own curve, or else with one from its rows."""
    curves = [
        (place, curve.series)
        for place, panel in enumerate(section.panels[:MAX_PANELS])
        for curve in panel.curves
        if shows_means(panel) and agrees(curve.series.where, claim.series.where)
    ]
    own = claim.series
    curves.sort(key=lambda pair: (pair[1] != own, pair[1].y != own.y))
    return curves[0][0] if curves else None


def standing(line: Row) -> str:
    if contradicts(line):
        return "contradicted"
    if not line["expected"] and pd.notna(line["measured"]):
        return "measured"
    verdicts = ("holds", "fails", "inconclusive")
    return dict(zip(verdicts, STANDINGS, strict=False)).get(line["verdict"], "not judged")


def tally(lines: list[Row]) -> dict[str, int]:
    counts = Counter(map(standing, lines))
    return {name: counts[name] for name in STANDINGS if counts[name]}
