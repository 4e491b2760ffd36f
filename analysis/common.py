"""The names and the small helpers that nearly every result uses."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from manifolds import Manifold
from manifolds.study import Case, Key

Array = NDArray[np.float64]
Row = dict[str, Any]
"""The settings of a trial, or a line of its results."""
Settings = Mapping[str, Any]
"""A preset, as `--set` has changed it."""
Cases = Sequence[Case]

FIT_KEYS = ("t", "modes", "time", "alpha")
"""The settings that shape a fit and not its sample. Bandwidths are compared on the same points."""
ERROR_NAMES = {"values": "eigenvalues", "sup": "sup norm", "l2": "L² norm", "heat": "heat kernel"}
"""The columns that hold a relative error, and their names in a figure."""
QUERIES = 100
"""Samples at which an error is taken: few enough to be cheap, and as many at every m."""
GAP = 0.15
"""On real samples, eigenvalues that are closer than this share count as one eigenspace. The torus
has 0.1613 and 0.1621, whose separate eigenfunctions no feasible m resolves."""
EQUAL = 1e-6
"""Eigenvalues that are closer than this share repeat."""

SIZES = Key("numbers of real samples", 100, 30_000)
SAMPLES = Key("the number of real samples", 100, 30_000)
REPEATS = Key("repeats", 2, 1000)


class Fit(NamedTuple):
    """A bandwidth, a number of views, and a number of modes that ends an eigenspace."""

    t: float
    n: int
    modes: int

    def point(self, case: Case, m: int, **more: Any) -> Row:
        """The settings of a trial with m samples."""
        return {"manifold": case, "m": m, **self._asdict(), **more}


def recovered(case: Case, n: float) -> Manifold:
    """What n views recover: one, the whole manifold; more, its signal factor."""
    return case.load().whole if n == 1 else case.load()


def has_nuisance(space: Manifold) -> bool:
    return space.signal_dim < space.dim


def effective_size(m: int) -> float:
    """m / log m, against which the bounds are straight lines."""
    return m / math.log(m)


def significant(value: float, digits: int) -> float:
    """Settings are rounded, so that they print briefly and key the same trial on every machine."""
    return float(f"{value:.{digits}g}")


def brief(row: Row) -> Row:
    """To seven digits, for the trials whose rows fill most of a stored run."""
    return {name: significant(value, 7) for name, value in row.items()}


def with_constant(coordinates: Array) -> Array:
    return np.column_stack([np.ones(len(coordinates)), coordinates])


def with_gap(values: Array) -> Array:
    """A spectrum whose last eigenvalue is known to end an eigenspace, as `eigenspaces` needs it."""
    return np.r_[values, 2 * values[-1]]


def heat_rows(values: Array, vectors: Array, time: float) -> Array:
    """The heat kernel of some modes, from about 200 of the points to all."""
    decay = np.exp(-values[: vectors.shape[1]] * time)
    return (vectors[:: 1 + len(vectors) // 200] * decay) @ vectors.T
