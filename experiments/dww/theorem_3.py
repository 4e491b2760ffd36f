"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 3: the heat kernel from K eigenpairs.

Take the manifold and the samples of Theorem 2, and the estimate H = Σ exp(-μₖ τ) vₖ vₖᵀ over k < K.
By Assumption 2, ε ≥ (log m / m)^(1/(4d+13)) is small enough for K modes, and τ ≥ C log K / K^(2/d).
Then, with probability over 1 - m⁻²,

    max |H(i, j) - heat kernel(xᵢ, xⱼ, τ)| < Ω₃ (τ + 1) exp(-Ω₄ τ) / K + Ω₅ ε.

The bounds here make the first term negligible, and test the second.
"""

from dataclasses import replace

import numpy as np

from analysis.common import Names, Row, Settings
from analysis.theory.derived import heat_setting, settings_for, suited_to_bounds
from analysis.theory.hand_settings import HAND_SETTINGS, effective_size
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    single_view,
)
from analysis.theory.schedules import Schedule
from analysis.trials.balls import ball_normalised
from analysis.trials.heat import fitted
from experiments._bounds import Bound
from experiments._remainders import MANY_VIEWS, ONE_VIEW, Remainders
from experiments.dww._heat_figures import picture, truncation
from manifolds import get_manifold
from manifolds.convergence import heat_kernel_error
from manifolds.study import Result, Section

ERROR_POWER = 1.0  # of ε
SCHEDULE = Schedule(
    exponent=lambda d: 1 / (4 * d + 13), start=lambda manifold: settings_for(manifold).heat
)

_SOURCE = "DWW Theorem 3"
EACH_TRIAL = Remainders("one-view-trials", _SOURCE, ONE_VIEW)
EACH_TRIAL_OF_VIEWS = Remainders("many-view-trials", _SOURCE, MANY_VIEWS)


def from_one_view(settings: Settings, manifolds: Names) -> Section:
    """The theorem as it is stated."""
    title, fits, times = "Bound for one view", {}, {}
    for each in suited_to_bounds(title, manifolds, "whole", settings["m"]):
        # A derived time is the longer, as a solved reference has only so many modes.
        decay = 1.0 if each in HAND_SETTINGS else 2.0
        fits[each], times[each] = heat_setting(
            get_manifold(each).whole, settings_for(each).whole, decay
        )
    bound = Bound(
        sweep="dww",
        schedule=replace(SCHEDULE, start=lambda manifold: fits[manifold]),
        errors={"heat": ERROR_POWER},
        trial=heat_trial,
        own_settings=lambda manifold: {"time": times[manifold]},
    )
    statement = (
        "The theorem as it is stated: from one view, with eigenvectors normalised by counts in "
        "ε-balls and ε ∝ (log m / m)^(1/(4d+13)), the heat kernel of the whole manifold is "
        "recovered to order ε. The error is the largest over all pairs of samples, relative to the "
        "kernel's peak."
    )
    return bound.lead_section("dww-bound", title, _SOURCE, statement, settings, list(times))


def from_many_views(settings: Settings, manifolds: Names) -> Section:
    title = "Bound for the signal factor"
    bound = Bound(
        sweep="dww-views",
        schedule=SCHEDULE,
        errors={"heat": ERROR_POWER},
        trial=heat_trial,
        own_settings=lambda manifold: {"time": settings_for(manifold).heat_time},
    )
    statement = (
        "With K modes and ε ∝ (log m / m)^(1/(4d+13)), the sup error over all pairs of "
        "samples is at most a truncation term plus a multiple of ε. K and the time τ are set "
        "so that truncation is negligible. The theorem is stated for one view; here its "
        "estimator is built on the integrated kernel, and compared with the signal factor's "
        "heat kernel. The error is relative to the kernel's peak."
    )
    chosen = suited_to_bounds(title, manifolds, "signal", settings["m"])
    return bound.section("bound", title, _SOURCE, statement, settings, chosen)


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


RESULT = Result(
    "DWW, Theorem 3",
    "K eigenpairs rebuild the heat kernel, up to a truncation term and (log m / m)^(1/(4d+13)).",
    parts=[
        from_one_view,
        from_many_views,
        EACH_TRIAL.heat_kernel,
        EACH_TRIAL_OF_VIEWS.heat_kernel,
        truncation,
        picture,
    ],
    hypotheses=[no_boundary, single_view, isometric_product, simple_eigenvalues],
)
