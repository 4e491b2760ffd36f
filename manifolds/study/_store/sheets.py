"""CSV that is safe to open in a spreadsheet, and reads back as it was written or not at all."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import pandas as pd

from manifolds.study._plan import Row, UsageError

# A spreadsheet runs a cell that starts with one of these. An apostrophe before it prevents that.
_FORMULA = r"('*[=+\-@\t\r])"
REMEDY = "restore the file, or repeat the run's command to write it again"


@dataclass(frozen=True)
class Outline:
    """Of a file of rows, as it was written. The `digest` is of the cells in its `columns`, so it
    stays the same if the rows are sorted or a column is added."""

    rows: int | None = None
    columns: list[str] = field(default_factory=list)
    text_columns: list[str] = field(default_factory=list)
    digest: str = ""


def to_csv(table: pd.DataFrame) -> str:
    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    cells = [[guarded(cell) for cell in line] for line in table.to_numpy(object)]
    # As objects, integers stay integers in a column that has empty cells.
    safe = pd.DataFrame(cells, columns=table.columns.map(guarded), dtype=object)
    # Python quotes a cell for the characters of the line's ending alone, and a reader ends at both.
    has_return = any(isinstance(x, str) and "\r" in x for line in (safe, *cells) for x in line)
    return safe.to_csv(index=False, lineterminator="\r\n" if has_return else "\n")


def write_rows(rows: list[Row]) -> tuple[bytes, Outline]:
    table = pd.DataFrame(rows, dtype=object) if rows else pd.DataFrame(columns=["sweep", "repeat"])
    texts = {name for row in rows for name, cell in row.items() if isinstance(cell, str)}
    content = to_csv(table).encode()
    outline = Outline(len(rows), list(map(str, table.columns)), sorted(texts))
    return content, replace(outline, digest=_digest(_parsed(content, outline)[outline.columns]))


def read_rows(file: Path, content: bytes, written: Outline) -> pd.DataFrame:
    """The rows that the run wrote in this `content` of a `file`, or else a refusal."""
    try:
        table = _parsed(content, written)
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8; save it as CSV UTF-8, or {REMEDY}") from error
    except ValueError as error:
        raise UsageError(f"{file} cannot be read; columns are split at commas: {error}") from error
    if change := _change(table, written):
        raise UsageError(f"{file} has changed since the run wrote it: {change}; {REMEDY}")
    return table


def _parsed(content: bytes, written: Outline) -> pd.DataFrame:
    """Text stays text, be it "NA" or "007". Rows are numbered as in a spreadsheet, from 2."""
    texts = written.text_columns
    read = partial(pd.read_csv, keep_default_na=False, na_values=[""], low_memory=False)
    table = read(BytesIO(content), dtype=dict.fromkeys([*texts, *(f"'{x}" for x in texts)], str))
    # Some versions of pandas misread a number's last bit, which would change the digest.
    floats = table.select_dtypes(float).columns
    table[floats] = read(BytesIO(content), dtype=str)[floats].astype(float)
    table.columns = _unguarded(table.columns)
    table = table.set_axis(range(2, len(table) + 2)).dropna(how="all")
    for name in set(texts) & set(table.columns):
        table[name] = _unguarded(table[name])
    return table


def _change(table: pd.DataFrame, written: Outline) -> str:
    """In words, or nothing."""
    for name in written.columns:
        if name not in table:
            return (
                f"the column {name!r} is missing (names keep their case, and are split at commas "
                f"with no spaces; it has {[*table]!r:.80})"
            )
    if written.rows not in (None, len(table)):
        return f"it has {len(table)} rows of data, and the run wrote {written.rows}"
    if not written.digest or written.digest == _digest(table[written.columns]):
        return ""
    for name in written.columns:
        if name not in written.text_columns and (cell := first_text(table[name])):
            return f"the column {name!r} must hold numbers, and has {cell!r}"
    return "a value differs, as after an edit or a spreadsheet's rounding"


def first_text(cells: pd.Series) -> str:
    """That is no number, or nothing."""
    texts = cells[cells.map(lambda cell: isinstance(cell, str)).astype(bool)]
    return next(iter(texts[pd.to_numeric(texts, errors="coerce").isna()]), "")


def _digest(table: pd.DataFrame) -> str:
    lines = (
        json.dumps([cell if isinstance(cell, str) else float(cell) + 0.0 for cell in line])
        for line in table.to_numpy(object)
    )
    return sha256("".join(sorted(lines)).encode()).hexdigest()[:32]


def _unguarded(texts: pd.Series) -> pd.Series:
    return texts.str.replace(f"^'{_FORMULA}", r"\1", regex=True)
