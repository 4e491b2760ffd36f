"""CSV that is safe to open in a spreadsheet, and that shows what saving it there has done."""

import re
from pathlib import Path
from typing import TypedDict

import pandas as pd

from manifolds.study._plan import Row, UsageError

# A spreadsheet runs a cell that starts with one of these. An apostrophe before it prevents that.
_FORMULA = r"('*[=+\-@\t\r])"
_DIGITS = 5  # Excel saves what it shows, which in its general format is six digits or more
_TEXTS = 100  # of a column, that are kept to compare
REMEDY = "restore the file, or repeat the run's command to write it again"


class Outline(TypedDict, total=False):
    """Of the rows as they were written: their number, each column's texts, and the significant
    digits that its numbers have."""

    rows: int
    texts: dict[str, list[str]]
    digits: dict[str, int]


def to_csv(table: pd.DataFrame) -> str:
    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    cells = [[guarded(cell) for cell in line] for line in table.to_numpy(object)]
    # As objects, integers stay integers in a column that has empty cells.
    safe = pd.DataFrame(cells, columns=table.columns.map(guarded), dtype=object)
    # Python quotes a cell for the characters of the line's ending alone, and a reader ends at both.
    has_return = any(isinstance(x, str) and "\r" in x for line in (safe, *cells) for x in line)
    return safe.to_csv(index=False, lineterminator="\r\n" if has_return else "\n")


def outline(rows: list[Row]) -> Outline:
    texts: dict[str, dict[str, None]] = {}
    digits: dict[str, int] = {}
    for row in rows:
        for name, cell in row.items():
            if isinstance(cell, str):
                texts.setdefault(name, {})[cell] = None
            elif digits.setdefault(name, 0) < _DIGITS:
                digits[name] = max(digits[name], _digits(cell))
    kept = {name: [text for text in found if text][:_TEXTS] for name, found in texts.items()}
    return {"rows": len(rows), "texts": kept, "digits": digits}


def read_csv(file: Path, written: Outline) -> pd.DataFrame:
    """Text stays text, be it "NA" or "007". Rows are numbered as in a spreadsheet, from 2."""
    texts = written.get("texts", {})
    try:
        header = pd.read_csv(file, nrows=0).columns
        table = pd.read_csv(
            file,
            header=0,
            names=_as_written(header, {"sweep", *texts, *written.get("digits", {})}),
            skipinitialspace=header[-1].startswith(" "),
            dtype=dict.fromkeys(texts, str),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8; save it as CSV UTF-8") from error
    except ValueError as error:
        raise UsageError(f"{file} cannot be read; columns are split at commas: {error}") from error
    if "sweep" not in table:
        raise UsageError(
            f"{file}: the column 'sweep' is missing; the first line must name the columns, which "
            "are split at commas"
        )
    table = table.set_axis(range(2, len(table) + 2)).dropna(how="all")
    for name in texts.keys() & set(table.columns):
        table[name] = _unguarded(table[name])
    if change := _other_rows(table, written) or _other_cells(table, written):
        raise UsageError(f"{file}: {change}; {REMEDY}")
    return table


def _as_written(header: pd.Index, names: set[str]) -> list[str]:
    """The columns' own names, whatever has become of their case and the spaces around them."""
    plain = {name.strip().casefold(): name for name in sorted(names)}
    return [x if x in names else plain.get(x.strip().casefold(), x) for x in _unguarded(header)]


def _other_rows(table: pd.DataFrame, written: Outline) -> str:
    count = written.get("rows", len(table))
    if len(table) == count:
        return ""
    words = f"it has {len(table)} rows of data, and the run wrote {count}"
    if len(table) < count:
        return words
    foreign = ~table["sweep"].isin(written.get("texts", {}).get("sweep", []))
    if foreign.any():
        return f"{words}; row {foreign.idxmax()} belongs to no sweep"
    if (copies := table.duplicated()).any():
        return f"{words}; row {copies.idxmax()} is a copy of an earlier one"
    return f"{words}; the first that is too many is row {table.index[count]}"


def _other_cells(table: pd.DataFrame, written: Outline) -> str:
    texts, digits = written.get("texts", {}), written.get("digits", {})
    cause = "as after saving in a spreadsheet"
    for name in table.columns:
        cells = table[name].dropna()
        if name in texts:
            before, now = {*texts[name]}, {*cells}
            complete = len(before) < _TEXTS and name not in digits
            if odd := sorted(before - now) or sorted(now - before if complete else ()):
                return f"the text {odd[0]!r} in the column {name!r} has been altered, {cause}"
        is_numeric = name in digits and pd.api.types.is_numeric_dtype(cells) and len(cells)
        if is_numeric and not any(_digits(each) >= digits[name] for each in cells):
            return f"the numbers in the column {name!r} have been rounded, {cause}"
    return ""


def _digits(number: float) -> int:
    return len(f"{abs(number):.{_DIGITS - 1}e}".partition("e")[0].replace(".", "").rstrip("0"))


def _unguarded(texts: pd.Series) -> pd.Series:
    return texts.str.replace(f"^'{_FORMULA}", r"\1", regex=True)
