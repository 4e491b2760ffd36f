"""One trial: its identity, its random stream and its execution."""

import atexit
import gc
import inspect
import math
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import parent_process
from pathlib import Path

import numpy as np

from manifolds._common import thread_pools
from manifolds._layout import as_in_clone
from manifolds._user_files import Source, describe
from manifolds.convergence._seeds import digest, named_rng
from manifolds.study._plan import Row, Sweep
from manifolds.study._store.provenance import device_name

LONG = 60.0  # seconds, after which a trial is named


@dataclass(frozen=True)
class Trial:
    """`key` names what is computed, not who asked for it, so experiments share equal trials."""

    key: str
    function: Callable[..., Row | list[Row]]
    point: Row
    repeat: int
    stream: tuple[object, ...]
    slow: bool = False
    device: str = ""  # that of the machine which plans it, if it uses one

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.point.items())
        return f"{inspect.unwrap(self.function).__name__}({arguments}), repeat {self.repeat}"


@dataclass(frozen=True)
class Outcome:
    """The rows of a trial, or its crash: one line, and then the traceback."""

    key: str
    rows: list[Row] = field(default_factory=list)
    crash: str = ""


def trials_of(sweep: Sweep, seed: int, device: str = "") -> Iterator[Trial]:
    assert sweep.trial is not None, "a stored sweep cannot be run"
    name = _full_name(inspect.unwrap(sweep.trial))
    for point, repeats in zip(sweep.points, sweep.repeats, strict=True):
        # A user's name stays out of the seed, so that a shape in other units sees the same draws.
        own = {key: value.digest for key, value in point.items() if isinstance(value, Source)}
        sample = {
            k: "own" if k in own else v for k, v in point.items() if k not in sweep.same_sample
        }
        for repeat in range(repeats):
            stream = (seed, sample, repeat)
            key = digest(name, point, own, stream).hex()[:20]
            yield Trial(key, sweep.trial, point, repeat, stream, sweep.slow, device)


def _full_name(function: Callable[..., object]) -> tuple[str, str]:
    """With its package, since two folders may have files of one name."""
    if function.__module__ == "__main__":  # a script that runs by itself
        return Path(inspect.getfile(function)).stem, function.__qualname__
    return as_in_clone(function.__module__), function.__qualname__


def execute(trial: Trial) -> Outcome:
    """Run on one thread, which makes rounding the same for any number of jobs. A warning
    becomes a column of the rows, as does the device."""
    _freeze_imports()
    notice = threading.Timer(LONG, _name_aloud, [trial])
    notice.daemon = True
    notice.start()
    try:
        with thread_pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("always", RuntimeWarning)
            rows = trial.function(named_rng(*trial.stream), **trial.point)
        rows = [rows] if isinstance(rows, Mapping) else rows
        if not (isinstance(rows, list) and rows and all(isinstance(x, Mapping) for x in rows)):
            raise ValueError(f"the trial must return a dict or a list of them, not {rows!r:.60}")
        warning = {"warning": str(caught[0].message)} if caught else {}
        device = {"device": device_name()} if trial.device else {}
        scalars = [_scalars(row) | device for row in rows]
        for row in scalars:
            _check_settings(row, trial)
        return Outcome(trial.key, [row if "warning" in row else row | warning for row in scalars])
    except (Exception, SystemExit) as error:
        line = describe(error, inspect.getfile(inspect.unwrap(trial.function)))
        return Outcome(trial.key, crash=f"{line}\n{traceback.format_exc().strip()}")
    finally:
        notice.cancel()


def _name_aloud(trial: Trial) -> None:
    print(f"still running after {LONG:g} s: {trial}", file=sys.stderr, flush=True)


@cache
def _freeze_imports() -> None:
    """Or each of a worker's collections walks all that its first trial has imported."""
    if parent_process():
        gc.freeze()
        # Or what they hold outlives the interpreter, and libigl prints a page about leaks.
        atexit.register(gc.unfreeze)


def _scalars(row: Row) -> Row:
    plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in row.items()}
    for name, value in plain.items():
        if not (
            isinstance(value, str) or (isinstance(value, int | float) and math.isfinite(value))
        ):
            raise ValueError(f"the trial returned {name}={value!r}, not text or a finite number")
    return plain


def _check_settings(row: Row, trial: Trial) -> None:
    """A row is stored under its settings, so it may repeat them and must not change them."""
    if "sweep" in row or row.get("repeat", trial.repeat) != trial.repeat:
        raise ValueError("the trial returned 'sweep' or 'repeat', which the rows use; rename it")
    for name in row.keys() & trial.point.keys():
        found, given = row[name], trial.point[name]
        is_text = isinstance(found, str) or isinstance(given, str)
        if found != given and (is_text or not math.isclose(found, given, rel_tol=1e-6)):
            raise ValueError(
                f"the trial was given {name}={given!r} and returned {name}={found!r}; return it "
                "under another name"
            )
