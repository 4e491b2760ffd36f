"""Wang (arXiv 2211.00460), Theorem S1: the limit of the walk for each α.

For the signal's density f and w = f^(1-α), as t → 0, the walk with unlimited samples has

    (I - P) g / t  →  (L(g w) - g L(w)) / w,

where L is the Laplacian of the signal factor. So only α = 1 removes the density. The left side
needs a factor 4, as in Theorem 3. With one view this is DWW's Theorem 1 and Remark 3.
"""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.hypotheses import isometric_product, no_boundary, uniform_fibre
from analysis.theory.pointwise import ALPHAS, ONE_VIEW, PRODUCTS, is_tilted
from analysis.theory.schedules import LARGEST
from analysis.trials.counted import counted_fit
from analysis.trials.pointwise import coefficients_trial, sup_trial
from experiments.wang._theorem_s1_eigenfunctions import on_eigenfunctions
from manifolds import get_manifold
from manifolds.study import Claim, Curve, Panel, Rate, Result, Section, Series, Sweep

_NAMED = (*ONE_VIEW, *PRODUCTS)


def drift_coefficient(alpha: float) -> float:
    """The limit is -Δg plus this times the drift, -∇log f · ∇g."""
    return 2 - 2 * alpha


def limit(settings: Settings, manifolds: Names) -> Section:
    title, chosen, claims, panels = "The limit operator", among(_NAMED, manifolds), [], []
    for each in chosen:
        for alpha, label in ALPHAS.items():
            dww = "DWW Theorem 1" if alpha == 1 else "DWW Remark 3"
            source = "Wang Theorem S1" if each in PRODUCTS else dww
            name, where = (
                f"{title}: {label}, coefficient of the",
                {"manifold": each, "alpha": alpha},
            )
            scale, drift = Series(where, "alpha", "scale"), Series(where, "alpha", "drift")
            claims.append(Claim(f"{name} Laplacian", scale, 1.0, tolerance=0.01, source=source))
            if is_tilted(each):
                predicted = drift_coefficient(alpha)
                claims.append(Claim(f"{name} drift", drift, predicted, 0.025, source=source))
        if is_tilted(each):
            labels = {
                "scale": "Laplacian",
                "true_scale": "theory",
                "drift": "drift",
                "true_drift": "",
            }
            curves = [
                Curve(label, Series({"manifold": each}, "alpha", y), fit=False, guide="true" in y)
                for y, label in labels.items()
            ]
            panels.append(Panel(each, each, "α", "coefficient", curves, "linear"))
    statement = (
        "4 (I − P) g / t tends to −Δg + (2 − 2α) · drift, where the drift is −∇log f · ∇g for the "
        "density f. Both coefficients are fitted on counted samples, for g = z + z²/2. A uniform "
        "density has no drift, so every α gives the Laplacian. Otherwise only α = 1 does."
    )
    # The bias of a mode is t (λ - 2) / 8, and g has λ ≤ 6, so at t = 0.01 it is under 0.5%.
    points = [{"manifold": each, "m": LARGEST, "t": 0.01} for each in chosen]
    sweep = Sweep("operator", coefficients_trial, points, repeats=1, same_sample=FIT_KEYS)
    return Section("limit", title, "Wang Theorem S1", statement, sweep, panels, claims, columns=3)


def bias(settings: Settings, manifolds: Names) -> Section:
    points: list[Row] = []
    rates = []
    for each in among(manifolds, PRODUCTS):
        for alpha, label in ALPHAS.items():
            where = {"manifold": each, "alpha": alpha}
            stated = {"m": LARGEST, "drift": drift_coefficient(alpha)}
            points += [where | stated | {"t": t} for t in (2e-4, 2e-3, 2e-2)]
            rates.append(Rate(label, Series(where, "epsilon", "sup"), 2.0, tolerance=0.1))
    statement = (
        "On 10¹⁸ counted samples with unlimited views, the largest distance from the stated limit "
        "falls in proportion to ε², down to about 0.01%. A limit that was off by more would stall."
    )
    sweep = Sweep("bias", sup_trial, points, repeats=1, same_sample=FIT_KEYS)
    return Section.of_rates(
        "bias", "Bias", "Wang Theorem S1", statement, sweep, rates, ylabel="relative sup error"
    )


def density(settings: Settings, manifolds: Names) -> Section:
    title, points, claims, panels = "Only α = 1 removes the density", [], [], []
    for each in among(manifolds, ["nonuniform-signal"]):
        space, where = get_manifold(each), {"manifold": each}
        truths = {alpha: float(space.eigenvalues(3, alpha)[2]) for alpha in ALPHAS}
        tolerance = 0.002  # the bias is of order t, and the limits lie over 0.1 apart
        for alpha, truth in truths.items():
            fit = {"m": LARGEST, "t": 0.001, "alpha": alpha}
            points.append(where | fit)
            series = Series(where | {"alpha": alpha}, "alpha", "estimate")
            name = f"{title}: {ALPHAS[alpha]}, μ₂ is"
            claims.append(Claim(f"{name} its own limit's", series, round(truth, 4), tolerance))
            if alpha != 1:
                name += " Laplace-Beltrami's"
                note = "A deliberate control: with α < 1 the density must stay in the spectrum."
                claims.append(
                    Claim(name, series, truths[1.0], tolerance, note=note, expected="fails")
                )
        labels = {"estimate": "estimate", "own": "limit", "beltrami": "Laplace-Beltrami"}
        curves = [
            Curve(label, Series(where, "alpha", y), fit=False, guide=y != "estimate")
            for y, label in labels.items()
        ]
        panels.append(Panel(each, each, "α", "eigenvalue μ₂", curves, "linear"))
    statement = (
        "The same in the spectrum, from counted samples of a unit circle with density "
        "∝ 1 + ½ cos φ, as a signal factor. The density splits the first pair of eigenvalues, "
        "unless α = 1."
    )
    sweep = Sweep("density", density_trial, points, repeats=1, same_sample=FIT_KEYS)
    return Section("density", title, "Wang Theorem S1", statement, sweep, panels, claims)


def density_trial(
    rng: np.random.Generator, manifold: str, m: int, t: float, alpha: float
) -> list[Row]:
    """The second eigenvalue on a circle, which the density moves most."""
    space = get_manifold(manifold)
    estimate = counted_fit(rng, space, m, t, 3, alpha)[1].eigenvalues_[2]
    truths = {"own": space.eigenvalues(3, alpha)[2], "beltrami": space.eigenvalues(3)[2]}
    return [{"estimate": estimate, **truths}]


RESULT = Result(
    "Wang, Theorem S1",
    "For each α the walk tends to a weighted Laplacian, and only α = 1 removes the density.",
    parts=[bias, limit, density, on_eigenfunctions],
    hypotheses=[no_boundary, isometric_product, uniform_fibre],
    caveat="with the factor 4 put back",
    proves_rate=False,
)
