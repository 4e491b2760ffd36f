"""The real claims of the quick preset, judged with no report."""

import shlex
from functools import partial

from rich.console import Console

from experiments import catalogue
from manifolds.study._report.findings import judge_run
from manifolds.study._run.request import plan_records
from manifolds.study._run.runner import run_sweeps
from manifolds.study._run.workers import run_trials

NAMES = [each.name for each in catalogue.scripts() if not each.extra]


def selected(*names):
    return catalogue.select(names, [], with_extras=True)


def planned(name, manifolds="", settings="", section=None):
    """An experiment's plan, less the figures that carry no claim."""
    (record,) = plan_records(selected(name), "quick", 0, shlex.split(manifolds), settings.split())
    record.sections[:] = [s for s in record.sections if s.claims and section in (None, s.name)]
    record.results.clear()  # they would name the sections that are gone
    return record


def judged(folder, records, jobs=1):
    """The findings of each experiment."""
    folder.mkdir(exist_ok=True)
    run_sweeps(folder, records, "", partial(run_trials, jobs=jobs), Console(quiet=True))
    found = judge_run(folder)
    assert not any(each.missing for each in found), [each.record.crashes for each in found]
    return found
