"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 3: the heat kernel from K eigenpairs.

Take the manifold and the samples of Theorem 2, and the estimate H = Σ exp(-μₖ τ) vₖ vₖᵀ over k < K.
By Assumption 2, ε ≥ (log m / m)^(1/(4d+13)) is small enough for K modes, and τ ≥ C log K / K^(2/d).
Then, with probability over 1 - m⁻²,

    max |H(i, j) - heat kernel(xᵢ, xⱼ, τ)| < Ω₃ (τ + 1) exp(-Ω₄ τ) / K + Ω₅ ε.

The first term bounds the modes that are left out, and the second the error of those that are kept.
Each is judged with the other absent.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings
from analysis.theory.derived import leave_out, within_model
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    single_view,
)
from analysis.theory.schedules import Schedule, end_of_schedule
from analysis.trials.heat import mode_counts, truncation_trial
from experiments._bounds import TOLERANCE, Bound, cases, with_views
from experiments._estimator_checks import EstimatorChecks
from experiments.dww._heat_picture import picture
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

ERROR_POWER = 1.0  # of ε
MODES_POWER = -1.0  # of K
SCHEDULE = Schedule(lambda d: 1 / (4 * d + 13))
INSIDE = ("ellipsoid", "nonuniform-ellipsoid")

_SOURCE, _MOST_DECAY = "DWW Theorem 3", 0.25
CHECKS = EstimatorChecks("one-view-estimator", _SOURCE, on=["nonuniform-ellipsoid"])
CHECKS_OF_VIEWS = EstimatorChecks("many-view-estimator", _SOURCE, on=["torus"], n=3)


def from_one_view(settings: Settings, manifolds: Names) -> list[Section]:
    statement = (
        "The second term. From one view, with eigenvectors normalised by counts in ε-balls and "
        "ε ∝ (log m / m)^(1/(4d+13)), the first K modes of the heat kernel are recovered to order "
        "ε. The true order is ε², or ε at a boundary. The error is the largest at τ = 1 / λ₁, "
        "relative to the kernel's peak."
    )
    bound = Bound(error="heat", power=ERROR_POWER, schedule=SCHEDULE)
    chosen = cases(settings, manifolds, INSIDE)
    return bound.sections("dww-bound", "Bound for one view", _SOURCE, statement, settings, chosen)


def from_many_views(settings: Settings, manifolds: Names) -> list[Section]:
    title = "Bound for the signal factor"
    statement = (
        "The theorem is stated for one view. Here its estimator is built on Wang's kernel, with "
        "unlimited views, and compared with the signal factor's heat kernel. The modes are scaled "
        "by the kernel's estimate of the volume, or on the torus by the true one."
    )
    schedule = Schedule(SCHEDULE.exponent, one_view=False)
    bound = Bound(error="heat", power=ERROR_POWER, schedule=schedule)
    chosen = with_views(title, cases(settings, manifolds, inside=()))
    return bound.sections("bound", title, _SOURCE, statement, settings, chosen)


def truncation(settings: Settings, manifolds: Names) -> list[Section]:
    title, points, in_modes, in_time = "The modes left out", [], [], []
    for each in within_model(title, cases(settings, manifolds, INSIDE[1:])):
        space, where = get_manifold(each), {"manifold": each}
        if not ((end := end_of_schedule(space)) and space.signal_dim <= 2):
            leave_out(title, each, "counting cannot resolve so many of its modes")
            continue
        point = Schedule(SCHEDULE.exponent, one_view=False).counted(each, settings["truncation_m"])
        # By Assumption 2, ε is small for K modes: one step keeps most of the last.
        ends = mode_counts(space)[:4]
        counts = [x for x in ends if end.t * space.eigenvalues(x)[-1] / 4 < _MOST_DECAY]
        if len(counts) < 3:
            leave_out(title, each, "counting resolves too few of its eigenspaces")
            continue
        points.append(point | {"modes": counts[-1]})
        over_modes = Series(where | {"row": "modes"}, "K", "left_out")
        in_modes.append(_printed_rate("beyond K modes", over_modes, MODES_POWER))
        over_time = Series(where | {"row": "time"}, "growth", "left_out")
        in_time.append(_printed_rate(f"beyond {counts[0]} modes", over_time, -1.0))
    sweep = Sweep("truncation", truncation_trial, points, repeats=1, same_sample=FIT_KEYS)
    common = (
        "The first term: the largest entry of the part of the estimated heat kernel that lies "
        "beyond its first K modes, times the volume, on counted samples. A manifold with a "
        "nuisance is taken by its signal factor."
    )
    by_modes = (
        f"{common} The time is the shortest that Assumption 2 allows, C log K / K^(2/d), with a C "
        "half as large again as Weyl's law needs for 1/K. A larger C gives a higher power."
    )
    by_time = (
        f"{common} It is followed over τ until it has fallen by six decades. The bound takes λ₁ "
        "for Ω₄, since no larger one could serve every K. The true decay is by the first "
        "eigenvalue that is left out."
    )
    sections = []
    for name, heading, statement, rates, xlabel in (
        ("truncation", title, by_modes, in_modes, "modes K"),
        ("decay", f"{title}, over time", by_time, in_time, "exp(λ₁ τ)"),
    ):
        section = Section.of_rates(name, heading, _SOURCE, statement, sweep, rates, ylabel="size")
        sections.append(
            replace(section, panels=[replace(x, xlabel=xlabel) for x in section.panels])
        )
    return sections


def _printed_rate(label: str, series: Series, slope: float) -> Rate:
    return Rate(label, series, slope, kind="bound", tolerance=TOLERANCE * abs(slope))


RESULT = Result(
    "DWW, Theorem 3",
    "K eigenpairs rebuild the heat kernel, up to a truncation term and (log m / m)^(1/(4d+13)).",
    parts=[
        from_one_view,
        truncation,
        from_many_views,
        CHECKS.heat_kernel,
        CHECKS_OF_VIEWS.heat_kernel,
        picture,
    ],
    hypotheses=[no_boundary, single_view, isometric_product, simple_eigenvalues],
)
