"""Judge and redraw a run from its stored rows and plans."""

from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from joblib import delayed
from markupsafe import Markup
from PIL import Image

from manifolds._common import write_file
from manifolds.study._plan import Row, Section
from manifolds.study._processes import pool
from manifolds.study._report import tables
from manifolds.study._report.answers import GROUPS, answers
from manifolds.study._report.evidence import unclaimed
from manifolds.study._report.findings import Findings, judge_run, standing, tally
from manifolds.study._report.formats import heading_anchor, markdown, render
from manifolds.study._report.verdicts import COLUMNS
from manifolds.study._store.sheets import to_csv

_MARKER = "<!-- Written by manifold-lab, which replaces it at each run. -->"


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
        for part in each.record.drawn_sections()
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


def _inlined(png: Path) -> str:
    """As lossless WebP, which is a fifth smaller, in base 64."""
    webp = BytesIO()
    with Image.open(png) as image:
        image.save(webp, "webp", lossless=True, method=6, quality=90)
    return b64encode(webp.getvalue()).decode()


def _lacks_figure(findings: Findings, section: Section) -> bool:
    return bool(section.panels) and not _figure(findings, section).exists()


def _section_files(
    folder: Path, section: Section, rows: pd.DataFrame, lines: list[Row]
) -> dict[Path, str | bytes]:
    from manifolds.study._report.figures import draw_section  # seaborn takes a second to import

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
        loader=PackageLoader("manifolds.study._report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **escaping,
    )
    return environment.get_template(f"{name}.jinja").render(
        marker=Markup(_MARKER),
        found=found,
        groups=answers(found),
        theorems=GROUPS["theorems"],
        unclaimed=unclaimed,
        heading_anchor=heading_anchor,
        lines=lines,
        tally=tally,
        standing=standing,
        tables=tables,
        image=lambda each, section: _inlined(_figure(each, section)),
    )
