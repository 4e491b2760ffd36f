"""The real claims of the quick preset, judged with no report."""

import shlex
from functools import partial

from rich.console import Console

from experiments import command
from manifolds.study._report.findings import judge_run
from manifolds.study._run.request import plan_records
from manifolds.study._run.runner import run_sweeps
from manifolds.study._run.workers import run_trials

NAMES = [name for name in command.NAMES if not command.load(name).extra]


def planned(name, manifolds="", settings="", section=None):
    """An experiment's plan, less the figures that carry no claim."""
    chosen = {command.NAMES.index(name): command.load(name)}
    (record,) = plan_records(chosen, "quick", 0, shlex.split(manifolds), settings.split())
    record.sections[:] = [s for s in record.sections if s.claims and section in (None, s.name)]
    return record


def judged(folder, records, jobs=1):
    """The findings of each experiment."""
    folder.mkdir(exist_ok=True)
    run_sweeps(folder, records, "", partial(run_trials, jobs=jobs), Console(quiet=True))
    found = judge_run(folder)
    assert not any(each.missing for each in found), [each.record.crashes for each in found]
    return found
