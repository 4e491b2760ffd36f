"""Verdicts on a manifold that the papers' model leaves out: noisy, creased, or no product."""

import math
from itertools import takewhile

from manifolds import Circle, Manifold, Noisy, OutOfReach
from manifolds.analysis.cases import (
    SEARCHED,
    TYPICAL_SIZE,
    WIDEST_STEP,
    best_modes,
    ladder,
    setting,
    suited,
)
from manifolds.analysis.common import (
    FIT_KEYS,
    GAP,
    REPEATS,
    SIZES,
    Cases,
    Fit,
    Row,
    Settings,
    has_nuisance,
    significant,
)
from manifolds.analysis.compared import Compared
from manifolds.analysis.hypotheses import why_outside
from manifolds.analysis.outside import (
    LIMIT,
    MEASURES,
    METHOD,
    limit_claim,
    limit_panel,
    outside_trial,
    size_claims,
)
from manifolds.analysis.theory.ceilings import FEWEST_NEIGHBOURS, mean_weights
from manifolds.analysis.theory.outside import (
    noise_of,
    predicted_errors,
    steady_neighbours,
    towards_the_limit,
)
from manifolds.convergence import ExactOperator
from manifolds.study import Case, Curve, Panel, Result, Section, Sweep

_TITLE, _SOURCE = "Outside the model", "Our expansion"
_NEIGHBOURS = 100  # that a sample is to have
_OVER_NOISE, _DIMMEST = 16, 23  # the least t / σ², and the most 2Dσ² / t
_NODES = 10_000  # of the finest quadrature on the way to the limit, which then takes a second


@setting
def rough_fit(space: Manifold) -> Fit:
    """However much the shape or the noise biases the estimate: the narrowest that leaves a sample
    many neighbours, and the exact operator few enough nodes."""
    spectrum, (variance, coordinates) = space.eigenvalues(SEARCHED), noise_of(space)
    # Noise dims every weight by exp(-2Dσ²/t), and unevenly, which a narrower t magnifies.
    narrowest, found = variance * max(_OVER_NOISE, 2 * coordinates / _DIMMEST), None
    if not (modes := best_modes(spectrum, fewest=3)):
        raise OutOfReach(f"its first {SEARCHED} eigenvalues have no gap of {GAP:.0%}")
    for t in ladder(WIDEST_STEP / spectrum[modes - 1]):
        fit = Fit(t, 4 if has_nuisance(space) else 1, modes)
        neighbours = steady_neighbours(space, fit, TYPICAL_SIZE * mean_weights(t, space)[0])
        enough = _NEIGHBOURS if found else FEWEST_NEIGHBOURS
        if t < narrowest or neighbours < enough or math.isinf(_nodes(space, t)):
            break
        found = fit
    if not found:
        cause = "noise swamps" if narrowest else "samples or its nodes are too sparse for"
        raise OutOfReach(f"its {cause} the widest kernel that keeps its first modes")
    return found


def against_the_reference(settings: Settings, cases: Cases) -> Section:
    sizes, panels, claims = sorted(settings["m"])[-3:], [], []
    outside = [x for x in cases if why_outside(x.manifold) or not x.manifold.whole.is_smooth]
    fits = suited(_TITLE, outside, rough_fit)
    points = [fit.point(case, m) for case, fit in fits.items() for m in sizes]
    sweep = Sweep("outside", outside_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    both = Compared.of(sweep, predicted_errors, judged=lambda point: point["m"] == sizes[-1])
    for case in fits:
        claims += size_claims(both, f"{_TITLE}:", {"manifold": case}, {"m": sizes[-1]}, *MEASURES)
        for error in "values", "l2", "heat":
            series = both.series({"manifold": case}, "m", error)
            curves = [both.curve(series, "bias"), Curve("measured", series, fit=False)]
            panels.append(Panel(case, case, "samples m", MEASURES[error], curves))
    about = "outside", _TITLE, _SOURCE, f"The estimate against the manifold's reference. {METHOD}"
    return Section(*about, sweep, panels, claims, columns=3, other_sweeps=[both.theory])


def limit(settings: Settings, cases: Cases) -> Section:
    """For a nuisance that makes no product."""
    own = [x for x in cases if why_outside(x.manifold) and not isinstance(x.manifold, Noisy)]
    points = suited(LIMIT, own, _finest)
    claims = [limit_claim("the walk, extrapolated to t = 0", {"manifold": x}) for x in points]
    panels = [limit_panel(case, {"manifold": case}, "limit") for case in points]
    statement = (
        "With unlimited samples and views, by quadrature, the eigenvalues tend to the manifold's "
        "reference: those of its weighted Laplacian, restricted to functions of the signal."
    )
    sweep = Sweep("limit", towards_the_limit, list(points.values()), repeats=1, slow=True)
    return Section("limit", LIMIT, _SOURCE, statement, sweep, panels, claims)


def _finest(case: Case) -> Row:
    """The first of the last three bandwidths, as they halve, whose nodes are affordable."""
    space, modes = case.manifold, rough_fit(case).modes
    halving = (significant(0.5**step / space.eigenvalues(modes)[-1], 6) for step in range(7))
    if len(ts := list(takewhile(lambda t: _nodes(space, t) <= _NODES, halving))) < 3:
        raise OutOfReach(f"its walk needs over {_NODES} nodes at a small bandwidth")
    return {"manifold": case, "t": ts[-3], "modes": modes}


def _nodes(space: Manifold, t: float) -> float:
    try:
        return ExactOperator(space, t, 1).size
    except (OutOfReach, NotImplementedError):
        return math.inf


RESULT = Result(
    _TITLE,
    "Under noise, on a mesh or with no product, the error is the bias that the exact operator "
    "predicts, give or take a ceiling on the sampling error.",
    parts=[against_the_reference, limit],
    proves_rate=False,
    manifolds=[Case("noisy-circle", Noisy(Circle(), sigma=0.05, ambient=100))],
    presets={
        "smoke": {"m": (250, 350, 500), "repeats": 2},
        "quick": {"m": (500, 1000, 2000), "repeats": 6},
        "full": {"m": (1000, 2000, 4000), "repeats": 16},
    },
    keys={"m": SIZES, "repeats": REPEATS},
)
