"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 3: the heat kernel from K eigenpairs."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import gamma

from manifolds import OutOfReach
from manifolds.analysis.bounds import COUNTED, COUNTED_KEYS, TOLERANCE, Bound
from manifolds.analysis.cases import EXAMPLES, TORUS, suited, within_model
from manifolds.analysis.common import FIT_KEYS, Cases, Row, Settings, brief, has_nuisance
from manifolds.analysis.estimator_checks import estimator_checks
from manifolds.analysis.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    single_view,
)
from manifolds.analysis.schedules import Schedule, end_of_schedule
from manifolds.analysis.trials.counted import counted_fit
from manifolds.analysis.trials.spectral import mode_counts
from manifolds.study import Case, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
Take the manifold, the samples and the estimated eigenpairs \(\mu_k, v_k\) of Theorem 2. The
estimate of the heat kernel \(H\) at the time \(τ\) is
\[ \hat H = \sum_{k < K} e^{-\mu_k τ} \, v_k v_k^T. \]
By Assumption 2, \(ε \ge (\log m / m)^{1/(4d+13)}\) is small enough for \(K\) modes, and
\(τ \ge C \log K / K^{2/d}\). With probability over \(1 - m^{-2}\), for all samples \(x_i\) and
\(x_j\),
\[ |\hat H_{ij} - H(x_i, x_j)| < \Omega_3 \frac{τ + 1}{K e^{\Omega_4 τ}} + \Omega_5 \, ε. \]
Each \(\Omega\) is a constant. The first term bounds the modes that are left out, and the second the
error of those that are kept. Each is judged with the other absent.
"""
ERROR_POWER = 1.0  # of ε
MODES_POWER = -1.0  # of K
SCHEDULE = Schedule(lambda d: 1 / (4 * d + 13))
SOURCE = "DWW Theorem 3"
_DECADES = 6  # by which the modes that are left out decay over the times that are tried


def from_one_view(settings: Settings, cases: Cases) -> Section:
    statement = (
        "The second term. From one view, with eigenvectors normalised by counts in ε-balls and "
        "ε ∝ (log m / m)^(1/(4d+13)), the first K modes of the heat kernel are recovered to order "
        "ε. The true order is ε², or ε at a boundary. The error is the largest at τ = 1 / λ₁, "
        "relative to the kernel's peak."
    )
    bound = Bound(error="heat", power=ERROR_POWER, schedule=SCHEDULE)
    return bound.section("one-view", "Bound for one view", SOURCE, statement, settings, cases)


def from_many_views(settings: Settings, cases: Cases) -> Section:
    title = "Bound for the signal factor"
    statement = (
        "The theorem is stated for one view. Here its estimator is built on Wang's kernel, with "
        "unlimited views, and compared with the signal factor's heat kernel. The modes are scaled "
        "by the kernel's estimate of the volume, or on the torus by the true one."
    )
    bound = Bound(error="heat", power=ERROR_POWER, schedule=replace(SCHEDULE, one_view=False))
    with_nuisance = [case for case in cases if has_nuisance(case.manifold)]
    return bound.section("many-views", title, SOURCE, statement, settings, with_nuisance)


def truncation(settings: Settings, cases: Cases) -> list[Section]:
    title, in_modes, in_time = "The modes left out", [], []
    points = suited(title, cases, _with_many_modes)
    for case in points:
        over_modes = Series({"manifold": case, "row": "modes"}, "K", "left_out")
        in_modes.append(_printed_rate("beyond K modes", over_modes, MODES_POWER))
        over_time = Series({"manifold": case, "row": "time"}, "growth", "left_out")
        label = f"beyond {mode_counts(case.manifold)[0]} modes"
        in_time.append(_printed_rate(label, over_time, -1.0))
    each_once = [point | {"m": max(settings["counted_m"])} for point in points.values()]
    sweep = Sweep("truncation", truncation_trial, each_once, 1, FIT_KEYS, slow=True, counted=True)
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
        section = Section.of_rates(name, heading, SOURCE, statement, sweep, rates, ylabel="size")
        section.panels[:] = [replace(each, xlabel=xlabel) for each in section.panels]
        sections.append(section)
    return sections


def estimator(settings: Settings, cases: Cases) -> list[Section]:
    return [estimator_checks(SOURCE, ["heat"], cases, n) for n in (1, 3)]


def _with_many_modes(case: Case) -> Row:
    """By Assumption 2, ε is small for K modes: one step of the walk keeps most of the last."""
    space = within_model(case)
    t = end_of_schedule(space).t
    counts = [x for x in mode_counts(space)[:4] if t * space.eigenvalues(x)[-1] / 4 < 0.25]
    if len(counts) < 3 or space.signal_dim > 2:
        raise OutOfReach("counting resolves too few of its eigenspaces")
    return {"manifold": case, "t": t, "modes": counts[-1]}


def _printed_rate(label: str, series: Series, slope: float) -> Rate:
    return Rate(label, series, slope, kind="bound", tolerance=TOLERANCE * abs(slope))


def truncation_trial(
    rng: np.random.Generator, manifold: Case, m: int, t: float, modes: int
) -> list[Row]:
    """The largest entry of the estimated kernel's modes from K on, times the volume, for K up to
    `modes`. That part is positive definite, so the entry lies on its diagonal.

    By Weyl's law it is about K exp(-λ τ) / (λ τ) for the K-th eigenvalue λ, so λ τ = 2 log K only
    just brings it under 1/K. As the bias lowers each λ, the times here have λ τ = 3 log K. Modes
    beyond twice the last K then add under 1/K³ of it.
    """
    space, dim = manifold.load(), manifold.load().signal_dim
    _, model = counted_fit(rng, space, m, t, 2 * modes)
    squares, values = np.pad(model.embedding_**2, ((0, 0), (1, 0))), model.eigenvalues_

    def left_out(count: int, time: float) -> Row:
        return brief({"left_out": np.max(squares[:, count:] @ np.exp(-time * values[count:]))})

    rows, counts = [], [each for each in mode_counts(space) if each <= modes]
    for count in counts:
        by_weyl = 4 * math.pi * (count * gamma(dim / 2 + 1) / space.volume) ** (2 / dim)
        rows.append({"row": "modes", "K": count, **left_out(count, 3 * math.log(count) / by_weyl)})
    spectrum = space.eigenvalues(counts[0] + 1)
    for decade in range(1, _DECADES + 2):
        time = decade * math.log(10) / spectrum[-1]
        growth = brief({"growth": math.exp(spectrum[1] * time)})
        rows.append({"row": "time", **growth, **left_out(counts[0], time)})
    return rows


RESULT = Result(
    "DWW, Theorem 3",
    "K eigenpairs rebuild the heat kernel, up to a truncation term and (log m / m)^(1/(4d+13)).",
    latex=STATEMENT,
    place="Dunson, Wu and Wu, arXiv 1912.05680, section 3.2",
    parts=[from_one_view, truncation, from_many_views, estimator],
    hypotheses=[no_boundary, single_view, isometric_product, simple_eigenvalues],
    manifolds=["ellipsoid", "nonuniform-ellipsoid", *EXAMPLES],
    presets={
        "smoke": COUNTED["smoke"] | {"manifolds": [TORUS]},
        "quick": COUNTED["quick"] | {"manifolds": ["nonuniform-ellipsoid", TORUS]},
        "full": COUNTED["full"],
    },
    keys=COUNTED_KEYS,
)
