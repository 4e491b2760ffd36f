"""Trials in parallel, carried on past the death of a worker."""

import gc
import os
import signal
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from itertools import islice
from typing import Any

from joblib import Parallel, delayed, parallel_config

from manifolds.study.trials import Outcome, Trial, execute

_DIED = "its worker process died, also with no other trial running (out of memory, or a segfault)"


def pool(jobs: int) -> Parallel:
    """Results come one by one as they end, so that each can be stored at once."""
    with parallel_config("loky", initializer=_serve, initargs=(os.getpid(),)):
        return Parallel(jobs, batch_size=1, return_as="generator_unordered")


def run_trials(trials: Iterable[Trial], jobs: int) -> Generator[Outcome, None, None]:
    """One outcome for each trial, in any order."""
    pending = {trial.key: trial for trial in trials}
    while pending:
        started: list[Trial] = []
        try:
            for outcome in pool(jobs)(_tasks(list(pending.values()), started)):
                del pending[outcome.key]
                yield outcome
        except BrokenExecutor:
            # joblib does not say whose worker died, so each trial then in flight runs alone.
            suspects = [trial for trial in started if trial.key in pending]
            for trial in suspects or list(islice(pending.values(), 1)):
                del pending[trial.key]
                yield _alone(trial, jobs)


def _tasks(trials: list[Trial], started: list[Trial]) -> Iterator[Any]:
    for trial in trials:
        started.append(trial)
        yield delayed(execute)(trial)


def _alone(trial: Trial, jobs: int) -> Outcome:
    try:
        (outcome,) = pool(jobs)([delayed(execute)(trial)])
    except BrokenExecutor:
        return Outcome(trial.key, crash=_DIED)
    return outcome


def _serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # or every collection walks all that has been imported

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
