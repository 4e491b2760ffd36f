"""On a fibre whose points are not all alike, n views leave a bias that no m or t removes.

A sample's degree is then the mean of the density over its own views, and so depends on the view
that the walk leaves by. `manifolds/geometry/_fibred.py` gives the limit for each n, which differs
from that for unlimited views by a term in 1/n. It is a formal expansion, and no proof.
"""

import math
from functools import cache

import numpy as np
from scipy.special import stdtrit

from manifolds import Manifold
from manifolds.analysis.common import REPEATS, SAMPLES, Cases, Row, Settings, brief, significant
from manifolds.analysis.compared import Compared, as_control
from manifolds.convergence import ExactOperator
from manifolds.experiments.beyond._shapes import by_longitude, deformed
from manifolds.experiments.beyond.assumptions import SOURCE
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Curve, Panel, Result, Section, Sweep

VIEWS, BANDWIDTH = (2, 3, 4, 6), 0.1
VIEWS_POWER = -1.0
RING = deformed(by_longitude)


def bias(settings: Settings, cases: Cases) -> Section:
    title, m, where = "The bias in n", settings["samples"], {"manifold": RING}
    points = [where | {"m": m, "n": n} for n in VIEWS]
    sweep = Sweep("few-views", estimate_trial, points, settings["repeats"])
    both = Compared.of(sweep, bias_theory)
    series = both.series(where, "n", "excess")
    claims = [both.size(f"{title}: at n = {n}", series, {"n": n}) for n in VIEWS]
    none = both.size(f"{title}: none at n = {VIEWS[0]}", series, {"n": VIEWS[0]}, column="none")
    claims.append(as_control(none, "the limit for unlimited views must not fit so few"))
    curves = [both.curve(series), Curve("measured", series, references={"1/n": VIEWS_POWER})]
    panel = Panel("A ring, by its longitude", RING, "views n", "relative excess", curves)
    statement = (
        "The surface is ((2 + cos ψ) cos φ, (2 + cos ψ) sin φ, sin ψ), with ψ ∝ exp(cos ψ), so the "
        "density and the speed of φ both vary along each fibre. The curve is the share by which "
        f"the first pair of eigenvalues, from m = {m} at t = {BANDWIDTH}, exceeds that of the walk "
        "with unlimited views at the same t. The term in 1/m is taken off by fitting each half of "
        "the samples too. The prediction is for t → 0, and is allowed the share t of itself."
    )
    about = "few-views", title, SOURCE, statement
    return Section(*about, sweep, [panel], claims, other_sweeps=[both.theory])


def estimate_trial(rng: np.random.Generator, manifold: Case, m: int, n: int) -> Row:
    views = manifold.load().sample(m, n, rng).views
    model = DiffusionMaps(2, bandwidth=BANDWIDTH, self_loops=False)
    whole, *halves = (
        model.fit(x).eigenvalues_[1:].mean() for x in (views, views[::2], views[1::2])
    )
    return brief(
        {"excess": (2 * whole - np.mean(halves)) / _with_unlimited_views(manifold.load()) - 1}
    )


def bias_theory(rng: np.random.Generator, manifold: Case, m: int, n: int, of_repeats: int) -> Row:
    """An eigenvalue is a weighted mean of 1 / (2 + cos ψ)² over pairs of views. Its spread is about
    twice that function's relative spread, over √(mn)."""
    space = manifold.load()
    excess = float(ExactOperator(space, BANDWIDTH, 3, n_views=n).view_shift[1:].mean())
    speeds = (2 + np.cos(space.sample(1, 20_000, rng=0).nuisance)) ** -2.0
    error = 2 * speeds.std() / speeds.mean() / math.sqrt(m * n * of_repeats)
    tolerance = significant(BANDWIDTH * excess + (stdtrit(of_repeats - 1, 0.975) + 2.5) * error, 2)
    row = {"predicted": 1, "excess": significant(excess, 4), "reason": "unlimited views have none"}
    claimed = {"excess_claimed": row["excess"], "none_claimed": 0.0}
    return row | claimed | dict.fromkeys(("excess_tolerance", "none_tolerance"), tolerance)


@cache
def _with_unlimited_views(space: Manifold) -> float:
    return float(ExactOperator(space, BANDWIDTH, 3).eigenvalues[1:].mean())


RESULT = Result(
    "Few views on an uneven fibre",
    "Where the density varies along a fibre, n views change the limit itself, by a known term of "
    "order 1/n.",
    parts=[bias],
    caveat="by a formal expansion",
    proves_rate=False,
    manifolds=["flat-torus"],
    why_fixed="it builds shapes of its own",
    presets={
        "smoke": {"samples": 300, "repeats": 2},
        "quick": {"samples": 1000, "repeats": 8},
        "full": {"samples": 2000, "repeats": 32},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
