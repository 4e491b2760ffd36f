"""A user's samples, with the columns that describe them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from manifolds._common import Array

MAX_ROWS, MAX_NUMBERS = 1_000_000, 100_000_000  # a fit of either takes about 5 GB


@dataclass(frozen=True)
class Options:
    """Those of the command that say how to read its file."""

    colour: str | None = None
    views: str | None = None
    text: Sequence[str] = ()
    numbers: Sequence[str] = ()
    header: bool | None = None
    skip: int = 0
    separator: str | None = None
    decimal: str = "."
    array: str | None = None

    @property
    def carried(self) -> list[str]:
        """The columns that an option takes out of the fit."""
        return [name for name in (*self.text, self.colour, self.views) if name is not None]


@dataclass(frozen=True)
class Table:
    """`numbers` is what is fitted, and `fitted` says in words where it came from. The columns that
    are `carried` through hold strings, and are indexed by the rows' numbers in the file."""

    numbers: Array | list[Array]
    fitted: str
    carried: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    def grouped(self, name: str) -> "Table":
        """A sample for each value of that column, in the order in which they first come."""
        assert isinstance(self.numbers, np.ndarray)
        if self.numbers.ndim == 3:
            raise ValueError("its array has the views already, so --views is not needed")
        keys = self.carried[name].str.strip()
        if (keys == "").any():
            raise ValueError(f"row {(keys == '').idxmax()} names no sample in the column {name!r}")
        samples = pd.factorize(keys)[0]
        order, ends = np.argsort(samples, kind="stable"), np.cumsum(np.bincount(samples))[:-1]
        cells = np.split(self.carried.to_numpy(object)[order], ends)
        joined = [["; ".join(dict.fromkeys(column)) for column in each.T] for each in cells]
        carried = pd.DataFrame(joined, columns=self.carried.columns)
        carried[name] = keys.unique()
        return Table(np.split(self.numbers[order], ends), self.fitted, carried, self.notes)


def check_size(rows: int, numbers: int) -> None:
    for count, most, what in ((rows, MAX_ROWS, "rows"), (numbers, MAX_NUMBERS, "cells")):
        if count > most:
            raise ValueError(f"it has over {most:,} {what}, the limit; take a random part of it")


def check_names(wanted: Sequence[str], names: list[str]) -> None:
    for name in wanted:
        if name not in names:
            raise ValueError(f"it has no column {name!r}; it has {listed(names)}")
        if names.count(name) > 1:
            raise ValueError(f"it has {names.count(name)} columns {name!r}; rename them")


def listed(names: Sequence[str]) -> str:
    """All of a few, and of many the first and the last, where a stray one would be."""
    quoted = [f"{name!r:.40}" for name in names]
    return ", ".join(quoted if len(names) <= 10 else [*quoted[:5], "…", *quoted[-4:]]) or "none"
