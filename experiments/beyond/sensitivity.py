"""A check is worth what it can reject. So the theorems' own claims are put to estimators that are
wrong by a little, and their trials to statements that are. Each must fail."""

from dataclasses import replace

from manifolds.analysis.bounds import COUNTED, converges, judged_rate, last_decades
from manifolds.analysis.common import FIT_KEYS, Cases, Settings, has_nuisance
from manifolds.analysis.compared import as_control
from manifolds.analysis.estimator_checks import MISTAKES
from manifolds.analysis.trials.counted import counted_trial
from manifolds.experiments.dww import theorem_2 as dww_2
from manifolds.experiments.wang import theorem_3 as wang_3
from manifolds.study import Case, Result, Section, Sweep

_RAISED = 2.2  # a power of ε, 10% above the true one


def wrong_estimators(settings: Settings, cases: Cases) -> list[Section]:
    sections = []
    for case in _first(cases, with_views=False):
        real, counted = ["bandwidth", "alpha", "diagonal"], ["bandwidth", "alpha"]
        sections.append(_mistaken(dww_2.estimator({}, [case]), real, counted))
    for case in _first(cases, with_views=True):
        sections.append(
            _mistaken(wang_3.estimator({}, [case]), ["bandwidth", "view"], ["bandwidth"])
        )
    return sections


def _first(cases: Cases, with_views: bool) -> Cases:
    """One case shows a mistake as well as several."""
    return [each for each in cases if has_nuisance(each.manifold) == with_views][:1]


def _mistaken(right: Section, real: list[str], counted: list[str]) -> Section:
    """A theorem's claims on eigenvalues, for an estimator with each of those `MISTAKES`."""
    on_values, sweeps, claims = [x for x in right.claims if x.series.y == "values"], [], []
    for sweep, claim, mistakes in zip(
        [right.sweep, *right.other_sweeps], on_values, (real, counted), strict=True
    ):
        points = [sweep.points[0] | {"mistake": each} for each in mistakes]
        sweeps.append(Sweep(sweep.name, sweep.trial, points, repeats=1))
        for each in mistakes:
            series = replace(claim.series, where=claim.series.where | {"mistake": each})
            name = f"{claim.name}, with {MISTAKES[each]}"
            claims.append(as_control(replace(claim, name=name, series=series)))
    title = right.title.replace("The estimator itself", "Wrong estimators")
    statement = f"The estimator is fitted with a mistake, and held to the claims of {right.source}."
    about = right.name, title, right.source, statement
    return Section(*about, sweeps[0], claims=claims, other_sweeps=sweeps[1:])


def wrong_statements(settings: Settings, cases: Cases) -> list[Section]:
    return [_misstated(settings, each) for each in _first(cases, with_views=False)]


def _misstated(settings: Settings, each: Case) -> Section:
    title, sizes = "Wrong statements", settings["counted_m"]
    schedule, repeats = dww_2.FOR_EIGENVALUES, settings["counted_repeats"]
    where = {"manifold": each}
    along = [schedule.point(each, m) for m in sizes]
    points = [point | {"t": schedule.point(each, 10**8)["t"]} for point in along]
    falling = Sweep("falling", counted_trial, along, repeats, FIT_KEYS, counted=True)
    fixed = Sweep("fixed", counted_trial, points, repeats, FIT_KEYS, counted=True)
    series = last_decades(where | {"sweep": falling.name}, "m_over_log_m", "values", sizes)
    (raised, _), panel = judged_rate(
        title, schedule.space(each), series, _RAISED, schedule.power(each)
    )
    stalled = last_decades(where | {"sweep": fixed.name}, "m_over_log_m", "values", sizes)
    panel.curves[0].references["10% steeper"] = panel.curves[0].references.pop("printed")
    panel.curves.append(
        replace(panel.curves[0], label="at a fixed t", series=stalled, references={})
    )
    claims = [
        replace(raised, name=f"{title}: a power of ε that is 10% above the true one"),
        replace(converges(title, stalled), name=f"{title}: a t that does not shrink"),
    ]
    statement = "The claims on eigenvalues of DWW Theorem 2, for two wrong versions of it."
    about = "statements", title, dww_2.SOURCE, statement
    return Section(*about, falling, [panel], list(map(as_control, claims)), other_sweeps=[fixed])


RESULT = Result(
    "Sensitivity",
    "The claims catch eigenvalues that are 0.05% off, with weights or without, and a power of ε "
    "that is 10% too high.",
    parts=[wrong_estimators, wrong_statements],
    manifolds=["nonuniform-ellipsoid", "nonuniform-ellipsoid-circle"],
    why_fixed="its mistakes are made on manifolds of its own",
    presets=COUNTED | {"smoke": COUNTED["smoke"] | {"manifolds": ["nonuniform-circle"]}},
)
