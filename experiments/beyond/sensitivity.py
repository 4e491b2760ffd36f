"""A check is worth what it can reject. So the theorems' own claims are put to estimators that are
wrong by a little, and their trials to statements that are. Each must fail."""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings
from analysis.compared import as_control
from analysis.theory.schedules import LARGEST
from analysis.trials.counted import counted_trial
from experiments._bounds import converges, judged_rate, last_decades
from experiments.dww import theorem_2 as dww_2
from experiments.wang import theorem_3 as wang_3
from manifolds.study import Result, Section, Sweep

MANIFOLDS = (dww_2.CHECKS.on[0], wang_3.CHECKS.on[0])
_RAISED = 2.2  # a power of ε, 10% above the true one
_STATEMENT = "The estimator is fitted with a mistake, and held to the claims of {}."


def wrong_estimators(settings: Settings, manifolds: Names) -> list[Section]:
    one_view = dww_2.CHECKS.with_mistakes(
        counted=["bandwidth", "alpha"], real=["bandwidth", "alpha", "diagonal"]
    )
    many_views = wang_3.CHECKS.with_mistakes(counted=["bandwidth"], real=["bandwidth", "view"])
    return [
        replace(each, title=f"Wrong estimators, {views}", statement=_STATEMENT.format(each.source))
        for each, views in ((one_view, "one view"), (many_views, "several views"))
    ]


def wrong_statements(settings: Settings, manifolds: Names) -> Section:
    title, sizes, each = "Wrong statements", settings["counted_m"], MANIFOLDS[0]
    schedule, where = dww_2.FOR_EIGENVALUES, {"manifold": each}
    along = [schedule.counted(each, m) for m in sizes]
    t = schedule.counted(each, LARGEST // 10**10)["t"]
    falling = Sweep("falling", counted_trial, along, settings["counted_repeats"], FIT_KEYS)
    points = [point | {"t": t} for point in along]
    fixed = Sweep("fixed", counted_trial, points, settings["counted_repeats"], FIT_KEYS)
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
        replace(converges(title, stalled, stalled.x), name=f"{title}: a t that does not shrink"),
    ]
    statement = "The claims on eigenvalues of DWW Theorem 2, for two wrong versions of it."
    return Section(
        "statements",
        title,
        "DWW Theorem 2",
        statement,
        falling,
        [panel],
        [as_control(claim) for claim in claims],
        other_sweeps=[fixed],
    )


RESULT = Result(
    "Sensitivity",
    "The claims catch eigenvalues that are 0.05% off, with weights or without, and a power of ε "
    "that is 10% too high.",
    parts=[wrong_estimators, wrong_statements],
)
