"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 4: faster rates with no density correction.

Take m uniform samples of a closed manifold of dimension d whose eigenvalues are simple, and α = 0.
For a small enough ε, with probability over 1 - m⁻², for each k < K,

    |μₖ - λₖ| ≤ Ω₁ ε²                 if ε ≥ (log m / m)^(1/(2d+12)),
    max |vₖ(i) - φₖ(xᵢ)| ≤ Ω₂ ε²      if ε ≥ (log m / m)^(1/(2d+8)).

It is tested on the unit spheres S¹, S² and S³, whose sampling is uniform.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings, among
from analysis.theory.hand_settings import SPHERES
from analysis.theory.hypotheses import no_boundary, simple_eigenvalues
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import limit_trial
from manifolds.study import Result, Section, Sweep

ERROR_POWER = 2.0  # of ε, for both
FOR_EIGENVALUES = Schedule(
    exponent=lambda d: 1 / (2 * d + 12), start=lambda manifold: SPHERES[manifold], alpha=0.0
)
FOR_EIGENVECTORS = replace(FOR_EIGENVALUES, exponent=lambda d: 1 / (2 * d + 8))


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+12)), the eigenvalues are "
        "recovered to order ε²."
    )
    return _bound("eigenvalues", "values", FOR_EIGENVALUES, statement, settings, manifolds)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+8)), the eigenvectors are "
        "recovered to order ε²."
    )
    return _bound("eigenvectors", "sup", FOR_EIGENVECTORS, statement, settings, manifolds)


def _bound(
    subject: str,
    error: str,
    schedule: Schedule,
    statement: str,
    settings: Settings,
    manifolds: Names,
) -> Section:
    name, chosen, sizes = f"unnormalised-{subject}", among(manifolds, SPHERES), settings["m"]
    rates = [
        schedule.bound(each, error, power_of_epsilon=ERROR_POWER, m=max(sizes)) for each in chosen
    ]
    points = schedule.points(chosen, sizes)
    sweep = Sweep(name, limit_trial, points, 2 * settings["repeats"], same_sample=FIT_KEYS)
    title = f"No density correction, {subject}"
    return Section.of_rates(name, title, "DWW Theorem 4", statement, sweep, rates, columns=3)


RESULT = Result(
    "DWW, Theorem 4",
    "With uniform sampling and α = 0, eigenvalues converge faster, like (log m / m)^(1/(d+6)).",
    parts=[eigenvalues, eigenvectors],
    hypotheses=[no_boundary, simple_eigenvalues],
)
