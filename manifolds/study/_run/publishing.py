"""When results are judged, drawn and put into a run's folder.

What a folder already holds is replaced only once every trial has ended and all is drawn. An empty
folder has nothing to lose, so there each theorem appears as soon as its own trials have ended.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from joblib import delayed

from manifolds.study._plan import Row
from manifolds.study._processes import pool
from manifolds.study._report.findings import Findings
from manifolds.study._report.pages import Files, Piece, assess, pages
from manifolds.study._run.runner import Finished
from manifolds.study._store.reading import Stored, is_a_runs, on_disk, stored_results
from manifolds.study._store.record import (
    FORMAT,
    RECORD,
    ROWS,
    Record,
    as_json,
    drawn_files,
    opened,
    without_trials,
)
from manifolds.study._store.sheets import read_rows, write_rows
from manifolds.study._store.writing import PAGES, README, Writer


def check_folder(run: Path, records: Sequence[Record]) -> None:
    """Refuse, before any trial, what would keep these results or the pages from being written."""
    files = [run / name for name in PAGES]
    for record in records:
        files += [run / record.name / name for name in (RECORD, ROWS, *drawn_files(record))]
    Writer(run, print).check(files)
    names = {record.name for record in records}
    for each in stored_results(run):
        if each.record.name not in names:
            each.rows()


def unfinished_in(run: Path) -> list[str]:
    """The results that a run was stopped before."""
    if not is_a_runs(file := run / "manifest.json"):
        return []
    with opened(file, "restore or delete it") as manifest:
        return [name for name in manifest.get("unfinished", []) if not (run / name).is_dir()]


class Publisher:
    """It draws on as many `jobs` of those `workers`. The caller holds the folder's lock."""

    def __init__(self, run: Path, jobs: int, workers: str, say: Callable[[str], object]) -> None:
        self._run, self._jobs, self._workers, self._say = run, jobs, workers, say
        self._writer, self._stored = Writer(run, say), stored_results(run)

    def publish(
        self, records: Sequence[Record], finished: Iterable[Finished], command: str
    ) -> list[Findings]:
        """The findings of the planned `records`, whose trials are `finished` one by one."""
        early: list[Findings] = []
        later = []
        for record, rows in finished:
            if self._stored or record.group != "theorems" or len(records) == 1:
                later.append(delayed(_prepared)(self._run, without_trials(record), rows))
                continue
            findings, files = _prepared(self._run, without_trials(record), rows)
            self._replace(findings, files)
            self._write_pages(early := [*early, findings], records, command)
            self._say(f"{record.name} is judged, in {self._run / 'report.html'}")
        prepared = self._in_parallel(later)
        crashed = {each.record.name for each, _ in prepared if each.record.crashes}
        kept = crashed & {x.record.name for x in self._stored if not x.record.crashes}
        names = {record.name for record in records} - kept
        retired = self._outdated(names)
        staying = [x for x in self._stored if x.record.name not in names and x not in retired]
        others = self._assessed(staying, False)
        for findings, files in prepared:
            if (record := findings.record).name in kept:
                trace = next(iter(record.crashes.values())).partition("\n")[2]
                self._say(f"{trace}\n{findings.folder} is left as it was, since a trial crashed")
            else:
                self._replace(findings, files)
        for folder in sorted({each.folder for each in retired}):
            old = [file for each in _in_folder(retired, folder) for file in each.files]
            self._writer.write({}, old, keep_old=True)
        own = [*early, *(findings for findings, _ in prepared)]
        self._write_pages([*others, *(x for x in own if x.record.name in names)], records, command)
        return own

    def redraw(self) -> list[Findings]:
        """Of all that is stored."""
        self._write_pages(found := self._assessed(self._stored, True))
        return found

    def _assessed(self, stored: list[Stored], redraw: bool) -> list[Findings]:
        by_name: dict[str, list[Stored]] = {}
        for each in stored:
            by_name.setdefault(each.record.name, []).append(each)
        found = self._in_parallel([delayed(_from_disk)(x, redraw) for x in by_name.values()])
        files = {file: content for _, made in found for file, content in made.items()}
        for folder in sorted({file.parent for file in files}):
            self._writer.write({file: files[file] for file in files if file.parent == folder})
        return [findings for pieces, _ in found for findings in pieces]

    def _in_parallel(self, tasks: list) -> list:
        """In their order. One is not worth the start of a worker."""
        jobs = self._jobs if len(tasks) > 1 else 1
        return list(pool(jobs, self._workers, in_order=True)(tasks))

    def _replace(self, findings: Findings, files: Files) -> None:
        """Rows that the new ones lack would be lost, so then all the old files are kept."""
        old = [x for each in _in_folder(self._stored, findings.folder) for x in each.files]
        sheet = findings.folder / ROWS
        before = set(sheet.read_bytes().splitlines()) if sheet.is_file() else set()
        self._writer.write(files, old, keep_old=not before <= set(files[sheet].splitlines()))

    def _outdated(self, renewed: set[str]) -> list[Stored]:
        """All that is in a folder of format 1 whose claims have all been made anew."""
        found, outdated = on_disk(self._run), []
        renewed = renewed | {each.record.name for each in found if each.file.name == RECORD}
        older = {each.folder for each in found if each.file.name != RECORD}
        # A folder with a renewed result's name is that result's own, which `_replace` sees to.
        for folder in older - {self._run / name for name in renewed}:
            pieces = _in_folder(found, folder)
            claiming = {x.record.name for x in pieces if any(y.claims for y in x.record.sections)}
            outdated += pieces if claiming and claiming <= renewed else []
        return outdated

    def _write_pages(
        self, found: list[Findings], records: Sequence[Record] = (), command: str = ""
    ) -> None:
        present = {each.record.name for each in found}
        due = dict.fromkeys([*unfinished_in(self._run), *(record.name for record in records)])
        unfinished = [name for name in due if name not in present]
        files = pages(self._run, found, unfinished)
        if not self._writer.may_write_readme:
            del files[self._run / README]
        if records:
            manifest = json.dumps(_manifest(records, command, unfinished), indent=2)
            files[self._run / "manifest.json"] = f"{manifest}\n".encode()
        self._writer.write(files)


def _in_folder(stored: list[Stored], folder: Path) -> list[Stored]:
    return [each for each in stored if each.folder == folder]


def _prepared(run: Path, record: Record, rows: list[Row]) -> tuple[Findings, Files]:
    """It is judged from the rows as they will be read back, so that `report` finds the same."""
    folder, (sheet, outline) = run / record.name, write_rows(rows)
    record = replace(record, outline=outline)
    (findings,), files = assess([Piece(folder, record, read_rows(folder / ROWS, sheet, outline))])
    return findings, files | {folder / ROWS: sheet, folder / RECORD: as_json(record)}


def _from_disk(pieces: list[Stored], redraw: bool) -> tuple[list[Findings], Files]:
    return assess([Piece(each.folder, each.record, each.rows()) for each in pieces], redraw)


def _manifest(records: Sequence[Record], command: str, unfinished: list[str]) -> Row:
    first = records[0]
    versions = {k: v for record in records for k, v in record.environment.versions.items()}
    manifest = {"format": FORMAT, "command": command, "seed": first.seed, "preset": first.preset}
    return manifest | asdict(first.environment) | {"versions": versions, "unfinished": unfinished}
