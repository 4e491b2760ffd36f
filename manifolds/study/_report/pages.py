"""From a result's rows to its files and its page, and from a run's findings to its first pages."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from manifolds.study._plan import Row
from manifolds.study._report import tables
from manifolds.study._report.answers import GROUPS, Answer, answers
from manifolds.study._report.evidence import Evidence
from manifolds.study._report.findings import Findings
from manifolds.study._report.formats import render
from manifolds.study._report.lead import lead_of
from manifolds.study._report.templating import page
from manifolds.study._report.verdicts import COLUMNS
from manifolds.study._store.record import Record, result_files
from manifolds.study._store.rows import rows_of
from manifolds.study._store.sheets import to_csv
from manifolds.study._store.writing import README

Files = dict[Path, bytes]


class Piece(NamedTuple):
    """A result with its rows. A run of format 1 has one in several folders."""

    folder: Path
    record: Record
    rows: pd.DataFrame


def assess(pieces: Sequence[Piece], redraw: bool = True) -> tuple[list[Findings], Files]:
    """Judge one result, and make its page. Unless it must `redraw`, it makes figures and tables
    only where the page or the figure is missing."""
    answer = Answer([Findings.of(*piece) for piece in pieces])
    rows = {piece.folder: piece.rows for piece in pieces}
    own, *lead_files = (pieces[0].folder / name for name in result_files(answer.result))
    redraw = redraw or not own.is_file()
    files: Files = {}
    shown = []
    for place, (findings, section) in enumerate(answer.sections):
        its_rows = rows_of(rows[findings.folder], section)
        shown.append(Evidence(place + 1, findings, section, answer.claims_of(place), its_rows))
        files |= _section_files(shown[-1], redraw)
    if (lead := lead_of(answer)) and (redraw or not all(map(Path.is_file, lead_files))):
        from manifolds.study._report.lead_figure import draw_lead  # seaborn is slow to import

        drawn = draw_lead(lead, shown[lead.place].section, shown[lead.place].rows)
        files |= {file: drawn[file.suffix[1:]] for file in lead_files}
    content = page("result.html", answer=answer, lead=lead, shown=shown).encode()
    if redraw or content != own.read_bytes():
        files[own] = content
    return answer.found, files


def pages(run: Path, found: list[Findings], unfinished: Sequence[str]) -> Files:
    """The first page, that of all claims, `claims.csv`, `README.md`, and the figure of all rates if
    there are any."""
    in_order = answers(found)
    found = [each for answer in in_order for each in answer.found]
    lines = [line for each in found for line in _listed(each.record, each.lines)]
    groups: dict[str, list[Answer]] = {}
    for answer in in_order:
        groups.setdefault(answer.result.group, []).append(answer)
    drawn = {}
    if proving := [each for each in in_order if each.result.exponents]:
        from manifolds.study._report.field import draw_field  # seaborn is slow to import

        drawn = {f"rates.{suffix}": content for suffix, content in draw_field(proving).items()}
    shown: Row = {"found": found, "answers": in_order, "groups": groups, "titles": GROUPS}
    shown |= {"lines": lines, "unfinished": unfinished, "has_rates": bool(drawn)}
    texts = {name: page(name, **shown) for name in ("report.html", "claims.html", README)}
    texts["claims.csv"] = to_csv(pd.DataFrame(lines, columns=COLUMNS))
    files = drawn | {name: text.encode() for name, text in texts.items()}
    return {run / name: content for name, content in files.items()}


def _listed(record: Record, lines: list[Row]) -> list[Row]:
    return [x | {"section": record.listed_as.get(x["section"], x["section"])} for x in lines]


def _section_files(shown: Evidence, redraw: bool) -> Files:
    """It also gives the findings the section's figure and its own table."""
    findings, section, rows = shown.findings, shown.section, shown.rows
    lines, figure = findings.lines_of(section), findings.folder / f"{section.name}.png"
    table = None
    if section.table:
        table = tables.own_table(section, rows)
        findings.tables[section.name] = table[1]
    elif lines:
        table = pd.DataFrame(_listed(findings.record, lines)), tables.claims_table(lines)
    elif len(shown.points):
        table = shown.points, tables.as_text(shown.points)
    made, stored = {}, figure.read_bytes() if figure.is_file() else b""
    if redraw or (section.panels and not stored.startswith(b"\x89PNG")):
        from manifolds.study._report.figures import draw_section  # seaborn is slow to import

        made = draw_section(section, rows) if section.panels else {}
        made |= {suffix: text.encode() for suffix, text in render(*table).items()} if table else {}
    if section.panels:
        findings.figures[section.name] = made.get("png", stored)
    return {figure.with_suffix(f".{suffix}"): content for suffix, content in made.items()}
