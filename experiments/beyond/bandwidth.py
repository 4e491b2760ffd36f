"""The automatic bandwidth, beside the best on a grid that knows the answer.

Both papers leave the choice open. The targets here are ours.
"""

import warnings

import numpy as np
from sklearn.base import clone

from analysis.common import Array, Names, Row, Settings
from analysis.theory.derived import within_model
from analysis.theory.hand_settings import recovered
from manifolds import ManifoldWarning, get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

# Samples, views and eigenvalues.
SIZES = {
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
TARGET, TARGET_ON_A_ROLL = 0.01, 0.02
GRID = 2.0 ** np.arange(-8, 1)  # of t λ / 4 for the last eigenvalue λ, to the nearest power of 2
MEDIAN_RATIO, WORST_RATIO = 2.0, 5.0


def size_of(manifold: str, scale: float) -> tuple[int, int, int]:
    """The numbers of samples, of views and of eigenvalues."""
    space = get_manifold(manifold)
    m, n, count = SIZES.get(manifold, (800, 3 if space.dim > space.signal_dim else 1, 4))
    return round(m * scale), n, count


def against_a_grid(settings: Settings, manifolds: Names) -> Section:
    title, points, panels, claims = "Automatic bandwidth", [], [], []
    manifolds = within_model(title, manifolds)
    for manifold in manifolds:
        (m, n, count), curves = size_of(manifold, settings["scale"]), []
        for debias, name in ESTIMATORS.items():
            where = {"manifold": manifold, "debias": debias}
            points.append(where | {"m": m, "n": n, "count": count})
            grid, auto = where | {"rule": "grid"}, where | {"rule": "auto"}
            curves.append(Curve(name, Series(grid, "t", "error"), fit=False))
            curves.append(Curve(f"{name}, auto", Series(grid, "t", "auto"), fit=False, guide=True))
            words, ratio = f"{title}: {name} error over the best", Series(auto, "m", "ratio")
            claims.append(Claim(words, ratio, predicted=1.0, tolerance=WORST_RATIO - 1))
        heading = f"{manifold}, m = {m}, n = {n}"
        panels.append(Panel(heading, manifold, "bandwidth t", "mean relative error", curves))
    pooled = manifolds[0] if len(manifolds) == 1 else ""
    for debias, name in ESTIMATORS.items():
        where = {"debias": debias, "rule": "auto"}
        for what, column, tolerance in (
            (f"within {MEDIAN_RATIO:g} times the best", "within_twice", 0.5),
            ("with the right dimension", "right_dimension", 0.1),
        ):
            words, share = f"{title}: share of {name} fits {what}", Series(where, "m", column)
            claims.append(Claim(words, share, predicted=1.0, tolerance=tolerance, manifold=pooled))
    statement = (
        "The mean relative error of the first eigenvalues, with the diagonal of W as in the papers "
        "and with debias=True, over bandwidths that double. The flat lines are the errors at the "
        "automatic bandwidth. Each draw is compared with its own best bandwidth, where bias and "
        f"noise may cancel by chance. The targets are {MEDIAN_RATIO:g} times the best in half of "
        f"all draws, and {WORST_RATIO:g} times on average on each manifold."
    )
    sweep = Sweep("grid", grid_trial, points, settings["repeats"], same_sample=["debias"])
    return Section("grid", title, "Left open by both papers", statement, sweep, panels, claims)


def on_the_sphere(settings: Settings, manifolds: Names) -> Section:
    title, m = "No tuning on the sphere", round(4000 * min(settings["scale"], 1))
    point = {"manifold": "sphere", "m": m, "n": 1, "count": 15}
    errors = {debias: Series({"debias": debias}, "m", "error") for debias in ESTIMATORS}
    why = "A control: at its best bandwidth the papers' estimator errs by about 5%."
    claims = [
        Claim(f"{title}: debiased mean error", errors[1], 0.0, TARGET, manifold="sphere"),
        Claim(
            f"{title}: papers' mean error",
            errors[0],
            0.0,
            TARGET,
            note=why,
            expected="fails",
            manifold="sphere",
        ),
    ]
    for debias, name in ESTIMATORS.items():
        largest = Series({"debias": debias}, "m", "largest")
        claims.append(
            Claim.measurement(f"{title}: {name} largest error", largest, manifold="sphere")
        )
    statement = (
        f"The mean relative error of the first 15 eigenvalues from {m:,} uniform points of the "
        f"unit sphere, at the automatic bandwidth. The target is {TARGET:.0%}. The largest of the "
        "15 errors has no target."
    )
    points = [point | {"debias": debias} for debias in ESTIMATORS if "sphere" in manifolds]
    sweep = Sweep("sphere", auto_trial, points, settings["draws"], same_sample=["debias"])
    return Section("sphere", title, "Left open by both papers", statement, sweep, [], claims)


def on_a_roll(settings: Settings, manifolds: Names) -> Section:
    title, roll = "No tuning on a Swiss roll", "swiss-roll-1"
    where = {"manifold": roll, "debias": 1}
    claim = Claim(
        f"{title}: debiased mean error", Series(where, "m", "error"), 0.0, TARGET_ON_A_ROLL
    )
    statement = (
        "The mean relative error of the first 15 eigenvalues of the whole roll, a sheet of 89 by "
        "10 with a boundary, from 4,000 points at the automatic bandwidth. The target is "
        f"{TARGET_ON_A_ROLL:.0%}."
    )
    # In every preset, since fewer points leave gaps as wide as the folds are apart.
    points = [where | {"m": 4000, "n": 1, "count": 15}] if roll in manifolds else []
    sweep = Sweep("roll", auto_trial, points, settings["draws"])
    return Section("roll", title, "Left open by both papers", statement, sweep, [], [claim])


def auto_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, count: int, debias: int
) -> list[Row]:
    """The mean relative `error` of the eigenvalues, and the `largest`."""
    space = recovered(manifold, n)
    model = DiffusionMaps(count, debias=bool(debias)).fit(space.sample(m, n, rng).views)
    truth = space.eigenvalues(count + 1)
    largest = eigenvalue_error(model.eigenvalues_, truth)
    return [{"t": model.bandwidth_, "error": _error(model, truth), "largest": largest}]


