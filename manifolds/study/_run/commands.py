"""What `run` and `report` do to a folder, and what they say of it."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from io import TextIOWrapper
from pathlib import Path

from joblib import cpu_count
from rich.console import Console
from threadpoolctl import threadpool_limits

from manifolds._common import require_extra
from manifolds.study._plan import Row, UsageError
from manifolds.study._report import tables
from manifolds.study._report.findings import Findings, tally
from manifolds.study._report.pages import write_report
from manifolds.study._report.verdicts import contradicts
from manifolds.study._run.runner import run_sweeps
from manifolds.study._run.workers import Runner, run_trials
from manifolds.study._store.folder import existing_folders, locked
from manifolds.study._store.record import Record
from manifolds.study._store.sheets import REMEDY

_SHOWN = 10  # crashes, and warnings


def exit_status(program: str, action: Callable[[], int]) -> int:
    """That of `action`, or with one line on why: 1 for an unfinished run, 2 for bad usage and 130
    for Ctrl-C."""
    if isinstance(sys.stdout, TextIOWrapper):  # whose encoding may lack φ, if it is redirected
        sys.stdout.reconfigure(errors="backslashreplace")
    rest = "the same command finishes the rest"
    try:
        # Planning and judging make many small products. On a machine that is busy, BLAS's threads
        # wait for each other at each, which makes the plan for a mesh ten times slower.
        with threadpool_limits(limits=1):
            return action()
    except UsageError as error:
        status, message = 2, str(error)
    except BrokenExecutor:
        status, message = 1, f"a worker died while drawing; {rest}"
    except OSError as error:
        status, message = 1, f"{error}; once that is mended, {rest}"
    except KeyboardInterrupt:
        status, message = 130, f"interrupted; {rest}"
    print(f"{program}:", *message.splitlines(), file=sys.stderr)
    return status


def run_study(
    run: Path,
    records: Sequence[Record],
    command: str,
    jobs: int | None,
    console: Console,
    scheduler: str | None = None,
    scripts: Sequence[Path] = (),
) -> int:
    """The exit status speaks for these experiments alone; the report covers the whole folder.
    The workers of a `scheduler` get the modules that `scripts` import."""
    jobs, names = jobs or cpu_count(), {record.name for record in records}
    with _runner(jobs, scheduler, scripts) as runner:
        try:
            run.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise UsageError(f"cannot make the folder {run}: {error.strerror}") from error
        with locked(run):
            run_sweeps(run, records, command, runner, console)
            found = write_report(run, jobs, redraw=names)
    return _summarise(run, [each for each in found if each.record.name in names], console)


def _runner(
    jobs: int, scheduler: str | None, scripts: Sequence[Path]
) -> AbstractContextManager[Runner]:
    if scheduler is None:
        return nullcontext(partial(run_trials, jobs=jobs))
    require_extra("--scheduler", "cluster", UsageError)
    from manifolds.study._run.cluster import connected

    return connected(scheduler, scripts)


def report_study(run: Path, jobs: int | None, console: Console) -> int:
    existing_folders(run)  # before the lock, which would leave a file in a mistyped folder
    with locked(run):
        found = write_report(run, jobs or cpu_count())
    return _summarise(run, found, console)


def _summarise(run: Path, found: list[Findings], console: Console) -> int:
    for each in found:
        counts = ", ".join(f"{count} {name}" for name, count in tally(each.lines).items())
        console.print(f"{each.record.name}: {counts or 'no claims'}")
        if each.folder.has_edited_rows(each.record):
            console.print(
                f"  warning: {each.folder.path / 'trials.csv'} has changed since the run wrote it, "
                f"and is judged as it stands; if a spreadsheet rounded it, {REMEDY}"
            )
        headlines = {section.name for section in each.record.sections if section.headline}
        for line in each.lines:
            if (
                contradicts(line)
                or line["verdict"] == "inconclusive"
                or line["section"] in headlines
                or (line in each.unjudged and not each.missing)
            ):
                console.print(f"  {_in_words(line)}")
        for section in (x for x in each.record.sections if x.headline):
            for warning in each.warnings_of(section).unique()[:_SHOWN]:
                console.print(f"  warning: {warning}")
        for trial, trace in list(each.record.crashes.items())[:_SHOWN]:
            console.print(f"  crashed: {trial}: {trace.splitlines()[0]}")
        if each.missing:
            console.print(
                f"  {each.missing} trials crashed or have not run; the report lists crashes"
            )
    console.print(f"report: {run / 'report.html'}")
    return int(not all(each.is_sound for each in found))


def _in_words(line: Row) -> str:
    claim = f"{line['claim']}, on {line['manifold']}" if line["manifold"] else line["claim"]
    found = f"{tables.number(line['measured'])} ({tables.interval(line)})"
    if not line["verdict"]:
        return f"{claim}: {found if tables.interval(line) else line['note']}"
    return f"{line['verdict']}: {claim}: measured {found}, predicted {tables.prediction(line)}"
