"""The sections of the heat-kernel experiment that have no twin in the spectral ones."""

from dataclasses import replace

from analysis.sections.laws import Names, among, law_section, repeated
from analysis.sections.spectral import bound_law, for_bounds, point, schedule_sweep, total_ceiling
from analysis.theory.cases import ANCHOR, CASES
from analysis.theory.ceilings import MARGIN
from analysis.theory.derived import case_of, heat_setting, leave_out
from analysis.theory.schedules import DWW_VALUES, WANG
from analysis.trials.heat import (
    TIME_FACTORS,
    baseline_times,
    baseline_trial,
    heat_trial,
    mode_counts,
    picture_trial,
    truncation_trial,
)
from manifolds import get_manifold
from manifolds.study._plan import Claim, Curve, Panel, Section, Series, Settings

_SOURCE = "DWW Theorem 3"
# Of a picture, by the signal's dimension and its number of coordinates.
_AXES = {(1, 1): ("φ", "φ′"), (2, 2): ("u₁", "u₂"), (2, 3): ("", "")}


def ceiling(manifold: str, m: int) -> float:
    """The prototype's error with a margin. Below its m, the error may grow like 1/m. Where
    there is no prototype, the modes that lead are held to their own ceiling."""
    if manifold not in CASES:
        return total_ceiling("sup", manifold, WANG.at(manifold, m)._replace(n=8), m)
    return MARGIN * CASES[manifold].prototype_heat_error * max(1, ANCHOR / m)


def one_view_bound(settings: Settings, manifolds: Names) -> Section:
    """The theorem as stated. The modes of the eigenvalue experiment lead, so their ceiling
    applies. A derived time is the longer, as a solved reference has only so many modes."""
    times, fits, m = {}, {}, max(settings["m"])
    manifolds = for_bounds("Bound for one view", settings, manifolds, "whole")
    for each in manifolds:
        whole, decay = get_manifold(each).whole, 1.0 if each in CASES else 2.0
        fits[each], times[each] = heat_setting(whole, case_of(each).whole, decay)
    schedule = replace(DWW_VALUES, fit=fits.__getitem__)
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
    title, m, points, panels = "Error over modes and time", max(settings["m"]), [], []
    for each in for_bounds(title, settings, manifolds, "main"):
        space, case, where = get_manifold(each), case_of(each), {"manifold": each}
        time, counts = case.heat_time, mode_counts(space)
        # Short times would need thousands of modes of a surface's reference.
        fewer = {} if each in CASES or space.signal_dim == 1 else {"shortest": 0.5}
        points.append(point(each, m, case.heat._replace(modes=counts[-1]), time=time, **fewer))
        by_modes = [
            Curve(f"τ = {tau:.3g}", Series(where | {"tau": tau}, "K", "heat"), fit=False)
            for tau in [time * x for x in TIME_FACTORS if x >= fewer.get("shortest", 0)][::2]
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
    return Section("truncation", title, _SOURCE, statement, sweep, panels)


def baseline(settings: Settings, manifolds: Names) -> Section:
    title, m, points, panels, claims = "Against a Gaussian", max(settings["m"]) // 2, [], [], []
    for each in manifolds:
        if each not in CASES:
            leave_out(title, each, "its geodesic distances are not known")
    for each in among(manifolds, CASES):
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
    title, m = "The kernel, its estimate and their difference", max(settings["m"])
    points, panels = [], []
    for each in for_bounds(title, settings, manifolds, "main"):
        space, case = get_manifold(each), case_of(each)
        shape = space.signal_dim, space.sample(1, rng=0).signal.shape[1]
        if not (axes := _AXES.get(shape)):
            leave_out(title, each, "only a curve or a surface can be drawn")
            continue
        points.append(point(each, m, case.heat, time=case.heat_time))
        pixels = [Curve("", Series({"manifold": each}, "x", "y"))]
        panels += [
            Panel(f"{each}, true", each, *axes, pixels, "picture", "true", scale_by="true"),
            Panel("estimate", each, *axes, pixels, "picture", "estimate", scale_by="true"),
            Panel("estimate − true", each, *axes, pixels, "picture", "difference"),
        ]
    statement = (
        f"One draw of m = {m} samples. Where the signal factor is a curve, the picture is "
        "H(φ, φ′). On a surface it is the heat from one sample, over the parameters or, for the "
        "sphere, on an equal-area map whose rim is the antipode. The difference has its own "
        "colour scale."
    )
    sweep = repeated("picture", points, 1, picture_trial)
    return Section("picture", title, "DWW equation (11)", statement, sweep, panels, columns=3)
