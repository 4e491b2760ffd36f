"""A table from CSV. pandas splits it into cells, and here each column is given its part."""

import csv
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from manifolds._common import Array
from manifolds.study._embed.table import Options, Table, check_names, check_size, listed

MAX_BYTES = 1_000_000_000
# As a spreadsheet may show a number: with a currency, groups of digits, a decimal comma or a share.
_LIKE_A_NUMBER = r"[-+−(]?[$€£¥]?\s?[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+−]?\d+)?\s?[%$€£)]?"
_MISSING = r"|-+|\?|\.|#.*|n/?a|nan|null|none|[-+]?inf(inity)?"
_LAYOUT = (
    "If a title stands above the header, give --skip with its number of lines; for another "
    "separator, give --separator"
)


def read_csv(file: Path, options: Options) -> Table:
    cells, titles = _cells(file, options)
    notes = [f"Row {row} has a single cell, and is taken for a title." for row in titles]
    first = cells.iloc[0].str.strip()
    if _is_header(first, options.decimal) if options.header is None else options.header:
        names, cells = first.tolist(), cells.iloc[1:]
    else:
        names = [""] * len(first)
        notes.append("The table has no header, so its first row is a sample.")
    if not len(cells):
        raise ValueError(f"it has a header and no rows. {_LAYOUT}")
    has_row_names = not names[0] and any(names)  # as pandas and R write them
    names = [name or f"column {place}" for place, name in enumerate(names, start=1)]
    check_names([*options.carried, *options.numbers], names)

    fitted: dict[int, Array] = {}
    for place, name in enumerate(names):
        column = cells.iloc[:, place]
        if name in options.numbers:
            fitted[place] = _numbers(column, name, options.decimal)
        elif name in options.carried or (has_row_names and not place) or _is_text(column):
            continue
        elif _counts_rows(values := _numbers(column, name, options.decimal)):
            notes.append(f"{name!r} only counts the rows, so it is not fitted; --numbers fits it.")
        else:
            fitted[place] = values
    if not fitted:
        raise ValueError(f"it has no column of numbers. {_LAYOUT}")
    numbers = np.column_stack(list(fitted.values()))
    if (
        len(numbers) > 10
        and numbers[-1].any()
        and np.allclose(numbers[:-1].sum(axis=0), numbers[-1], 1e-4, 0)
    ):
        raise ValueError(f"row {cells.index[-1]} is the total of those above it; delete it")
    whole = [names[place] for place, values in fitted.items() if _is_whole(values)]
    if 0 < len(whole) < len(fitted) / 2:
        notes.append(
            f"These columns of whole numbers are fitted: {listed(whole)}. If one holds classes or "
            "names, give it to --text."
        )
    carried = [place for place in range(len(names)) if place not in fitted]
    return Table(
        numbers,
        f"{len(fitted):,} columns: {listed([names[place] for place in fitted])}",
        cells.iloc[:, carried].set_axis([names[place] for place in carried], axis=1),
        notes,
    )


