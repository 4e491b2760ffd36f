"""Wang (arXiv 2211.00460), Theorem 1: the point cloud operator converges."""

from manifolds.analysis.bounds import (
    COUNTED,
    COUNTED_KEYS,
    converges,
    exponent_claims,
    exponent_panel,
    last_decades,
)
from manifolds.analysis.common import FIT_KEYS, REPEATS, SAMPLES, Cases, Row, Settings, significant
from manifolds.analysis.hypotheses import isometric_product, no_boundary, uniform_fibre
from manifolds.analysis.theory.pointwise import circle_products
from manifolds.analysis.trials.pointwise import operator_trial, sup_trial
from manifolds.study import Claim, Result, Section, Series, Sweep

STATEMENT = r"""
Let the views be uniform on each fibre, and the signal's density \(f\) be twice differentiable and
bounded above and below. With the row sums \(D\) of \(W\), the point cloud operator is
\[ L g(φ) = \sum_i \frac{W(φ, φ_i) \, (g(φ) - g(φ_i))}{t \sqrt{D(φ) D(φ_i)}}. \]
With \(t = m^{-1/(d+4)}\), in probability,
\[ L g \to \frac{1}{2f} \operatorname{div}(f \nabla g). \]
The constant is in truth \(-1/4\), by Misprint 2, and that is what is tested. The theorem gives no
rate.
"""
CONSTANT = -1 / 4
DRIFT = 1.0  # the power of f in the limit's weight
ALPHA = 0.5  # dividing by √D on both sides gives the limit of this α
VIEWS = 2  # the fewest; the erratum on the constant takes three
_SOURCE = "Wang Theorem 1"


def bandwidth_exponent(d: int) -> float:
    """The power of m in t. The bias is of order t, so the error is predicted to have it too."""
    return -1 / (d + 4)


def at_every_sample(settings: Settings, cases: Cases) -> Section:
    title, sizes, claims, panels = "Convergence at every sample", settings["counted_m"], [], []
    points: list[Row] = []
    for each in circle_products(cases):
        exponent = bandwidth_exponent(each.manifold.dim)
        operator = {"manifold": each, "alpha": ALPHA, "drift": DRIFT, "wang": True}
        points += [operator | {"m": m, "t": significant(m**exponent, 6)} for m in sizes]
        series = last_decades({"manifold": each}, "m", "sup", sizes)
        claims += exponent_claims(f"{title}: sup norm", series, None, exponent)
        panels.append(exponent_panel("sup norm", series, true=exponent))
    if claims:
        series = last_decades(claims[0].series.where, "m_over_log_m", "sup", sizes)
        claims.append(converges(title, series))
    statement = (
        "Wang's operator converges along t = m^(−1/(d+4)), on counted samples with unlimited "
        "views. His theorem gives no rate, so the one predicted is that of the bias, t. The slope "
        "is fitted over the last five decades, and must be within 5% of it."
    )
    sweep = Sweep("bound", sup_trial, points, settings["counted_repeats"], FIT_KEYS, counted=True)
    return Section("bound", title, _SOURCE, statement, sweep, panels, claims)


def few_views(settings: Settings, cases: Cases) -> Section:
    title, m, chosen = "From a few real views", settings["samples"], circle_products(cases)
    claims = [
        Claim(
            f"{title}: the limit's constant",
            Series({"manifold": each, "alpha": ALPHA}, "alpha", "theorem_1_scale"),
            CONSTANT,
            tolerance=0.025,  # twice the bias at this t
        )
        for each in chosen
    ]
    statement = (
        f"The theorem holds at any fixed number of views. With {VIEWS} of each of {m} real "
        "samples, the operator's multiple of (1/f) div(f ∇g) is fitted over the samples."
    )
    points = [{"manifold": each, "m": m, "n": VIEWS, "t": 0.1} for each in chosen]
    sweep = Sweep("few-views", operator_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("few-views", title, _SOURCE, statement, sweep, claims=claims)


RESULT = Result(
    "Wang, Theorem 1",
    "Averaged over views, the point cloud operator tends to the weighted Laplacian of the signal "
    "factor.",
    latex=STATEMENT,
    place="Wang, arXiv 2211.00460, section 2.3",
    parts=[at_every_sample, few_views],
    hypotheses=[no_boundary, isometric_product, uniform_fibre],
    caveat="with −¼ for the printed ½",
    proves_rate=False,
    manifolds=["nonuniform-signal"],
    presets={
        "smoke": COUNTED["smoke"] | {"samples": 300, "repeats": 2},
        "quick": COUNTED["quick"] | {"samples": 1000, "repeats": 12},
        "full": COUNTED["full"] | {"samples": 2000, "repeats": 64},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS, **COUNTED_KEYS},
)
