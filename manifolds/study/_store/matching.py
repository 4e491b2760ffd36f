"""Each stored row is traced to the trial of the plan that wrote it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from manifolds.study._plan import Sweep, UsageError
from manifolds.study._store.rows import ROUNDING
from manifolds.study._store.sheets import REMEDY


def traced(rows: pd.DataFrame, sweeps: Sequence[Sweep]) -> pd.DataFrame:
    """The rows, with their settings as exact as the plan has them. One that no trial can have
    written is refused by its number, which is its index."""
    by_name = {sweep.name: sweep for sweep in sweeps}
    _refuse(rows, ~rows["sweep"].isin(list(by_name)), "sweep")
    parts = [_of_sweep(own, by_name[name]) for name, own in rows.groupby("sweep")]
    return pd.concat(parts).sort_index() if parts else rows


def _of_sweep(rows: pd.DataFrame, sweep: Sweep) -> pd.DataFrame:
    rows = rows.copy()
    for name in dict.fromkeys(key for point in sweep.points for key in point):
        # Where only some points have a setting, the others' trials may return it as a result.
        given = [point[name] for point in sweep.points if name in point]
        rows[name] = _as_planned(rows, name, set(given), strict=len(given) == len(sweep.points))
    repeats = set(range(max(sweep.repeats, default=0)))
    return rows.assign(repeat=_as_planned(rows, "repeat", repeats, strict=True))


def _as_planned(rows: pd.DataFrame, name: str, planned: set, strict: bool) -> pd.Series:
    """A column, with what a spreadsheet has rounded put back. If `strict`, it may hold nothing
    but the planned values."""
    if name not in rows:
        if strict:
            raise UsageError(f"the column {name!r} is missing")
        return pd.Series(np.nan, rows.index)
    if any(isinstance(value, str) for value in planned):
        _refuse(rows, strict & ~rows[name].fillna("").isin(planned), name)
        return rows[name]
    cells, values = pd.to_numeric(rows[name], errors="coerce"), np.array(list(planned), float)
    restored = {}
    for cell in cells[~cells.isin(planned)].dropna().unique():
        gaps = np.abs(values - cell)
        # Rounded to between two close settings, a cell could be either.
        if gaps.min() <= ROUNDING * abs(cell) and np.sum(gaps <= 10 * gaps.min()) == 1:
            restored[cell] = values[gaps.argmin()]
    cells = cells.replace(restored) if restored else cells
    _refuse(rows, strict & ~cells.isin(planned), name)
    return cells if strict or restored else rows[name]


def _refuse(rows: pd.DataFrame, wrong: pd.Series, name: str) -> None:
    if not wrong.any():
        return
    line = wrong.idxmax()
    cell = rows.at[line, name]
    found = f"its {name!r} is empty" if pd.isna(cell) else f"no trial has {name} = {cell}"
    raise UsageError(f"row {line} is not one that the run wrote, as {found}; {REMEDY}")
