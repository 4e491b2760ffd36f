"""From stored rows to verdicts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from manifolds._common import Array
from manifolds.convergence._curves import departure
from manifolds.convergence._rates import compare_rates, fit_rate, mean_interval, paired_ratio
from manifolds.convergence._verdicts import allowed_range, verdict
from manifolds.study._plan import Claim, Row, Section, Sweep, UsageError, agrees
from manifolds.study._plan.sweep import is_repeated
from manifolds.study._store.record import Record
from manifolds.study._store.rows import as_errors, grouped, matches, numbers, select, with_units

COLUMNS = (
    *("experiment", "claim", "source", "manifold", "kind", "predicted", "measured", "low", "high"),
    *("tolerance", "verdict", "expected", "note", "section"),
)


class _Estimate(NamedTuple):
    """A measured value with its 95% interval."""

    measured: float = np.nan
    low: float = np.nan
    high: float = np.nan


def shortfall(rows: pd.DataFrame, sweep: Sweep) -> list[tuple[Row, int]]:
    """Each point of a sweep that lacks trials, and how many."""
    repeat = numbers(rows, "repeat")
    found = (len(np.unique(repeat[matches(rows, point, exact=True)])) for point in sweep.points)
    each = zip(sweep.points, sweep.repeats, found, strict=True)
    return [(point, wanted - stored) for point, wanted, stored in each if stored < wanted]


def judge(record: Record, rows: pd.DataFrame) -> tuple[list[Row], int]:
    """The lines of `claims.csv` for one experiment, and the number of trials that it lacks."""
    lines: list[Row] = []
    lacking = {}
    for section in record.sections:
        own = select(rows, {"sweep": section.sweep.name})
        if section.sweep.name not in lacking:
            lacking[section.sweep.name] = shortfall(own, section.sweep)
        own = with_units(own, section.sweep)
        lines += _judge_section(record, section, own, lacking[section.sweep.name])
    return lines, sum(count for points in lacking.values() for _, count in points)


def contradicts(line: Row) -> bool:
    return line["verdict"] in ("holds", "fails") and line["verdict"] != line["expected"]


def _judge_section(
    record: Record, section: Section, rows: pd.DataFrame, lacking: list[tuple[Row, int]]
) -> Iterator[Row]:
    for claim in section.claims:
        used = claim.series.where, claim.series.baseline or claim.series.where
        missing = sum(n for point, n in lacking if any(agrees(point, each) for each in used))
        estimate, outcome, remarks = _Estimate(), "", [f"Not judged: {missing} trials are missing."]
        if not missing:  # the trials that survive a crash are not a fair sample
            estimate, remarks = _measure(claim, rows, section.sweep)
        if record.judged and np.isfinite(estimate).all():
            outcome, reason = _verdict(claim, estimate, rows)
            remarks.insert(0, reason)
        values = (
            *(record.name, claim.name, claim.source or section.source, claim.manifold, claim.kind),
            *(claim.predicted, *estimate, claim.tolerance, outcome, claim.expected),
            *(" ".join(filter(None, [claim.note, *remarks])), section.name),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def _verdict(claim: Claim, estimate: _Estimate, rows: pd.DataFrame) -> tuple[str, str]:
    """With the reason, where the shape of the curve overrules its fitted line."""
    if claim.predicted is None or claim.tolerance is None:
        return "", ""
    prediction = claim.kind, claim.predicted, claim.tolerance
    outcome = verdict(estimate.low, estimate.high, allowed_range(*prediction))
    if outcome == "fails" or claim.kind == "value" or claim.series.baseline:
        return outcome, ""
    sizes, groups = grouped(rows, claim.series)
    if found := departure(sizes, groups, *prediction):
        return found.verdict, f"Whatever the fitted line, {found.reason}."
    return outcome, ""


def _measure(claim: Claim, rows: pd.DataFrame, sweep: Sweep) -> tuple[_Estimate, list[str]]:
    """With remarks: why there is no estimate, or that its trials gave warnings."""
    series = claim.series
    if claim.kind == "value" and not series.baseline:  # a mean over all x, a repeat at a time
        series = replace(series, x="repeat")
    sizes, groups = grouped(rows, series)
    if not groups:
        raise UsageError(f"no row matches {series.where}")
    others = grouped(rows, replace(series, where=series.baseline))[1] if series.baseline else None
    used = matches(rows, series.where) | matches(rows, series.baseline or series.where)
    if is_repeated(sweep) and rows["repeat"][used].nunique() == 1:
        return _Estimate(), ["Not judged: its rows all come from one repeat."]
    try:
        estimate = _Estimate(*_estimate(claim.kind, sizes, groups, others))
    except ValueError as error:
        return _Estimate(), [f"Not judged: {error}."]
    warned = rows.reindex(columns=["warning"]).warning[used].dropna()
    if warned.empty:
        return estimate, []
    return estimate, [f"{len(warned)} of its rows carry a warning, first: {warned.iloc[0]}."]


def _estimate(
    kind: str, sizes: Array, groups: list[Array], others: list[Array] | None
) -> tuple[float, float, float]:
    if others is None:
        if kind == "value":
            return mean_interval(np.concatenate(groups))
        fit = fit_rate(sizes, as_errors(groups))
        return fit.slope, fit.low, fit.high
    if kind == "value" and len(sizes) == 1:
        return paired_ratio(groups[0], others[0])
    pair = compare_rates(sizes, groups, others)
    if kind == "value":
        return (pair.ratio, *pair.ratio_interval)
    return (pair.slope_difference, *pair.slope_interval)
