"""The results that a run's folder holds."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from manifolds.study._plan import UsageError
from manifolds.study._store import format_1
from manifolds.study._store.record import RECORD, ROWS, Record, drawn_files, opened, record_from
from manifolds.study._store.sheets import REMEDY, read_rows

HIDDEN = ".manifold-lab"  # in a run's folder, for its journal, its lock and its list of files
_OPENING = re.compile(rb'\s*{\s*"format":\s*\d+,\s*"(name|command)":')


@dataclass(frozen=True)
class Stored:
    """A result's record, and the `file` that has it. Its other files lie beside that."""

    file: Path
    record: Record

    @property
    def folder(self) -> Path:
        return self.file.parent

    @property
    def files(self) -> list[Path]:
        """All that a run may have written for it."""
        own = format_1.FILES if self.file.name == format_1.RECORD else [RECORD]
        return [self.folder / name for name in (*own, ROWS, *drawn_files(self.record))]

    def rows(self) -> pd.DataFrame:
        if not (file := self.folder / ROWS).is_file():
            raise UsageError(f"{file} is missing; {REMEDY}")
        if self.file.name == format_1.RECORD:
            return format_1.rows(self.file, self.record)
        return read_rows(file, file.read_bytes(), self.record.outline)


def on_disk(run: Path) -> list[Stored]:
    """It refuses a run in a newer format, whose layout may differ."""
    found = []
    for file in sorted(run.glob(f"*/{RECORD}")):
        if _is_a_record(file):
            with opened(file) as data:
                found.append(Stored(file, record_from(data)))
    older = filter(_is_a_record, sorted(run.glob(f"*/{format_1.RECORD}")))
    found += [Stored(file, record) for file, record in format_1.records(older)]
    if is_a_runs(manifest := run / "manifest.json"):
        with opened(manifest, "restore or delete it"):
            pass
    return found


def _is_a_record(file: Path) -> bool:
    """Or what is left of one."""
    return is_a_runs(file) or file.with_name(ROWS).exists()


def is_a_runs(file: Path) -> bool:
    """Whether a run wrote a JSON file. Users have files of these names too, but ours all begin
    with a numbered format and then a name or a command."""
    if not file.is_file():
        return False
    with file.open("rb") as content:
        return bool(_OPENING.match(content.read(80)))


def stored_results(run: Path) -> list[Stored]:
    """Each result as it was last run."""
    found = on_disk(run)
    newer = {each.record.name for each in found if each.file.name == RECORD}
    return [each for each in found if each.file.name == RECORD or each.record.name not in newer]


def existing_results(run: Path) -> list[Stored]:
    if found := stored_results(run):
        return found
    if (run / HIDDEN).is_dir():
        raise UsageError(f"{run} holds no finished result; repeat the run's command to finish it")
    raise UsageError(f"{run} holds no run; give a folder that `manifold-lab run` wrote")
