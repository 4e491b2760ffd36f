"""For Theorem S1 on any other manifold, whose own eigenfunctions serve as the test functions."""

import math

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.theory.ceilings import neighbour_count
from analysis.theory.derived import settings_for, suited
from analysis.theory.distortion import distortion
from analysis.theory.hand_settings import ANCHOR, FitSettings, effective_size, significant
from analysis.theory.model import bias_order
from analysis.theory.pointwise import ALPHAS, ONE_VIEW, PRODUCTS
from analysis.trials.pointwise import graph_laplacian
from manifolds import Manifold, get_manifold
from manifolds.study import Claim, Rate, Section, Series, Sweep

_NAMED = (*ONE_VIEW, *PRODUCTS)


def on_eigenfunctions(settings: Settings, manifolds: Names) -> Section:
    title, largest, points, rates, claims = "On its eigenfunctions", max(settings["m"]), [], [], []
    for each in suited(title, [x for x in manifolds if x not in _NAMED], "wide", ANCHOR // 2):
        space, fit = get_manifold(each), settings_for(each).wide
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
    repeats = math.ceil(settings["repeats"] / 2)
    sweep = Sweep("own", own_operator_trial, points, repeats, same_sample=FIT_KEYS)
    section = Section.of_rates(
        "own", title, "DWW Theorem 1; Wang Theorem S1", statement, sweep, rates
    )
    section.claims.extend(claims)
    return section


def own_operator_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """On any manifold, with the eigenfunctions of each α's limit as the test functions."""
    space = get_manifold(manifold)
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


def _allowed(space: Manifold, fit: FitSettings, m: int) -> float:
    """Twice each bias: the flat one t λ / 8, the distortion, and 1 / neighbours from the sample."""
    _, bend, volume, blur = distortion(space, fit.t, fit.modes)
    flat = fit.t * space.eigenvalues(fit.modes)[-1] / 8
    return round(2 * (flat + bend + volume + 2 * blur + 1 / neighbour_count(fit, m, space)), 2)
