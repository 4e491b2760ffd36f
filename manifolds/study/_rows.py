"""Picking a series out of stored rows."""

import numpy as np
import pandas as pd

from manifolds._common import Array
from manifolds.study._plan import Row, Series, UsageError


def select(rows: pd.DataFrame, where: Row) -> pd.DataFrame:
    return rows[matches(rows, where)]


def matches(rows: pd.DataFrame, where: Row) -> np.ndarray:
    """A fraction matches to the six digits that a spreadsheet may leave of it."""
    keep = np.full(len(rows), where.keys() <= set(rows.columns))
    for name, value in where.items() if keep.any() else ():
        if isinstance(value, str):
            keep &= (rows[name] == value).to_numpy()
        else:
            slack = abs(value) * (1e-10 if value == round(value) else 5e-6)
            keep &= np.abs(numbers(rows, name) - value) <= slack
    return keep


def numbers(rows: pd.DataFrame, column: str) -> Array:
    if column not in rows and len(rows):
        raise UsageError(f"the column {column!r} is missing")
    try:
        return np.asarray(rows.get(column, []), dtype=float)
    except ValueError as error:
        raise UsageError(f"the column {column!r} must hold numbers: {error}") from error


def grouped(rows: pd.DataFrame, series: Series) -> tuple[Array, list[Array]]:
    """The distinct values of x, ascending, and the values of y at each."""
    chosen = matches(rows, series.where)
    if not chosen.any():
        return np.empty(0), []
    # Repeats pair up by their place, also where a spreadsheet has sorted the rows.
    places = np.flatnonzero(chosen)[np.argsort(numbers(rows, "repeat")[chosen], kind="stable")]
    x, y = numbers(rows, series.x)[places], numbers(rows, series.y)[places]
    if not np.isfinite([x, y]).all():
        raise UsageError(f"the column {series.x!r} or {series.y!r} has an empty cell")
    sizes = np.unique(x)
    return sizes, [y[x == size] for size in sizes]


def as_errors(groups: list[Array]) -> list[Array]:
    """What `fit_rate` takes: a trial that is not repeated is exact."""
    return [group[0] for group in groups] if all(len(g) == 1 for g in groups) else groups
