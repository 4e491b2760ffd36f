"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 4: faster rates with no density correction.

Take m uniform samples of a closed manifold of dimension d whose eigenvalues are simple, and α = 0.
For a small enough ε, with probability over 1 - m⁻², for each k < K,

    |μₖ - λₖ| ≤ Ω₁ ε²                 if ε ≥ (log m / m)^(1/(2d+12)),
    max |vₖ(i) - φₖ(xᵢ)| ≤ Ω₂ ε²      if ε ≥ (log m / m)^(1/(2d+8)).

These bounds fall faster in m than those of Theorem 2, which is for α = 1.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings
from analysis.theory.hypotheses import no_boundary, simple_eigenvalues, uniform_density
from analysis.theory.schedules import Schedule
from analysis.trials.counted import counted_trial
from experiments._bounds import TOLERANCE, Bound, cases, last_decades
from experiments._estimator_checks import EstimatorChecks
from manifolds.study import Claim, Curve, Panel, Result, Section, Sweep

ERROR_POWER = 2.0  # of ε, for both
FOR_EIGENVALUES = Schedule(lambda d: 1 / (2 * d + 12), alpha=0.0)
FOR_EIGENVECTORS = Schedule(lambda d: 1 / (2 * d + 8), alpha=0.0)
INSIDE = ("ellipsoid",)

_SOURCE = "DWW Theorem 4"
_UNEVEN = "Where the density is uneven, the error is taken against the weighted limit of α = 0."
CHECKS = EstimatorChecks("unnormalised-estimator", _SOURCE, on=INSIDE, alpha=0.0)


def eigenvalues(settings: Settings, manifolds: Names) -> list[Section]:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+12)), the eigenvalues are "
        f"recovered to order ε², which is the true order. {_UNEVEN}"
    )
    bound = Bound(error="values", power=ERROR_POWER, schedule=FOR_EIGENVALUES)
    title, chosen = "No density correction, eigenvalues", cases(settings, manifolds, INSIDE)
    return bound.sections("unnormalised-eigenvalues", title, _SOURCE, statement, settings, chosen)


def eigenvectors(settings: Settings, manifolds: Names) -> list[Section]:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+8)), each eigenvector, normalised "
        f"by counts in ε-balls, is recovered to order ε², which is the true order. {_UNEVEN}"
    )
    bound = Bound(error="sup", power=ERROR_POWER, schedule=FOR_EIGENVECTORS)
    title, chosen = "No density correction, eigenvectors", cases(settings, manifolds, INSIDE)
    return bound.sections("unnormalised-eigenvectors", title, _SOURCE, statement, settings, chosen)


def against_alpha_one(settings: Settings, manifolds: Names) -> Section:
    title, sizes, points, claims, panels = "α = 0 against α = 1", settings["counted_m"], [], [], []
    for each in cases(settings, manifolds, INSIDE, beside=False):
        if not FOR_EIGENVALUES.end(each) or uniform_density({"manifold": each, "n": 1}):
            continue
        along = [FOR_EIGENVALUES.counted(each, m) for m in sizes]
        points += [point | {"alpha": alpha} for alpha in (0.0, 1.0) for point in along]
        zero, one = (
            last_decades({"manifold": each, "alpha": alpha}, "m_over_log_m", "values", sizes)
            for alpha in (0.0, 1.0)
        )
        name, tolerance = f"{title}: its slope less that of α = 1", TOLERANCE * _true_slope(each)
        claims.append(Claim(name, replace(zero, baseline=one.where), 0.0, tolerance, kind="sharp"))
        curves = [Curve("α = 0", zero), Curve("α = 1", one)]
        panels.append(Panel(each, each, "m / log m", "relative eigenvalue error", curves))
    statement = (
        "The bound for α = 0 is the faster, but along its schedule and on the same counted samples "
        "α = 1 converges at the same rate: the bias leads both. At a narrower bandwidth on a curve "
        "α = 1 is the faster, as the true rates under Remark 5 show."
    )
    sweep = Sweep("both-alphas", counted_trial, points, settings["counted_repeats"], FIT_KEYS)
    return Section("both-alphas", title, f"{_SOURCE}; our claim", statement, sweep, panels, claims)


def _true_slope(manifold: str) -> float:
    """Its size, on a closed manifold."""
    return 2 * FOR_EIGENVALUES.power(manifold)


RESULT = Result(
    "DWW, Theorem 4",
    "With uniform sampling and α = 0, eigenvalues converge like (log m / m)^(1/(d+6)), and "
    "eigenvectors like (log m / m)^(1/(d+4)).",
    parts=[eigenvalues, eigenvectors, against_alpha_one, CHECKS.eigenvalues, CHECKS.eigenvectors],
    hypotheses=[no_boundary, uniform_density, simple_eigenvalues],
)
