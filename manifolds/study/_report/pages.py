"""From a result's rows to its files, and from the findings of a run to its pages."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from manifolds.study._plan import Row, Section
from manifolds.study._report import tables
from manifolds.study._report.answers import GROUPS, Answer, answers
from manifolds.study._report.findings import Findings, standing, tally
from manifolds.study._report.formats import heading_anchor, markdown, render
from manifolds.study._report.verdicts import COLUMNS
from manifolds.study._store.record import Record
from manifolds.study._store.rows import rows_of
from manifolds.study._store.sheets import to_csv
from manifolds.study._store.writing import MARKER, README

Files = dict[Path, bytes]


def assess(
    folder: Path, record: Record, rows: pd.DataFrame, redraw: bool = True
) -> tuple[Findings, Files]:
    """Judge a result, and make its figures and tables. Unless it must `redraw`, it makes them only
    for a section whose figure is missing."""
    findings = Findings.of(folder, record, rows)
    files: Files = {}
    macros: Any = templates("html").get_template("sections.html.jinja").module
    for section in record.sections:
        own, figure = rows_of(rows, section), folder / f"{section.name}.png"
        if redraw or (section.panels and not figure.is_file()):
            made = _section_files(section, own, _listed(record, findings.lines_of(section)))
            files |= {folder / f"{section.name}.{suffix}": made[suffix] for suffix in made}
        png = (files.get(figure) or figure.read_bytes()) if section.panels else b""
        findings.figures[section.name] = png
        findings.html[section.name] = macros.shown(findings, section, own, b64encode(png).decode())
    return findings, files


def pages(run: Path, found: list[Findings], unfinished: Sequence[str]) -> Files:
    """`claims.csv`, `report.html`, `README.md`, and the figure of all rates if there are any."""
    in_order = answers(found)
    found = [each for answer in in_order for each in answer.found]
    lines = [line for each in found for line in _listed(each.record, each.lines)]
    groups: dict[str, list[Answer]] = {}
    for answer in in_order:
        groups.setdefault(GROUPS[answer.result.group], []).append(answer)
    doubtful = [
        (each, line)
        for each in found
        for line in each.lines
        if standing(line) in ("contradicted", "inconclusive")
    ]
    shown: Row = {"found": found, "groups": groups, "lines": lines, "doubtful": doubtful}
    drawn = {}
    if proving := [each for each in in_order if each.result.exponents]:
        from manifolds.study._report.field import draw_field  # seaborn takes a second to import

        drawn = {f"rates.{suffix}": content for suffix, content in draw_field(proving).items()}
    shown["field"] = b64encode(drawn.get("rates.png", b"")).decode()
    texts = {name: page(name, unfinished=unfinished, **shown) for name in ("report.html", README)}
    texts["claims.csv"] = to_csv(pd.DataFrame(lines, columns=COLUMNS))
    files = drawn | {name: text.encode() for name, text in texts.items()}
    return {run / name: content for name, content in files.items()}


def page(name: str, **shown: object) -> str:
    return templates(name.rpartition(".")[2]).get_template(f"{name}.jinja").render(shown)


def _listed(record: Record, lines: list[Row]) -> list[Row]:
    return [x | {"section": record.listed_as.get(x["section"], x["section"])} for x in lines]


def _section_files(section: Section, rows: pd.DataFrame, lines: list[Row]) -> dict[str, bytes]:
    """By their suffixes."""
    from manifolds.study._report.figures import draw_section  # seaborn takes a second to import

    texts = {}
    if section.table:
        texts = render(*tables.own_table(section, rows))
    elif lines:
        texts = render(pd.DataFrame(lines), tables.claims_table(lines))
    elif len(points := tables.points_table(section, rows)):
        texts = render(points, tables.as_text(points))
    figures = draw_section(section, rows) if section.panels else {}
    return figures | {suffix: text.encode() for suffix, text in texts.items()}


@cache
def templates(language: str) -> Environment:
    """In either language, text is escaped unless it is marked as safe."""
    escaping: Any = {"autoescape": True} if language == "html" else {"finalize": _as_markdown}
    environment = Environment(
        loader=PackageLoader("manifolds.study._report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **escaping,
    )
    environment.globals.update(
        marker=Markup(MARKER),
        theorems=GROUPS["theorems"],
        heading_anchor=heading_anchor,
        tally=tally,
        standing=standing,
        tables=tables,
    )
    return environment


def _as_markdown(value: object) -> object:
    return value if isinstance(value, Markup) else markdown(str(value))
