"""Bring a run's folder up to date with its plans, computing only the trials that it lacks."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from manifolds._common import write_file
from manifolds.study._plan import Row
from manifolds.study._plan.section import sweeps_of
from manifolds.study._report.pages import is_generated
from manifolds.study._run.trials import Outcome, Trial, trials_of
from manifolds.study._run.workers import Runner
from manifolds.study._store.folder import FORMAT, Folder, folders
from manifolds.study._store.record import Record


class _Part:
    """An experiment during a run: its folder, and the trials that each of its sweeps needs."""

    def __init__(self, run: Path, record: Record) -> None:
        self.record, self.folder = record, Folder(run / record.name)
        origin = record.seed, record.environment.get("device", "")
        self.sweeps = {x.name: list(trials_of(x, *origin)) for x in sweeps_of(*record.sections)}
        self.trials = {trial.key: trial for trials in self.sweeps.values() for trial in trials}

    def open(self, console: Console) -> None:
        """Claim the folder, first moving aside whatever other code or another seed left there."""
        path = self.folder.path
        old = self.folder.read_record() if self.folder.has_record else None
        if not (origin := self._foreign(old) if old else "other code"):
            for section in (
                old.drawn_sections() if old else ()
            ):  # its files would not match the new rows
                for suffix in ("pdf", "png", "csv", "md", "tex"):
                    (path / f"{section.name}.{suffix}").unlink(missing_ok=True)
        elif path.exists() and any(path.glob("[!.]*")):
            console.print(f"{path} holds rows from {origin}; moved to {self.folder.supersede()}")
        self.folder.write_record(self.record)
        for notice in self.record.notices:
            console.print(f"{self.record.name}: {notice}")

    def _foreign(self, old: Record) -> str:
        """Where the stored rows came from, if this run cannot build on them."""
        if old.seed != self.record.seed:
            return f"seed {old.seed}"
        for name, digest in old.files.items():
            if self.record.files.get(name, digest) != digest:
                return f"an earlier {name}"
        if old.code != self.record.code:
            return "other code"
        # As in a clone of kept results. `trials.csv` is written anew from the journal.
        if old.outline.get("rows") and not self.folder.has_journal:
            return "a run with no journal"
        return ""

    def export(self, finished: dict[str, list[Row]], crashes: dict[str, str]) -> None:
        """Write the rows in the plan's order, whatever the order in which they were computed."""
        rows = [
            {"sweep": name, **trial.point, "repeat": trial.repeat, **row}
            for name, trials in self.sweeps.items()
            for trial in trials
            for row in finished.get(trial.key, [])
        ]
        own = {str(trial): crashes[key] for key, trial in self.trials.items() if key in crashes}
        self.folder.write_rows(rows, replace(self.record, crashes=own))


def run_sweeps(
    run: Path, records: Sequence[Record], command: str, runner: Runner, console: Console
) -> None:
    """Run experiments that share one seed. The caller holds the folder's lock."""
    first = records[0]
    finished: dict[str, list[Row]] = {}
    for folder in folders(run):
        stored = folder.read_record()
        if stored.seed == first.seed and stored.code in {record.code for record in records}:
            finished |= folder.read_journal()
    parts = [_Part(run, record) for record in records]
    readme = ["README.md"] if is_generated(run / "README.md") else []
    for name in ("claims.csv", "report.html", *readme):  # or a stopped run leaves old verdicts
        (run / name).unlink(missing_ok=True)
    for part in parts:
        part.open(console)
        borrowed = (part.trials.keys() & finished.keys()) - part.folder.read_journal().keys()
        part.folder.append({key: finished[key] for key in sorted(borrowed)})
        part.export(finished, {})
    manifest = {"format": FORMAT, "command": command, "seed": first.seed, "preset": first.preset}
    versions = {k: v for record in records for k, v in record.environment["versions"].items()}
    manifest |= {"code": first.code, **first.environment, "versions": versions}
    write_file(run / "manifest.json", json.dumps(manifest, indent=2) + "\n")

    trials = {key: trial for part in parts for key, trial in part.trials.items()}
    # Keys are hashes, so their order mixes cheap and dear trials and steadies the time remaining.
    todo = [trials[key] for key in sorted(trials.keys() - finished.keys())]
    todo.sort(key=lambda trial: not trial.slow)
    console.print(f"{len(trials)} trials: {len(trials) - len(todo)} reused, {len(todo)} to run")
    crashes: dict[str, str] = {}
    try:
        _compute(todo, parts, finished, crashes, runner, console)
    finally:
        for part in parts:
            part.export(finished, crashes)


def _compute(
    todo: list[Trial],
    parts: list[_Part],
    finished: dict[str, list[Row]],
    crashes: dict[str, str],
    runner: Runner,
    console: Console,
) -> None:
    on_device = {key for part in parts for key, trial in part.trials.items() if trial.device}
    columns = [*Progress.get_default_columns(), TextColumn("left,"), TimeElapsedColumn()]
    bar = Progress(*columns, TextColumn("gone,"), MofNCompleteColumn(), console=console)
    with bar, closing(runner(todo)) as outcomes:
        task = bar.add_task("trials", total=len(todo), visible=bool(todo))
        for outcome in outcomes:
            if crash := outcome.crash or _on_another_device(outcome, on_device, finished):
                crashes[outcome.key] = crash
            else:
                for part in parts:
                    if outcome.key in part.trials:
                        part.folder.append({outcome.key: outcome.rows})
                finished[outcome.key] = outcome.rows
            bar.advance(task)


def _on_another_device(outcome: Outcome, keys: set[str], finished: dict[str, list[Row]]) -> str:
    """Why its rows cannot join the finished ones of those `keys`, as among unlike workers."""
    if outcome.key not in keys:
        return ""
    own = outcome.rows[0]["device"]
    first = next((finished[key][0]["device"] for key in keys if key in finished), own)
    return "" if own == first else f"it ran on {own}, and the other trials on {first}"
