"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 1 and Remark 3: pointwise convergence.

On a closed manifold of dimension d, for a smooth g, with high probability and at every sample,

    (P - I) g / ε² = Δg + O(ε²) + O(√(log m / m) ε^(-d/2-2))        for α = 1.

For α = 0 the limit is weighted by the density, and the last power of ε is -d/2-1 (Remark 3).
"""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.hand_settings import ANCHOR, effective_size, significant
from analysis.theory.hypotheses import no_boundary
from analysis.theory.pointwise import (
    ALPHAS,
    ONE_VIEW,
    SCHEDULE_T,
    exact_laplacian,
    is_tilted,
    predicted_noise,
    terms_at,
)
from analysis.trials.pointwise import graph_laplacian
from experiments import _pointwise
from manifolds import get_manifold
from manifolds.study import Panel, Rate, Result, Section, Series, Sweep

NOISE_POWER = -0.5  # of m
_QUERIES = 256


def balanced_exponent(d: int, alpha: float) -> float:
    """The power of m / log m in ε², and so in the error, when the two terms are in proportion."""
    return -2 / (d + 8) if alpha == 1 else -2 / (d + 6)


def at_every_sample(settings: Settings, manifolds: Names) -> Section:
    points: list[Row] = []
    rates, largest = [], max(settings["m"])
    for each in among(ONE_VIEW, manifolds):
        for alpha, source in (1.0, "DWW Theorem 1"), (0.0, "DWW Remark 3"):
            exponent = balanced_exponent(get_manifold(each).dim, alpha)
            growth = {m: effective_size(m) / effective_size(ANCHOR) for m in settings["m"]}
            ts = {m: significant(SCHEDULE_T * growth[m] ** exponent, 6) for m in growth}
            where = {"manifold": each, "alpha": alpha}
            points += [where | {"m": m, "n": 1, "t": t, "wang": False} for m, t in ts.items()]
            rates.append(
                Rate(
                    ALPHAS[alpha],
                    Series({"sweep": "bounds", **where}, "m_over_log_m", "sup"),
                    slope=exponent,
                    kind="bound",
                    end={"m": largest},
                    source=source,
                )
            )
    statement = (
        "DWW bound the largest error at any sample by ε² + √(log m / m) ε^(−d/2−2), and with the "
        "power −d/2−1 for α = 0. The bandwidth here keeps the two terms in proportion."
    )
    source = "DWW Theorem 1 and Remark 3"
    return _pointwise.at_every_sample("dww", source, statement, points, rates, settings)


def bias(settings: Settings, manifolds: Names) -> Section:
    """The first term alone. On a uniform density the three operators are the same."""
    chosen = among(manifolds, ONE_VIEW)
    cases = [(each, alpha) for each in chosen for alpha in (ALPHAS if is_tilted(each) else [1.0])]
    return _pointwise.bias("DWW Theorem 1", cases)


def noise(settings: Settings, manifolds: Names) -> Section:
    """The second term alone, over ε and over m."""
    title, largest, points, panels, claims = "Noise", max(settings["m"]), [], [], []
    for each in among(manifolds, ONE_VIEW):
        space = get_manifold(each)
        # From some twenty neighbours a sample at m = 1000, to where curvature starts to count.
        ts = (0.005, 0.016, 0.05, 0.16) if space.dim == 1 else (0.07, 0.12, 0.2, 0.35)
        points += [{"manifold": each, "m": largest, "t": t} for t in ts]
        points += [{"manifold": each, "m": m, "t": ts[-1]} for m in settings["m"]]
        for x, symbol, fixed, slope, end in (
            ("epsilon", "ε", {"m": largest}, -space.dim / 2 - 1, {"t": ts[1]}),
            ("m", "m", {"t": ts[-1]}, NOISE_POWER, {"m": largest}),
        ):
            rates = [
                Rate(
                    label,
                    Series({"manifold": each, "alpha": alpha} | fixed, x, "noise"),
                    slope,
                    tolerance=max(0.15, -slope / 10),
                    end=end,
                    size=(size := predicted_noise(space, largest, (fixed | end)["t"], alpha)),
                    size_tolerance=size / 4,
                    source="DWW Theorem 1, sharpened" if alpha == 1 else "DWW Remark 3",
                )
                for alpha, label in ALPHAS.items()
            ]
            panels.append(Panel.of_rates(each, rates, "root mean square error"))
            claims += [
                claim for rate in rates for claim in rate.claims(title, f"slope in {symbol}")
            ]
    statement = (
        "Against the exact operator at the same t, the error is proportional to m^(−1/2) "
        "ε^(−d/2−1) for every α, with a constant that first-order perturbation predicts. So "
        "Remark 3's rate is sharp, and Theorem 1's bound for α = 1 is loose by one power of ε. "
        "Estimating the density even lowers the noise."
    )
    sweep = Sweep("noise", noise_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("noise", title, "DWW Theorem 1 and Remark 3", statement, sweep, panels, claims)


def noise_trial(rng: np.random.Generator, manifold: str, m: int, t: float) -> list[Row]:
    """The root mean square distance from the exact operator at the same t."""
    space, rows = get_manifold(manifold), []
    sample = space.sample(m, rng=rng)
    g = terms_at(space, sample.signal).g
    for alpha in ALPHAS:
        exact = exact_laplacian(space, sample.signal[:_QUERIES], t, alpha)
        miss = graph_laplacian(sample.views, g, t, alpha)[:_QUERIES] - exact
        rows.append({"alpha": alpha, "epsilon": np.sqrt(t) / 2, "noise": np.sqrt(np.mean(miss**2))})
    return rows


RESULT = Result(
    "DWW, Theorem 1",
    "Applied to a smooth function, the graph Laplacian tends to the manifold's at every sample.",
    parts=[at_every_sample, bias, noise],
    hypotheses=[no_boundary],
    lead={"alpha": 1.0},
)
