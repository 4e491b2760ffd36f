"""The papers' estimator keeps the diagonal of W, which lowers every eigenvalue by a term in 1/m.

A sample's weight with itself lets the walk stay where it is. Its share of the sample's degree is
one over the number of neighbours, and the influence function gives the term exactly.
"""

from analysis.common import FIT_KEYS, Names, Settings
from analysis.compared import Compared
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.predicted import diagonal_effect
from analysis.trials.remainder import diagonal_trial
from experiments.dww.theorem_2 import EACH_TRIAL as ONE_VIEW
from experiments.wang.theorem_3 import EACH_TRIAL as MANY_VIEWS
from manifolds.study import Rate, Result, Section, Sweep

DIAGONAL_EXPONENT = -1.0


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    sizes = sorted(settings["m"])[:3]
    points = [
        fit.point(each, m)
        for law in (ONE_VIEW, MANY_VIEWS)
        for each, fit in law.fits_of(settings, manifolds).items()
        for m in sizes
    ]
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


RESULT = Result(
    "The diagonal's term",
    "Keeping the diagonal of W, as the papers do, lowers eigenvalues by a known multiple of 1/m.",
    parts=[eigenvalues],
    hypotheses=DWW_SPECTRAL,
)
