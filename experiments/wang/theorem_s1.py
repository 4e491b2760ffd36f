"""Wang (arXiv 2211.00460), Theorem S1: the limit of the walk for each α."""

import numpy as np

from manifolds import Manifold
from manifolds.analysis.cases import connected, signal_fit, suited
from manifolds.analysis.common import (
    FIT_KEYS,
    REPEATS,
    SIZES,
    Cases,
    Fit,
    Row,
    Settings,
    effective_size,
    has_nuisance,
    significant,
)
from manifolds.analysis.hypotheses import (
    bias_order,
    is_uniform,
    isometric_product,
    no_boundary,
    uniform_fibre,
)
from manifolds.analysis.schedules import LARGEST
from manifolds.analysis.theory.ceilings import neighbour_count
from manifolds.analysis.theory.distortion import distortion
from manifolds.analysis.theory.pointwise import ALPHAS, circle_products, has_terms
from manifolds.analysis.trials.counted import counted_fit
from manifolds.analysis.trials.pointwise import coefficients_trial, graph_laplacian, sup_trial
from manifolds.study import Case, Claim, Curve, Panel, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
Let the signal have the density \(f\), and \(w = f^{1-α}\). As \(t \to 0\), the walk with unlimited
samples has
\[ \frac{(I - P) g}{t} \to \frac{L(g w) - g L(w)}{w}, \]
where \(L\) is the Laplacian of the signal factor. So only \(α = 1\) removes the density. The left
side needs the factor 4 of Misprint 1. With one view this is DWW's Theorem 1 and Remark 3.
"""


def drift_coefficient(alpha: float) -> float:
    """The limit is -Δg plus this times the drift, -∇log f · ∇g."""
    return 2 - 2 * alpha


def limit(settings: Settings, cases: Cases) -> Section:
    title, claims, panels = "The limit operator", [], []
    for each in (chosen := [case for case in cases if has_terms(case.manifold)]):
        for alpha, label in ALPHAS.items():
            dww = "DWW Theorem 1" if alpha == 1 else "DWW Remark 3"
            source = "Wang Theorem S1" if has_nuisance(each.manifold) else dww
            name = f"{title}: {label}, coefficient of the"
            where = {"manifold": each, "alpha": alpha}
            scale, drift = Series(where, "alpha", "scale"), Series(where, "alpha", "drift")
            claims.append(Claim(f"{name} Laplacian", scale, 1.0, tolerance=0.01, source=source))
            if not is_uniform(each.manifold):
                predicted = drift_coefficient(alpha)
                claims.append(Claim(f"{name} drift", drift, predicted, 0.025, source=source))
        if not is_uniform(each.manifold):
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
    sweep = Sweep("operator", coefficients_trial, points, 1, FIT_KEYS, counted=True)
    return Section("limit", title, "Wang Theorem S1", statement, sweep, panels, claims, columns=3)


def bias(settings: Settings, cases: Cases) -> Section:
    points: list[Row] = []
    rates = []
    for each in circle_products(cases):
        for alpha, label in ALPHAS.items():
            where = {"manifold": each, "alpha": alpha}
            stated = {"m": LARGEST, "drift": drift_coefficient(alpha)}
            points += [where | stated | {"t": t} for t in (2e-4, 2e-3, 2e-2)]
            rates.append(Rate(label, Series(where, "epsilon", "sup"), 2.0, tolerance=0.1))
    statement = (
        "On 10¹⁸ counted samples with unlimited views, the largest distance from the stated limit "
        "falls in proportion to ε², down to about 0.01%. A limit that was off by more would stall."
    )
    sweep = Sweep("bias", sup_trial, points, 1, FIT_KEYS, counted=True)
    return Section.of_rates(
        "bias", "Bias", "Wang Theorem S1", statement, sweep, rates, ylabel="relative sup error"
    )


def density(settings: Settings, cases: Cases) -> Section:
    title, points, claims, panels = "Only α = 1 removes the density", [], [], []
    for each in (x for x in circle_products(cases) if not is_uniform(x.manifold)):
        space, where = each.manifold, {"manifold": each}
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
        "The same in the spectrum, from counted samples of a unit circle with an uneven "
        "density, as a signal factor. The density splits the first pair of eigenvalues, "
        "unless α = 1."
    )
    sweep = Sweep("density", density_trial, points, 1, FIT_KEYS, counted=True)
    return Section("density", title, "Wang Theorem S1", statement, sweep, panels, claims)


def density_trial(
    rng: np.random.Generator, manifold: Case, m: int, t: float, alpha: float
) -> list[Row]:
    """The second eigenvalue on a circle, which the density moves most."""
    space = manifold.load()
    estimate = counted_fit(rng, space, m, t, 3, alpha)[1].eigenvalues_[2]
    truths = {"own": space.eigenvalues(3, alpha)[2], "beltrami": space.eigenvalues(3)[2]}
    return [{"estimate": estimate, **truths}]


def on_eigenfunctions(settings: Settings, cases: Cases) -> Section:
    """For any other manifold, whose own eigenfunctions serve as the test functions."""
    title, largest, points, rates, claims = "On its eigenfunctions", max(settings["m"]), [], [], []
    others = [case for case in cases if not has_terms(case.manifold)]
    for each, fit in suited(title, others, lambda x: connected(x, signal_fit(x), 1000)).items():
        space, fit = each.manifold, fit._replace(n=min(fit.n, 3))
        exponent = -1 / (space.dim + 8)  # of m / log m in ε, which balances DWW's two terms
        for m in settings["m"]:
            shrink = (effective_size(m) / effective_size(largest)) ** (2 * exponent)
            t = significant(fit.t * shrink, 6)
            points.append({"manifold": each, "m": m, "n": fit.n, "t": t, "modes": fit.modes})
        slope = exponent * bias_order(space)
        for alpha in ALPHAS:
            where, label = {"manifold": each, "alpha": alpha}, f"α = {alpha:g}"
            rates.append(Rate(label, Series(where, "m_over_log_m", "l2"), slope, kind="bound"))
            scale = Series(where | {"m": largest}, "m", "scale")
            name = f"{title}: {label}, coefficient of the limit"
            claims.append(Claim(name, scale, 1.0, tolerance=_allowed(space, fit, largest)))
    statement = (
        "For the first eigenfunctions φ of each α's limit, 4 (I − P) φ / t tends to λφ. Along "
        "ε ∝ (log m / m)^(1/(d+8)) the root mean square error falls at least like ε². The "
        "coefficient of λφ, fitted over the samples, is 1."
    )
    sweep = Sweep("own", own_operator_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    section = Section.of_rates(
        "own", title, "DWW Theorem 1; Wang Theorem S1", statement, sweep, rates
    )
    section.claims.extend(claims)
    return section


def own_operator_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> list[Row]:
    space = manifold.load()
    sample, rows = space.sample(m, n, rng), []
    for alpha in ALPHAS:
        functions = space.eigenfunctions(sample.signal, modes, alpha)
        limit = functions * space.eigenvalues(modes, alpha)
        estimate = graph_laplacian(sample.views, functions, t, alpha)
        errors = {
            "l2": np.linalg.norm(estimate - limit) / np.linalg.norm(limit),
            "scale": np.vdot(estimate, limit) / np.vdot(limit, limit),
        }
        rows.append({"alpha": alpha, "m_over_log_m": effective_size(m), **errors})
    return rows


def _allowed(space: Manifold, fit: Fit, m: int) -> float:
    """Twice each bias: the flat one t λ / 8, the distortion, and 1 / neighbours from the sample."""
    _, bend, volume, blur = distortion(space, fit.t, fit.modes)
    flat = fit.t * space.eigenvalues(fit.modes)[-1] / 8
    return round(2 * (flat + bend + volume + 2 * blur + 1 / neighbour_count(fit, m, space)), 2)


RESULT = Result(
    "Wang, Theorem S1",
    "For each α the walk tends to a weighted Laplacian, and only α = 1 removes the density.",
    latex=STATEMENT,
    place="Wang, arXiv 2211.00460, section S1",
    parts=[bias, limit, density, on_eigenfunctions],
    hypotheses=[no_boundary, isometric_product, uniform_fibre],
    caveat="with the factor 4 put back",
    proves_rate=False,
    manifolds=["nonuniform-circle", "nonuniform-sphere", "nonuniform-signal"],
    presets={
        "smoke": {"m": (250, 350, 500), "repeats": 2, "manifolds": ["nonuniform-signal"]},
        "quick": {"m": (200, 450, 1000), "repeats": 16},
        "full": {"m": (250, 500, 1000, 2000), "repeats": 32},
    },
    keys={"m": SIZES, "repeats": REPEATS},
)
