"""Trials in parallel, carried on past the death of a worker."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from itertools import islice

from joblib import delayed

from manifolds.study._processes import pool
from manifolds.study._run.memory import at_once
from manifolds.study._run.trials import Outcome, Trial, execute

_DIED = "its worker process died, also with no other trial running (out of memory, or a segfault)"


Runner = Callable[[Sequence[Trial]], Generator[Outcome, None, None]]


def run_trials(trials: Sequence[Trial], jobs: int, run: str) -> Generator[Outcome, None, None]:
    """On this machine: the small trials on all `jobs`, and then the large ones a few at a time."""
    if jobs > 1:
        pack(trials)
    groups: dict[int, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(at_once(trial, jobs), []).append(trial)
    for most in sorted(groups, reverse=True):
        yield from surviving(partial(_run_here, jobs, run, most), groups[most])


def pack(trials: Iterable[Trial]) -> None:
    """Before any is sent, so that what cannot be is refused at once."""
    for trial in trials:
        for parcel in trial.function, *trial.sources.values():
            _ = parcel.packed


def surviving(
    run: Callable[[Iterator[Trial]], Iterable[Outcome]], trials: Iterable[Trial]
) -> Generator[Outcome, None, None]:
    """One outcome for each trial, in any order, though `run` breaks when a worker dies."""
    pending = {trial.key: trial for trial in trials}
    while pending:
        started: list[Trial] = []
        try:
            for outcome in run(_noted(list(pending.values()), started)):
                del pending[outcome.key]
                yield outcome
        except BrokenExecutor:
            # joblib does not say whose worker died, so each trial then in flight runs alone.
            suspects = [trial for trial in started if trial.key in pending]
            for trial in suspects or list(islice(pending.values(), 1)):
                del pending[trial.key]
                try:
                    (outcome,) = run(iter([trial]))
                except BrokenExecutor:
                    outcome = Outcome(trial.key, crash=_DIED)
                yield outcome


def _run_here(jobs: int, run: str, most: int, trials: Iterator[Trial]) -> Iterable[Outcome]:
    return pool(jobs, run, most)(map(delayed(execute), trials))


def _noted(trials: list[Trial], started: list[Trial]) -> Iterator[Trial]:
    for trial in trials:
        started.append(trial)
        yield trial
