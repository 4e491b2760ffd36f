"""Every finished trial of a run's folder, one to a line, so that a run may die at any moment."""

import json
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from manifolds.study._plan import Row
from manifolds.study._store.reading import HIDDEN

_LINE = TypeAdapter(dict[str, list[dict[str, str | bool | int | float]]])


class Journal:
    """`finished` has the rows of each trial, by its key."""

    def __init__(self, run: Path) -> None:
        self._file = run / HIDDEN / "journal.jsonl"
        self.finished: dict[str, list[Row]] = {}
        for line in self._file.read_bytes().splitlines() if self._file.exists() else []:
            with suppress(ValidationError):  # as a kill or a full disk leaves; it is computed again
                self.finished |= _LINE.validate_json(line)

    def add(self, key: str, rows: list[Row]) -> None:
        # A line opens with its newline, so that it cannot be joined to one that was cut short.
        with self._file.open("a", encoding="utf-8") as journal:
            journal.write("\n" + json.dumps({key: rows}))
        self.finished[key] = rows
