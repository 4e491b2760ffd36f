"""Judge and redraw a run from its stored rows and plans."""

from base64 import b64encode
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from joblib import delayed
from markupsafe import Markup

from manifolds._common import write_file
from manifolds.study import _tables as tables
from manifolds.study._claims import COLUMNS, contradicts, judge
from manifolds.study._formats import markdown, render
from manifolds.study._matching import traced
from manifolds.study._plan import Claim, Curve, Row, Section, UsageError
from manifolds.study._rows import select, with_units
from manifolds.study._sheets import to_csv
from manifolds.study._store import Folder, Record, existing_folders
from manifolds.study._workers import pool

STANDINGS = ("hold", "fail as expected", "inconclusive", "contradicted", "measured", "not judged")
_MARKER = "<!-- Written by manifold-lab, which replaces it at each run. -->"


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
        return [line for line in self.lines if line["section"] == section.name]

    def rows_of(self, section: Section) -> pd.DataFrame:
        return with_units(select(self.rows, {"sweep": section.sweep.name}), section.sweep)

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
            rows = traced(rows, [section.sweep for section in record.sections])
            found.append(Findings(folder, record, rows, *judge(record, rows)))
        except UsageError as error:
            raise UsageError(f"{folder.path / 'trials.csv'}: {error}") from error
    return sorted(found, key=lambda each: each.record.position)


def write_report(run: Path, jobs: int, redraw: set[str] | None = None) -> list[Findings]:
    """Write `claims.csv`, `report.html` and `README.md` for all in the folder, and the figures
    and tables of those in `redraw`, by default all. The caller holds the folder's lock."""
    found = judge_run(run)
    lines = [line for each in found for line in each.lines]
    table = pd.DataFrame(lines, columns=COLUMNS)
    write_file(run / "claims.csv", to_csv(table))
    tasks = [
        delayed(_section_files)(each.folder.path, part, each.rows_of(part), each.lines_of(part))
        for each in found
        for part in each.record.sections
        if redraw is None or each.record.name in redraw or _lacks_figure(each, part)
    ]
    for files in pool(jobs)(tasks):
        for path, content in files.items():
            write_file(path, content)
    write_file(run / "report.html", _page("report.html", found, lines, autoescape=True))
    if is_generated(run / "README.md"):
        write_file(run / "README.md", _page("README.md", found, lines, finalize=_as_markdown))
    return found


def is_generated(readme: Path) -> bool:
    """Whether it may be replaced. A README of the user's own is left alone."""
    return not readme.exists() or readme.read_bytes().startswith(_MARKER.encode())


def _as_markdown(value: object) -> object:
    return value if isinstance(value, Markup) else markdown(str(value))


def _figure(findings: Findings, section: Section) -> Path:
    return findings.folder.path / f"{section.name}.png"


def _lacks_figure(findings: Findings, section: Section) -> bool:
    return bool(section.panels) and not _figure(findings, section).exists()


def _section_files(
    folder: Path, section: Section, rows: pd.DataFrame, lines: list[Row]
) -> dict[Path, str | bytes]:
    from manifolds.study._figures import draw_section  # seaborn takes a second to import

    files: dict[str, str | bytes] = dict(draw_section(section, rows)) if section.panels else {}
    if section.table:
        files |= render(*tables.own_table(section, rows))
    elif lines:
        files |= render(pd.DataFrame(lines), tables.claims_table(lines))
    elif len(points := tables.points_table(section, rows)):
        files |= render(points, tables.as_text(points))
    return {folder / f"{section.name}.{suffix}": content for suffix, content in files.items()}


def _page(name: str, found: list[Findings], lines: list[Row], **escaping: Any) -> str:
    environment = Environment(
        loader=PackageLoader("manifolds.study", "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **escaping,
    )
    return environment.get_template(f"{name}.jinja").render(
        marker=Markup(_MARKER),
        found=found,
        lines=lines,
        tally=tally,
        standing=standing,
        tables=tables,
        image=lambda each, section: b64encode(_figure(each, section).read_bytes()).decode(),
    )
