"""For Theorem 4: its second term, which is left when the labels are unlimited."""

from analysis.common import FIT_KEYS, Names, Settings, among
from analysis.theory.knn import predicted_floor
from experiments.wang._theorem_4_trials import floor_trial
from manifolds import get_manifold
from manifolds.study import Claim, Panel, Rate, Section, Series, Sweep

FLAT, FLAT_BANDWIDTH = "flat-torus-3-1", 0.5
_SOURCE = "Wang Theorem 4"


def floor_exponents(d: int) -> dict[str, float]:
    """The powers of m and of n in the floor, for a = 1 and β = 0."""
    return {"m": -1 / (4 * d + 13), "n": -1 / (2 * d + 5)}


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
