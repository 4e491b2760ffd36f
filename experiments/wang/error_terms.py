"""Wang (arXiv 2211.00460), the proof of Theorem 3: the error has three terms.

The bias comes of t > 0, the sampling error of a finite m, and the view error of a finite n. The
maps show how the first two trade against each other, and carry no claim.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Settings, among
from analysis.theory.derived import settings_for, splittable, suited_to_bounds
from analysis.theory.hand_settings import HAND_SETTINGS, FitSettings
from analysis.theory.hypotheses import WANG_MODEL, simple_eigenvalues
from analysis.trials.spectral import limit_trial
from analysis.trials.split import TERMS, split_trial
from experiments.wang.theorem_3 import EIGENVALUE_POWER, EIGENVECTOR_POWER, SCHEDULE
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

_GRID_VIEWS = 3  # as in Wang's simulations
_CANCELLING = "Curvature can make the bias cancel the other terms, so nothing is predicted."


def terms(settings: Settings, manifolds: Names) -> Section:
    title, m, points, claims, panels = "Three terms", settings["samples"], [], [], []
    others = [x for x in manifolds if x not in HAND_SETTINGS and settings.get("chose_manifolds")]
    for each in [*among(manifolds, HAND_SETTINGS), *splittable(title, others)]:
        fit, where = settings_for(each).signal, {"manifold": each}
        scales = (0.25, 0.5, 1, 2) if each in HAND_SETTINGS else (0.5, 1, 2, 4)
        points += [fit._replace(t=fit.t * scale).point(each, m) for scale in scales]
        series = Series(where | {"t": fit.t}, "t", "total_over_sum")
        name = f"{title}: total over their sum, at t = {fit.t:g}"
        if each in HAND_SETTINGS:
            claims.append(Claim(name, series, predicted=1.0, tolerance=0.4))
        else:
            claims.append(Claim.measurement(name, series, note=_CANCELLING))
        curves = [Curve(x, Series(where, "t", f"{x}_values"), fit=False) for x in ("total", *TERMS)]
        panels.append(Panel(each, each, "bandwidth t", "relative eigenvalue error", curves))
    statement = (
        f"At m = {m} and n = 8. The bias is the step from the limit to the exact operator at this "
        "t. The sampling error is the step from there to these samples with infinitely many views, "
        "and the view error the step to the estimate. With their signs the three add up exactly. "
        "Each mostly lowers the eigenvalues, so their sizes nearly add up too."
    )
    sweep = Sweep("terms", split_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("terms", title, "Wang Theorem 3, its proof", statement, sweep, panels, claims)


def eigenvalue_map(settings: Settings, manifolds: Names) -> Section:
    title = "Largest error over m and bandwidth"
    return _error_map("error-map", title, "values", settings, manifolds)


def eigenvector_maps(settings: Settings, manifolds: Names) -> list[Section]:
    return [
        _error_map("error-map-sup", "Sup error over m and bandwidth", "sup", settings, manifolds),
        _error_map("error-map-l2", "L² error over m and bandwidth", "l2", settings, manifolds),
    ]


def _error_map(name: str, title: str, error: str, settings: Settings, manifolds: Names) -> Section:
    """The error against the closed form, over m on the left and over t on the right."""
    sizes, factors = settings["m"], settings["t_factor"]
    power = EIGENVALUE_POWER if error == "values" else EIGENVECTOR_POWER
    points, panels = [], []
    for each in suited_to_bounds(title, manifolds, "main", settings["m"]):
        centre = settings_for(each).main
        fits = [
            FitSettings(centre.t * x, min(centre.n, _GRID_VIEWS), centre.modes) for x in factors
        ]
        points += [fit.point(each, m) for m in sizes for fit in fits]
        where = {"manifold": each}
        by_m = [Curve(f"t = {t:.3g}", Series(where | {"t": t}, "m", error)) for t, _, _ in fits]
        by_t = [Curve(f"m = {m}", Series(where | {"m": m}, "t", error), fit=False) for m in sizes]
        by_m[-1] = replace(by_m[-1], references={"Wang 3": -power * SCHEDULE.power(each)})
        by_t[-1] = replace(by_t[-1], references={"Wang 3": power / 2})
        panels += [
            Panel(each, each, "samples m", "relative error", by_m),
            Panel(each, each, "bandwidth t", "relative error", by_t),
        ]
    statement = (
        f"Diffusion maps with α = 1 and {_GRID_VIEWS} views of any nuisance factor, against the "
        "true spectrum of the signal factor. At a fixed bandwidth the error falls with m until it "
        "meets the bias (left), so the best bandwidth shrinks as m grows (right). The dashed lines "
        "are the paper's bound, which holds along its own schedule and is shown here for scale."
    )
    if "swiss-roll-1" in manifolds:
        statement += " Swiss roll 1 fails above t ≈ 4, where the kernel joins its turns."
    sweep = Sweep("grid", limit_trial, points, settings["map_repeats"], same_sample=FIT_KEYS)
    return Section(name, title, "Wang Algorithm S1", statement, sweep, panels)


RESULT = Result(
    "Wang, proof of Theorem 3",
    "The error is the sum of a bias, a sampling error and a view error.",
    parts=[terms, eigenvalue_map, eigenvector_maps],
    hypotheses=[*WANG_MODEL, simple_eigenvalues],
)
