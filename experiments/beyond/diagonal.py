"""The papers' estimator keeps the diagonal of W, which lowers every eigenvalue by a term in 1/m.

A sample's weight with itself lets the walk stay where it is. Its share of the sample's degree is
one over the number of neighbours, and the influence function gives the term exactly.
"""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.compared import Compared
from analysis.theory.derived import settings_for, suited_to_sampling
from analysis.theory.hand_settings import FitSettings, recovered
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.predicted import diagonal_effect
from manifolds.learning import DiffusionMaps
from manifolds.study import Rate, Result, Section, Sweep

DIAGONAL_EXPONENT = -1.0
# So wide that a sample has many neighbours at the smallest m. They join the turns of the spiral, in
# the prediction as in the estimate. Another manifold takes the setting of its sampling law.
_FITS = {
    "torus": FitSettings(t=32.0, n=3, modes=3),
    "swiss-roll-1": FitSettings(t=32.0, n=3, modes=5),
    "swiss-roll-2": FitSettings(t=16.0, n=3, modes=2),
    "sphere-circle": FitSettings(t=1.6, n=3, modes=4),
}


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    sizes = sorted(settings["m"])[:3]
    chosen = suited_to_sampling(manifolds, settings["sampling_m"])
    fits = {each: _FITS.get(each) or settings_for(each).sampling for each in chosen}
    points = [fit.point(each, m) for each, fit in fits.items() for m in sizes]
    sweep = Sweep("diagonal", diagonal_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    both = Compared.of(sweep, diagonal_effect, judged=lambda point: point["m"] == sizes[-1])
    rates = [
        Rate(
            "one view" if point["n"] == 1 else f"{point['n']} views",
            both.series({"manifold": point["manifold"], "n": point["n"]}, "m", "lowered"),
            slope=DIAGONAL_EXPONENT,
            tolerance=0.15,
            end={"m": sizes[-1]},
        )
        for point in points
        if point["m"] == sizes[-1]
    ]
    statement = (
        "Each sample is fitted with the diagonal of W and without it, at a wide bandwidth. The "
        "curve is the mean share by which the diagonal lowers the eigenvalues."
    )
    return both.section("diagonal", "The diagonal", "First-order perturbation", statement, rates)


def diagonal_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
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
    parts=[eigenvalues],
    hypotheses=DWW_SPECTRAL,
)
