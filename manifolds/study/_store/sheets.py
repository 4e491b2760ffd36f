"""CSV that is safe to open in a spreadsheet, and that can be read back after one has saved it."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TypedDict

import pandas as pd

from manifolds.study._plan import Row, UsageError

# A spreadsheet runs a cell that starts with one of these. An apostrophe before it prevents that.
_FORMULA = r"('*[=+\-@\t\r])"
REMEDY = "restore the file, or repeat the run's command to write it again"


class Outline(TypedDict, total=False):
    """Of a file as it was written: its number of rows, the columns that hold text, and its hash."""

    rows: int
    text_columns: list[str]
    sha256: str
    texts: dict[str, list[str]]  # by its keys, `text_columns` as the first release stored them


def to_csv(table: pd.DataFrame) -> str:
    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    cells = [[guarded(cell) for cell in line] for line in table.to_numpy(object)]
    # As objects, integers stay integers in a column that has empty cells.
    safe = pd.DataFrame(cells, columns=table.columns.map(guarded), dtype=object)
    # Python quotes a cell for the characters of the line's ending alone, and a reader ends at both.
    has_return = any(isinstance(x, str) and "\r" in x for line in (safe, *cells) for x in line)
    return safe.to_csv(index=False, lineterminator="\r\n" if has_return else "\n")


def outline(file: Path, rows: list[Row]) -> Outline:
    """Of a file to which these rows have just been written."""
    texts = {name for row in rows for name, cell in row.items() if isinstance(cell, str)}
    return {"rows": len(rows), "text_columns": sorted(texts), "sha256": _hash(file)}


def is_edited(file: Path, written: Outline) -> bool:
    """Whether it has changed since the run wrote it. Without a stored hash that is not known."""
    return "sha256" in written and file.exists() and _hash(file) != written["sha256"]


def _hash(file: Path) -> str:
    """Of its text, since Git may change the endings of lines."""
    return sha256(file.read_text(encoding="utf-8").encode()).hexdigest()


def read_csv(file: Path, written: Outline) -> pd.DataFrame:
    """Text stays text, be it "NA" or "007". Rows are numbered as in a spreadsheet, from 2."""
    texts = {*written.get("text_columns", ()), *written.get("texts", ())}
    try:
        table = pd.read_csv(
            file,
            dtype=dict.fromkeys([*texts, *(f"'{name}" for name in texts)], str),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8; save it as CSV UTF-8") from error
    except ValueError as error:
        raise UsageError(f"{file} cannot be read; columns are split at commas: {error}") from error
    table.columns = _unguarded(table.columns)
    for name in ("sweep", "repeat") if len(table) else ("sweep",):
        if name not in table:
            raise UsageError(
                f"{file}: the column {name!r} is missing; the first line must name the columns in "
                f"small letters, split at commas and with no spaces; it has {[*table]!r:.80}"
            )
    table = table.set_axis(range(2, len(table) + 2)).dropna(how="all")
    for name in texts & set(table.columns):
        table[name] = _unguarded(table[name])
    if len(table) != (count := written.get("rows", len(table))):
        raise UsageError(f"{file}: {_other_rows(table, count)}; {REMEDY}")
    return table


def _other_rows(table: pd.DataFrame, count: int) -> str:
    words = f"it has {len(table)} rows of data, and the run wrote {count}"
    if len(table) < count:
        return words
    if (copies := table.duplicated()).any():
        return f"{words}; row {copies.idxmax()} is a copy of an earlier one"
    return f"{words}; the first that is too many is row {table.index[count]}"


def _unguarded(texts: pd.Series) -> pd.Series:
    return texts.str.replace(f"^'{_FORMULA}", r"\1", regex=True)
