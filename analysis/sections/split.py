"""The sections of the error-split experiment."""

from dataclasses import replace

import numpy as np

from analysis.sections.laws import Law, Names, among, bound_claim, law_panel, law_section, repeated
from analysis.sections.spectral import bound_law, point, schedule_sweep, total_ceiling
from analysis.theory.cases import ANCHOR, CASES, Fit
from analysis.theory.derived import case_of, splittable, suited
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import LABELS
from analysis.trials.split import (
    DRAWS,
    TERMS,
    best_bandwidth_trial,
    index_trial,
    split_trial,
    tail_trial,
)
from manifolds import get_manifold
from manifolds._common import MAX_SAMPLES
from manifolds.study._plan import Claim, Curve, Key, Panel, Row, Section, Series, Settings

# Two levels each, since the first has little or no bias. As in `CASES`, t λ_K / 4 is near 1/4.
SPHERES = {"circle": Fit(0.2, 1, 5), "sphere": Fit(0.16, 1, 9), "sphere-3": Fit(0.16, 1, 14)}
# Up to the level whose relative bias, t λ / 8, is about a fifth.
_MANY_MODES = {"circle": Fit(0.024, 1, 17), "sphere": Fit(0.04, 1, 49)}
PRESETS: dict[str, Row] = {
    "smoke": {"m": (250, 350, 500), "tail_m": (100, 120, 140), "samples": 250, "repeats": 2},
    "quick": {"m": (250, 600, 1500), "tail_m": (100, 200, 400), "samples": 500, "repeats": 6},
    "full": {
        "m": (250, 500, 1000, 2000, 4000),
        "tail_m": (125, 250, 500, 1000),
        "samples": 1000,
        "repeats": 8,
    },
}
KEYS = {
    "m": Key("numbers of samples", 100, MAX_SAMPLES),
    "tail_m": Key("numbers of samples for the 95th percentile", 100, MAX_SAMPLES),
    "samples": Key("the m at which the error is split", 100, 6000),
    "repeats": Key("repeats", 2, 1000),
}
_PROVED_IN = {
    "DWW": "DWW Theorem 2",
    "Wang": "Wang Theorem 3",
    "Cheng-Wu": "Cheng and Wu, arXiv 2101.09875",
}
_ALL_T = np.geomspace(1e-3, 1, 61)
_CANCELLING = "Curvature can make the bias cancel the other terms, so nothing is predicted."


def terms(settings: Settings, manifolds: Names) -> Section:
    title, m, points, claims, panels = "Three terms", settings["samples"], [], [], []
    for each in [*among(manifolds, CASES), *splittable(title, _others(manifolds))]:
        fit, where = case_of(each).signal, {"manifold": each}
        scales = (0.25, 0.5, 1, 2) if each in CASES else (0.5, 1, 2, 4)
        points += [point(each, m, fit._replace(t=fit.t * scale)) for scale in scales]
        series = Series(where | {"t": fit.t}, "t", "total_over_sum")
        name = f"{title}: total over their sum, at t = {fit.t:g}"
        if each in CASES:
            claims.append(Claim(name, each, "value", 1.0, 0.4, series))
        else:
            claims.append(Claim.measurement(name, each, series, _CANCELLING))
        curves = [Curve(x, Series(where, "t", f"{x}_values"), fit=False) for x in ("total", *TERMS)]
        panels.append(Panel(each, each, "bandwidth t", "relative eigenvalue error", curves))
    statement = (
        f"At m = {m} and n = 8. The bias is the step from the limit to the exact operator at this "
        "t. The sampling error is the step from there to these samples with infinitely many views, "
        "and the view error the step to the estimate. With their signs the three add up exactly. "
        "Each mostly lowers the eigenvalues, so their sizes nearly add up too."
    )
    sweep = repeated("terms", points, settings["repeats"], split_trial)
    return Section("terms", title, "Wang Theorem 3, its proof", statement, sweep, panels, claims)


