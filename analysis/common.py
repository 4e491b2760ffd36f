"""The names and the small helpers that nearly every result uses."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from manifolds._common import MAX_SAMPLES, Array
from manifolds.convergence._errors import eigenspaces

__all__ = [
    "ERROR_NAMES",
    "FIT_KEYS",
    "MAX_SAMPLES",
    "QUERIES",
    "Array",
    "Names",
    "Row",
    "Settings",
    "among",
    "eigenspaces",
    "tapered",
]

Row = dict[str, Any]
"""The settings of a trial, or a line of its results."""
Settings = Mapping[str, Any]
"""A preset, as `--set` has changed it."""
Names = Sequence[str]
"""Of manifolds."""

FIT_KEYS = ("t", "modes", "time", "alpha")
"""The settings that shape a fit and not its sample. Bandwidths are compared on the same points."""
ERROR_NAMES = {"values": "eigenvalues", "sup": "sup norm", "l2": "L² norm", "heat": "heat kernel"}
"""The columns that hold a relative error, and their names in a figure."""
QUERIES = 100
"""Samples at which an error is taken: few enough to be cheap, and as many at every m."""


def among(manifolds: Names, group: Iterable[str]) -> list[str]:
    """Those of the chosen manifolds that a section runs on."""
    return [each for each in group if each in manifolds]


def tapered(repeats: int, points: Sequence[Row], size: str) -> list[int]:
    """`repeats` at the largest size, and more at the smaller ones, where they are cheap."""
    largest = max((point[size] for point in points), default=1)
    return [round(repeats * math.sqrt(largest / point[size])) for point in points]
