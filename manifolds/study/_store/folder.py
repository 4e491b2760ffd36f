"""A run's folder. Files are replaced whole or appended to, so a run may die at any moment."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from manifolds._common import write_file
from manifolds.study._plan import Row, UsageError
from manifolds.study._store.record import Record, as_data, record_from
from manifolds.study._store.shapes import check_shape
from manifolds.study._store.sheets import is_edited, outline, read_csv, to_csv

FORMAT = 1


@dataclass(frozen=True)
class Folder:
    """One experiment's part of a run."""

    path: Path

    @property
    def has_record(self) -> bool:
        return (self.path / "experiment.json").is_file()

    @property
    def has_journal(self) -> bool:
        return (self.path / "journal.jsonl").is_file()

    def read_record(self) -> Record:
        with _stored(self.path / "experiment.json", "move its folder away") as data:
            return record_from(data)

    def write_record(self, record: Record) -> None:
        self.path.mkdir(exist_ok=True)
        data = {"format": FORMAT, **as_data(record)}
        text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
        write_file(self.path / "experiment.json", text)

    def read_rows(self, record: Record) -> pd.DataFrame:
        file = self.path / "trials.csv"
        if not file.exists():
            return pd.DataFrame(columns=["sweep", "repeat"])
        return read_csv(file, record.outline)

    def write_rows(self, rows: list[Row], record: Record) -> None:
        table = pd.DataFrame(rows, dtype=object) if rows else pd.DataFrame(columns=["sweep"])
        write_file(file := self.path / "trials.csv", to_csv(table))
        self.write_record(replace(record, outline=outline(file, rows)))

    def has_edited_rows(self, record: Record) -> bool:
        return is_edited(self.path / "trials.csv", record.outline)

    def read_journal(self) -> dict[str, list[Row]]:
        """The finished trials. A line that a kill or a full disk cut short is passed over."""
        file, finished = self.path / "journal.jsonl", {}
        for number, line in enumerate(file.read_bytes().splitlines() if file.exists() else [], 1):
            try:
                trials = json.loads(line)
            except ValueError:
                continue
            try:
                check_shape(trials, dict[str, list[Row]], "a trial")
            except TypeError as error:
                raise UsageError(
                    f"{file} is damaged ({error}); delete its line {number}, and the same command "
                    "computes what is missing"
                ) from error
            finished.update(trials)
        return finished

    def append(self, trials: dict[str, list[Row]]) -> None:
        # A line opens with its newline, so that it cannot be joined to one that was cut short.
        lines = "".join("\n" + json.dumps({key: rows}) for key, rows in trials.items())
        with (self.path / "journal.jsonl").open("a", encoding="utf-8") as journal:
            journal.write(lines)

    def supersede(self) -> Path:
        """Move the folder, whole, to the first free name under `superseded`."""
        archive = self.path.parent / "superseded"
        archive.mkdir(exist_ok=True)
        names = (archive / f"{self.path.name}-{number}" for number in count(1))
        return self.path.rename(next(name for name in names if not name.exists()))


@contextmanager
def _stored(file: Path, remedy: str) -> Iterator[Row]:
    """The content of a JSON file of this format. What the caller then finds amiss is damage."""
    try:
        data = json.loads(file.read_bytes())
        if (found := data.pop("format")) == FORMAT:
            yield data
            return
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UsageError(f"{file} is damaged ({error}); {remedy}") from error
    raise UsageError(
        f"{file} has format {found}, and this version reads format {FORMAT}; update manifold-lab"
    )


def folders(run: Path) -> list[Folder]:
    """It refuses a run in a newer format, whose layout may differ."""
    if (run / "manifest.json").exists():
        with _stored(run / "manifest.json", "restore or delete it"):
            pass
    return [Folder(file.parent) for file in sorted(run.glob("*/experiment.json"))]


def existing_folders(run: Path) -> list[Folder]:
    if found := folders(run):
        return found
    raise UsageError(f"{run} holds no run; give a folder that `manifold-lab run` wrote")


@contextmanager
def locked(run: Path) -> Iterator[None]:
    """Keep other runs out. The system drops the lock with its process, but on a file system with no
    locks the file itself is one, and outlasts a run that is killed."""
    try:
        lock = FileLock(run / ".lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(
            f"another run is using {run}; wait for it, or choose another. If none is, delete "
            f"{run / '.lock'}"
        ) from None
    with lock:
        yield
