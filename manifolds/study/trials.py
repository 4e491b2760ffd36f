"""One trial: its identity, its random stream and its execution."""

import inspect
import math
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from manifolds._common import thread_pools
from manifolds.convergence.seeds import digest, named_rng
from manifolds.study.plan import Row, Sweep


@dataclass(frozen=True)
class Trial:
    """`key` names what is computed, not who asked for it, so experiments share equal trials."""

    key: str
    function: Any
    point: Row
    repeat: int
    stream: tuple[object, ...]

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.point.items())
        return f"{self.function.__name__}({arguments}), repeat {self.repeat}"


@dataclass(frozen=True)
class Outcome:
    """The rows of a trial, or the traceback of its crash."""

    key: str
    rows: list[Row] = field(default_factory=list)
    crash: str = ""


def trials_of(sweep: Sweep, seed: int) -> Iterator[Trial]:
    assert sweep.trial is not None, "a stored sweep cannot be run"
    # The file's name, since `__module__` is "__main__" when a script runs by itself.
    name = (Path(inspect.getfile(sweep.trial)).name, sweep.trial.__qualname__)
    for point, repeats in zip(sweep.points, sweep.repeats, strict=True):
        sample = {key: value for key, value in point.items() if key not in sweep.method}
        for repeat in range(repeats):
            stream = (seed, sample, repeat)
            yield Trial(digest(name, point, stream).hex()[:20], sweep.trial, point, repeat, stream)


def execute(trial: Trial) -> Outcome:
    """Run on one thread, which makes rounding the same for any number of jobs. A warning
    becomes a column of the rows."""
    try:
        with thread_pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("always", RuntimeWarning)
            rows = trial.function(named_rng(*trial.stream), **trial.point)
        if not rows:
            raise ValueError("the trial returned no rows")
        warning = {"warning": str(caught[0].message)} if caught else {}
        return Outcome(trial.key, [_scalars(row) | warning for row in rows])
    except (Exception, SystemExit):
        return Outcome(trial.key, crash=traceback.format_exc().strip())


def _scalars(row: Row) -> Row:
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in row.items()}
    for name, value in plain.items():
        if not (
            isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value))
        ):
            raise ValueError(f"the trial returned {name}={value!r}, not text or a finite number")
    return plain
