"""The automatic bandwidth, beside the best on a grid that knows the answer.

Both papers leave the choice open. The targets here are ours.
"""

import warnings

import numpy as np
from sklearn.base import clone

from manifolds import ManifoldWarning
from manifolds.analysis.cases import suited, within_model
from manifolds.analysis.common import REPEATS, Array, Cases, Row, Settings, has_nuisance, recovered
from manifolds.analysis.compared import as_control
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

# Each with its numbers of samples, of views and of eigenvalues. A `target` is for 15 eigenvalues
# of the whole manifold, from 4,000 points.
CASES = [
    Case("sphere", sizes=(800, 1, 8), target=0.01),
    Case("nonuniform-sphere", sizes=(600, 1, 8)),
    Case("sphere-3", sizes=(800, 1, 4)),
    Case("nonuniform-circle", sizes=(300, 1, 6)),
    Case("interval", sizes=(400, 1, 8)),
    Case("flat-torus", sizes=(300, 3, 4)),
    Case("torus", sizes=(400, 5, 4)),
    Case("swiss-roll-1", sizes=(600, 3, 4), target=0.02),
    Case("swiss-roll-2", sizes=(300, 8, 4)),
    Case("sphere-circle", sizes=(600, 3, 8)),
]
SCALE = Key("a factor on each manifold's number of samples", 0.2, 10)
ESTIMATORS = {1: "debiased", 0: "papers'"}
GRID = 2.0 ** np.arange(-8, 1)  # of t λ / 4 for the last eigenvalue λ, to the nearest power of 2
MEDIAN_RATIO, WORST_RATIO = 2.0, 5.0


def size_of(manifold: Case, scale: float) -> tuple[int, int, int]:
    """The numbers of samples, of views and of eigenvalues."""
    usual = 800, 3 if has_nuisance(manifold.manifold) else 1, 4
    m, n, count = manifold.settings.get("sizes", usual)
    return round(m * scale), n, count


def against_a_grid(settings: Settings, cases: Cases) -> Section:
    title, points, panels, claims = "Automatic bandwidth", [], [], []
    for manifold in (chosen := list(suited(title, cases, within_model))):
        m, n, count = size_of(manifold, settings["scale"])
        points.append({"manifold": manifold, "m": m, "n": n, "count": count})
        grid, auto = ({"manifold": manifold, "rule": rule} for rule in ("grid", "auto"))
        curves = [
            Curve("papers'", Series(grid, "t", "error"), fit=False),
            Curve("papers', auto", Series(grid, "t", "auto"), fit=False, guide=True),
            Curve("the default fit", Series(grid, "t", "default"), fit=False, guide=True),
        ]
        words, ratio = f"{title}: papers' error over the best", Series(auto, "m", "ratio")
        claims.append(Claim(words, ratio, predicted=1.0, tolerance=WORST_RATIO - 1))
        heading = f"{manifold}, m = {m}, n = {n}"
        panels.append(Panel(heading, manifold, "bandwidth t", "mean relative error", curves))
    pooled = chosen[0] if len(chosen) == 1 else ""
    for what, column, tolerance in (
        (f"within {MEDIAN_RATIO:g} times the best", "within_twice", 0.5),
        ("with the right dimension", "right_dimension", 0.1),
    ):
        words, share = (
            f"{title}: share of papers' fits {what}",
            Series({"rule": "auto"}, "m", column),
        )
        claims.append(Claim(words, share, predicted=1.0, tolerance=tolerance, manifold=pooled))
    statement = (
        "The mean relative error of the first eigenvalues of the papers' estimator, over "
        "bandwidths that double. The flat lines are its error at the automatic bandwidth, with "
        "debias=False, and that of the default fit. Each draw is compared with its own best "
        f"bandwidth, where bias and noise may cancel by chance. The targets are {MEDIAN_RATIO:g} "
        f"times the best in half of all draws, and {WORST_RATIO:g} times on average on each "
        "manifold."
    )
    sweep = Sweep("grid", grid_trial, points, settings["repeats"])
    return Section("grid", title, "Left open by both papers", statement, sweep, panels, claims)


def untuned(settings: Settings, cases: Cases) -> Section:
    title, points, claims = "No tuning", [], []
    for case in (each for each in cases if "target" in each.settings):
        for debias, name in ESTIMATORS.items():
            where = {"manifold": case, "debias": debias}
            points.append(where | {"m": 4000, "n": 1, "count": 15})
            mean, largest = Series(where, "m", "error"), Series(where, "m", "largest")
            claim = Claim(f"{title}: {name} mean error", mean, 0.0, case.settings["target"])
            claims.append(claim if debias else as_control(claim, "it errs more at any bandwidth"))
            claims.append(Claim.measurement(f"{title}: {name} largest error", largest))
    statement = (
        "The mean relative error of the first 15 eigenvalues, from 4,000 points at the automatic "
        "bandwidth. The whole roll is a sheet of 89 by 10 with a boundary, and fewer points would "
        "leave gaps as wide as its folds are apart. The largest of the 15 errors has no target."
    )
    sweep = Sweep("untuned", auto_trial, points, settings["draws"], same_sample=["debias"])
    return Section("untuned", title, "Left open by both papers", statement, sweep, [], claims)


def auto_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, count: int, debias: int
) -> list[Row]:
    """The mean relative `error` of the eigenvalues, and the `largest`."""
    space = recovered(manifold, n)
    model = DiffusionMaps(count, debias=bool(debias)).fit(space.sample(m, n, rng).views)
    truth = space.eigenvalues(count + 1)
    largest = eigenvalue_error(model.eigenvalues_, truth)
    return [{"t": model.bandwidth_, "error": _error(model, truth), "largest": largest}]


def grid_trial(rng: np.random.Generator, manifold: Case, m: int, n: int, count: int) -> list[Row]:
    """A row for each bandwidth of the grid that connects the sample, and one for the rule's. If
    the narrowest errs least, as with folds, the search for the best goes on below it."""
    space = recovered(manifold, n)
    views, truth = space.sample(m, n, rng).views, space.eigenvalues(count + 1)
    chosen = DiffusionMaps(count, debias=False).fit(views)
    default = _error(DiffusionMaps(count).fit(views), truth)
    auto, grid = _error(chosen, truth), np.exp2(np.round(np.log2(4 * GRID / truth[-1])))

    def error_at(t: float) -> float:
        with warnings.catch_warnings(action="ignore", category=ManifoldWarning):
            try:
                return _error(clone(chosen).set_params(bandwidth=t).fit(views), truth)
            except ValueError:
                return np.inf

    errors = {t: error_at(t) for t in grid}
    rows = [
        {"rule": "grid", "t": t, "error": error, "auto": auto, "default": default}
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
    "With no tuning, the papers' estimator errs at most twice as much as at the best bandwidth "
    "in half of all draws.",
    parts=[against_a_grid, untuned],
    manifolds=CASES,
    presets={
        "smoke": {"scale": 0.3, "repeats": 2, "draws": 2, "manifolds": CASES[3:4]},
        "quick": {"scale": 0.7, "repeats": 5, "draws": 4, "manifolds": CASES[3:6:2]},
        "full": {"scale": 2.0, "repeats": 8, "draws": 10},
    },
    keys={"scale": SCALE, "repeats": REPEATS, "draws": Key("repeats with 4,000 points", 2, 1000)},
)
