"""Wang (arXiv 2211.00460), Theorem 4: k-NN keeps the signal's rate on a learned representation.

Under the assumptions of Theorems 2 and 3, let Θ₁ and Θ₂ be estimated from m samples of n views.
With s labels and probability at least 1 - m⁻², the excess risk of k-NN is at most a constant times

    s^(-a(1+β)/(2a+dₛ)) + e^(a(1+β)),     e = (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5)),

for the Hölder exponent a and the margin exponent β. The second term is a floor, which no number of
labels removes. As in Theorem 2, k ∝ s^(2a/(2a+dₛ)).
"""

from dataclasses import replace

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.derived import settings_for, suited
from analysis.theory.hand_settings import ANCHOR, HAND_SETTINGS
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    positive_ricci,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.knn import LIPSCHITZ, Family
from experiments.wang._theorem_4_floor import FLAT, FLAT_BANDWIDTH, floor
from experiments.wang._theorem_4_trials import learned_trial
from experiments.wang.theorem_2 import INSIDE, RISK, risk_rate
from experiments.wang.theorem_3 import SCHEDULE
from manifolds import Manifold, get_manifold
from manifolds.study import Panel, Rate, Result, Section, Series, Sweep

COUNTED = [*INSIDE, *HAND_SETTINGS]
OTHER_FAMILIES = {"flat-torus": {"β = ½": Family(margin=0.5), "a = ½": Family(holder=0.5)}}
# For real samples. They are wide, since only the noise of the representation matters to k-NN, and
# not its smooth bias; but t λ_N / 4 < log n, which keeps the nuisance modes out.
BANDWIDTHS = {FLAT: FLAT_BANDWIDTH, "torus": 10.0}
NAMED = list(dict.fromkeys([*COUNTED, *OTHER_FAMILIES, *BANDWIDTHS]))
_SOURCE, _VIEWS, _COUNTED_M = "Wang Theorem 4", 4, 10**10
_STARVED = {"m": 200, "n": 2, "labelled_views": 1}


def dimension(space: Manifold) -> int:
    """The one that the theorem puts in its rate and in its k."""
    return space.signal_dim


def risk_exponent(family: Family, dim: int) -> float:
    """The power of s in the risk."""
    return -family.holder * (1 + family.margin) / (2 * family.holder + dim)


def k_exponent(family: Family, dim: int) -> float:
    """The power of s in k."""
    return 2 * family.holder / (2 * family.holder + dim)


def in_labels(settings: Settings, manifolds: Names) -> Section:
    title, points, repeats, claims, panels = "Rate", [], [], [], []
    for each in among(manifolds, [*COUNTED, *OTHER_FAMILIES]):
        fit = {"m": _COUNTED_M, "t": SCHEDULE.counted(each, _COUNTED_M)["t"]}
        for name, family in OTHER_FAMILIES.get(each, {"Lipschitz": LIPSCHITZ}).items():
            points.append(_point(each, fit, settings["labels"], family))
            # The verdict rests on the cases inside the hypotheses, and a margin adds scatter.
            repeats.append(settings["repeats"] * (2 if each in INSIDE or family.margin else 1))
            rates = [_rate(points[-1], "Θ₁", "prescribed")]
            if family == LIPSCHITZ:
                rates += [_rate(points[-1], "Θ₂", "prescribed"), _rate(points[-1], "Θ₁", "risk")]
            panels.append(Panel.of_rates(f"{each}, {name}", rates, RISK))
            claims += [claim for rate in rates for claim in rate.claims(f"{title}, {name}")]
    statement = (
        "Θ₁ and Θ₂ are estimated from 10¹⁰ counted samples with unlimited views, at the bandwidth "
        "of Assumption 2, so that the floor is out of sight. With Hölder exponent a and margin "
        "exponent β the risk then falls like s^(−a(1+β)/(2a+dₛ)), as on the true eigenfunctions. "
        "It is the worst over a family of functions: Lipschitz means a = 1 and β = 0, and the "
        "others change one of the two. The verdict uses the theorem's k, with the best k beside it."
    )
    sweep = Sweep("rates", learned_trial, points, repeats, same_sample=FIT_KEYS)
    return Section("rates", title, _SOURCE, statement, sweep, panels, claims)


def from_real_views(settings: Settings, manifolds: Names) -> Section:
    title, labels, points, claims, panels = "From real views", settings["labels"], [], [], []
    others = suited(title, [each for each in manifolds if each not in NAMED], "wide", ANCHOR)
    for each in [*among(manifolds, BANDWIDTHS), *others]:
        t = BANDWIDTHS.get(each) or settings_for(each).wide.t
        fit = {"m": settings["samples"], "n": _VIEWS, "labelled_views": _VIEWS, "t": t}
        points.append(_point(each, fit, labels, LIPSCHITZ))
        rates = [_rate(points[-1], "Θ₁", column) for column in ("prescribed", "risk")]
        panels.append(Panel.of_rates(each, rates, RISK))
        claims += [claim for rate in rates for claim in rate.claims(title)]
    if FLAT in manifolds:
        points.append(_point(FLAT, _STARVED | {"t": FLAT_BANDWIDTH}, labels, LIPSCHITZ))
        rate = replace(_rate(points[-1], "Θ₁", "risk"), label="m = {m}, n = {n}".format(**_STARVED))
        panels.append(Panel.of_rates(f"{FLAT}, too few samples", [rate], RISK))
        note = "A deliberate control: a representation from so little data must meet its floor."
        claims += replace(rate, control=True, note=note).claims(title)
    statement = (
        f"Θ₁ is estimated from m = {settings['samples']} samples of {_VIEWS} views, at a wide "
        "bandwidth, and extended to each labelled point from as many. The rate is the same. With "
        "too few samples, and one view of each labelled point, the risk levels off instead."
    )
    sweep = Sweep("real", learned_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("real-views", title, _SOURCE, statement, sweep, panels, claims)


def _point(manifold: str, fit: Row, labels: int, family: Family) -> Row:
    space = get_manifold(manifold)
    k_power, modes = round(k_exponent(family, dimension(space)), 4), 1 + 4 * space.signal_dim
    stated = {"modes": modes, "labels": labels, **family._asdict(), "k_power": k_power}
    return {"manifold": manifold, **fit, **stated}


def _rate(point: Row, representation: str, column: str) -> Rate:
    """The tolerances are those of Theorem 2."""
    manifold, family = point["manifold"], Family(point["holder"], point["margin"])
    series = Series(point | {"representation": representation}, "s", column)
    slope = risk_exponent(family, dimension(get_manifold(manifold)))
    return risk_rate(series, slope, point["labels"], manifold in NAMED)


RESULT = Result(
    "Wang, Theorem 4",
    "On learned eigenvectors k-NN keeps the rate s^(−1/(2+dₛ)), down to a floor that falls with m "
    "and n.",
    parts=[in_labels, from_real_views, floor],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues, positive_ricci],
    lead={"representation": "Θ₁", "holder": 1.0, "margin": 0.0},
)
