"""Dunson, Wu and Wu (arXiv 1912.05680), Remark 5: the schedule is no guide to a good bandwidth.

So the best one is searched for, and its error is set beside the rates that have been proved.
"""

import warnings
from dataclasses import replace

import numpy as np

from analysis.common import ERROR_NAMES, Names, Row, Settings, among
from analysis.compared import under_ceiling
from analysis.theory.derived import settings_for, suited
from analysis.theory.hand_settings import ANCHOR, HAND_SETTINGS, SPHERES, FitSettings, recovered
from analysis.theory.hypotheses import no_boundary, simple_eigenvalues
from analysis.theory.total_error import total_ceiling
from analysis.trials.spectral import pair_errors
from manifolds import ManifoldWarning, get_manifold
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Rate, Result, Section, Series, Sweep

PROVED_IN = {
    "DWW": "DWW Theorem 2",
    "Wang": "Wang Theorem 3",
    "Cheng-Wu": "Cheng and Wu, arXiv 2101.09875",
}
_ALL_T = np.geomspace(1e-3, 1, 61)
_WIDEST = 2.0  # on a unit sphere, this kernel reaches the antipode
_CANCELLING = "Curvature can make the bias cancel the other terms, so nothing is predicted."


def bandwidth_exponents(d: int) -> dict[str, float]:
    """The power of m in t: in two papers, and where bias and a sample's own weight balance."""
    return {"DWW": -2 / (4 * d + 13), "Cheng-Wu": -2 / (d + 4), "balance": -2 / (d + 2)}


def proved_exponents(d: int) -> dict[str, dict[str, float]]:
    """The power of m in each error, by who proved it."""
    return {
        "values": {"DWW": -3 / (8 * d + 26), "Cheng-Wu": -2 / (d + 4)},
        "l2": {"DWW": -1 / (8 * d + 16), "Wang": -1 / (4 * d + 13), "Cheng-Wu": -2 / (d + 6)},
    }


def best_bandwidth(settings: Settings, manifolds: Names) -> Section:
    title, largest, points, claims, panels = "The best bandwidth", max(settings["m"]), [], [], []
    others = [each for each in manifolds if each not in HAND_SETTINGS and each not in SPHERES]
    for each in [*among(manifolds, SPHERES), *suited(title, others, "whole", ANCHOR)]:
        d, (t, _, modes) = get_manifold(each).dim, SPHERES.get(each) or settings_for(each).whole
        start, ts = ({}, _ALL_T) if each in SPHERES else ({"widest": 16 * t}, np.array([t]))
        points += [{"manifold": each, "m": m, "modes": modes, **start} for m in settings["m"]]
        best_t = Series({"manifold": each}, "m", "best_t")
        claims.append(Claim.measurement(f"{title}: best t, slope", best_t, kind="sharp"))
        curves = [Curve("best t", best_t, references=bandwidth_exponents(d))]
        panels.append(Panel(f"{each}, d = {d}", each, "samples m", "bandwidth t", curves))
        for error, proved in proved_exponents(d).items():
            series, label = replace(best_t, y=error), ERROR_NAMES[error]
            ceiling = min(total_ceiling(error, each, FitSettings(t, 1, modes), largest) for t in ts)
            size = Rate(label, series, slope=None, end={"m": largest}, size_tolerance=ceiling)
            claims += under_ceiling(title, [size], "each sample picks its own best bandwidth")
            if each in SPHERES:
                for who, slope in proved.items():
                    name = f"{title}: {label}, at least the rate of {who}"
                    claims.append(Claim.bound(name, series, slope, source=PROVED_IN[who]))
            else:
                name = f"{title}: {label}, slope"
                claims.append(Claim.measurement(name, series, kind="sharp", note=_CANCELLING))
            curves = [Curve(label, series, references=proved)]
            panels.append(Panel(each, each, "samples m", "relative error", curves))
    statement = (
        "From one view, at the bandwidth that gives each sample its least "
        "eigenvalue error. A measured slope over a proved one says how loose that bound is. The "
        "bias, of order t, and a sample's weight with itself, of order 1 / (m t^(d/2)), balance at "
        "t ∝ m^(−2/(d+2)). That line carries no verdict: it is the leading order, and at these "
        "sizes the bias is no longer linear in t."
    )
    sweep = Sweep(
        "best", best_bandwidth_trial, points, settings["repeats"], same_sample=["modes", "widest"]
    )
    return Section(
        "best-bandwidth", title, "DWW Remark 5", statement, sweep, panels, claims, columns=3
    )


def best_bandwidth_trial(
    rng: np.random.Generator, manifold: str, m: int, modes: int, widest: float = _WIDEST
) -> list[Row]:
    """The t with the least eigenvalue error, and the errors there.

    The search owes nothing to any predicted rate. It halves t until the error has passed its
    least value, and puts a parabola through the last three, on log-log axes.
    """
    space = recovered(manifold, 1)
    sample = space.sample(m, rng=rng)
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(sample.signal, modes)

    def errors(t: float) -> Row:
        model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
        return pair_errors(model.eigenvalues_, model.eigenfunctions(space.dim), *truth)

    ts = [widest / 2**step for step in range(20)]
    found: list[float] = []
    while len(found) < 3 or found[-1] < found[-2]:
        found.append(errors(ts[len(found)])["values"])
    tried = np.log(ts[len(found) - 3 : len(found)])
    if found[-3] < found[-2]:
        warnings.warn("the best bandwidth is the widest tried", ManifoldWarning, stacklevel=1)
        best = widest
    else:
        curvature, slope, _ = np.polyfit(tried, np.log(found[-3:]), 2)
        best = float(np.exp(-slope / (2 * curvature)))
    return [{"best_t": best, **errors(best)}]


def _simple_on_the_whole(point: Row) -> str:
    """The trial takes one view, though its points do not say so."""
    return simple_eigenvalues(point | {"n": 1})


def _whole_has_no_boundary(point: Row) -> str:
    return no_boundary(point | {"n": 1})


RESULT = Result(
    "DWW, Remark 5",
    "The theorems' schedule is no guide to a good bandwidth: at the best one, the error falls at "
    "least as fast as any proved rate.",
    parts=[best_bandwidth],
    hypotheses=[_whole_has_no_boundary, _simple_on_the_whole],
)
