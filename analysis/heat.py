"""The sections of the heat-kernel experiment that have no twin in the spectral ones."""

from dataclasses import replace

import numpy as np

from analysis.cases import ANCHOR, CASES
from analysis.ceilings import MARGIN
from analysis.heat_trials import heat_trial, mode_counts, picture_trial, truncation_trial
from analysis.laws import law_section
from analysis.schedules import DWW_VALUES
from analysis.spectral import METHOD, Names, bound_law, point, schedule_sweep, total_ceiling
from manifolds import get_manifold
from manifolds.study.plan import Curve, Panel, Section, Series, Settings, Sweep

_SOURCE = "DWW Theorem 3"


def ceiling(manifold: str, m: int) -> float:
    """The prototype's error with a margin. Below its m, the error may grow like 1/m."""
    return MARGIN * CASES[manifold].prototype_heat_error * max(1, ANCHOR / m)


def one_view_bound(settings: Settings, manifolds: Names) -> Section:
    """The theorem as stated. τ is 1/λ for the last mode of the eigenvalue experiment, so that
    those modes lead and their ceiling applies; K takes in every mode with λτ < 5."""
    times, fits, m = {}, {}, max(settings["m"])
    for each in manifolds:
        fit, spectrum = CASES[each].whole, get_manifold(each).whole.eigenvalues(64)
        times[each] = float(f"{1 / spectrum[fit.modes - 1]:.2g}")
        fits[each] = fit._replace(modes=int(np.sum(spectrum * times[each] < 5)))
    schedule = replace(DWW_VALUES, fits=fits)
    ceilings = {each: total_ceiling("sup", each, DWW_VALUES.at(each, m), m) for each in manifolds}
    return law_section(
        "dww-bound",
        "Bound for one view",
        _SOURCE,
        "The theorem as it is stated: from one view, with eigenvectors normalised by counts in "
        "ε-balls, the heat kernel of the whole manifold is recovered to order ε along the same "
        "schedule.",
        schedule_sweep(schedule, settings, manifolds, heat_trial, times),
        [bound_law(schedule, "heat", 1.0, each, m, ceilings[each]) for each in manifolds],
    )


def truncation(settings: Settings, manifolds: Names) -> Section:
    m, points, panels = max(settings["m"]), [], []
    for each in manifolds:
        time, counts = CASES[each].heat_time, mode_counts(get_manifold(each))
        points.append(point(each, m, CASES[each].heat._replace(modes=counts[-1]), time=time))
        where = {"manifold": each}
        by_modes = [
            Curve(f"τ = {tau:.3g}", Series(where | {"tau": tau}, "K", "heat"), fit=False)
            for tau in (time / 16, time / 4, time, 4 * time)
        ]
        by_modes[0] = replace(by_modes[0], reference=-1.0, reference_label="bound")
        by_time = [
            Curve(f"K = {count}", Series(where | {"K": count}, "tau", "heat"), fit=False)
            for count in counts
        ]
        panels += [
            Panel(each, each, "modes K", "relative sup error", by_modes),
            Panel(each, each, "time τ", "relative sup error", by_time),
        ]
    statement = (
        f"At m = {m}. The theorem's truncation term is (τ + 1) exp(−cτ) / K. The true one falls "
        "faster than any power of K once λτ passes 1, and the error then flattens at that of the "
        "estimated modes, so no slope is fitted. A shorter time needs more modes."
    )
    repeats = [settings["map_repeats"]] * len(points)
    sweep = Sweep("truncation", points, repeats, METHOD, truncation_trial)
    return Section("truncation", "Error over modes and time", _SOURCE, statement, sweep, panels)


def picture(settings: Settings, manifolds: Names) -> Section:
    m, points, panels = max(settings["m"]), [], []
    for each in manifolds:
        points.append(point(each, m, CASES[each].heat, time=CASES[each].heat_time))
        axes = ("φ", "φ′") if get_manifold(each).signal_dim == 1 else ("", "")
        pixels = [Curve("", Series({"manifold": each}, "x", "y"))]
        panels += [
            Panel(f"{each}, true", each, *axes, pixels, "true", scale_by="true"),
            Panel("estimate", each, *axes, pixels, "estimate", scale_by="true"),
            Panel("estimate − true", each, *axes, pixels, "difference"),
        ]
    statement = (
        f"One draw of m = {m} samples. Where the signal factor is a curve, the picture is "
        "H(φ, φ′). On the sphere it is the heat from one sample, at the centre of an equal-area "
        "map whose rim is the antipode. The difference has its own colour scale."
    )
    sweep = Sweep("picture", points, [1] * len(points), METHOD, picture_trial)
    title = "The kernel, its estimate and their difference"
    return Section("picture", title, "DWW equation (11)", statement, sweep, panels, columns=3)
