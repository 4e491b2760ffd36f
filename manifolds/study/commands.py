"""What `run` and `report` do to a folder, and what they say of it."""

from collections.abc import Sequence
from pathlib import Path

from joblib import cpu_count
from rich.console import Console

from manifolds.study import tables
from manifolds.study.claims import contradicts
from manifolds.study.plan import UsageError
from manifolds.study.report import Findings, tally, write_report
from manifolds.study.runner import run_sweeps
from manifolds.study.store import Record, existing_folders, locked

_CRASHES_SHOWN = 10


def run_study(
    run: Path, records: Sequence[Record], command: str, jobs: int | None, console: Console
) -> int:
    """The exit status speaks for these experiments alone; the report covers the whole folder."""
    try:
        run.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise UsageError(f"cannot make the folder {run}: {error.strerror}") from error
    jobs, names = jobs or cpu_count(), {record.name for record in records}
    with locked(run):
        run_sweeps(run, records, command, jobs, console)
        found = write_report(run, jobs, redraw=names)
    return _summarise(run, [each for each in found if each.record.name in names], console)


def report_study(run: Path, jobs: int | None, console: Console) -> int:
    existing_folders(run)  # before the lock, which would leave a file in a mistyped folder
    with locked(run):
        found = write_report(run, jobs or cpu_count())
    return _summarise(run, found, console)


def _summarise(run: Path, found: list[Findings], console: Console) -> int:
    for each in found:
        counts = ", ".join(f"{count} {name}" for name, count in tally(each.lines).items())
        console.print(f"{each.record.name}: {counts or 'no claims'}")
        for line in each.lines:
            if contradicts(line) or line["verdict"] == "inconclusive":
                console.print(
                    f"  {line['verdict']}: {line['claim']}, on {line['manifold']}: measured "
                    f"{tables.number(line['measured'])} ({tables.interval(line)}), "
                    f"predicted {tables.prediction(line)}"
                )
        for trial, trace in list(each.record.crashes.items())[:_CRASHES_SHOWN]:
            console.print(f"  crashed: {trial}: {trace.splitlines()[-1]}")
        if each.missing:
            console.print(
                f"  {each.missing} trials crashed or have not run; the report lists crashes"
            )
    console.print(f"report: {run / 'report.html'}")
    return int(any(each.missing or any(map(contradicts, each.lines)) for each in found))