def grid_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, count: int, debias: int
) -> list[Row]:
    """A row for each bandwidth of the grid that connects the sample, and one for the rule's. If
    the narrowest errs least, as with folds, the search for the best goes on below it."""
    space = recovered(manifold, n)
    views, truth = space.sample(m, n, rng).views, space.eigenvalues(count + 1)
    chosen = DiffusionMaps(count, debias=bool(debias)).fit(views)
    auto, grid = _error(chosen, truth), np.exp2(np.round(np.log2(4 * GRID / truth[-1])))

    def error_at(t: float) -> float:
        with warnings.catch_warnings(action="ignore", category=ManifoldWarning):
            try:
                return _error(clone(chosen).set_params(bandwidth=t).fit(views), truth)
            except ValueError:
                return np.inf

    errors = {t: error_at(t) for t in grid}
    rows = [
        {"rule": "grid", "t": t, "error": error, "auto": auto}
        for t, error in errors.items()
        if error < np.inf
    ]
    while errors[t := min(errors)] == min(errors.values()) < np.inf:
        errors[t / 2] = error_at(t / 2)
    ratio = auto / min(errors.values())
    summary = {"rule": "auto", "t": chosen.bandwidth_, "error": auto, "ratio": ratio}
    summary["within_twice"] = int(ratio <= MEDIAN_RATIO)
    summary["right_dimension"] = int(chosen.dimension_ == space.signal_dim)
    return [*rows, summary]


def _error(model: DiffusionMaps, truth: Array) -> float:
    return float(np.mean(np.abs(model.eigenvalues_[1:] / truth[1:] - 1)))


RESULT = Result(
    "Automatic bandwidth",
    "With no tuning, the error is within twice that at the best bandwidth in half of all draws.",
    parts=[against_a_grid, on_the_sphere, on_a_roll],
)
