"""The real claims of the quick preset, judged with no report."""

import shlex
from dataclasses import replace
from functools import partial
from uuid import uuid4

import pandas as pd
from rich.console import Console

from manifolds.experiments import get_results
from manifolds.study._report.findings import Findings
from manifolds.study._run.assignments import split_assignments
from manifolds.study._run.own_objects import is_file, own_case
from manifolds.study._run.planning import Request, plan_records
from manifolds.study._run.runner import finished_results
from manifolds.study._run.workers import run_trials
from manifolds.study._store.locking import locked
from manifolds.study._store.reading import existing_results


def planned(name, manifolds="", settings="", section=None, preset="quick", **more):
    """A result's plan, less the figures that carry no claim."""
    cases = [own_case(x) if is_file(x) else x for x in shlex.split(manifolds)]
    request = Request(preset, 0, cases, split_assignments(settings.split()), **more)
    (record,) = plan_records(get_results(name), request)
    kept = [each for each in record.sections if each.claims and section in (None, each.name)]
    return replace(record, sections=kept)


def judged(folder, records, jobs=1):
    """The findings of each result, in their order."""
    runner, found = partial(run_trials, jobs=jobs, run=uuid4().hex), {}
    with locked(folder):
        for record, rows in finished_results(folder, records, runner, Console(quiet=True)):
            assert not record.crashes, next(iter(record.crashes.values()))
            found[record.name] = Findings.of(folder, record, pd.DataFrame(rows))
    return [found[each.name] for each in records]


def outcomes(folder, record):
    """Each pair of what was expected and what was found."""
    return {(line["expected"], line["verdict"]) for line in judged(folder, [record])[0].lines}


def stored_lines(run):
    """Of `claims.csv`, from a folder's records and rows."""
    found = (Findings.of(each.folder, each.record, each.rows()) for each in existing_results(run))
    return [line for each in found for line in each.lines]
