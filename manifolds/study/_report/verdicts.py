"""From stored rows to verdicts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from manifolds._common import Array
from manifolds.convergence._curves import departure
from manifolds.convergence._rates import (
    RateFit,
    compare_rates,
    fit_rate,
    mean_interval,
    paired_ratio,
)
from manifolds.convergence._verdicts import allowed_range, verdict
from manifolds.study._plan import Claim, Row, Section, Series, Sweep, UsageError, agrees
from manifolds.study._plan.claims import series_of
from manifolds.study._plan.section import sweeps_of
from manifolds.study._plan.sweep import is_repeated
from manifolds.study._store.record import Record
from manifolds.study._store.rows import as_errors, grouped, matches, numbers, rows_of, select

COLUMNS = (
    *("experiment", "claim", "source", "manifold", "kind", "predicted", "measured", "low", "high"),
    *("tolerance", "verdict", "expected", "note", "section", "result"),
)
_OUTSIDE = "Outside the paper's hypotheses: "
_FALLING = 0.9  # an error that keeps more of itself than this has stalled, and tends to no rate
_TOO_NOISY = "so few repeats and samples could not hold it more tightly"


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
    """The lines of `claims.csv` for one result, and the number of trials that it lacks."""
    lacking = {
        sweep.name: shortfall(select(rows, {"sweep": sweep.name}), sweep)
        for sweep in sweeps_of(*record.sections)
    }
    lines = [
        line
        for section in record.sections
        for line in _judge_section(record, section, rows_of(rows, section), lacking)
    ]
    return lines, sum(count for points in lacking.values() for _, count in points)


def contradicts(line: Row) -> bool:
    return line["verdict"] in ("holds", "fails") and line["verdict"] != line["expected"]


def _judge_section(
    record: Record, section: Section, rows: pd.DataFrame, lacking: dict[str, list[tuple[Row, int]]]
) -> Iterator[Row]:
    sweeps = {sweep.name: sweep for sweep in sweeps_of(section)}
    for planned in section.claims:
        used = [each.where for each in series_of(planned)]
        used += [planned.series.baseline] if planned.series.baseline else []
        missing = sum(
            count
            for name in sweeps
            for point, count in lacking[name]
            if any(agrees(point | {"sweep": name}, each) for each in used)
        )
        claim, predicted, tolerance = _as_computed(planned, rows, bool(missing))
        estimate, outcome, remarks = _Estimate(), "", [f"Not judged: {missing} trials are missing."]
        if not missing:  # the trials that survive a crash are not a fair sample
            sweep = sweeps.get(claim.series.where.get("sweep", ""), section.sweep)
            estimate, remarks = _measure(claim, rows, sweep)
        is_due = record.judged and np.isfinite(estimate).all()
        if is_due and predicted is not None and tolerance is not None:
            outcome, reason = _verdict(claim, predicted, tolerance, estimate, rows)
            remarks.insert(0, reason)
        outside = f"{_OUTSIDE}{'; '.join(claim.outside)}." if claim.outside else ""
        values = (
            *(record.experiment, claim.name, claim.source or section.source, claim.manifold),
            *(claim.kind, predicted, *estimate, tolerance, outcome, claim.expected),
            *(" ".join(filter(None, [claim.note, outside, *remarks])), section.name, record.name),
        )
        yield dict(zip(COLUMNS, values, strict=True))


def _as_computed(
    claim: Claim, rows: pd.DataFrame, unfinished: bool
) -> tuple[Claim, float | None, float | None]:
    """With its prediction and its tolerance as numbers. Where the row that should hold them does
    not, it is a measurement."""
    found: list[float | None] = []
    reason = ""
    for each in claim.predicted, claim.tolerance:
        if isinstance(each, Series):
            if unfinished:
                return claim, None, None
            if len(row := select(rows, each.where)) != 1:
                raise UsageError(f"{len(row)} rows match the prediction {each.where}, and not one")
            row = row.reindex(columns=[each.y, "reason"])
            reason = row.reason.iloc[0] if row.reason.count() else _TOO_NOISY
            each = float(numbers(row, each.y)[0])
        found.append(each)
    predicted, tolerance = found
    if reason and pd.isna(found).any():
        note = f"Nothing is claimed, as {reason}. {claim.note}".strip()
        return replace(claim, predicted=None, expected="", note=note), None, None
    if reason and predicted == 0:
        claim = replace(claim, note=f"Only a ceiling is claimed, as {reason}. {claim.note}".strip())
    return claim, predicted, tolerance


def _verdict(
    claim: Claim, predicted: float, tolerance: float, estimate: _Estimate, rows: pd.DataFrame
) -> tuple[str, str]:
    """With the reason, where the shape of the curve overrules its fitted line."""
    prediction = claim.kind, predicted, tolerance
    outcome = verdict(estimate.low, estimate.high, allowed_range(*prediction))
    if claim.kind == "value" or claim.series.baseline:
        return outcome, ""
    sizes, groups = grouped(rows, claim.series)
    if outcome == "fails" and claim.series.start is not None:
        limit = _limit_of_slopes(fit := fit_rate(sizes, as_errors(groups)))
        # Such a step may err by as much again.
        reach = sorted([estimate.low, estimate.high, 2 * limit - fit.local_slopes[-1]])
        if verdict(reach[0], reach[-1], allowed_range(*prediction)) != "fails":
            return "inconclusive", f"The rate has not set in: its slope tends to about {limit:.3f}."
    if found := departure(sizes, groups, *prediction):
        return found.verdict, f"Whatever the fitted line, {found.reason}."
    return outcome, ""


def _limit_of_slopes(fit: RateFit) -> float:
    """For a rate that sets in late. The next term of an expansion bends the slope in proportion to
    the error itself, so the first and the last local slope are extended to an error of 0."""
    slopes, errors = fit.local_slopes, np.sqrt(fit.means[1:] * fit.means[:-1])
    if errors[-1] > _FALLING * errors[0]:
        return float(slopes[-1])
    return float(slopes[-1] + (slopes[-1] - slopes[0]) * errors[-1] / (errors[0] - errors[-1]))


def _measure(claim: Claim, rows: pd.DataFrame, sweep: Sweep) -> tuple[_Estimate, list[str]]:
    """With remarks: why there is no estimate, or that its trials gave warnings."""
    series = claim.series
    if claim.kind == "value" and not series.baseline:  # a mean over all x, a repeat at a time
        series = replace(series, x="repeat", start=None)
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
