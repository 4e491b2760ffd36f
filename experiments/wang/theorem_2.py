"""Wang (arXiv 2211.00460), Theorem 2: k-NN on the true eigenfunctions learns at the signal's rate.

By Assumption 1, the chance γ of a label depends on the signal alone, is Hölder with exponent a, and
has the margin exponent β; the manifold is compact, with a bounded density and positive Ricci
curvature. With s labels and a suitable k, the excess risk of k-NN is at most a constant times

    s^(-a(1+β)/(2a+d))      on the raw points,
    s^(-a(1+β)/(2a+dₛ))     on Θ₁ = (η₁, …, η_N) and on Θ₂ = (exp(-lλₖ) ηₖ).

Here a = 1 and β = 0. `analysis/theory/knn.py` says why the risk must be a worst case.
"""

from dataclasses import replace

import numpy as np

from analysis.common import Array, Names, Row, Settings, among, tapered
from analysis.theory.derived import within_model
from analysis.theory.hand_settings import HAND_SETTINGS
from analysis.theory.hypotheses import isometric_product, no_boundary, positive_ricci
from analysis.theory.knn import LIPSCHITZ, flat_risk, risk_ceiling, seen_by
from analysis.trials.knn import QUERIES, worst_risks
from analysis.trials.mistakes import NO_MISTAKE, Mistake
from manifolds import Circle, Manifold, Product, Sphere, get_manifold
from manifolds.study import Curve, Panel, Rate, Result, Section, Series, Sweep

REPRESENTATIONS = ("raw", "Θ₁", "Θ₂")
SLOPE_TOLERANCE = 0.04
RISK = "worst-case excess risk"
THIN = "Only a ceiling and a bound are claimed, as a thin direction may lower the risk."
FLAT_TORI = ["flat-torus", "flat-torus-3-1", "flat-torus-3-2", "flat-torus-5-1", "flat-torus-5-2"]
# S² × S² has positive Ricci curvature, so it alone meets every hypothesis.
CURVED = [*HAND_SETTINGS, "sphere-sphere"]
NAMED = [*CURVED, *FLAT_TORI]

_STATEMENTS = {
    "named": "With s labels, the excess risk of k-NN falls like s^(−1/(2+d)) on the raw points, "
    "and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. The rate "
    "is a worst case, so the risk shown is that of the hardest of the Lipschitz functions "
    "½ + sin(jθ) / 2j, with the best k for each representation. Its size is predicted by the same "
    "problem in flat space, drawn without markers. On a circle or a sphere, Θ₁ and Θ₂ find the "
    "same neighbours, and are judged as one. "
    "A boundary touches a vanishing share of the neighbourhoods, and a warp changes distances by a "
    "bounded factor, so neither changes the exponents.",
    "flat": "The same on products of unit circles. In flat-torus-5-2, d = 5 and dₛ = 2; in "
    "flat-torus, d = 2 and dₛ = 1. The raw rate follows d, and the representations' dₛ alone.",
    "own": "With s labels, the excess risk of k-NN falls at least like s^(−1/(2+d)) on the raw "
    "points, and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. "
    "The risk is that of the hardest of the functions ½ + sin(jθ) / 2j, for a phase θ along the "
    "signal factor, with the best k. A thin direction makes it fall faster at these sizes.",
}


def risk_exponent(dim: int) -> float:
    """The power of s, where neighbours are found in so many dimensions."""
    return -1 / (2 + dim)


def risk(settings: Settings, manifolds: Names) -> list[Section]:
    manifolds = within_model("Risk", manifolds)
    points: list[Row] = [{"manifold": each, "s": s} for each in manifolds for s in settings["s"]]
    sweep = Sweep("risk", knn_trial, points, tapered(settings["repeats"], points, "s"))
    sections = []
    for name, title, group in (
        ("named", "Risk on the named manifolds", CURVED),
        ("flat", "Risk on flat tori", FLAT_TORI),
        ("own", "Risk", [each for each in manifolds if each not in NAMED]),
    ):
        chosen = among(manifolds, group)
        rates = [_rate(each, on, max(settings["s"])) for each in chosen for on in _distinct(each)]
        if rates:
            section = Section.of_rates(
                name, title, "Wang Theorem 2", _STATEMENTS[name], sweep, rates, ylabel=RISK
            )
            sections.append(replace(section, panels=list(map(with_prediction, section.panels))))
    return sections


def with_prediction(panel: Panel) -> Panel:
    """The risk of the same problem in flat space, laid over the raw points' curve and over Θ₁'s."""
    shown = [x.series for x in panel.curves if x.series.where["representation"] != "Θ₂"]
    guides = [
        Curve("" if place else "predicted", replace(each, y="flat_risk"), fit=False, guide=True)
        for place, each in enumerate(shown)
    ]
    return replace(panel, curves=[*guides, *panel.curves])


def _distinct(manifold: str) -> tuple[str, ...]:
    space = get_manifold(manifold)
    is_round = isinstance(space, Product) and isinstance(space.signal, Circle | Sphere)
    return REPRESENTATIONS[:2] if is_round and manifold in NAMED else REPRESENTATIONS


def _rate(manifold: str, representation: str, s: int) -> Rate:
    space, end = get_manifold(manifold), {"s": s}
    series = Series({"manifold": manifold, "representation": representation}, "s", "risk")
    slope = risk_exponent(seen_by(space, representation)[0])
    if manifold not in NAMED:
        ceiling = risk_ceiling(space, representation, s)
        bound = Rate(representation, series, slope, kind="bound", end=end, size_tolerance=ceiling)
        return replace(bound, note=THIN)
    flat, _ = flat_risk(space, representation, s)
    return Rate(
        representation,
        series,
        slope,
        tolerance=SLOPE_TOLERANCE,
        end=end,
        size=flat,
        size_tolerance=flat / 4,  # the flat model ignores curvature, density and boundary
    )


def knn_trial(
    rng: np.random.Generator, manifold: str, s: int, mistake: Mistake = NO_MISTAKE
) -> list[Row]:
    """One row for each representation, all on the same s labelled points."""
    space = get_manifold(manifold)
    sample = space.sample(s + QUERIES, rng=rng)
    points = representations(space, sample.signal, sample.views[:, 0])
    points |= {on: mistake.leaked(points[on], points["raw"]) for on in REPRESENTATIONS[1:]}
    return worst_risks(rng, space, sample.signal, points, LIPSCHITZ)


def representations(space: Manifold, signal: Array, raw: Array) -> dict[str, Array]:
    """The raw points, Θ₁ = (η₁, …, η_N) and Θ₂ = (exp(-l λₖ) ηₖ), from the true eigenfunctions.

    N covers two levels, since on one Θ₂ would be a multiple of Θ₁. The time l is 1 / λ₁.
    """
    count = 1 + 4 * space.signal_dim
    values, functions = space.eigenvalues(count)[1:], space.eigenfunctions(signal, count)[:, 1:]
    weighted = functions * np.exp(-values / values[0])
    return dict(zip(REPRESENTATIONS, (raw, functions, weighted), strict=True))


RESULT = Result(
    "Wang, Theorem 2",
    "On the true eigenfunctions, the risk of k-NN falls like s^(−1/(2+dₛ)), against s^(−1/(2+d)) "
    "on raw points.",
    parts=[risk],
    hypotheses=[no_boundary, isometric_product, positive_ricci],
    lead={"representation": "Θ₁"},
    caveat="for Lipschitz γ, with the best k",
)
