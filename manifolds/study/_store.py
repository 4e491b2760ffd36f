"""A run's folder. Files are replaced whole or appended to, so a run may die at any moment."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout

from manifolds._common import write_file
from manifolds.study._plan import Row, Section, UsageError
from manifolds.study._provenance import Environment
from manifolds.study._shapes import check_shape
from manifolds.study._sheets import Outline, outline, read_csv, to_csv

FORMAT = 1


@dataclass(frozen=True)
class Record:
    """`experiment.json`: where an experiment's rows came from, and how to judge and draw them."""

    name: str
    title: str
    position: int
    preset: str
    judged: bool
    seed: int
    code: str
    environment: Environment
    sections: list[Section]
    notices: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # the digest of each object of a user's
    crashes: dict[str, str] = field(default_factory=dict)
    outline: Outline = field(default_factory=Outline)  # of `trials.csv`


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
            data["sections"] = list(map(Section.from_data, data["sections"]))
            check_shape(record := Record(**data), Record, "the record")
            return record

    def write_record(self, record: Record) -> None:
        self.path.mkdir(exist_ok=True)
        sections = [section.to_data() for section in record.sections]
        data = {"format": FORMAT, **vars(record), "sections": sections}
        write_file(self.path / "experiment.json", json.dumps(data, ensure_ascii=False))

    def read_rows(self, record: Record) -> pd.DataFrame:
        file = self.path / "trials.csv"
        if not file.exists():
            return pd.DataFrame(columns=["sweep", "repeat"])
        return read_csv(file, record.outline)

    def write_rows(self, rows: list[Row], record: Record) -> None:
        table = pd.DataFrame(rows, dtype=object) if rows else pd.DataFrame(columns=["sweep"])
        write_file(self.path / "trials.csv", to_csv(table))
        self.write_record(replace(record, outline=outline(rows)))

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


def load_run(folder: str | Path, experiment: str | None = None) -> pd.DataFrame:
    """The trial rows of a run, or of one experiment in it, with an `experiment` column."""
    found = {(x := each.read_record()).name: (each, x) for each in existing_folders(Path(folder))}
    if experiment is not None and experiment not in found:
        raise UsageError(f"{folder} has no {experiment!r}; choose from {', '.join(found)}")
    names = list(found) if experiment is None else [experiment]
    rows = pd.concat({name: Folder.read_rows(*found[name]) for name in names}, names=["experiment"])
    return rows.reset_index("experiment").reset_index(drop=True)


@contextmanager
def locked(run: Path) -> Iterator[None]:
    """Keep other runs out. The system drops the lock with its process, so it cannot go stale."""
    try:
        lock = FileLock(run / ".lock").acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another run is using {run}; wait for it, or choose another") from None
    with lock:
        yield
