"""Verdicts on a manifold that the papers' model leaves out: noisy, creased, or no product.

Their theorems claim nothing there, and the sharp laws lack their exact operator. But the walk with
unlimited samples and views can still be had by quadrature, and gives the bias at one bandwidth.
These sections belong to no result, and plan nothing on the built-in manifolds.
"""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.compared import Compared
from analysis.theory.derived import derived, leave_out, suited
from analysis.theory.hand_settings import FitSettings
from analysis.theory.model import is_smooth, why_outside
from analysis.theory.outside import finest_bandwidths, predicted_errors, towards_the_limit
from analysis.trials.outside import errors_outside
from experiments._limit import LIMIT, limit_claim, limit_panel
from manifolds import Noisy, get_manifold
from manifolds.study import Claim, Curve, Panel, Section, Sweep

TITLE, SOURCE = "Outside the model", "Our expansion"
METHOD = (
    "The diagonal of W is dropped, and the modes are scaled by the true volume. The line without "
    "markers is the bias at this bandwidth: the error of the walk with unlimited samples, by "
    "quadrature over the fibres and in closed form over the noise. The measured error must lie "
    "within a ceiling on the sampling error of it."
)
_ERRORS = {
    "values": "error of the eigenvalues",
    "l2": "L² error",
    "new_l2": "L² error on new samples",
    "heat": "error of the heat kernel",
}
_NODES = 10_000  # of the finest quadrature on the way to the limit, which then takes a second


def against_the_reference(error: str, settings: Settings, manifolds: Names) -> Section:
    sizes, panels, claims = sorted(settings["m"])[-3:], [], []
    chosen = suited(TITLE, [x for x in manifolds if _is_outside(x)], "rough")
    points = [derived(get_manifold(each)).rough.point(each, m) for each in chosen for m in sizes]
    sweep = Sweep("outside", outside_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    both = Compared.of(sweep, outside_theory, judged=lambda point: point["m"] == sizes[-1])
    for each in chosen:
        claims += size_claims(both, TITLE, {"manifold": each}, {"m": sizes[-1]}, error)
        series = both.series({"manifold": each}, "m", error)
        curves = [both.curve(series, "bias"), Curve("measured", series, fit=False)]
        panels.append(Panel(each, each, "samples m", _ERRORS[error], curves))
    statement = f"The estimate against the manifold's own reference. {METHOD}"
    return Section(
        "outside", TITLE, SOURCE, statement, sweep, panels, claims, other_sweeps=[both.theory]
    )


def size_claims(both: Compared, title: str, where: Row, end: Row, error: str) -> list[Claim]:
    """For eigenvalues also their mean, whose noise is the least."""
    at = ", ".join(f"{key} = {value:g}" for key, value in end.items())
    subjects = {error: _ERRORS[error]}
    if error == "values":
        subjects["mean"] = "mean ratio of the eigenvalues to the reference's"
    return [
        both.size(f"{title}: {words} at {at}", both.series(where, next(iter(end)), column), end)
        for column, words in subjects.items()
    ]


def limit(settings: Settings, manifolds: Names) -> Section:
    """For a nuisance that makes no product."""
    points, panels, claims = [], [], []
    spaces = {each: get_manifold(each) for each in manifolds}
    own = [x for x, space in spaces.items() if why_outside(space) and not isinstance(space, Noisy)]
    for each in suited(LIMIT, own, "rough"):
        modes, where = derived(get_manifold(each)).rough.modes, {"manifold": each}
        if not (
            ts := finest_bandwidths(spaces[each], 1 / spaces[each].eigenvalues(modes)[-1], _NODES)
        ):
            leave_out(LIMIT, each, f"its walk needs over {_NODES} nodes at a small bandwidth")
            continue
        points.append(where | {"t": ts[0], "modes": modes})
        claims.append(limit_claim("the walk, extrapolated to t = 0", where, "limit"))
        panels.append(limit_panel(each, where, ["limit"]))
    statement = (
        "With unlimited samples and views, by quadrature, the eigenvalues tend to the manifold's "
        "reference: those of its weighted Laplacian, restricted to functions of the signal."
    )
    sweep = Sweep("limit", limit_trial, points, repeats=1, slow=True)
    return Section("limit", LIMIT, SOURCE, statement, sweep, panels, claims)


def outside_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> Row:
    return errors_outside(rng, get_manifold(manifold), FitSettings(t, n, modes), m)[0]


def outside_theory(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, of_repeats: int
) -> Row:
    fit = FitSettings(t, n, modes)
    return predicted_errors(get_manifold(manifold), fit, m, max(of_repeats, 1))


def limit_trial(rng: np.random.Generator, manifold: str, t: float, modes: int) -> list[Row]:
    space = get_manifold(manifold)
    return towards_the_limit(space, t, modes, 1.0, {"limit": space.eigenvalues(modes)})


def _is_outside(manifold: str) -> bool:
    space = get_manifold(manifold)
    return bool(why_outside(space)) or not is_smooth(space)
