"""From stored rows to verdicts."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from manifolds.convergence._rates import compare_rates, fit_rate, mean_interval, paired_ratio
from manifolds.convergence._verdicts import allowed_range, verdict
from manifolds.study._plan import Claim, Row, Section, Sweep, UsageError
from manifolds.study._rows import as_errors, grouped, matches, numbers, select
from manifolds.study._store import Record

COLUMNS = (
    *("experiment", "claim", "source", "manifold", "kind", "predicted", "measured", "low", "high"),
    *("tolerance", "verdict", "expected", "note", "section"),
)


def shortfall(rows: pd.DataFrame, sweep: Sweep) -> list[tuple[Row, int]]:
    """Each point of a sweep that lacks trials, and how many."""
    repeat = numbers(rows, "repeat")
    found = (len(np.unique(repeat[matches(rows, point)])) for point in sweep.points)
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
        lines += _judge_section(record, section, own, lacking[section.sweep.name])
    return lines, sum(count for points in lacking.values() for _, count in points)


def contradicts(line: Row) -> bool:
    return line["verdict"] in ("holds", "fails") and line["verdict"] != line["expected"]


def _judge_section(
    record: Record, section: Section, rows: pd.DataFrame, lacking: list[tuple[Row, int]]
) -> Iterator[Row]:
    for claim in section.claims:
        used = claim.series.where, claim.series.baseline or claim.series.where
        missing = sum(n for point, n in lacking if any(_agree(point, each) for each in used))
        estimate, remark = (np.nan, np.nan, np.nan), f"Not judged: {missing} trials are missing."
        if not missing:  # the trials that survive a crash are not a fair sample
            estimate, remark = _measure(claim, rows)
        outcome, judged = "", record.judged and np.isfinite(estimate[0])
        if judged and claim.predicted is not None and claim.tolerance is not None:
            allowed = allowed_range(claim.kind, claim.predicted, claim.tolerance)
            outcome = verdict(estimate[1], estimate[2], allowed)
        values = (
            *(record.name, claim.name, claim.source or section.source, claim.manifold, claim.kind),
            *(claim.predicted, *estimate, claim.tolerance, outcome),
            *(claim.expected, f"{claim.note} {remark}".strip(), section.name),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def _agree(point: Row, where: Row) -> bool:
    return all(point.get(key, value) == value for key, value in where.items())


def _measure(claim: Claim, rows: pd.DataFrame) -> tuple[tuple[float, float, float], str]:
    """The measured value with its 95% interval, and a remark if its trials gave warnings."""
    series = claim.series
    sizes, groups = grouped(rows, series)
    if not groups:
        raise UsageError(f"no row matches {series.where}")
    used = matches(rows, series.where) | matches(rows, series.baseline or series.where)
    warned = rows.reindex(columns=["warning"]).warning[used].dropna()
    remark = (
        f"{len(warned)} of its rows carry a warning, first: {warned.iloc[0]}."
        if len(warned)
        else ""
    )
    if claim.kind == "value" and not series.baseline:
        return mean_interval(np.concatenate(groups)), remark
    try:
        if not series.baseline:
            fit = fit_rate(sizes, as_errors(groups))
            return (fit.slope, fit.low, fit.high), remark
        others = grouped(rows, replace(series, where=series.baseline))[1]
        if claim.kind == "value" and len(sizes) == 1:
            return paired_ratio(groups[0], others[0]), remark
        pair = compare_rates(sizes, groups, others)
    except ValueError as error:
        return (np.nan, np.nan, np.nan), f"Not judged: {error}."
    if claim.kind == "value":
        return (pair.ratio, *pair.ratio_interval), remark
    return (pair.slope_difference, *pair.slope_interval), remark
