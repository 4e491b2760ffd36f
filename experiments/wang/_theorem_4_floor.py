"""For Theorem 4: its second term, at a fixed bandwidth and along the theorem's own schedule."""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings, among
from analysis.theory.hand_settings import HAND_SETTINGS, FitSettings
from analysis.theory.knn import flat_risk, predicted_floor
from experiments.wang._theorem_4_trials import floor_trial, scheduled_trial
from experiments.wang.theorem_2 import RISK, with_prediction
from experiments.wang.theorem_3 import SCHEDULE
from manifolds import get_manifold
from manifolds.study import Claim, Panel, Rate, Section, Series, Sweep

FLAT, FLAT_BANDWIDTH = "flat-torus-3-1", 0.5
# Where the schedule passes at m = 2000: as for Theorem 3, and on S² × S² for its first level.
STARTS = {
    "sphere-sphere": FitSettings(t=0.4, n=8, modes=4),
    **{name: HAND_SETTINGS[name].signal for name in ("swiss-roll-1", "swiss-roll-2")},
}
_SOURCE = "Wang Theorem 4"


def floor_exponents(d: int) -> dict[str, float]:
    """The powers of m and of n in the floor, for a = 1 and β = 0."""
    return {"m": -1 / (4 * d + 13), "n": -1 / (2 * d + 5)}


def along_schedule(settings: Settings, manifolds: Names) -> Section:
    title, chosen, sizes = "On its own schedule", among(manifolds, STARTS), settings["floor_m"]
    schedule, rates = replace(SCHEDULE, start=lambda manifold: STARTS[manifold]), []
    for each in chosen:
        space = get_manifold(each)
        flat, _ = flat_risk(space, "Θ₁", max(sizes))
        rates.append(
            Rate(
                "Θ₁",
                Series({"manifold": each, "representation": "Θ₁"}, "m_over_log_m", "risk"),
                slope=floor_exponents(space.dim)["m"],
                kind="bound",
                end={"m": max(sizes)},
                size=flat,
                size_tolerance=flat / 4,  # as for Theorem 2
            )
        )
    statement = (
        "Here t and n follow the schedule of Assumption 2, with as many labels as samples. The "
        "risk must fall at least like the floor, the slower of the theorem's two terms. Its size "
        "is predicted by the first term alone, as the true floor is far under its bound."
    )
    points = schedule.points(chosen, sizes)
    sweep = Sweep("schedule", scheduled_trial, points, 2 * settings["repeats"], FIT_KEYS)
    section = Section.of_rates(
        "schedule", title, _SOURCE, statement, sweep, rates, ylabel=RISK, columns=3
    )
    return replace(section, panels=list(map(with_prediction, section.panels)))


def floor(settings: Settings, manifolds: Names) -> Section:
    title, points, claims, panels = "Floor", [], [], []
    for each in among(manifolds, [FLAT]):
        space, t = get_manifold(each), FLAT_BANDWIDTH
        for x, other in ("m", "n"), ("n", "m"):
            sizes, fixed = settings[f"floor_{x}"], {other: min(settings[f"floor_{other}"])}
            points += [{"manifold": each, **fixed, x: size, "t": t} for size in sizes]
            series, end = Series({"manifold": each} | fixed, x, "floor"), {x: max(sizes)}
            size, proved = predicted_floor(space, **fixed | end, t=t), floor_exponents(space.dim)[x]
            rate = Rate(
                f"over {x}",
                series,
                slope=-0.5,
                tolerance=0.15,
                end=end,
                size=size,
                size_tolerance=size / 3,
            )
            name = f"{title}: {rate.label}, at least the theorem's rate"
            claims += [*rate.claims(title), Claim.bound(name, series, proved)]
            panels.append(Panel.of_rates(each, [rate], "risk with unlimited labels"))
            panels[-1].curves[0].references["bound"] = proved
    statement = (
        "The theorem's second term: the risk that is left when labels are unlimited. The "
        "representation misplaces a point by the noise of a local mean over mn views, so at a "
        "fixed bandwidth the floor is proportional to (mn)^(−1/2). Its size is predicted too."
    )
    sweep = Sweep("floor", floor_trial, points, 2 * settings["repeats"], same_sample=FIT_KEYS)
    return Section("floor", title, _SOURCE, statement, sweep, panels, claims)
