"""Wang (arXiv 2211.00460), Theorem 2: k-NN on the true eigenfunctions learns at the signal's rate.

By Assumption 1, the chance γ of a label depends on the signal alone, is Hölder with exponent a, and
has the margin exponent β; the manifold is compact, with a bounded density and positive Ricci
curvature. With s labels and k ∝ s^(2a/(2a+d)), where dₛ stands for d on a representation, the
excess risk of k-NN is at most a constant times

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
from analysis.theory.knn import LIPSCHITZ, Family, flat_risk, risk_ceiling
from analysis.trials.knn import QUERIES, worst_risks
from manifolds import Circle, Manifold, Product, Sphere, get_manifold
from manifolds.study import Panel, Rate, Result, Section, Series, Sweep

REPRESENTATIONS = ("raw", "Θ₁", "Θ₂")
SLOPE_TOLERANCE = 0.04
RISK = "worst-case excess risk"
THIN = "Only a ceiling and a bound are claimed, as a thin direction may lower the risk."
FLAT_TORI = ["flat-torus", "flat-torus-3-1", "flat-torus-3-2", "flat-torus-5-1", "flat-torus-5-2"]
INSIDE = ["ellipsoid-sphere", "nonuniform-ellipsoid-sphere"]
CURVED = [*INSIDE, *HAND_SETTINGS]
NAMED = [*CURVED, *FLAT_TORI]

_STATEMENTS = {
    "named": "With s labels, the excess risk of k-NN falls like s^(−1/(2+d)) on the raw points, "
    "and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. The rate "
    "is a worst case, so the risk shown is that of the hardest of the Lipschitz functions "
    "½ + sin(jθ) / 2j. The verdict uses the theorem's k, with the constant that suits flat space. "
    "The best k is beside it, and shows that no other does better; the same problem in flat space "
    "predicts its risk. On a circle or a sphere, Θ₁ and Θ₂ find the same neighbours, and are "
    "judged as one.",
    "flat": "The same on products of unit circles, with the best k. In flat-torus-5-2, d = 5 and "
    "dₛ = 2; in flat-torus, d = 2 and dₛ = 1. The raw rate follows d, and that of Θ₁ dₛ alone.",
    "own": "With s labels, the excess risk of k-NN falls at least like s^(−1/(2+d)) on the raw "
    "points, and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. "
    "The risk is that of the hardest of the functions ½ + sin(jθ) / 2j, for a phase θ along the "
    "signal factor. A thin direction makes it fall faster at these sizes.",
}


def dimension(space: Manifold, representation: str) -> int:
    """The one that the theorem puts in its rate and in its k."""
    return space.dim if representation == "raw" else space.signal_dim


def risk_exponent(dim: int) -> float:
    """The power of s in the risk."""
    return -1 / (2 + dim)


def k_exponent(dim: int) -> float:
    """The power of s in k."""
    return 2 / (2 + dim)


def risk(settings: Settings, manifolds: Names) -> list[Section]:
    manifolds, largest = within_model("Risk", manifolds), max(settings["s"])
    points = [_point(each, s) for each in manifolds for s in settings["s"]]
    # The verdict rests on the cases inside the hypotheses, so they get twice the repeats.
    repeats = [
        count * (2 if point["manifold"] in INSIDE else 1)
        for point, count in zip(points, tapered(settings["repeats"], points, "s"), strict=True)
    ]
    sweep, sections = Sweep("risk", knn_trial, points, repeats), []
    for name, title, group in (
        ("named", "Risk on the named manifolds", CURVED),
        ("flat", "Risk on flat tori", FLAT_TORI),
        ("own", "Risk", [each for each in manifolds if each not in NAMED]),
    ):
        claims, panels = [], []
        for each in among(manifolds, group):
            rates = [_rate(each, *kind, largest) for kind in _curves(each)]
            claims += [claim for rate in rates for claim in rate.claims(title)]
            panels.append(Panel.of_rates(each, rates, RISK))
        if claims:
            statement = _STATEMENTS[name]
            sections.append(
                Section(name, title, "Wang Theorem 2", statement, sweep, panels, claims)
            )
    return sections


def _point(manifold: str, s: int) -> Row:
    raw, signal = (k_exponent(dimension(get_manifold(manifold), on)) for on in ("raw", "Θ₁"))
    return {"manifold": manifold, "s": s, "raw_k": round(raw, 4), "signal_k": round(signal, 4)}


def _curves(manifold: str) -> list[tuple[str, str]]:
    """Each representation with its column: for the theorem's k, or for the best one."""
    if manifold in FLAT_TORI:
        return [("raw", "risk"), ("Θ₁", "risk")]
    space = get_manifold(manifold)
    is_round = isinstance(space, Product) and isinstance(space.signal, Circle | Sphere)
    distinct = REPRESENTATIONS[:2] if is_round else REPRESENTATIONS
    return [*((each, "prescribed") for each in distinct), ("Θ₁", "risk")]


def _rate(manifold: str, representation: str, column: str, s: int) -> Rate:
    space = get_manifold(manifold)
    series = Series({"manifold": manifold, "representation": representation}, "s", column)
    return risk_rate(series, risk_exponent(dimension(space, representation)), s, manifold in NAMED)


def risk_rate(series: Series, slope: float, s: int, is_sharp: bool) -> Rate:
    """For the best k, a representation's risk has a size too, at s labels."""
    space, where = get_manifold(series.where["manifold"]), series.where
    on, family = where["representation"], Family(where.get("holder", 1), where.get("margin", 0))
    has_size = series.y == "risk" and on != "raw"
    rate = Rate(f"{on}, best k" if series.y == "risk" else on, series, slope, kind="bound")
    if not is_sharp:
        ceiling = risk_ceiling(space, on, s) if has_size else None
        return replace(rate, end={"s": s}, size_tolerance=ceiling, note=THIN)
    rate = replace(rate, kind="sharp", tolerance=SLOPE_TOLERANCE * (1 + family.margin))
    if not has_size:
        return rate
    flat, _ = flat_risk(space, on, s, family)
    # The flat model ignores curvature, density and boundary.
    return replace(rate, end={"s": s}, size=flat, size_tolerance=flat / 4 * (1 + family.margin))


def knn_trial(
    rng: np.random.Generator, manifold: str, s: int, raw_k: float, signal_k: float
) -> list[Row]:
    """One row for each representation, all on the same s labelled points. The last two arguments
    are the powers of s in k."""
    space = get_manifold(manifold)
    sample = space.sample(s + QUERIES, rng=rng)
    points = representations(space, sample.signal, sample.views[:, 0])
    powers = {on: raw_k if on == "raw" else signal_k for on in points}
    return worst_risks(rng, space, sample.signal, points, LIPSCHITZ, powers)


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
    caveat="for Lipschitz γ",
)