def _cells(file: Path, options: Options) -> tuple[pd.DataFrame, list[int]]:
    """Strings, from the header on, without empty rows and columns; and the rows of titles above
    them. Rows have the numbers that a spreadsheet shows."""
    if options.decimal not in (".", ","):
        raise ValueError(f"--decimal must be . or , and not {options.decimal!r}")
    separator = "\t" if options.separator in ("tab", r"\t") else options.separator
    if separator is not None and len(separator) != 1:
        raise ValueError(f"--separator must be one character, or tab, and not {separator!r}")
    if file.stat().st_size > MAX_BYTES:
        raise ValueError(f"it has over {MAX_BYTES / 1e9:g} GB, the limit; take a random part of it")
    try:
        text = file.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError("it is not text in UTF-8; save it as CSV UTF-8") from error
    body = text.split("\n", options.skip)[-1].lstrip("\n")
    if not body.strip():
        raise ValueError("it is empty")
    separators = max(map(body.count, separator or ",;\t| "))
    if not separators:
        raise ValueError(f"it has a single column, and so no shape to find. {_LAYOUT}")
    check_size(body.count("\n") - 1, separators)
    above = text.count("\n", 0, len(text) - len(body))
    try:
        cells = pd.read_csv(
            StringIO(text),
            sep=separator,
            engine="python",
            skiprows=above,
            header=None,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (ValueError, csv.Error) as error:
        raise ValueError(f"it cannot be split into columns: {error}. {_LAYOUT}") from error
    cells = cells.set_axis(cells.index + above + 1).fillna("")
    is_filled = np.frompyfunc(str.strip, 1, 1)(cells.to_numpy()).astype(bool)
    # A spreadsheet pads a title with empty cells, so it is a row that has only one.
    has_begun = np.logical_or.accumulate(is_filled.sum(axis=1) > 1)
    if not has_begun.any():
        raise ValueError(f"no row of it has more than one cell. {_LAYOUT}")
    rows, columns = is_filled.any(axis=1), is_filled[has_begun].any(axis=0)
    return cells.loc[rows & has_begun, columns], cells.index[rows & ~has_begun].tolist()


def _is_header(first: pd.Series, decimal: str) -> bool:
    numbers = pd.to_numeric(first.str.replace(decimal, "."), errors="coerce").dropna().to_numpy()
    if _is_whole(numbers) and len(numbers) <= len(first) / 2:
        return True
    if len(numbers) > 2 and np.array_equal(numbers, range(len(numbers))):  # as pandas names them
        return True
    # Years and wavelengths rise. Eight numbers of a sample do so once in 40,000.
    may_be_names = np.all(np.diff(numbers) > 0) and (_is_whole(numbers) or len(numbers) >= 8)
    if len(numbers) < len(first) or may_be_names:
        raise ValueError(
            f"row {first.name} has numbers, and may be the header or a sample; give --header or "
            f"--no-header. {_LAYOUT}"
        )
    return False


def _is_text(column: pd.Series) -> bool:
    """Unless most of its values are meant as numbers. Whole ones beside a code like 007 are not."""
    some = column.iloc[:: 1 + len(column) // 1000].str.strip()
    some = some[~some.str.fullmatch(_MISSING, case=False)]
    if not len(some):
        return not column.str.strip().str.fullmatch(_LIKE_A_NUMBER).any()
    numbers = some[some.str.fullmatch(_LIKE_A_NUMBER)]
    has_codes = numbers.str.fullmatch(r"0\d+").any() and numbers.str.fullmatch(r"\d+").all()
    return bool(has_codes or len(numbers) < len(some) / 2)


def _numbers(column: pd.Series, name: str, decimal: str) -> Array:
    # With a decimal comma, a point groups digits or is a mistake, and must not pass for a mark.
    cells = column if decimal == "." else column.str.translate(str.maketrans(",.", ".,"))
    values = np.fromiter(map(_number, cells.to_numpy()), float, len(cells))
    if not (bad := np.flatnonzero(~np.isfinite(values))).size:
        return values
    cell = column.iloc[bad[0]].strip()
    found = f"holds {cell!r:.40}, which is no plain, finite number" if cell else "is empty"
    others = f" ({len(bad) - 1:,} more of its cells are bad)" if len(bad) > 1 else ""
    remedy = "Mend it, or give the column to --text to leave it out of the fit"
    if np.isfinite(_number(cell.replace(",", "."))):
        remedy = f"If its decimal mark is {'a comma' if decimal == '.' else 'a point'}, give "
        remedy += f"--decimal {',' if decimal == '.' else '.'}"
    elif bad.tolist() == [0] and cell:
        remedy += ". If that row is the header, give --skip with the number of lines above it"
    raise ValueError(
        f"in row {column.index[bad[0]]}, the column {name!r} {found}{others}. {remedy}"
    )


def _number(cell: str) -> float:
    """Python's own reading is exact to the last bit, but takes 1_000 for a number too."""
    try:
        return np.nan if "_" in cell else float(cell)
    except ValueError:
        return np.nan


def _is_whole(values: Array) -> bool:
    return bool(np.all(values == np.round(values)))


def _counts_rows(values: Array) -> bool:
    return len(values) > 2 and _is_whole(values) and bool(np.all(np.diff(values) == 1))
