"""At a fixed bandwidth, the sampling error has exactly the order m^(-1/2).

The estimate is a smooth function of means, so this is the central limit theorem. It sharpens
Proposition 3 of Dunson, Wu and Wu (arXiv 1912.05680). Errors are taken against the exact operator
at the same t, which leaves no bias.
"""

from dataclasses import replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Settings, tapered
from analysis.theory.ceilings import noise_ceiling
from analysis.theory.derived import samples_for_ceiling, settings_for, suited_to_sampling
from analysis.theory.exact import exact_operator
from analysis.theory.hand_settings import HAND_SETTINGS, FitSettings
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.trials.spectral import sampling_trial
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

SAMPLING_EXPONENT = -0.5
CONDITIONS = (
    "The law is for a fixed, wide bandwidth, with the diagonal of W dropped. The papers' estimator "
    "keeps the diagonal, which adds a term in 1/m. At a narrow bandwidth such terms lead, and the "
    "error falls faster."
)
_TITLE, _SOURCE = "Sampling law", "DWW Proposition 3, sharpened"
_SHORT_CIRCUIT = (
    "At this bandwidth the turns of the spiral are joined, in the exact operator as in the "
    "estimate, so the comparison is fair."
)


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    chosen = suited_to_sampling(manifolds, settings["sampling_m"])
    statement = (
        "The eigenvalues approach those of the exact operator like m^(−1/2). The same "
        f"eigenvalues scaled by 1.1 must fail this law. {CONDITIONS}"
    )
    rates = [x for each in chosen for x in _with_control(each, rate("values", settings, each))]
    return Section.of_rates("sampling", _TITLE, _SOURCE, statement, sweep(settings, chosen), rates)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    chosen = suited_to_sampling(manifolds, settings["sampling_m"])
    statement = (
        "The eigenspaces approach those of the exact operator like m^(−1/2), in both norms. "
        + CONDITIONS
    )
    rates = [rate(norm, settings, each) for each in chosen for norm in ("sup", "l2")]
    return Section.of_rates("sampling", _TITLE, _SOURCE, statement, sweep(settings, chosen), rates)


def heat_kernel(settings: Settings, manifolds: Names) -> Section:
    chosen = suited_to_sampling(manifolds, settings["sampling_m"])
    statement = (
        "At τ = 1 / μ₁, the sup error against the exact operator's heat kernel, with the "
        f"same modes, falls like m^(−1/2). {CONDITIONS}"
    )
    source, rates = "Central limit theorem", [rate("heat", settings, each) for each in chosen]
    return Section.of_rates("sampling", _TITLE, source, statement, sweep(settings, chosen), rates)


def sweep(settings: Settings, manifolds: Names) -> Sweep:
    points = [
        settings_for(each).sampling.point(each, m)
        for each in manifolds
        for m in settings["sampling_m"]
    ]
    repeats = tapered(settings["sampling_repeats"], points, "m")
    return Sweep("sampling", sampling_trial, points, repeats, same_sample=FIT_KEYS)


def rate(error: str, settings: Settings, manifold: str) -> Rate:
    """With derived settings, terms in 1/m may lead at these sizes, so a faster fall is allowed."""
    sharp = sharp_rate(
        error, manifold, settings_for(manifold).sampling, max(settings["sampling_m"])
    )
    return sharp if manifold in HAND_SETTINGS else replace(sharp, kind="bound", tolerance=None)


def sharp_rate(error: str, manifold: str, fit: FitSettings, m: int) -> Rate:
    space = get_manifold(manifold)
    spectrum = exact_operator(space, fit.t, 1.0, fit.modes + 1).eigenvalues
    # The heat kernel is led by the lowest modes, and is held to the L² ceiling of the highest.
    samples = samples_for_ceiling(manifold, space, m)
    ceiling = noise_ceiling("l2" if error == "heat" else error, spectrum, fit, samples, space)
    return Rate(
        ERROR_NAMES[error],
        Series({"manifold": manifold}, "m", error),
        slope=SAMPLING_EXPONENT,
        tolerance=0.15,
        end={"m": m},
        size_tolerance=ceiling,
        note=_SHORT_CIRCUIT if manifold == "swiss-roll-1" else "",
    )


def _with_control(manifold: str, right: Rate) -> list[Rate]:
    """With derived settings the noise at small m could hide the control from the slope, so it is
    put to the ceiling, if that is under a tenth."""
    control = replace(
        right,
        label="scaled by 1.1",
        series=replace(right.series, y="values_scaled"),
        note="A deliberate control: an estimate that is 10% too large must stop converging.",
        control=True,
    )
    if manifold in HAND_SETTINGS:
        return [right, control]
    return [right, replace(control, slope=None)] if (right.size_tolerance or 1) < 0.1 else [right]


RESULT = Result(
    "Sampling law",
    "Eigenvalues, eigenspaces and the heat kernel approach the exact operator's like m^(−1/2).",
    parts=[eigenvalues, eigenvectors, heat_kernel],
    hypotheses=DWW_SPECTRAL,
    caveat="at a wide t, with no diagonal in W",
)
