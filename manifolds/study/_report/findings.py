"""Each experiment of a stored run, with its rows and its verdicts."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from manifolds.study._plan import Claim, Curve, Row, Section, UsageError
from manifolds.study._plan.section import sweeps_of
from manifolds.study._report.verdicts import contradicts, judge
from manifolds.study._store.folder import Folder, existing_folders
from manifolds.study._store.matching import traced
from manifolds.study._store.record import Record
from manifolds.study._store.rows import rows_of, select

STANDINGS = ("hold", "fail as expected", "inconclusive", "contradicted", "measured", "not judged")


@dataclass(frozen=True)
class Findings:
    """One experiment as judged: its lines of `claims.csv`, and how many trials it lacks."""

    folder: Folder
    record: Record
    rows: pd.DataFrame
    lines: list[Row]
    missing: int

    @property
    def unjudged(self) -> list[Row]:
        """The claims that were due a verdict and have none."""
        return [x for x in self.lines if self.record.judged and x["expected"] and not x["verdict"]]

    @property
    def is_sound(self) -> bool:
        """Whether every trial ran, every claim was judged, and none is contradicted."""
        return not (self.missing or self.unjudged or any(map(contradicts, self.lines)))

    def lines_of(self, section: Section) -> list[Row]:
        """One for each of its claims. It may be a result's share of a stored section."""
        claims = [claim for each in self.record.sections for claim in each.claims]
        by_claim = dict(zip(map(id, claims), self.lines, strict=True))
        return [by_claim[id(claim)] for claim in section.claims]

    def rows_of(self, section: Section) -> pd.DataFrame:
        return rows_of(self.rows, section)

    def warnings_of(self, section: Section) -> pd.Series:
        """Of the rows that its figure and its claims use."""
        rows = self.rows_of(section)
        if "warning" not in rows or not rows.warning.count():
            return pd.Series()
        parts: list[Claim | Curve] = [curve for panel in section.panels for curve in panel.curves]
        parts += section.claims
        used = {place for each in parts for place in select(rows, each.series.where).index}
        return rows.warning[sorted(used)].dropna()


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


def judge_run(run: Path) -> list[Findings]:
    found = []
    for folder in existing_folders(run):
        rows = folder.read_rows(record := folder.read_record())
        try:
            rows = traced(rows, sweeps_of(*record.sections))
            found.append(Findings(folder, record, rows, *judge(record, rows)))
        except UsageError as error:
            raise UsageError(f"{folder.path / 'trials.csv'}: {error}") from error
    return sorted(found, key=lambda each: each.record.position)
