"""The sampling law and the bounds of Dunson, Wu and Wu, over decades of m."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.common import FIT_KEYS, QUERIES, Names, Row, Settings, among, tapered
from analysis.compared import Compared, sharp_if_wide, under_ceiling
from analysis.theory.hand_settings import HAND_SETTINGS, FitSettings, effective_size
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.predicted import sampling_errors
from analysis.theory.total_error import total_ceiling
from analysis.trials.spectral import (
    SEEN,
    heat_rows,
    pair_errors,
    sampling_trial,
    solver_tolerance,
)
from experiments.beyond.sampling_law import CONDITIONS, SIZES, sharp_rate
from experiments.dww import theorem_2, theorem_3
from manifolds import get_manifold
from manifolds.convergence import heat_kernel_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Result, Section, Sweep

# As for the sampling law, t λ_K is near 1 or more. On the products that also keeps the rank of the
# kernel low. Swiss roll 2 keeps one mode: the next has 0.45 for its eigenvalue of P, too near the
# 1/n of the nuisance modes.
WIDE = {
    "circle": FitSettings(0.25, 1, 5),
    "sphere": FitSettings(0.2, 1, 9),
    "torus": FitSettings(8.0, 3, 5),
    "swiss-roll-1": HAND_SETTINGS["swiss-roll-1"].sampling,
    "swiss-roll-2": FitSettings(8.0, 3, 2),
    "sphere-circle": FitSettings(0.8, 3, 4),
}
# At the start of DWW's schedule, with a time at which the first mode left out has decayed by e⁻⁹.
NARROW = {"circle": (FitSettings(0.1, 1, 5), 1.0), "sphere": (FitSettings(0.15, 1, 9), 0.75)}
SCHEDULE = replace(theorem_2.FOR_EIGENVALUES, start=lambda manifold: NARROW[manifold][0])
POWERS = {
    "values": theorem_2.EIGENVALUE_POWER,
    "sup": theorem_2.EIGENVECTOR_POWER,
    "heat": theorem_3.ERROR_POWER,
}


def sampling(settings: Settings, manifolds: Names) -> Section:
    most, points, repeats, ends = settings["large_repeats"], [], [], {}
    for each in manifolds:
        sizes = _sizes(settings, each)
        points += (own := [WIDE[each].point(each, m) for m in sizes])
        repeats += [min(count, 6 * most) for count in tapered(most, own, "m")]
        ends[each] = sorted(sizes)[1]  # the larger sizes have too few repeats for a size
    sweep = Sweep("sampling", sampling_trial, points, repeats, same_sample=FIT_KEYS)
    both = Compared.of(sweep, sampling_errors, judged=lambda x: x["m"] == ends[x["manifold"]])
    rates = [
        sharp_if_wide(
            sharp_rate(both, each, error, {} if error == "sup" else {"m": m}),
            _sizes(settings, each),
        )
        for each, m in ends.items()
        for error in POWERS
    ]
    return both.section(
        "sampling",
        "Sampling law at large m",
        "DWW Proposition 3, sharpened",
        "The eigenvalues, the eigenspaces and the heat kernel approach those of the exact "
        f"operator like m^(−1/2). {SIZES} {CONDITIONS} "
        "The solver's tolerance is 0.01 / √m at most, about a hundredth of these errors.",
        rates,
    )


def bounds(settings: Settings, manifolds: Names) -> Section:
    points, rates = [], []
    for each in among(manifolds, NARROW):
        sizes, time = _sizes(settings, each), NARROW[each][1]
        points += [SCHEDULE.at(each, m).point(each, m, time=time) for m in sizes]
        m = max(sizes)
        for error, power in POWERS.items():
            # The heat kernel is held to the ceiling of its modes.
            ceiling = total_ceiling(
                "sup" if error == "heat" else error, each, SCHEDULE.at(each, m), m
            )
            rate = SCHEDULE.bound("bound", each, error, power_of_epsilon=power, m=m)
            rates.append(replace(rate, size_tolerance=ceiling))
    repeats = max(2, settings["large_repeats"] // 2)
    section = Section.of_rates(
        "bound",
        "Bounds at large m",
        "DWW Theorems 2 and 3",
        "With ε ∝ (log m / m)^(1/(4d+13)), the errors against the closed form are at most of "
        "order ε^(3/2) for eigenvalues, ε^(1/2) for eigenvectors and ε for the heat kernel. "
        "The errors fall faster, as noise leads at first and the bias is of order ε².",
        Sweep("bound", far_trial, points, repeats, same_sample=FIT_KEYS),
        rates,
    )
    reason = "so few repeats could not hold a size from both sides"
    return replace(section, claims=under_ceiling(section.title, rates, reason))


def far_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The papers' estimator against the closed form, with the volume that the kernel gives, at an m
    where neither ball counts nor the whole heat kernel are affordable."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, tol=solver_tolerance(m)).fit(sample.views)
    signal, functions = sample.signal[:SEEN], model.eigenfunctions(space.signal_dim)[:SEEN]
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(signal, modes)
    kernel = space.heat_kernel(signal[:QUERIES], signal, time)
    row = {"heat": heat_kernel_error(heat_rows(model, time, space.signal_dim), kernel)}
    row |= pair_errors(model.eigenvalues_, functions, *truth)
    return [{"m_over_log_m": effective_size(m), **row}]


def _sizes(settings: Settings, manifold: str) -> Sequence[int]:
    return settings["circle_m" if manifold == "circle" else "product_m"]


RESULT = Result(
    "Large samples",
    "The sampling law and DWW's bounds last over decades of m.",
    parts=[sampling, bounds],
    hypotheses=DWW_SPECTRAL,
)
