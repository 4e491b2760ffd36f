"""Wang (arXiv 2211.00460), Theorem 4 at sizes that users have: a few real views of each sample.

Its second term then shows, as a floor under the risk.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from manifolds.analysis.cases import TYPICAL_SIZE, connected, signal_fit, suited
from manifolds.analysis.common import FIT_KEYS, REPEATS, SAMPLES, Cases, Row, Settings
from manifolds.analysis.compared import as_control
from manifolds.analysis.theory.knn import LIPSCHITZ, phase, predicted_floor
from manifolds.experiments.wang.theorem_2 import RISK
from manifolds.experiments.wang.theorem_4 import (
    HYPOTHESES,
    LABELS,
    learned_point,
    learned_rate,
    learned_trial,
)
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Key, Panel, Rate, Result, Section, Series, Sweep

CASES = [Case("flat-torus-3-1", t=0.5, floor=True), Case("torus", t=10.0)]
_SOURCE, _VIEWS = "Wang Theorem 4", 4
_POINTS, _QUERIES, _K = 8000, 1000, 9  # of the floor
_FREQUENCIES = np.unique(np.geomspace(1, 256, 40).round())


def in_labels(settings: Settings, cases: Cases) -> Section:
    title, points, claims, panels = "From real views", [], [], []
    for case, t in suited(title, cases, _bandwidth).items():
        fit = {"m": settings["samples"], "n": _VIEWS, "labelled_views": _VIEWS, "t": t}
        points.append(learned_point(case, settings, LIPSCHITZ, **fit))
        rates = [learned_rate(points[-1], "Θ₁", column) for column in ("prescribed", "risk")]
        panels.append(Panel.of_rates(case, rates, RISK))
        claims += [claim for rate in rates for claim in rate.claims(title)]
        if "floor" in case.settings:
            points.append(points[-1] | {"m": 200, "n": 2, "labelled_views": 1})
            rate = replace(learned_rate(points[-1], "Θ₁", "risk"), label="m = 200, n = 2")
            panels.append(Panel.of_rates(f"{case}, too few samples", [rate], RISK))
            claims.append(as_control(rate.claims(title)[0], "so little data must meet its floor"))
    statement = (
        f"Θ₁ is estimated from m = {settings['samples']} samples of {_VIEWS} views, at a wide "
        "bandwidth, and extended to each labelled point from as many. The rate is the same. With "
        "too few samples, and one view of each labelled point, the risk levels off instead."
    )
    sweep = Sweep("real", learned_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("real-views", title, _SOURCE, statement, sweep, panels, claims)


def _bandwidth(case: Case) -> float:
    """One that is set by hand is wide, since only the noise of the representation matters to k-NN,
    and not its smooth bias. But t λ / 4 < log n for the last mode, to keep the nuisance's out."""
    return case.settings.get("t") or connected(case, signal_fit(case), TYPICAL_SIZE).t


def floor_exponents(d: int) -> dict[str, float]:
    """The powers of m and of n in the floor, for a = 1 and β = 0."""
    return {"m": -1 / (4 * d + 13), "n": -1 / (2 * d + 5)}


def floor(settings: Settings, cases: Cases) -> Section:
    title, points, claims, panels = "Floor", [], [], []
    for each in (case for case in cases if "floor" in case.settings):
        space, t = each.manifold, each.settings["t"]
        for x, other in ("m", "n"), ("n", "m"):
            sizes, fixed = settings[f"floor_{x}"], {other: min(settings[f"floor_{other}"])}
            points += [{"manifold": each, **fixed, x: size, "t": t} for size in sizes]
            series, end = Series({"manifold": each} | fixed, x, "floor"), {x: max(sizes)}
            size, proved = predicted_floor(space, **fixed | end, t=t), floor_exponents(space.dim)[x]
            rate = Rate(f"over {x}", series, slope=-0.5, tolerance=0.15)
            rate = replace(rate, end=end, size=size, size_tolerance=size / 3)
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


def floor_trial(rng: np.random.Generator, manifold: Case, m: int, n: int, t: float) -> list[Row]:
    """The worst-case risk that no number of labels removes: that of a vote among near neighbours
    whose labels are γ itself, with no noise. The signal is a circle, N = 2, and a labelled
    point has one view."""
    space = manifold.load()
    model = DiffusionMaps(2, bandwidth=t).fit(space.sample(m, n, rng).views)
    sample = space.sample(_QUERIES + _POINTS, rng=rng)
    queries, known = np.split(model.transform(sample.views), [_QUERIES])
    margin = LIPSCHITZ.margins(phase(space, sample.signal)[0], _FREQUENCIES)
    truth, answers = np.split(margin, [_QUERIES])
    votes = answers[KDTree(known).query(queries, _K)[1]].sum(axis=1)
    return [{"floor": (np.abs(truth) * (votes * truth < 0)).mean(axis=0).max()}]


RESULT = Result(
    "Wang, the floor of Theorem 4",
    "From a few real views k-NN keeps the signal's rate, down to a floor of order (mn)^(−1/2).",
    parts=[in_labels, floor],
    hypotheses=HYPOTHESES,
    manifolds=CASES,
    presets={
        "smoke": {
            "labels": 1350,
            "manifolds": CASES[:1],
            "samples": 300,
            "repeats": 2,
            "floor_m": (100, 150, 200),
            "floor_n": (2, 3, 4),
        },
        "quick": {
            "labels": 5400,
            "manifolds": CASES[:1],
            "samples": 1000,
            "repeats": 4,
            "floor_m": (250, 500, 1000),
            "floor_n": (3, 6, 12),
        },
        "full": {
            "labels": 16_200,
            "samples": 4000,
            "repeats": 6,
            "floor_m": (250, 500, 1000, 2000),
            "floor_n": (3, 6, 12, 24),
        },
    },
    keys={
        "labels": LABELS,
        "samples": SAMPLES,
        "repeats": REPEATS,
        "floor_m": Key("numbers of samples for the floor", 100, 30_000),
        "floor_n": Key("numbers of views for the floor", 2, 1000),
    },
)
