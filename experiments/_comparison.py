"""Users' estimators beside the papers', on the same samples. It belongs to no result."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import settings_for, suited
from analysis.trials.comparison import BASELINE, comparison_trial, try_once
from manifolds import get_manifold
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep

_TITLE = "Against the papers' estimator"


def comparison(measures: Sequence[str], settings: Settings, manifolds: Names) -> list[Section]:
    """No section, unless the run has estimators."""
    if not (others := settings["estimators"]):
        return []
    methods, sizes, views = [BASELINE, *others], settings["m"], settings["views"]
    counts = {"draws": 2 * settings["repeats"], "tuning_draws": settings["map_repeats"]}
    points, panels, claims = [], [], []
    table: list[Row] = []
    for each in suited(_TITLE, manifolds, "whole" if views == 1 else "main"):
        space, known = get_manifold(each), settings_for(each)
        one_view = views == 1 or space.signal_dim == space.dim
        fit = known.whole if one_view else known.main._replace(n=views)
        for method in others:
            try_once(method, each, fit, min(sizes))
        points += [fit.point(each, m) | {"method": x, **counts} for m in sizes for x in methods]
        for measure in measures:
            rows = {x: {"manifold": each, "measure": measure, "method": x} for x in methods}
            curves = [Curve(x, Series(where, "m", "error")) for x, where in rows.items()]
            title = f"{each}, {ERROR_NAMES[measure]}" if len(measures) > 1 else each
            panels.append(Panel(title, each, "samples m", "relative error", curves))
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
        "kernel has the same modes on both sides, and τ = 1 / λ₁."
    )
    sweep = Sweep(
        "comparison", comparison_trial, points, 1, same_sample=(*FIT_KEYS, "method", *counts)
    )
    section = Section("comparison", _TITLE, "Wang Algorithm S1", statement, sweep, panels, claims)
    return [replace(section, table=table, headline=True)]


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
