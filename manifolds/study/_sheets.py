"""CSV that is safe to open in a spreadsheet, and that shows what saving it there has done."""

import re
from pathlib import Path

import pandas as pd

from manifolds.study._plan import Row, UsageError

# A spreadsheet runs a cell that starts with one of these. An apostrophe before it prevents that.
_FORMULA = r"('*[=+\-@\t\r])"
_DIGITS = 5  # Excel saves what it shows, which in its general format is six digits or more
_TEXTS = 100  # of a column, that are kept to compare


def to_csv(table: pd.DataFrame) -> str:
    def guarded(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and re.match(_FORMULA, cell) else cell

    cells = [[guarded(cell) for cell in line] for line in table.to_numpy(object)]
    # As objects, integers stay integers in a column that has empty cells.
    safe = pd.DataFrame(cells, columns=table.columns.map(guarded), dtype=object)
    return safe.to_csv(index=False, lineterminator="\n")


def outline(rows: list[Row]) -> Row:
    """Their number, each column's texts, and the significant digits that its numbers have."""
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


def read_csv(file: Path, written: Row) -> pd.DataFrame:
    """`written` is the `outline` of its rows. Text stays text, be it "NA" or "007"."""
    texts = written.get("texts", {})
    try:
        table = pd.read_csv(
            file,
            dtype=dict.fromkeys(texts, str),
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        ).dropna(how="all")
    except UnicodeDecodeError as error:
        raise UsageError(f"{file} is not UTF-8; save it as CSV UTF-8") from error
    except ValueError as error:
        raise UsageError(f"{file} cannot be read; columns are split at commas: {error}") from error
    table.columns = _unguarded(table.columns)
    if "sweep" not in table:
        raise UsageError(
            f"{file}: the column 'sweep' is missing; the first line must name the columns, which "
            "are split at commas"
        )
    for name in texts.keys() & set(table.columns):
        table[name] = _unguarded(table[name])
    if len(table) == written.get("rows") and (change := _change(table, written)):
        raise UsageError(
            f"{file}: {change}, as after saving in a spreadsheet; restore the file, or repeat the "
            "run's command to write it again"
        )
    return table.reset_index(drop=True)


def _change(table: pd.DataFrame, written: Row) -> str:
    for name in table.columns:
        if name in written["texts"]:
            before, now = {*written["texts"][name]}, {*table[name].dropna()}
            complete = len(before) < _TEXTS and name not in written["digits"]
            if odd := sorted(before - now) or sorted(now - before) * complete:
                return f"the text {odd[0]!r} in the column {name!r} has been altered"
        if name in written["digits"] and pd.api.types.is_numeric_dtype(table[name]):
            wanted = written["digits"][name]
            if not any(_digits(each) >= wanted for each in table[name].dropna()):
                return f"the numbers in the column {name!r} have been rounded"
    return ""


def _digits(number: float) -> int:
    return len(f"{abs(number):.{_DIGITS - 1}e}".partition("e")[0].replace(".", "").rstrip("0"))


def _unguarded(texts: pd.Series) -> pd.Series:
    return texts.str.replace(f"^'{_FORMULA}", r"\1", regex=True)
