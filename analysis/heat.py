"""The sections of the heat-kernel experiment that have no twin in the spectral ones."""

from dataclasses import replace

import numpy as np

from analysis.cases import ANCHOR, CASES
from analysis.ceilings import MARGIN
from analysis.heat_trials import (
    baseline_times,
    baseline_trial,
    heat_trial,
    mode_counts,
    picture_trial,
    truncation_trial,
)
from analysis.laws import law_section, repeated
from analysis.schedules import DWW_VALUES
from analysis.spectral import Names, bound_law, point, schedule_sweep, total_ceiling
from manifolds import get_manifold
from manifolds.study.plan import Claim, Curve, Panel, Section, Series, Settings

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
        by_modes[0] = replace(by_modes[0], references={"bound": -1.0})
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
    sweep = repeated("truncation", points, settings["map_repeats"], truncation_trial)
    return Section("truncation", "Error over modes and time", _SOURCE, statement, sweep, panels)


def baseline(settings: Settings, manifolds: Names) -> Section:
    title, m, points, panels, claims = "Against a Gaussian", max(settings["m"]) // 2, [], [], []
    for each in manifolds:
        space, case, where = get_manifold(each), CASES[each], {"manifold": each, "row": "time"}
        fit = case.heat._replace(modes=mode_counts(space)[-1])
        points.append(point(each, m, fit, time=case.heat_time))
        times = baseline_times(space, case.heat_time)
        for tau, y, words in (
            (times[0], "gaussian_over_heat", "the Gaussian's error over the estimator's"),
            (times[-1], "heat_over_gaussian", "the estimator's error over the Gaussian's"),
        ):
            series = Series(where | {"tau": tau}, "tau", y)
            claims.append(
                Claim(f"{title}: at τ = {tau:.3g}, {words}", each, "value", 0.0, 1.0, series)
            )
        crossing = Series(where | {"row": "crossing"}, "m", "tau")
        claims.append(Claim.measurement(f"{title}: the estimator wins from τ", each, crossing))
        if space.signal_dim == 2:  # u₁ is a sixth of the scalar curvature
            series = Series(where | {"tau": times[0]}, "tau", "gaussian")
            name = f"{title}: at τ = {times[0]:.3g}, the Gaussian errs by τ/3"
            size = round(times[0] / 3, 5)
            claims.append(Claim(name, each, "value", size, size / 10, series, source="DWW Lemma 3"))
        curves = [
            Curve(label, Series(where, "tau", y), fit=False)
            for label, y in (
                (f"estimator, K = {fit.modes}", "heat"),
                ("geodesic Gaussian", "gaussian"),
            )
        ]
        panels.append(Panel(each, each, "time τ", "relative sup error", curves))
    statement = (
        f"At m = {m}. The baseline is (4πτ)^(−d/2) exp(−distance² / 4τ), given the true geodesic "
        "distances. It wins at times so short that K modes cannot form the peak. After that it "
        "misses the curvature of the sphere, the reflection at the ends of a roll and the weight "
        "on the torus, and at long times it decays to zero instead of to a constant."
    )
    sweep = repeated("baseline", points, settings["repeats"], baseline_trial)
    return Section("baseline", title, "DWW section 2", statement, sweep, panels, claims)


def picture(settings: Settings, manifolds: Names) -> Section:
    m, points, panels = max(settings["m"]), [], []
    for each in manifolds:
        points.append(point(each, m, CASES[each].heat, time=CASES[each].heat_time))
        axes = ("φ", "φ′") if get_manifold(each).signal_dim == 1 else ("", "")
        pixels = [Curve("", Series({"manifold": each}, "x", "y"))]
        panels += [
            Panel(f"{each}, true", each, *axes, pixels, "picture", "true", scale_by="true"),
            Panel("estimate", each, *axes, pixels, "picture", "estimate", scale_by="true"),
            Panel("estimate − true", each, *axes, pixels, "picture", "difference"),
        ]
    statement = (
        f"One draw of m = {m} samples. Where the signal factor is a curve, the picture is "
        "H(φ, φ′). On the sphere it is the heat from one sample, at the centre of an equal-area "
        "map whose rim is the antipode. The difference has its own colour scale."
    )
    sweep = repeated("picture", points, 1, picture_trial)
    title = "The kernel, its estimate and their difference"
    return Section("picture", title, "DWW equation (11)", statement, sweep, panels, columns=3)
