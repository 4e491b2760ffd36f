"""Picking a series out of stored rows."""

import numpy as np
import pandas as pd

from manifolds._common import Array
from manifolds.study._plan import Row, Section, Series, Sweep, UsageError
from manifolds.study._plan.section import sweeps_of
from manifolds.study._plan.sweep import is_repeated

_ROUNDING = 5e-6  # by which a number in a series' `where` may miss a setting, as if to six digits


def select(rows: pd.DataFrame, where: Row) -> pd.DataFrame:
    return rows[matches(rows, where)]


def matches(rows: pd.DataFrame, where: Row, exact: bool = False) -> np.ndarray:
    """Unless it must be `exact`, a number matches the nearest one in its column, if that may be
    the same after rounding."""
    keep = np.full(len(rows), where.keys() <= set(rows.columns))
    for name, value in sorted(where.items(), key=lambda item: not isinstance(item[1], str)):
        if not keep.any():
            break
        if isinstance(value, str):  # a file does not tell an empty text from none
            keep &= (rows[name] == value if value else rows[name].isna()).to_numpy()
        else:
            slack = 0.0 if exact else abs(value) * (1e-10 if value == round(value) else _ROUNDING)
            gaps = np.abs(numbers(rows, name) - value)
            keep &= gaps <= np.nanmin(gaps[keep], initial=slack)
    return keep


def with_units(rows: pd.DataFrame, sweep: Sweep) -> pd.DataFrame:
    """A sweep's rows, with the independent unit of each as its `repeat`."""
    if is_repeated(sweep):
        return rows
    has_draws = "draw" in rows and rows["draw"].notna().all()
    return rows.assign(repeat=rows["draw"] if has_draws else rows.index)


def rows_of(rows: pd.DataFrame, section: Section) -> pd.DataFrame:
    """Those of its sweeps, `with_units`."""
    return pd.concat([with_units(select(rows, {"sweep": x.name}), x) for x in sweeps_of(section)])


def numbers(rows: pd.DataFrame, column: str) -> Array:
    if column not in rows and len(rows):
        raise UsageError(f"the column {column!r} is missing")
    try:
        return np.asarray(rows.get(column, []), dtype=float)
    except ValueError as error:
        raise UsageError(f"the column {column!r} must hold numbers: {error}") from error


def grouped(rows: pd.DataFrame, series: Series) -> tuple[Array, list[Array]]:
    """The distinct values of x from its start on, and at each a value of y for each repeat.

    Rows of one repeat share its sample, so they count once, by their mean.
    """
    chosen = matches(rows, series.where)
    if not chosen.any():
        return np.empty(0), []
    repeats, x, y = (numbers(rows, name)[chosen] for name in ("repeat", series.x, series.y))
    for name, cells in (series.x, x), (series.y, y):
        if not (finite := np.isfinite(cells)).all():
            line = rows.index[chosen][~finite][0]
            raise UsageError(f"row {line} has no finite number in the column {name!r}")
    # Sorted by repeat, so that repeats pair up by their place whatever the order of the rows.
    units, unit_of_row = np.unique(np.column_stack([x, repeats]), axis=0, return_inverse=True)
    means = np.bincount(unit_of_row.ravel(), y) / np.bincount(unit_of_row.ravel())
    sizes, starts = np.unique(units[:, 0], return_index=True)
    first = (
        0 if series.start is None else int(np.searchsorted(sizes, series.start * (1 - _ROUNDING)))
    )
    return sizes[first:], np.split(means, starts[1:])[first:]


def as_errors(groups: list[Array]) -> list[Array]:
    """What `fit_rate` takes: a trial that is not repeated is exact."""
    return [group[0] for group in groups] if all(len(g) == 1 for g in groups) else groups
