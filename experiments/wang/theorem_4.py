"""Wang (arXiv 2211.00460), Theorem 4: k-NN keeps the signal's rate on a learned representation.

Under the assumptions of Theorems 2 and 3, let Θ₁ and Θ₂ be estimated from m samples of n views.
With s labels and probability at least 1 - m⁻², the excess risk of k-NN is at most a constant times

    s^(-a(1+β)/(2a+dₛ)) + e^(a(1+β)),     e = (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5)),

for the Hölder exponent a and the margin exponent β. The second term is a floor, which no number of
labels removes. `Family.exponent` is the power of s.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.derived import settings_for, suited
from analysis.theory.hand_settings import ANCHOR
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    positive_ricci,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.knn import LIPSCHITZ, Family, flat_risk, predicted_floor, risk_ceiling
from experiments.wang._theorem_4_trials import floor_trial, learned_trial
from experiments.wang.theorem_2 import SLOPE_TOLERANCE
from manifolds import get_manifold
from manifolds.study import Claim, Panel, Rate, Result, Section, Series, Sweep

# Wide, since only the noise of the representation matters to k-NN, and not its smooth bias;
# but t λ_N / 4 < log n, which keeps the nuisance modes out.
BANDWIDTHS = {"flat-torus-3-1": 0.5, "flat-torus": 0.5, "torus": 10.0, "sphere-circle": 0.4}
_SOURCE, _RISK = "Wang Theorem 4", "worst-case excess risk"
_FLAT, _VIEWS = "flat-torus-3-1", 4
# The theorem gives the rate only above the floor, which for a = ½ is the square root of the
# representation's error. That family gets the manifold with the least error, and fewer labels.
_CELLS = (
    (_FLAT, "Lipschitz", LIPSCHITZ, 1),
    (_FLAT, "β = ½", Family(margin=0.5), 1),
    ("flat-torus", "a = ½", Family(holder=0.5), 4),
    ("torus", "Lipschitz", LIPSCHITZ, 1),
    ("sphere-circle", "Lipschitz", LIPSCHITZ, 1),
)
_STARVED = ({"m": 200, "n": 2}, {"m": 800, "n": 2})


def floor_exponents(d: int) -> dict[str, float]:
    """The powers of m and of n in the floor, for a = 1 and β = 0."""
    return {"m": -1 / (4 * d + 13), "n": -1 / (2 * d + 5)}


def in_labels(settings: Settings, manifolds: Names) -> Section:
    title, labels, points, claims, panels = "Rate", settings["labels"], [], [], []
    others = suited(title, [each for each in manifolds if each not in BANDWIDTHS], "wide", ANCHOR)
    for each, name, family, fewer in [*_CELLS, *((x, "Lipschitz", LIPSCHITZ, 1) for x in others)]:
        if each in manifolds:
            fit = {"m": settings["samples"], "n": _VIEWS, "labelled_views": _VIEWS}
            points.append(_point(each, fit, labels // fewer, family))
            rates = [_rate(on, points[-1], on) for on in ("Θ₁", "Θ₂")]
            panels.append(Panel.of_rates(f"{each}, {name}", rates, _RISK))
            for rate in (replace(x, label=f"{name}, {x.label}") for x in rates):
                claims += rate.claims(title)
                if family.margin:  # its sharp slope sets in slowly, on the true eigenfunctions too
                    proved = family.exponent(get_manifold(each).signal_dim)
                    claims.append(_at_least(title, rate, proved))
    if _FLAT in manifolds:
        starved = [_point(_FLAT, x | {"labelled_views": 1}, labels, LIPSCHITZ) for x in _STARVED]
        points += starved
        rates = [_rate("m = {m}, n = {n}".format(**x), x, "Θ₂") for x in starved]
        panels.append(Panel.of_rates(f"{_FLAT}, too few samples", rates, _RISK))
        note = "A deliberate control: a representation from so little data must meet its floor."
        claims += replace(rates[0], control=True, note=note).claims(title)
    statement = (
        f"Θ₁ and Θ₂ are estimated from m = {settings['samples']} samples of {_VIEWS} views, and "
        "extended to each labelled point from as many. With Hölder exponent a and margin "
        "exponent β the risk falls like s^(−a(1+β)/(2a+dₛ)), as on the true eigenfunctions. "
        "The risk is the worst over a family of functions, with the best k, and the bandwidth is "
        "fixed and wide, where the theorem has its own k and its schedule. "
        "Lipschitz means a = 1 and β = 0, and the other families change one of the two. With "
        "too few samples, and one view of each labelled point, the risk levels off instead."
    )
    sweep = Sweep("rates", learned_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("rates", title, _SOURCE, statement, sweep, panels, claims)


def floor(settings: Settings, manifolds: Names) -> Section:
    title, points, claims, panels = "Floor", [], [], []
    for each in among(manifolds, [_FLAT]):
        space, t = get_manifold(each), BANDWIDTHS[each]
        for x, other in ("m", "n"), ("n", "m"):
            sizes, fixed = settings[f"floor_{x}"], {other: min(settings[f"floor_{other}"])}
            points += [{"manifold": each, **fixed, x: size, "t": t} for size in sizes]
            series, end = Series({"manifold": each} | fixed, x, "floor"), {x: max(sizes)}
            size, proved = predicted_floor(space, **fixed | end, t=t), floor_exponents(space.dim)[x]
            rate = Rate(
                f"over {x}",
                series,
                slope=-0.5,
                tolerance=0.15,
                end=end,
                size=size,
                size_tolerance=size / 3,
            )
            claims += [*rate.claims(title), _at_least(title, rate, proved)]
            panels.append(Panel.of_rates(each, [rate], "risk with unlimited labels"))
            panels[-1].curves[0].references["bound"] = proved
    statement = (
        "The theorem's second term: the risk that is left when labels are unlimited. The "
        "representation misplaces a point by the noise of a local mean over mn views, so at a "
        "fixed bandwidth the floor is proportional to (mn)^(−1/2). Its size is predicted too."
    )
    sweep = Sweep("floor", floor_trial, points, 2 * settings["repeats"], same_sample=FIT_KEYS)
    return Section("floor", title, _SOURCE, statement, sweep, panels, claims)


def _at_least(title: str, rate: Rate, slope: float) -> Claim:
    return Claim.bound(f"{title}: {rate.label}, at least the theorem's rate", rate.series, slope)


def _point(manifold: str, fit: Row, labels: int, family: Family) -> Row:
    return {
        "manifold": manifold,
        **fit,
        "t": BANDWIDTHS.get(manifold) or settings_for(manifold).wide.t,
        "labels": labels,
        **family._asdict(),
    }


def _rate(label: str, point: Row, representation: str) -> Rate:
    """The tolerances are those of Theorem 2, and a margin scales them with the exponent."""
    space, family = get_manifold(point["manifold"]), Family(point["holder"], point["margin"])
    series = Series(point | {"representation": representation}, "s", "risk")
    slope, end = family.exponent(space.signal_dim), {"s": point["labels"]}
    if point["manifold"] not in BANDWIDTHS:  # a thin direction may make the risk fall faster
        ceiling = risk_ceiling(space, representation, point["labels"])
        return Rate(label, series, slope, kind="bound", end=end, size_tolerance=ceiling)
    flat, _ = flat_risk(space, representation, point["labels"], family)
    return Rate(
        label,
        series,
        slope,
        tolerance=SLOPE_TOLERANCE * (1 + family.margin),
        end=end,
        size=flat,
        size_tolerance=flat / 4 * (1 + family.margin),
    )


RESULT = Result(
    "Wang, Theorem 4",
    "On learned eigenvectors k-NN keeps the rate s^(−1/(2+dₛ)), down to a floor that falls with m "
    "and n.",
    parts=[in_labels, floor],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues, positive_ricci],
    lead={"representation": "Θ₁", "holder": 1.0, "margin": 0.0},
    caveat="at a fixed t, with the best k",
)
