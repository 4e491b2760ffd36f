"""What `run` and `report` do to a folder, and what they say of it."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from uuid import uuid4

from joblib import cpu_count
from rich.console import Console
from threadpoolctl import threadpool_limits

from manifolds._common import require_extra
from manifolds.study._plan import Row, UsageError
from manifolds.study._report import tables
from manifolds.study._report.answers import report_order
from manifolds.study._report.findings import Findings, tally
from manifolds.study._report.summary import Report
from manifolds.study._report.verdicts import contradicts
from manifolds.study._run.planning import refuse_if_idle
from manifolds.study._run.publishing import Publisher, check_folder, unfinished_in
from manifolds.study._run.runner import finished_results
from manifolds.study._run.workers import Runner, run_trials
from manifolds.study._store.locking import locked
from manifolds.study._store.reading import existing_results
from manifolds.study._store.record import Record

# In a notebook, Rich's own display would need widgets that may not be installed.
console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False)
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


def runnable(records: Sequence[Record]) -> list[Record]:
    """Those that have something to run. It says why the others have not."""
    refuse_if_idle(", ".join(each.name for each in records), records)
    idle: dict[str, list[str]] = {}
    for each in (x for x in records if x.notices and not x.sections):
        idle.setdefault(" ".join(each.notices), []).append(each.name)
    for reason, names in idle.items():
        console.print(f"{', '.join(names)} will not run. {reason}")
    return [each for each in records if each.sections]


def run_study(
    run: Path,
    records: Sequence[Record],
    command: str,
    jobs: int | None,
    scheduler: str | None = None,
) -> Report:
    """What it returns speaks for these results alone; the pages cover the whole folder."""
    jobs, workers = jobs or cpu_count(), uuid4().hex
    records = sorted(records, key=report_order)
    check_folder(run, records)
    for record in records:
        for notice in record.notices:
            console.print(f"{record.name}: {notice}")
    with _runner(jobs, workers, scheduler) as runner, locked(run):
        publisher = Publisher(run, jobs, workers, console.print)
        with closing(finished_results(run, records, runner, console)) as finished:
            found = publisher.publish(records, finished, command)
    _summarise(run, found)
    return Report(run, found)


def _runner(jobs: int, workers: str, scheduler: str | None) -> AbstractContextManager[Runner]:
    if scheduler is None:
        return nullcontext(partial(run_trials, jobs=jobs, run=workers))
    require_extra("--scheduler", "cluster", UsageError)
    from manifolds.study._run.cluster import connected

    return connected(scheduler)


def report_study(run: Path, jobs: int | None) -> int:
    # Before the lock, which would leave a file in a mistyped folder.
    existing_results(run)
    check_folder(run, [])
    with locked(run):
        found = Publisher(run, jobs or cpu_count(), uuid4().hex, console.print).redraw()
    if unfinished := unfinished_in(run):
        console.print(f"the run was stopped, and lacks {', '.join(unfinished)}")
    _summarise(run, found)
    return int(bool(unfinished) or not all(each.is_sound for each in found))


def _summarise(run: Path, found: list[Findings]) -> None:
    for each in sorted(found, key=lambda each: report_order(each.record)):
        counts = ", ".join(f"{count} {name}" for name, count in tally(each.lines).items())
        console.print(f"{each.record.name}: {counts or 'no claims'}")
        headlines = [section.name for section in each.record.sections if section.headline]
        for line in each.lines:
            if (
                contradicts(line)
                or line["verdict"] == "inconclusive"
                or line["section"] in headlines
                or (line in each.unjudged and not each.missing)
            ):
                console.print(f"  {_in_words(line)}")
        for name in headlines:
            for warning in list(dict.fromkeys(each.warnings[name]))[:_SHOWN]:
                console.print(f"  warning: {warning}")
        for trial, trace in list(each.record.crashes.items())[:_SHOWN]:
            console.print(f"  crashed: {trial}: {trace.splitlines()[0]}")
        if each.missing:
            console.print(f"  {each.missing} trials crashed or have not run")
    console.print(f"report: {run / 'report.html'}")


def _in_words(line: Row) -> str:
    claim = f"{line['claim']}, on {line['manifold']}" if line["manifold"] else line["claim"]
    found = f"{tables.number(line['measured'])} ({tables.interval(line)})"
    if not line["verdict"]:
        return f"{claim}: {found if tables.interval(line) else line['note']}"
    return f"{line['verdict']}: {claim}: measured {found}, predicted {tables.prediction(line)}"
