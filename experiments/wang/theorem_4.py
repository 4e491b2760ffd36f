"""Wang (arXiv 2211.00460), Theorem 4: k-NN keeps the signal's rate on a learned representation.

Under the assumptions of Theorems 2 and 3, let Θ₁ and Θ₂ be estimated from m samples of n views.
With s labels and probability at least 1 - m⁻², the excess risk of k-NN is at most a constant times

    s^(-a(1+β)/(2a+dₛ)) + e^(a(1+β)),     e = (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5)),

for the Hölder exponent a and the margin exponent β. The second term is a floor, which no number of
labels removes. `Family.exponent` is the power of s.
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import settings_for, suited
from analysis.theory.hand_settings import ANCHOR
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    positive_ricci,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.knn import LIPSCHITZ, Family, flat_risk, risk_ceiling
from experiments.wang._theorem_4_floor import FLAT, FLAT_BANDWIDTH, along_schedule, floor
from experiments.wang._theorem_4_trials import learned_trial
from experiments.wang.theorem_2 import RISK, SLOPE_TOLERANCE, THIN, with_prediction
from manifolds import get_manifold
from manifolds.study import Panel, Rate, Result, Section, Series, Sweep

# Wide, since only the noise of the representation matters to k-NN, and not its smooth bias;
# but t λ_N / 4 < log n, which keeps the nuisance modes out.
BANDWIDTHS = {
    FLAT: FLAT_BANDWIDTH,
    "flat-torus": 0.5,
    "torus": 10.0,
    "sphere-circle": 0.4,
    "sphere-sphere": 0.4,
    "swiss-roll-1": 3.0,
    "swiss-roll-2": 2.0,
}
_SOURCE = "Wang Theorem 4"
_VIEWS, _MORE_VIEWS = 4, {"swiss-roll-2": 8}
# The theorem gives the rate only above the floor, which for a = ½ is the square root of the
# representation's error. That family gets the manifold with the least error, and fewer labels.
# Swiss roll 2 gets fewer labels and more views, as its long fibre spreads them thin.
_CELLS = (
    (FLAT, "Lipschitz", LIPSCHITZ, 1),
    (FLAT, "β = ½", Family(margin=0.5), 1),
    ("flat-torus", "a = ½", Family(holder=0.5), 4),
    *((each, "Lipschitz", LIPSCHITZ, 1) for each in ("torus", "sphere-circle", "sphere-sphere")),
    ("swiss-roll-1", "Lipschitz", LIPSCHITZ, 1),
    ("swiss-roll-2", "Lipschitz", LIPSCHITZ, 4),
)
_STARVED = ({"m": 200, "n": 2}, {"m": 800, "n": 2})


def in_labels(settings: Settings, manifolds: Names) -> Section:
    title, labels, points, claims, panels = "Rate", settings["labels"], [], [], []
    others = suited(title, [each for each in manifolds if each not in BANDWIDTHS], "wide", ANCHOR)
    for each, name, family, fewer in [*_CELLS, *((x, "Lipschitz", LIPSCHITZ, 1) for x in others)]:
        if each in manifolds:
            n = _MORE_VIEWS.get(each, _VIEWS)
            fit = {"m": settings["samples"], "n": n, "labelled_views": n}
            points.append(_point(each, fit, labels // fewer, family))
            rates = [_rate(on, points[-1], on) for on in ("Θ₁", "Θ₂")]
            panels.append(with_prediction(Panel.of_rates(f"{each}, {name}", rates, RISK)))
            for rate in (replace(x, label=f"{name}, {x.label}") for x in rates):
                claims += rate.claims(title)
    if FLAT in manifolds:
        starved = [_point(FLAT, x | {"labelled_views": 1}, labels, LIPSCHITZ) for x in _STARVED]
        points += starved
        rates = [_rate("m = {m}, n = {n}".format(**x), x, "Θ₂") for x in starved]
        panels.append(Panel.of_rates(f"{FLAT}, too few samples", rates, RISK))
        note = "A deliberate control: a representation from so little data must meet its floor."
        claims += replace(rates[0], control=True, note=note).claims(title)
    statement = (
        f"Θ₁ and Θ₂ are estimated from m = {settings['samples']} samples of {_VIEWS} views (more "
        "on Swiss roll 2), and extended to each labelled point from as many. "
        "With Hölder exponent a and margin "
        "exponent β the risk falls like s^(−a(1+β)/(2a+dₛ)), as on the true eigenfunctions. "
        "The risk is the worst over a family of functions, with the best k, and the bandwidth is "
        "fixed and wide. The line without markers is the risk of the same problem in flat space. "
        "Lipschitz means a = 1 and β = 0, and the other families change one of the two. With "
        "too few samples, and one view of each labelled point, the risk levels off instead."
    )
    sweep = Sweep("rates", learned_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("rates", title, _SOURCE, statement, sweep, panels, claims)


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
    if point["manifold"] not in BANDWIDTHS:
        ceiling = risk_ceiling(space, representation, point["labels"])
        return Rate(label, series, slope, kind="bound", end=end, size_tolerance=ceiling, note=THIN)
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
    parts=[in_labels, along_schedule, floor],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues, positive_ricci],
    lead={"representation": "Θ₁", "holder": 1.0, "margin": 0.0},
    caveat="with the best k",
)
