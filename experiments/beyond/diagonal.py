"""The papers' estimator keeps the diagonal of W, which lowers every eigenvalue by a term in 1/m.

A sample's weight with itself lets the walk stay where it is. Its share of the sample's degree is
one over the number of neighbours, and the influence function gives the term exactly.
"""

import numpy as np

from manifolds.analysis.cases import (
    ROLL_1,
    ROLL_2,
    SPHERE_CIRCLE,
    TORUS,
    connected,
    suited,
    wide_fit,
)
from manifolds.analysis.common import FIT_KEYS, REPEATS, SIZES, Cases, Fit, Row, Settings, recovered
from manifolds.analysis.compared import Compared
from manifolds.analysis.hypotheses import DWW_SPECTRAL
from manifolds.analysis.theory.predicted import diagonal_effect
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Rate, Result, Section, Sweep

STATEMENT = r"""
A sample's weight with itself lets the walk stay where it is. On a uniform density, with
\(N \propto m\) neighbours to a sample, that turns each estimated eigenvalue \(\mu\) into
\[ \frac{\mu}{1 + 1/N}. \]
"""
DIAGONAL_POWER = -1.0  # of m
# So wide that a sample has many neighbours at the smallest m. They join the turns of the spiral, in
# the prediction as in the estimate.
CASES = [
    Case(TORUS, wide_fit=Fit(t=32.0, n=3, modes=3)),
    ROLL_1,
    Case(ROLL_2, wide_fit=Fit(t=16.0, n=3, modes=2)),
    Case(SPHERE_CIRCLE, wide_fit=Fit(t=1.6, n=3, modes=4)),
]


def eigenvalues(settings: Settings, cases: Cases) -> Section:
    title, sizes, rates = "The diagonal", sorted(settings["m"])[:3], []
    fits = suited(title, cases, lambda case: connected(case, wide_fit(case), 2 * sizes[0]))
    points = [fit.point(case, m) for case, fit in fits.items() for m in sizes]
    sweep = Sweep("diagonal", diagonal_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    both = Compared.of(sweep, diagonal_effect, judged=lambda point: point["m"] == sizes[-1])
    for case, fit in fits.items():
        label, series = f"n = {fit.n}", both.series({"manifold": case}, "m", "lowered")
        rates.append(Rate(label, series, DIAGONAL_POWER, tolerance=0.15, end={"m": sizes[-1]}))
    statement = (
        "Each sample is fitted with the diagonal of W and without it, at a wide bandwidth. The "
        "curve is the mean share by which the diagonal lowers the eigenvalues."
    )
    return both.section("diagonal", title, "First-order perturbation", statement, rates)


def diagonal_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The mean share by which keeping the diagonal of W lowers the eigenvalues of one sample."""
    views = recovered(manifold, n).sample(m, n, rng).views
    kept, dropped = (
        DiffusionMaps(modes - 1, bandwidth=t, self_loops=loops).fit(views)
        for loops in (True, False)
    )
    return [{"lowered": 1 - np.mean(kept.eigenvalues_[1:] / dropped.eigenvalues_[1:])}]


RESULT = Result(
    "The diagonal's term",
    "Keeping the diagonal of W, as the papers do, lowers eigenvalues by a known multiple of 1/m.",
    latex=STATEMENT,
    parts=[eigenvalues],
    hypotheses=DWW_SPECTRAL,
    manifolds=CASES,
    presets={
        "smoke": {"m": (250, 350, 500), "repeats": 2, "manifolds": CASES[:1]},
        "quick": {"m": (250, 500, 1000), "repeats": 4, "manifolds": CASES[:2]},
        "full": {"m": (250, 500, 1000), "repeats": 16},
    },
    keys={"m": SIZES, "repeats": REPEATS},
)
