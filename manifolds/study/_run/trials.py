"""One trial: its identity, its random stream and its execution."""

import atexit
import gc
import math
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import parent_process

from manifolds._common import thread_pools
from manifolds._user_files import Source, describe
from manifolds.convergence._seeds import digest, named_rng
from manifolds.study._plan import Case, Row, Sweep, UsageError
from manifolds.study._plan.case import in_seed, without_settings
from manifolds.study._plan.sweep import plain_row
from manifolds.study._run.fingerprint import Inspector
from manifolds.study._run.parcels import Parcel, name_of
from manifolds.study._store.provenance import device_name

LONG = 60.0  # seconds, after which a trial is named


@dataclass(frozen=True)
class Trial:
    """`key` names what is computed, not who asked for it, so results share equal trials.

    `point` has each `Source` as its text alone, and `sources` has the thing itself.
    """

    key: str
    name: str
    function: Parcel
    point: Row
    sources: dict[str, Parcel]
    repeat: int
    stream: tuple[object, ...]
    slow: bool = False
    counted: bool = False
    device: str = ""  # that of the machine which plans it, if it uses one

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.point.items())
        return f"{self.name}({arguments}), repeat {self.repeat}"


@dataclass(frozen=True)
class Outcome:
    """The rows of a trial, or its crash: one line, and then the traceback."""

    key: str
    rows: list[Row] = field(default_factory=list)
    crash: str = ""


class TrialMaker:
    """It serves one run, as it reads each function and each `Source` once."""

    def __init__(self) -> None:
        self._inspector = Inspector()
        self._parcels: dict[int, tuple[object, Parcel]] = {}
        self._streams = self._inspector.fingerprint(named_rng).digest

    def trials_of(self, sweep: Sweep, seed: int, device: str = "") -> Iterator[Trial]:
        function, name = self._parcel(sweep.trial), name_of(sweep.trial)
        for point, repeats in zip(sweep.points, sweep.repeats, strict=True):
            sources = {k: self._parcel(v) for k, v in point.items() if isinstance(v, Source)}
            plain = {k: str(v) if k in sources else v for k, v in point.items()}
            sample = {k: in_seed(v) for k, v in point.items() if k not in sweep.same_sample}
            sample = {k: str(v) if k in sources else v for k, v in sample.items()}
            code = function.digest, self._streams, {k: v.digest for k, v in sources.items()}
            for repeat in range(repeats):
                stream = (seed, sample, repeat)
                key = digest(code, plain, stream, device).hex()[:20]
                how = sweep.slow, sweep.counted, device
                yield Trial(key, name, function, plain, sources, repeat, stream, *how)

    def _parcel(self, thing: object) -> Parcel:
        if id(thing) not in self._parcels:  # the thing is kept, or another could get its id
            sent = without_settings(thing) if isinstance(thing, Case) else thing
            self._parcels[id(thing)] = thing, Parcel(sent, self._inspector)
        return self._parcels[id(thing)][1]


def execute(trial: Trial) -> Outcome:
    """Run on one thread, which makes rounding the same for any number of jobs. A warning
    becomes a column of the rows, as does the device."""
    try:
        function = trial.function.open()
        point = trial.point | {key: each.open() for key, each in trial.sources.items()}
    except UsageError:
        raise
    except Exception as error:
        return _crashed(trial, error)
    _freeze_imports()
    notice = threading.Timer(LONG, _name_aloud, [trial])
    notice.daemon = True
    notice.start()
    try:
        with thread_pools().limit(limits=1), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            warnings.simplefilter("always", RuntimeWarning)
            rows = function(named_rng(*trial.stream), **point)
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
        return _crashed(trial, error)
    finally:
        notice.cancel()


def _crashed(trial: Trial, error: BaseException) -> Outcome:
    return Outcome(trial.key, crash=f"{describe(error)}\n{traceback.format_exc().strip()}")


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
    plain = plain_row(row, "the trial returned")
    return {str(name): str(x) if isinstance(x, str) else x for name, x in plain.items()}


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