def best_bandwidth(settings: Settings, manifolds: Names) -> Section:
    title, largest, points, claims, panels = "The best bandwidth", max(settings["m"]), [], [], []
    for each in [*among(manifolds, SPHERES), *suited(title, _others(manifolds), "whole", ANCHOR)]:
        d, (t, _, modes) = get_manifold(each).dim, SPHERES.get(each) or case_of(each).whole
        start, ts = ({}, _ALL_T) if each in SPHERES else ({"widest": 16 * t}, np.array([t]))
        points += [{"manifold": each, "m": m, "modes": modes, **start} for m in settings["m"]]
        best_t = Series({"manifold": each}, "m", "best_t")
        claims.append(Claim.measurement(f"{title}: best t, slope", each, best_t, kind="sharp"))
        schedules = {"DWW": -2 / (4 * d + 13), "Cheng-Wu": -2 / (d + 4), "balance": -2 / (d + 2)}
        curves = [Curve("best t", best_t, references=schedules)]
        panels.append(Panel(f"{each}, d = {d}", each, "samples m", "bandwidth t", curves))
        for error, proved in (
            ("values", {"DWW": -3 / (8 * d + 26), "Cheng-Wu": -2 / (d + 4)}),
            ("l2", {"DWW": -1 / (8 * d + 16), "Wang": -1 / (4 * d + 13), "Cheng-Wu": -2 / (d + 6)}),
        ):
            series, fits = replace(best_t, y=error), [Fit(t, 1, modes) for t in ts]
            ceiling = min(total_ceiling(error, each, fit, largest) for fit in fits)
            size = Law(LABELS[error], series, "bound", None, 0, {"m": largest}, ceiling)
            claims += size.claims(title)
            if each not in SPHERES:
                name = f"{title}: {LABELS[error]}, slope"
                claims.append(Claim.measurement(name, each, series, _CANCELLING, kind="sharp"))
            for who, slope in proved.items() if each in SPHERES else ():
                name = f"{title}: {LABELS[error]}, at least the rate of {who}"
                claims.append(bound_claim(name, series, slope, _PROVED_IN[who]))
            curves = [Curve(LABELS[error], series, references=proved)]
            panels.append(Panel(each, each, "samples m", "relative error", curves))
    statement = (
        "From one view, at the bandwidth that gives each sample its least "
        "eigenvalue error. A measured slope over a proved one says how loose that bound is. The "
        "bias, of order t, and a sample's weight with itself, of order 1 / (m t^(d/2)), balance at "
        "t ∝ m^(−2/(d+2)). That line carries no verdict: it is the leading order, and at these "
        "sizes the bias is no longer linear in t."
    )
    sweep = repeated("best", points, settings["repeats"], best_bandwidth_trial, "widest")
    return Section("best-bandwidth", title, "DWW Remark 5", statement, sweep, panels, claims, 3)


def unnormalised(error: str, settings: Settings, manifolds: Names) -> Section:
    """DWW's Theorem 4, which has one schedule for eigenvalues and one for eigenvectors."""
    what, offset = ("eigenvalues", 12) if error == "values" else ("eigenvectors", 8)
    name, chosen = f"unnormalised-{what}", among(manifolds, SPHERES)
    schedule = Schedule(name, offset, SPHERES.__getitem__, factor=2, alpha=0.0)
    statement = (
        f"With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+{offset})), the {what} are "
        "recovered to order ε²."
    )
    sweep = schedule_sweep(schedule, {**settings, "repeats": 2 * settings["repeats"]}, chosen)
    laws = [bound_law(schedule, error, 2.0, each, max(settings["m"])) for each in chosen]
    section = law_section(
        name, f"No density correction, {what}", "DWW Theorem 4", statement, sweep, laws
    )
    return replace(section, columns=3)


def over_index(settings: Settings, manifolds: Names) -> Section:
    title, m, points, claims, panels = "Growth with the index", max(settings["m"]), [], [], []
    for each in among(manifolds, _MANY_MODES):
        space, (t, _, modes) = get_manifold(each), _MANY_MODES[each]
        points.append({"manifold": each, "m": m, "t": t, "modes": modes})
        spectrum, slope = space.eigenvalues(modes), 4 / space.dim
        end = {"index": float(np.flatnonzero(spectrum == spectrum[-1]).mean())}
        size = t * spectrum[-1] * (spectrum[-1] - 2) / 8
        estimate, bias = (Series({"manifold": each}, "index", y) for y in ("absolute", "bias"))
        laws = [
            Law(
                f"bias at t = {t / 4:g}", bias, "sharp", slope, slope / 10, end, size / 40, size / 4
            ),
            Law(f"estimate at t = {t:g}", estimate, "sharp", None, 0, end, size / 2, size),
        ]
        claims += [claim for law in laws for claim in law.claims(title)]
        claims.append(
            Claim.measurement(f"{title}: {laws[1].label}, slope", each, estimate, kind="sharp")
        )
        panels.append(law_panel(each, laws, "absolute error"))
    statement = (
        "The theorem asks for a smaller bandwidth the more eigenvalues are wanted. On a unit "
        "sphere the bias is t λ (λ − 2) / 8, so by Weyl's law it grows like the index to the power "
        f"4/d. The estimate, from m = {m} samples, has that error at its highest level. Its slope "
        "is less, since at the low levels a term proportional to λ leads."
    )
    sweep = repeated("index", points, settings["repeats"], index_trial)
    return Section(
        "index", title, "DWW Theorem 2, its condition (6)", statement, sweep, panels, claims
    )


def tail(settings: Settings, manifolds: Names) -> Section:
    chosen, m = among(manifolds, ("circle", "sphere")), max(settings["tail_m"])
    schedule = Schedule("tail", 13, SPHERES.__getitem__)
    powers = {"values": 1.5, "sup": 0.5}
    laws = [bound_law(schedule, *error, each, m) for each in chosen for error in powers.items()]
    statement = (
        "The theorems hold with high probability, which a mean error cannot show. Each repeat "
        f"here is the largest error of {DRAWS} independent draws, which one more draw exceeds with "
        "probability 5%. The schedule is that for eigenvalues, which by Remark 4 serves both."
    )
    sweep = schedule_sweep(schedule, {**settings, "m": settings["tail_m"]}, chosen, tail_trial)
    return law_section("tail", "The 95th percentile", "DWW Theorem 2", statement, sweep, laws)


def _others(manifolds: Names) -> list[str]:
    return [each for each in manifolds if each not in CASES and each not in SPHERES]
