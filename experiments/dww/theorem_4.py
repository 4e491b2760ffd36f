"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 4: faster rates with no density correction.

Take m uniform samples of a closed manifold of dimension d whose eigenvalues are simple, and α = 0.
For a small enough ε, with probability over 1 - m⁻², for each k < K,

    |μₖ - λₖ| ≤ Ω₁ ε²                 if ε ≥ (log m / m)^(1/(2d+12)),
    max |vₖ(i) - φₖ(xᵢ)| ≤ Ω₂ ε²      if ε ≥ (log m / m)^(1/(2d+8)).

It is tested on the unit spheres S¹, S² and S³, whose sampling is uniform.
"""

from dataclasses import replace

from analysis.common import Names, Settings, among
from analysis.theory.hand_settings import SPHERES, FitSettings
from analysis.theory.hypotheses import no_boundary, simple_eigenvalues
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import limit_trial
from experiments._bounds import Bound
from experiments._remainders import Remainders
from manifolds.study import Result, Section

ERROR_POWER = 2.0  # of ε, for both
FOR_EIGENVALUES = Schedule(
    exponent=lambda d: 1 / (2 * d + 12), start=lambda manifold: SPHERES[manifold], alpha=0.0
)
FOR_EIGENVECTORS = replace(FOR_EIGENVALUES, exponent=lambda d: 1 / (2 * d + 8))

_SOURCE = "DWW Theorem 4"
_WIDE = {"circle": FitSettings(t=0.5, n=1, modes=5), "sphere": FitSettings(t=0.6, n=1, modes=4)}
EACH_TRIAL = Remainders("unnormalised-trials", _SOURCE, _WIDE, alpha=0.0, takes_others=False)


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+12)), the eigenvalues are "
        "recovered to order ε²."
    )
    errors, name = {"values": ERROR_POWER}, "unnormalised-eigenvalues"
    bound = Bound(sweep=name, schedule=FOR_EIGENVALUES, errors=errors, trial=limit_trial)
    title, chosen = "No density correction, eigenvalues", among(manifolds, SPHERES)
    return bound.lead_section(name, title, _SOURCE, statement, _doubled(settings), chosen)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+8)), the eigenvectors are "
        "recovered to order ε²."
    )
    errors, name = {"sup": ERROR_POWER}, "unnormalised-eigenvectors"
    bound = Bound(sweep=name, schedule=FOR_EIGENVECTORS, errors=errors, trial=limit_trial)
    title, chosen = "No density correction, eigenvectors", among(manifolds, SPHERES)
    return replace(
        bound.section(name, title, _SOURCE, statement, _doubled(settings), chosen), columns=3
    )


def _doubled(settings: Settings) -> Settings:
    """With no density correction the errors scatter more, so they take twice the repeats."""
    return {**settings, "repeats": 2 * settings["repeats"]}


RESULT = Result(
    "DWW, Theorem 4",
    "With uniform sampling and α = 0, eigenvalues converge faster, like (log m / m)^(1/(d+6)).",
    parts=[eigenvalues, eigenvectors, EACH_TRIAL.eigenvalues, EACH_TRIAL.eigenvectors],
    hypotheses=[no_boundary, simple_eigenvalues],
)
