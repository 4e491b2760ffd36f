"""Users' estimators beside the papers', on the same samples. It belongs to no result."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import settings_for, suited
from analysis.theory.hand_settings import recovered
from analysis.theory.model import bias_order, why_outside
from analysis.trials.comparison import BASELINE, comparison_trial, try_once
from experiments.dww import theorem_2 as dww_2
from experiments.dww import theorem_3 as dww_3
from experiments.wang import theorem_3 as wang_3
from manifolds import get_manifold
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep

_TITLE = "Against the papers' estimator"
_CHENG_WU = "Cheng and Wu, arXiv 2101.09875"


def comparison(measures: Sequence[str], settings: Settings, manifolds: Names) -> list[Section]:
    """No section, unless the run has estimators."""
    if not (others := settings["estimators"]):
        return []
    methods, sizes, views = [BASELINE, *others], settings["m"], settings["views"]
    counts = {"draws": 2 * settings["repeats"], "tuning_draws": settings["map_repeats"]}
    points, panels, claims = [], [], []
    table: list[Row] = []
    for each in suited(_TITLE, manifolds, "whole_to_compare" if views == 1 else "to_compare"):
        space, known = get_manifold(each), settings_for(each)
        one_view = views == 1 or space.signal_dim == space.dim
        fit = known.whole_to_compare if one_view else known.to_compare._replace(n=views)
        for method in others:
            try_once(method, each, fit, min(sizes))
        points += [fit.point(each, m) | {"method": x, **counts} for m in sizes for x in methods]
        for measure in measures:
            rows = {x: {"manifold": each, "measure": measure, "method": x} for x in methods}
            curves = [Curve(x, Series(where, "m", "error")) for x, where in rows.items()]
            title = f"{each}, {ERROR_NAMES[measure]}" if len(measures) > 1 else each
            panels.append(Panel(title, "", "samples m", "relative error", curves))
            claims += [claim for where in rows.values() for claim in _rates(where, fit.n)]
            for method in others:
                series = Series(rows[method], "m", "error", baseline=rows[BASELINE])
                name = f"{_TITLE}: {method}, {ERROR_NAMES[measure]}"
                claims += [
                    Claim.measurement(f"{name}, ratio of errors", series),
                    Claim.measurement(f"{name}, difference in slope", series, kind="sharp"),
                ]
            table += [_line(where | {"m": m}) for m in sizes for where in rows.values()]
    statement = (
        "The baseline is diffusion maps with α = 1. A method with an `alpha` is scored against "
        "the limit for that α. At each m, and for each measure, every method "
        f"is tuned over its own grid on {counts['tuning_draws']} samples, and then measured on "
        f"{counts['draws']} others, which all methods share. A sample has {views} "
        f"view{'s' if views > 1 else ''}, or one if there is no nuisance factor. "
        "A ratio under 1 means a "
        "smaller error than the baseline's, as a geometric mean over m, and a negative difference "
        "a faster fall. The intervals are paired, and leave out the luck of the tuning. A heat "
        "kernel has the same modes on both sides, and τ = 1 / λ₁. Each method gets its own verdict "
        "on the rate that the papers prove for theirs and, on a smooth, closed manifold, on the "
        "faster one of Cheng and Wu. No size is claimed, since constants belong to one kernel."
    )
    sweep = Sweep(
        "comparison", comparison_trial, points, 1, same_sample=(*FIT_KEYS, "method", *counts)
    )
    section = Section("comparison", _TITLE, "Wang Algorithm S1", statement, sweep, panels, claims)
    return [replace(section, table=table, headline=True)]


def _rates(where: Row, n: int) -> list[Claim]:
    """The papers' rates are so slow that a wrong estimator can meet them while its noise falls.
    A tuned one is therefore held to Cheng and Wu's too, within their hypotheses."""
    space, measure = recovered(where["manifold"], n), where["measure"]
    proved, slopes = (
        _proved_rate(where, n),
        {"values": -2 / (space.dim + 4), "l2": -2 / (space.dim + 6)},
    )
    if why_outside(space) or bias_order(space.whole) < 2 or measure not in slopes:
        return [proved]
    name = proved.name.replace("the proved rate", "the rate of Cheng and Wu")
    return [proved, Claim.bound(name, proved.series, slopes[measure], source=_CHENG_WU)]


def _proved_rate(where: Row, n: int) -> Claim:
    """A method's error falls at least as fast as the theorem for its measure and its views says."""
    space, measure = recovered(where["manifold"], n), where["measure"]
    if measure == "heat":
        source, schedule, power = "DWW Theorem 3", dww_3.SCHEDULE, dww_3.ERROR_POWER
    else:
        is_values, theorem = measure == "values", dww_2 if n == 1 else wang_3
        source = "DWW Theorem 2" if n == 1 else "Wang Theorem 3"
        power = theorem.EIGENVALUE_POWER if is_values else theorem.EIGENVECTOR_POWER
        of_one_view = dww_2.FOR_EIGENVALUES if is_values else dww_2.FOR_EIGENVECTORS
        schedule = of_one_view if n == 1 else wang_3.SCHEDULE
    name = f"{_TITLE}: {where['method']}, {ERROR_NAMES[measure]}, at least the proved rate"
    series = Series(where, "m_over_log_m", "error")
    if reason := why_outside(space):
        return Claim.measurement(
            name, series, kind="sharp", note=f"No rate is proved, as {reason}."
        )
    slope = -schedule.power(where["manifold"]) * min(power, bias_order(space))
    return Claim.bound(name, series, slope, source=source)


def _line(where: Row) -> Row:
    names = {
        "manifold": where["manifold"],
        "measure": ERROR_NAMES[where["measure"]],
        "m": where["m"],
    }
    return names | {
        "method": where["method"],
        "error": Series(where, "m", "error"),
        "best setting": Series(where, "", "setting"),
        "at the edge": Series(where, "", "edge"),
    }
