"""What to run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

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
        row, together with the point and the number of the repeat. It is a function at the top
        level of a file, and depends on nothing but its arguments.
    points : list of dict
        The settings.
    repeats : int, or list of int
        How often to run each distinct point, or a number for each point. A repeat is the
        independent unit, however many rows it gives. Only a sweep that runs each trial once may
        hold several draws in one, which it numbers in a column `draw`.
    same_sample : sequence of str, optional
        Points that differ only in these keys get the same `rng`.
    slow : bool, default False
        Start these trials first, or the other cores would wait for the last of them.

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

    def __init__(
        self,
        name: str,
        trial: Callable[..., Row | list[Row]] | None,
        points: list[Row],
        repeats: int | list[int],
        same_sample: Sequence[str] = (),
        slow: bool = False,
    ) -> None:
        if isinstance(repeats, int):
            distinct: dict[frozenset, Row] = {}
            for point in points:
                distinct.setdefault(frozenset(point.items()), point)
            points = list(distinct.values())
            repeats = [repeats] * len(points)
        if len(points) != len(repeats):
            raise ValueError(f"the sweep {name} needs a number of repeats for each point")
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(name=name, trial=trial, points=points, repeats=repeats)
        vars(self).update(same_sample=same_sample, slow=slow)


def is_repeated(sweep: Sweep) -> bool:
    return any(count > 1 for count in sweep.repeats)


def agrees(point: Row, where: Row) -> bool:
    """Whether the two have the same value for every key that they share."""
    return all(point.get(key, value) == value for key, value in where.items())
