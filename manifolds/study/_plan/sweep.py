"""What to run."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Row = dict[str, Any]
"""Names with numbers or text: the settings of a trial, or a line of its results."""


@dataclass(frozen=True, init=False)
class Sweep:
    """A trial function, and the settings at which to call it.

    Parameters
    ----------
    name : str
        The `sweep` column of its rows. Sections with one name here must have the same sweep.
    trial : callable
        `trial(rng, **point)` returns a dict of numbers and text, or a list of them. Each becomes a
        row, together with the point and the number of the repeat. It draws only from `rng`.
    points : list of dict
        The settings, which are finite numbers, text or cases.
    repeats : int, or list of int
        How often to run each distinct point, or a number for each point. A repeat is the
        independent unit, however many rows it gives. Only a sweep that runs each trial once may
        hold several draws in one, which it numbers in a column `draw`.
    same_sample : sequence of str, optional
        Points that differ only in these keys get the same `rng`.
    slow : bool, default False
        Start these trials first, or the other cores would wait for the last of them.
    counted : bool, default False
        Its samples are counted, so a large m in a point takes no more memory than a small one.

    Examples
    --------
    >>> from manifolds.study import Sweep
    >>> def trial(rng, m):
    ...     return {"error": abs(rng.normal(size=m).mean())}
    >>> Sweep("means", trial, [{"m": m} for m in (10, 100, 1000)], repeats=20).repeats
    [20, 20, 20]
    """

    name: str
    trial: Callable[..., Row | list[Row]] | None  # None once it is stored
    points: list[Row]
    repeats: list[int]
    same_sample: Sequence[str]
    slow: bool
    counted: bool

    def __init__(
        self,
        name: str,
        trial: Callable[..., Row | list[Row]] | None,
        points: list[Row],
        repeats: int | list[int],
        same_sample: Sequence[str] = (),
        slow: bool = False,
        counted: bool = False,
    ) -> None:
        points = [plain_row(point, f"the sweep {name} has") for point in points]
        if isinstance(repeats, int | np.integer):
            distinct: dict[frozenset, Row] = {}
            for point in points:
                distinct.setdefault(frozenset(point.items()), point)
            points = list(distinct.values())
            repeats = [int(repeats)] * len(points)
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(name=name, trial=trial, points=points, repeats=repeats)
        vars(self).update(same_sample=same_sample, slow=slow, counted=counted)
        self.__post_init__()

    def __post_init__(self) -> None:
        if len(self.points) != len(self.repeats):
            raise ValueError(f"the sweep {self.name} needs a number of repeats for each point")
        for point in self.points:  # a stored sweep comes here without `__init__`
            plain_row(point, f"the sweep {self.name} has")


def plain_row(row: Row, subject: str) -> Row:
    """With Python's numbers for NumPy's. It refuses what a file of rows cannot hold."""
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in row.items()}
    for name, value in plain.items():
        is_number = isinstance(value, int | float) and math.isfinite(value)
        if not (is_number or isinstance(value, str)):
            raise ValueError(f"{subject} {name}={value!r:.60}, not text or a finite number")
    return plain


def is_repeated(sweep: Sweep) -> bool:
    return any(count > 1 for count in sweep.repeats)


def agrees(point: Row, where: Row) -> bool:
    """Whether the two have the same value for every key that they share."""
    return all(point.get(key, value) == value for key, value in where.items())
