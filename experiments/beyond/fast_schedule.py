"""Convergence that can be seen: a schedule on which the bandwidth falls sixteenfold.

Over feasible sizes the papers' schedules move t by a fifth, so a fixed t would pass them too. The
error is of order t + 1 / (m t^(d/2)), so along t ∝ m^(-2/3) it tends to 0 on a curve and on a
surface. At a fixed t it stalls at the bias.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings, among, tapered
from analysis.compared import Compared
from analysis.theory.hand_settings import FitSettings, significant
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.predicted import total_errors
from analysis.trials.spectral import limit_trial
from manifolds import get_manifold
from manifolds.study import Panel, Rate, Result, Section, Series, Sweep

BANDWIDTH_EXPONENT = -2 / 3
# At m = 125, with t λ near 4 for the last mode, so that the bias leads from the start.
START_M = 125
START = {"circle": FitSettings(t=0.4, n=1, modes=7), "sphere": FitSettings(t=0.64, n=1, modes=9)}
_FIXED = "A deliberate control: with the first bandwidth kept, the error must not converge."


def error_exponent(d: int) -> float:
    """The slower of the bias and of one over the number of neighbours."""
    return max(BANDWIDTH_EXPONENT, -1 - BANDWIDTH_EXPONENT * d / 2)


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    title, sizes, chosen = "A fast schedule", sorted(settings["fast_m"]), among(manifolds, START)
    points = [
        START[each].point(each, m) | {"t": _bandwidth(each, m)} for each in chosen for m in sizes
    ]
    stalled = [START[x].point(x, m) | {"t": _bandwidth(x, sizes[0])} for x in chosen for m in sizes]
    repeats = tapered(max(2, settings["large_repeats"] // 2), points, "m")
    falling, fixed = (
        Sweep(name, limit_trial, each, repeats, same_sample=FIT_KEYS)
        for name, each in (("fast", points), ("fixed", stalled))
    )
    both = Compared.of(
        falling, total_errors, judged=lambda x: x["m"] == sizes[-1], measure="values"
    )
    claims, panels = [], []
    for each in chosen:
        series, slope = (
            both.series({"manifold": each}, "m", "values"),
            error_exponent(get_manifold(each).dim),
        )
        rate = Rate("t ∝ m^(−2/3)", series, slope, kind="bound", end={"m": sizes[-1]})
        kept = Series({"sweep": "fixed", "manifold": each}, "m", "values")
        control = replace(rate, label="t fixed", series=kept, end={}, control=True, note=_FIXED)
        claims += [*both.claims(title, rate), *control.claims(title)]
        panels.append(Panel.of_rates(each, [rate, control]))
        panels[-1].curves.insert(0, both.curve(series))
    statement = (
        "The papers' estimator against the manifold's eigenvalues, as t falls "
        f"{(sizes[-1] / sizes[0]) ** -BANDWIDTH_EXPONENT:.3g}-fold. The error falls at least like "
        "the slower of t and 1 / (m t^(d/2)), and its size is predicted with nothing fitted."
    )
    others = [both.theory, fixed]
    source = "DWW Theorem 2, sharpened"
    return Section("fast", title, source, statement, falling, panels, claims, other_sweeps=others)


def _bandwidth(manifold: str, m: int) -> float:
    return significant(START[manifold].t * (m / START_M) ** BANDWIDTH_EXPONENT, 6)


RESULT = Result(
    "A fast schedule",
    "Along t ∝ m^(−2/3) the eigenvalues are seen to converge, and at a fixed t they do not.",
    parts=[eigenvalues],
    hypotheses=DWW_SPECTRAL,
)
