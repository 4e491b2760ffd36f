"""Wang (arXiv 2211.00460), Theorem 2: k-NN on the true eigenfunctions learns at the signal's rate.

`analysis/theory/knn.py` says why the risk must be a worst case.
"""

import math
from dataclasses import replace

import numpy as np

from manifolds import Manifold
from manifolds.analysis.cases import EXAMPLES, TORUS, suited, within_model
from manifolds.analysis.common import Array, Cases, Row, Settings
from manifolds.analysis.hypotheses import (
    is_homogeneous,
    isometric_product,
    no_boundary,
    positive_ricci,
)
from manifolds.analysis.theory.knn import LIPSCHITZ, Family, flat_risk, is_thin
from manifolds.analysis.trials.knn import QUERIES, worst_risks
from manifolds.study import Case, Key, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
By Assumption 1, the chance \(γ\) of a label depends on the signal alone, is Hölder with the
exponent \(a\), and has the margin exponent \(\beta\). The manifold is compact, with a bounded
density and positive Ricci curvature. With \(s\) labels and \(k \propto s^{2a/(2a+d)}\), the excess
risk of k-NN on the raw points is at most a constant times
\[ s^{-a(1+\beta)/(2a+d)}. \]
On \(\Theta_1 = (\eta_1, \dots, \eta_N)\) and on \(\Theta_2 = (e^{-l \lambda_k} \eta_k)_k\), for the
signal factor's eigenpairs \(\lambda_k, \eta_k\), its dimension \(d_s\) takes the place of \(d\):
\[ s^{-a(1+\beta)/(2a+d_s)}. \]
Here \(a = 1\) and \(\beta = 0\).
"""
REPRESENTATIONS = ("raw", "Θ₁", "Θ₂")
HYPOTHESES = (no_boundary, isometric_product, positive_ricci)
INSIDE = ("ellipsoid-sphere", "nonuniform-ellipsoid-sphere")
RISK = "worst-case excess risk"
SLOPE_TOLERANCE = 0.04
_THIN = "Only a ceiling and a bound are claimed, as a thin direction may lower the risk."
_FLAT_TORI = [Case(f"flat-torus{x}", best_k=True) for x in ("", "-3-1", "-3-2", "-5-1", "-5-2")]
_STATEMENTS = {
    "risk": "With s labels, the excess risk of k-NN falls like s^(−1/(2+d)) on the raw points, "
    "and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. The rate "
    "is a worst case, so the risk shown is that of the hardest of the Lipschitz functions "
    "½ + sin(jθ) / 2j. The verdict uses the theorem's k, with the constant that suits flat space. "
    "The best k is beside it, and shows that no other does better; the same problem in flat space "
    "predicts its risk. On a circle or a sphere, Θ₁ and Θ₂ find the same neighbours, and are "
    "judged as one.",
    "flat": "The same on products of unit circles, with the best k. In flat-torus-5-2, d = 5 and "
    "dₛ = 2; in flat-torus, d = 2 and dₛ = 1. The raw rate follows d, and that of Θ₁ dₛ alone.",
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


def risk(settings: Settings, cases: Cases) -> list[Section]:
    sizes, points, repeats, sections = settings["s"], [], [], []
    rates: dict[str, list[Rate]] = {"risk": [], "flat": []}
    for case, space in suited("Risk", cases, within_model).items():
        raw, signal = (round(k_exponent(dimension(space, on)), 4) for on in ("raw", "Θ₁"))
        points += [{"manifold": case, "s": s, "raw_k": raw, "signal_k": signal} for s in sizes]
        # Fewer labels are cheaper, and the verdict rests on the cases inside the hypotheses.
        share = 1 if any(broken(points[-1]) for broken in HYPOTHESES) else 2
        repeats += [share * round(settings["repeats"] * math.sqrt(max(sizes) / s)) for s in sizes]
        for on, column in _curves(case):
            series = Series({"manifold": case, "representation": on}, "s", column)
            rate = risk_rate(series, risk_exponent(dimension(space, on)), max(sizes))
            rates["flat" if "best_k" in case.settings else "risk"].append(rate)
    sweep = Sweep("risk", knn_trial, points, repeats)
    for name, title in ("risk", "Risk"), ("flat", "Risk on flat tori"):
        about = name, title, "Wang Theorem 2", _STATEMENTS[name]
        sections += (
            [Section.of_rates(*about, sweep, rates[name], ylabel=RISK)] if rates[name] else []
        )
    return sections


def _curves(case: Case) -> list[tuple[str, str]]:
    """Each representation with its column: for the theorem's k, or for the best one."""
    if "best_k" in case.settings:
        return [("raw", "risk"), ("Θ₁", "risk")]
    distinct = REPRESENTATIONS[:2] if is_homogeneous(case.manifold) else REPRESENTATIONS
    return [*((each, "prescribed") for each in distinct), ("Θ₁", "risk")]


def risk_rate(series: Series, slope: float, s: int) -> Rate:
    """For the best k, a representation's risk has a size too, at s labels: that in flat space,
    which ignores curvature, density and boundary."""
    space, where = series.where["manifold"].manifold, series.where
    on, family = where["representation"], Family(where.get("holder", 1), where.get("margin", 0))
    has_size = series.y == "risk" and on != "raw"
    rate = Rate(f"{on}, best k" if series.y == "risk" else on, series, slope, kind="bound")
    if is_thin(space, s):
        ceiling = 2 * flat_risk(space, on, s, family)[0] if has_size else None
        return replace(rate, end={"s": s}, size_tolerance=ceiling, note=_THIN)
    rate = replace(rate, kind="sharp", tolerance=SLOPE_TOLERANCE * (1 + family.margin))
    if not has_size:
        return rate
    flat, _ = flat_risk(space, on, s, family)
    return replace(rate, end={"s": s}, size=flat, size_tolerance=flat / 4 * (1 + family.margin))


def knn_trial(
    rng: np.random.Generator, manifold: Case, s: int, raw_k: float, signal_k: float
) -> list[Row]:
    """One row for each representation, all on the same s labelled points. The last two arguments
    are the powers of s in k."""
    space = manifold.load()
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
    latex=STATEMENT,
    place="Wang, arXiv 2211.00460, section 3.1",
    parts=[risk],
    hypotheses=HYPOTHESES,
    lead={"representation": "Θ₁"},
    caveat="for Lipschitz γ",
    manifolds=[*INSIDE, *EXAMPLES, *_FLAT_TORI],
    presets={
        "smoke": {"s": (100, 200, 400), "repeats": 2, "manifolds": [TORUS]},
        "quick": {"s": (250, 1000, 4000, 16_000), "repeats": 2, "manifolds": [INSIDE[0], TORUS]},
        "full": {"s": (1000, 2000, 4000, 8000, 16_000, 32_000), "repeats": 4},
    },
    keys={
        "s": Key("numbers of labelled points", 50, 200_000),
        "repeats": Key("repeats at the largest s; smaller ones get more", 2, 1000),
    },
)
