"""Compute the trials that a run's folder lacks, and hand on each result as its last one ends."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from manifolds.study._plan import Row
from manifolds.study._plan.section import sweeps_of
from manifolds.study._run.trials import Outcome, Trial, TrialMaker
from manifolds.study._run.workers import Runner
from manifolds.study._store.journal import Journal
from manifolds.study._store.record import Record

Finished = tuple[Record, list[Row]]
"""A result with its crashes, and its rows."""


class _Needs:
    """The trials of each of a result's sweeps, and the keys of those that are still `awaited`."""

    def __init__(self, record: Record, maker: TrialMaker) -> None:
        origin = record.seed, record.environment.device
        sweeps = sweeps_of(*record.sections)
        self.record = record
        self.sweeps = {each.name: list(maker.trials_of(each, *origin)) for each in sweeps}
        self.trials = {trial.key: trial for trials in self.sweeps.values() for trial in trials}
        self.awaited = set(self.trials)

    def met(self, finished: Mapping[str, list[Row]], crashes: Mapping[str, str]) -> Finished:
        """The rows are in the plan's order, whatever the order in which they were computed."""
        rows = [
            {"sweep": name, **trial.point, "repeat": trial.repeat, **row}
            for name, trials in self.sweeps.items()
            for trial in trials
            for row in finished.get(trial.key, [])
        ]
        own = {str(trial): crashes[key] for key, trial in self.trials.items() if key in crashes}
        return replace(self.record, crashes=own), rows


def finished_results(
    run: Path, records: Sequence[Record], runner: Runner, console: Console
) -> Generator[Finished, None, None]:
    """About in the order of the `records`. The caller holds the folder's lock."""
    maker, journal = TrialMaker(), Journal(run)
    waiting = [_Needs(record, maker) for record in records]
    trials: dict[str, Trial] = {}
    for each in waiting:
        # Keys are hashes, so their order mixes cheap and dear trials, and steadies the time left.
        trials |= dict(sorted(each.trials.items(), key=lambda item: (not item[1].slow, item[0])))
        each.awaited -= journal.finished.keys()
    todo = [trial for key, trial in trials.items() if key not in journal.finished]
    console.print(f"{len(trials)} trials: {len(trials) - len(todo)} reused, {len(todo)} to run")
    on_device = {key for key, trial in trials.items() if trial.device}
    crashes: dict[str, str] = {}
    yield from (each.met(journal.finished, crashes) for each in waiting if not each.awaited)
    columns = [*Progress.get_default_columns(), TextColumn("left,"), TimeElapsedColumn()]
    bar = Progress(*columns, TextColumn("gone,"), MofNCompleteColumn(), console=console)
    with bar, closing(runner(todo)) as outcomes:
        task = bar.add_task("trials", total=len(todo), visible=bool(todo))
        for outcome in outcomes:
            if crash := outcome.crash or _on_another_device(outcome, on_device, journal.finished):
                crashes[outcome.key] = crash
            else:
                journal.add(outcome.key, outcome.rows)
            bar.advance(task)
            for each in (x for x in waiting if outcome.key in x.awaited):
                each.awaited.remove(outcome.key)
                if not each.awaited:
                    yield each.met(journal.finished, crashes)


def _on_another_device(outcome: Outcome, keys: set[str], finished: dict[str, list[Row]]) -> str:
    """Why its rows cannot join the finished ones of those `keys`, as among unlike workers."""
    if outcome.key not in keys:
        return ""
    own = outcome.rows[0]["device"]
    first = next((finished[key][0]["device"] for key in keys if key in finished), own)
    return "" if own == first else f"it ran on {own}, and the other trials on {first}"
