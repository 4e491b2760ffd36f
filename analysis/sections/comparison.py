"""Users' estimators beside the papers', on the same samples."""

from collections.abc import Sequence

from analysis.sections.laws import Names, repeated
from analysis.sections.spectral import point
from analysis.theory.cases import Fit
from analysis.theory.derived import case_of, suited
from analysis.trials.comparison import BASELINE, Contender, comparison_trial
from analysis.trials.spectral import LABELS, recovered
from manifolds import get_manifold
from manifolds._user_files import describe
from manifolds.study._plan import Claim, Curve, Panel, Row, Section, Series, Settings, UsageError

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
        space, case = get_manifold(each), case_of(each)
        one_view = views == 1 or space.signal_dim == space.dim
        fit = case.whole if one_view else case.main._replace(n=views)
        for method in others:
            _try_once(method, each, fit, min(sizes))
        points += [point(each, m, fit) | {"method": x, **counts} for m in sizes for x in methods]
        for measure in measures:
            rows = {x: {"manifold": each, "measure": measure, "method": x} for x in methods}
            curves = [Curve(x, Series(where, "m", "error")) for x, where in rows.items()]
            title = each + f", {LABELS[measure]}" * (len(measures) > 1)
            panels.append(Panel(title, each, "samples m", "relative error", curves))
            for method in others:
                series = Series(rows[method], "m", "error", baseline=rows[BASELINE])
                name = f"{_TITLE}: {method}, {LABELS[measure]}"
                claims += [
                    Claim.measurement(f"{name}, ratio of errors", each, series),
                    Claim.measurement(f"{name}, difference in slope", each, series, kind="sharp"),
                ]
            table += [_line(where | {"m": m}) for m in sizes for where in rows.values()]
    statement = (
        "The baseline is diffusion maps with α = 1. A method with an `alpha` is scored against "
        "the limit for that α. At each m, and for each measure, every method "
        f"is tuned over its own grid on {counts['tuning_draws']} samples, and then measured on "
        f"{counts['draws']} others, which all methods share. A sample has {views} "
        f"view{'s' * (views > 1)}, or one if there is no nuisance factor. A ratio under 1 means a "
        "smaller error than the baseline's, as a geometric mean over m, and a negative difference "
        "a faster fall. The intervals are paired, and leave out the luck of the tuning. A heat "
        "kernel has the same modes on both sides, and τ = 1 / λ₁."
    )
    sweep = repeated("comparison", points, 1, comparison_trial, "method", *counts)
    about = "comparison", _TITLE, "Wang Algorithm S1", statement
    return [Section(*about, sweep, panels, claims, table=table, headline=True)]


def _line(where: Row) -> Row:
    names = {"manifold": where["manifold"], "measure": LABELS[where["measure"]], "m": where["m"]}
    return names | {
        "method": where["method"],
        "error": Series(where, "m", "error"),
        "best setting": Series(where, "", "setting"),
        "at the edge": Series(where, "", "edge"),
    }


def _try_once(method: str, manifold: str, fit: Fit, m: int) -> None:
    """So that an estimator that works at no setting is refused before the sweep."""
    space, contender = recovered(manifold, fit.n), Contender.named(method, fit.t)
    sample, failures = space.sample(m, fit.n, rng=0), []
    for setting in contender.settings:
        try:
            contender.errors(setting, space, sample, fit.modes)
            return
        except Exception as error:
            failures.append(describe(error))
    hint = f". It was given views {sample.views.shape}; --set views=1 gives it points (m, D)"
    raise UsageError(f"{method} fails on {manifold}: {failures[0]}" + hint * (fit.n > 1))
