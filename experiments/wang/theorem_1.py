"""Wang (arXiv 2211.00460), Theorem 1: the point cloud operator converges.

Let the views be uniform on each fibre, and the signal's density f be twice differentiable and
bounded above and below. With t = m^(-1/(d+4)), in probability,

    L g(φ) = Σᵢ W(φ, φᵢ) (g(φ) - g(φᵢ)) / (t √(D(φ) D(φᵢ)))  →  ½ · (1/f) div(f ∇g),

for D = W 1. The constant is in truth -¼, as `experiments/errata/constant.py` shows, and that is
what is tested here. The theorem gives no rate.
"""

from analysis.common import Names, Row, Settings, among
from analysis.theory.hand_settings import ANCHOR, significant
from analysis.theory.hypotheses import isometric_product, no_boundary, uniform_fibre
from analysis.theory.pointwise import ALPHAS, PRODUCTS, SCHEDULE_T, VIEWS
from experiments import _pointwise
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series

ALPHA = 0.5  # dividing by √D on both sides gives the limit of this α


def bandwidth_exponent(d: int) -> float:
    """The power of m in t. The bias is of order t, so the error is predicted to have it too."""
    return -1 / (d + 4)


def at_every_sample(settings: Settings, manifolds: Names) -> Section:
    points: list[Row] = []
    rates, largest = [], max(settings["m"])
    for each in among(PRODUCTS, manifolds):
        exponent = bandwidth_exponent(get_manifold(each).dim)
        ts = {m: significant(SCHEDULE_T * (m / ANCHOR) ** exponent, 6) for m in settings["m"]}
        where = {"manifold": each, "alpha": ALPHA}
        points += [where | {"m": m, "n": VIEWS, "t": t, "wang": True} for m, t in ts.items()]
        rates.append(
            Rate(
                ALPHAS[ALPHA],
                Series({"sweep": "bounds", **where}, "m", "sup"),
                slope=exponent,
                kind="bound",
                end={"m": largest},
                source="Wang Theorem 1",
            )
        )
    statement = (
        f"Wang's operator, times −2, converges along t = m^(−1/(d+4)) with only {VIEWS} views. His "
        "theorem gives no rate, so the one predicted is that of the bias, t."
    )
    source = "Wang Theorem 1"
    return _pointwise.at_every_sample("wang", source, statement, points, rates, settings)


def bias(settings: Settings, manifolds: Names) -> Section:
    cases = [(each, ALPHA) for each in among(manifolds, ["nonuniform-signal"])]
    return _pointwise.bias("Wang Theorem 1", cases, wang=True)


RESULT = Result(
    "Wang, Theorem 1",
    "Averaged over views, the point cloud operator tends to the weighted Laplacian of the signal "
    "factor.",
    parts=[at_every_sample, bias],
    hypotheses=[no_boundary, isometric_product, uniform_fibre],
    caveat="with −¼ for the printed ½",
    proves_rate=False,
)
