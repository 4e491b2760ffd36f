"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 3: the heat kernel from K eigenpairs.

Take the manifold and the samples of Theorem 2, and the estimate H = Σ exp(-μₖ τ) vₖ vₖᵀ over k < K.
By Assumption 2, ε ≥ (log m / m)^(1/(4d+13)) is small enough for K modes, and τ ≥ C log K / K^(2/d).
Then, with probability over 1 - m⁻²,

    max |H(i, j) - heat kernel(xᵢ, xⱼ, τ)| < Ω₃ (τ + 1) exp(-Ω₄ τ) / K + Ω₅ ε.

The bounds here make the first term negligible, and test the second.
"""

from dataclasses import replace

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.theory.ceilings import MARGIN
from analysis.theory.derived import heat_setting, settings_for, suited_to_bounds
from analysis.theory.hand_settings import ANCHOR, HAND_SETTINGS
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    single_view,
)
from analysis.theory.schedules import Schedule, effective_size
from analysis.theory.total_error import total_ceiling
from analysis.trials.balls import ball_normalised
from analysis.trials.heat import fitted
from experiments.dww._heat_figures import picture, truncation
from experiments.dww.theorem_2 import FOR_EIGENVALUES
from manifolds import get_manifold
from manifolds.convergence import heat_kernel_error
from manifolds.study import Result, Section, Sweep

ERROR_POWER = 1.0  # of ε
SCHEDULE = Schedule(
    exponent=lambda d: 1 / (4 * d + 13), start=lambda manifold: settings_for(manifold).heat
)

_SOURCE = "DWW Theorem 3"


def from_one_view(settings: Settings, manifolds: Names) -> Section:
    """The theorem as it is stated. The modes of Theorem 2 lead, so their ceiling applies."""
    title, m, fits, times = "Bound for one view", max(settings["m"]), {}, {}
    for each in suited_to_bounds(title, manifolds, "whole", settings["m"]):
        # A derived time is the longer, as a solved reference has only so many modes.
        decay = 1.0 if each in HAND_SETTINGS else 2.0
        fits[each], times[each] = heat_setting(
            get_manifold(each).whole, settings_for(each).whole, decay
        )
    schedule = replace(SCHEDULE, start=lambda manifold: fits[manifold])
    rates = [
        schedule.bound(
            each,
            "heat",
            power_of_epsilon=ERROR_POWER,
            m=m,
            ceiling=total_ceiling("sup", each, FOR_EIGENVALUES.at(each, m), m),
        )
        for each in times
    ]
    statement = (
        "The theorem as it is stated: from one view, with eigenvectors normalised by counts in "
        "ε-balls and ε ∝ (log m / m)^(1/(4d+13)), the heat kernel of the whole manifold is "
        "recovered to order ε. The error is the largest over all pairs of samples, relative to the "
        "kernel's peak."
    )
    sweep = _sweep("dww", schedule, times, settings)
    return Section.of_rates("dww-bound", title, _SOURCE, statement, sweep, rates)


def from_many_views(settings: Settings, manifolds: Names) -> Section:
    title, m = "Bound for the signal factor", max(settings["m"])
    chosen = suited_to_bounds(title, manifolds, "signal", settings["m"])
    rates = [
        SCHEDULE.bound(each, "heat", power_of_epsilon=ERROR_POWER, m=m, ceiling=_ceiling(each, m))
        for each in chosen
    ]
    statement = (
        "With K modes and ε ∝ (log m / m)^(1/(4d+13)), the sup error over all pairs of "
        "samples is at most a truncation term plus a multiple of ε. K and the time τ are set "
        "so that truncation is negligible. The theorem is stated for one view; here its "
        "estimator is built on the integrated kernel, and compared with the signal factor's "
        "heat kernel. The error is relative to the kernel's peak."
    )
    times = {each: settings_for(each).heat_time for each in chosen}
    sweep = _sweep("dww-views", SCHEDULE, times, settings)
    return Section.of_rates("bound", title, _SOURCE, statement, sweep, rates)


def heat_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The sup error over all pairs of samples, against the kernel with all its modes. One
    view is normalised as DWW define."""
    space, sample, model = fitted(rng, manifold, m, n, t, modes)
    truth = space.heat_kernel(sample.signal, sample.signal, time)
    if n == 1:
        functions = ball_normalised(
            model.eigenfunctions(space.dim), sample.views[:, 0], t, space.dim
        )
        estimate = (functions * np.exp(-time * model.eigenvalues_)) @ functions.T
    else:
        estimate = model.heat_kernel(time, space.signal_dim)
    return [{"m_over_log_m": effective_size(m), "heat": heat_kernel_error(estimate, truth)}]


def _sweep(name: str, schedule: Schedule, times: dict[str, float], settings: Settings) -> Sweep:
    """On the manifolds that have a time τ."""
    points = [
        each | {"time": times[each["manifold"]]}
        for each in schedule.points(list(times), settings["m"])
    ]
    return Sweep(name, heat_trial, points, settings["repeats"], same_sample=FIT_KEYS)


def _ceiling(manifold: str, m: int) -> float:
    """The prototype's error with a margin. Below its m, the error may grow like 1/m. Where
    there is no prototype, the modes that lead are held to their own ceiling."""
    if manifold in HAND_SETTINGS:
        return MARGIN * HAND_SETTINGS[manifold].prototype_heat_error * max(1, ANCHOR / m)
    leading = replace(SCHEDULE, start=lambda each: settings_for(each).signal)
    return total_ceiling("sup", manifold, leading.at(manifold, m), m)


RESULT = Result(
    "DWW, Theorem 3",
    "K eigenpairs rebuild the heat kernel, up to a truncation term and (log m / m)^(1/(4d+13)).",
    parts=[from_one_view, from_many_views, truncation, picture],
    hypotheses=[no_boundary, single_view, isometric_product, simple_eigenvalues],
)
