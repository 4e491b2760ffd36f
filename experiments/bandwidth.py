"""Does the automatic bandwidth come close to the best one?"""

from collections.abc import Sequence

from analysis.sections.laws import repeated
from analysis.trials.bandwidth import MEDIAN_RATIO, WORST_RATIO, auto_trial, grid_trial
from experiments.command import main
from manifolds import get_manifold
from manifolds.study._plan import (
    Claim,
    Curve,
    Experiment,
    Key,
    Panel,
    Row,
    Section,
    Series,
    Settings,
)

# Samples, views and eigenvalues.
CASES = {
    "sphere": (800, 1, 8),
    "nonuniform-sphere": (600, 1, 8),
    "sphere-3": (800, 1, 4),
    "nonuniform-circle": (300, 1, 6),
    "interval": (400, 1, 8),
    "flat-torus": (300, 3, 4),
    "torus": (400, 5, 4),
    "swiss-roll-1": (600, 3, 4),
    "swiss-roll-2": (300, 8, 4),
    "sphere-circle": (600, 3, 8),
}
ESTIMATORS = {1: "debiased", 0: "papers'"}
TARGET = 0.02
PRESETS: dict[str, Row] = {
    "smoke": {"scale": 0.3, "repeats": 2, "draws": 2},
    "quick": {"scale": 1.0, "repeats": 4, "draws": 4},
    "full": {"scale": 2.5, "repeats": 10, "draws": 10},
}
KEYS = {
    "scale": Key("a factor on each manifold's number of samples", 0.2, 10),
    "repeats": Key("repeats against the grid", 2, 1000),
    "draws": Key("repeats on the sphere of 4,000 points", 2, 1000),
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [_grid(settings, manifolds), *[_sphere(settings)] * ("sphere" in manifolds)]


def _grid(settings: Settings, manifolds: Sequence[str]) -> Section:
    title, points, panels, claims = "Automatic bandwidth", [], [], []
    for manifold in manifolds:
        space = get_manifold(manifold)
        m, n, count = CASES.get(manifold, (800, 3 if space.dim > space.signal_dim else 1, 4))
        m, curves = round(m * settings["scale"]), []
        for debias, name in ESTIMATORS.items():
            where = {"manifold": manifold, "debias": debias}
            points.append(where | {"m": m, "n": n, "count": count})
            grid, auto = where | {"rule": "grid"}, where | {"rule": "auto"}
            curves.append(Curve(name, Series(grid, "t", "error"), fit=False))
            curves.append(Curve(f"{name}, auto", Series(grid, "t", "auto"), False, guide=True))
            ratio = 1.0, WORST_RATIO - 1, Series(auto, "m", "ratio")
            claims.append(Claim(f"{title}: {name} error over the best", manifold, "value", *ratio))
        heading = f"{manifold}, m = {m}, n = {n}"
        panels.append(Panel(heading, manifold, "bandwidth t", "mean relative error", curves))
    pooled = manifolds[0] if len(manifolds) == 1 else ""
    for debias, name in ESTIMATORS.items():
        where = {"debias": debias, "rule": "auto"}
        for what, column, tolerance in (
            (f"within {MEDIAN_RATIO:g} times the best", "within_twice", 0.5),
            ("with the right dimension", "right_dimension", 0.1),
        ):
            share = 1.0, tolerance, Series(where, "m", column)
            claims.append(Claim(f"{title}: share of {name} fits {what}", pooled, "value", *share))
    statement = (
        "The mean relative error of the first eigenvalues, with the diagonal of W as in the papers "
        "and with debias=True, over bandwidths that double. The flat lines are the errors at the "
        "automatic bandwidth. Each draw is compared with its own best bandwidth, where bias and "
        f"noise may cancel by chance. The targets are {MEDIAN_RATIO:g} times the best in half of "
        f"all draws, and {WORST_RATIO:g} times on average on each manifold."
    )
    sweep = repeated("grid", points, settings["repeats"], grid_trial, "debias")
    return Section("grid", title, "Left open by both papers", statement, sweep, panels, claims)


def _sphere(settings: Settings) -> Section:
    title, m = "No tuning on the sphere", round(4000 * min(settings["scale"], 1))
    point = {"manifold": "sphere", "m": m, "n": 1, "count": 15}
    errors = {debias: Series({"debias": debias}, "m", "error") for debias in ESTIMATORS}
    why = "A control: at its best bandwidth the papers' estimator errs by about 5%."
    claims = [
        Claim(f"{title}: debiased mean error", "sphere", "value", 0.0, TARGET, errors[1]),
        Claim(
            f"{title}: papers' mean error", "sphere", "value", 0.0, TARGET, errors[0], why, "fails"
        ),
    ]
    for debias, name in ESTIMATORS.items():
        largest = Series({"debias": debias}, "m", "largest")
        claims.append(Claim.measurement(f"{title}: {name} largest error", "sphere", largest))
    statement = (
        f"The mean relative error of the first 15 eigenvalues from {m:,} uniform points of the "
        f"unit sphere, at the automatic bandwidth. The target is {TARGET:.0%}. The largest of the "
        "15 errors has no target."
    )
    points = [point | {"debias": debias} for debias in ESTIMATORS]
    sweep = repeated("sphere", points, settings["draws"], auto_trial, "debias")
    return Section("sphere", title, "Left open by both papers", statement, sweep, [], claims)


EXPERIMENT = Experiment("bandwidth", "Bandwidth", __doc__, plan, PRESETS, KEYS, list(CASES))

if __name__ == "__main__":
    main(EXPERIMENT.name)
