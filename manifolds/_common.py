"""What every subpackage uses: the array type, the warning, argument checks and thread pools."""

import math
from collections.abc import Collection
from functools import cache
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[np.float64]


class ManifoldWarning(UserWarning):
    """A result was computed, but there is a reason to distrust it."""


class OutOfReach(ValueError):
    """One solver cannot serve this input; another may."""


def check_count(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, got {name}={value!r}")
    return int(value)


def check_positive(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a positive, finite number, got {name}={value!r}")
    return float(value)


def check_between(name: str, value: object, low: float, high: float = math.inf) -> float:
    """Accept a finite number from `low` to `high`, both included."""
    if not isinstance(value, Real) or not (math.isfinite(value) and low <= float(value) <= high):
        span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"of at least {low:g}"
        raise ValueError(f"{name} must be a finite number {span}, got {name}={value!r}")
    return float(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


@cache
def thread_pools() -> ThreadpoolController:
    """Those of the libraries loaded so far. Finding them takes milliseconds, so it is done once."""
    return ThreadpoolController()
