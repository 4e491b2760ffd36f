"""Users' estimators beside the papers', on the same samples. It runs with `--estimator`."""

from functools import partial

from manifolds import OutOfReach
from manifolds.analysis.cases import EXAMPLES, signal_fit, suited, whole_fit
from manifolds.analysis.common import (
    ERROR_NAMES,
    FIT_KEYS,
    SIZES,
    Cases,
    Fit,
    Row,
    Settings,
    has_nuisance,
    recovered,
)
from manifolds.analysis.hypotheses import bias_order, why_outside
from manifolds.analysis.trials.comparison import BASELINE, comparison_trial, try_once
from manifolds.experiments.beyond.outside_the_model import rough_fit
from manifolds.experiments.dww import theorem_2 as dww_2
from manifolds.experiments.dww import theorem_3 as dww_3
from manifolds.experiments.wang import theorem_3 as wang_3
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

_TITLE = "Against the papers' estimator"
_CHENG_WU = "Cheng and Wu, arXiv 2101.09875"


def comparison(settings: Settings, cases: Cases) -> Section:
    others, sizes, views = settings["estimators"], settings["m"], settings["views"]
    counts = {"draws": 2 * settings["repeats"], "tuning_draws": settings["map_repeats"]}
    methods, points, panels, claims, table = [BASELINE, *others], [], [], [], []
    for case, fit in suited(_TITLE, cases, partial(_centre, views=views)).items():
        for method in others:
            try_once(method, case, fit, min(sizes))
        points += [fit.point(case, m, method=x, **counts) for m in sizes for x in methods]
        for measure, words in ERROR_NAMES.items():
            rows = {x: {"manifold": case, "measure": measure, "method": x} for x in methods}
            curves = [Curve(x, Series(where, "m", "error")) for x, where in rows.items()]
            panels.append(Panel(f"{case}, {words}", "", "samples m", "relative error", curves))
            claims += [claim for where in rows.values() for claim in _rates(where, fit.n)]
            for method in others:
                series = Series(rows[method], "m", "error", baseline=rows[BASELINE])
                name = f"{_TITLE}: {method}, {words}"
                claims.append(Claim.measurement(f"{name}, ratio of errors", series))
                claims.append(
                    Claim.measurement(f"{name}, difference in slope", series, kind="sharp")
                )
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
    sweep = Sweep("comparison", comparison_trial, points, 1, (*FIT_KEYS, "method", *counts))
    about = "comparison", _TITLE, "Wang Algorithm S1", statement
    return Section(*about, sweep, panels, claims, table=table, headline=True)


def _centre(case: Case, views: int) -> Fit:
    """Of the bandwidths over which the methods are tuned."""
    n = views if has_nuisance(case.manifold) else 1
    try:
        return (whole_fit if n == 1 else signal_fit)(case)._replace(n=n)
    except OutOfReach:
        return rough_fit(Case(case, recovered(case, n)))._replace(n=n)


def _rates(where: Row, n: int) -> list[Claim]:
    """A method's error falls at least as fast as the theorem for its measure and its views says.
    Those rates are so slow that a wrong estimator can meet them while its noise falls. A tuned one
    is therefore held to Cheng and Wu's too, within their hypotheses."""
    space, measure = recovered(where["manifold"], n), where["measure"]
    name = f"{_TITLE}: {where['method']}, {ERROR_NAMES[measure]}, at least the"
    series = Series(where, "m_over_log_m", "error")
    if reason := why_outside(space):
        note = f"No rate is proved, as {reason}."
        return [Claim.measurement(f"{name} proved rate", series, kind="sharp", note=note)]
    is_values, theorem = measure == "values", dww_2 if n == 1 else wang_3
    power = theorem.EIGENVALUE_POWER if is_values else theorem.EIGENVECTOR_POWER
    of_one_view = dww_2.FOR_EIGENVALUES if is_values else dww_2.FOR_EIGENVECTORS
    source, schedule = theorem.SOURCE, of_one_view if n == 1 else wang_3.SCHEDULE
    if measure == "heat":
        source, schedule, power = dww_3.SOURCE, dww_3.SCHEDULE, dww_3.ERROR_POWER
    slope = -schedule.power(where["manifold"]) * min(power, bias_order(space))
    claims = [Claim.bound(f"{name} proved rate", series, slope, source=source)]
    faster = {"values": -2 / (space.dim + 4), "l2": -2 / (space.dim + 6)}.get(measure)
    if faster and bias_order(space.whole) == 2:
        claims.append(Claim.bound(f"{name} rate of Cheng and Wu", series, faster, source=_CHENG_WU))
    return claims


def _line(where: Row) -> Row:
    return {
        "manifold": where["manifold"],
        "measure": ERROR_NAMES[where["measure"]],
        "m": where["m"],
        "method": where["method"],
        "error": Series(where, "m", "error"),
        "best setting": Series(where, "", "setting"),
        "at the edge": Series(where, "", "edge"),
    }


RESULT = Result(
    "Your estimators",
    "Each converges at least at the rate that the papers prove for theirs.",
    parts=[comparison],
    proves_rate=False,
    manifolds=EXAMPLES,
    takes="estimators",
    presets={
        "smoke": {"m": (250, 350, 500), "repeats": 2, "map_repeats": 2, "views": 3},
        "quick": {"m": (250, 500, 1000, 2000), "repeats": 6, "map_repeats": 3, "views": 3},
        "full": {"m": (250, 500, 1000, 2000, 4000), "repeats": 16, "map_repeats": 6, "views": 3},
    },
    keys={
        "m": SIZES,
        "repeats": Key("half the samples on which a method is measured", 2, 1000),
        "map_repeats": Key("the samples on which it is tuned", 2, 1000),
        "views": Key("views of each sample; 1 takes the whole manifold", 1, 100),
    },
)
