"""Pointwise convergence on any manifold, with its own eigenfunctions as the test functions."""

from analysis.sections.laws import SLACK, Law, Names, law_section, repeated
from analysis.theory.cases import ANCHOR, Fit, has_boundary, significant
from analysis.theory.ceilings import neighbour_count
from analysis.theory.derived import case_of, suited
from analysis.theory.distortion import distortion
from analysis.theory.schedules import effective_size
from analysis.trials.pointwise import ALPHAS, own_operator_trial
from manifolds import Manifold, get_manifold
from manifolds.study._plan import Claim, Section, Series, Settings


def own_operator(settings: Settings, manifolds: Names) -> Section:
    title, largest, points, laws, claims = "On its eigenfunctions", max(settings["m"]), [], [], []
    for each in suited(title, manifolds, "wide", ANCHOR // 2):
        space = get_manifold(each)
        t, n, modes = case_of(each).wide
        power = -1 / (space.dim + 8)  # of m / log m in ε, which balances Theorem 1's two terms
        for m in settings["m"]:
            shrink = (effective_size(m) / effective_size(largest)) ** (2 * power)
            points.append(
                {"manifold": each, "m": m, "n": n, "t": significant(t * shrink, 6), "modes": modes}
            )
        slope = power * (1 if has_boundary(each) else 2)
        tolerance = _allowed(space, Fit(t, n, modes), largest)
        for alpha in ALPHAS:
            where, label = {"manifold": each, "alpha": alpha}, f"α = {alpha:g}"
            series = Series(where, "m_over_log_m", "l2")
            laws.append(Law(label, series, "bound", slope, SLACK * -slope, {}, None))
            scale = Series(where | {"m": largest}, "m", "scale")
            name = f"{title}: {label}, coefficient of the limit"
            claims.append(Claim(name, each, "value", 1.0, tolerance, scale))
    statement = (
        "For the first eigenfunctions φ of each α's limit, 4 (I − P) φ / t tends to λφ. Along "
        "ε ∝ (log m / m)^(1/(d+8)) the root mean square error falls at least like ε². The "
        "coefficient of λφ, fitted over the samples, is 1."
    )
    sweep = repeated("own", points, -(-settings["repeats"] // 2), own_operator_trial)
    section = law_section("own", title, "DWW Theorem 1; Wang Theorem S1", statement, sweep, laws)
    section.claims.extend(claims)
    return section


def _allowed(space: Manifold, fit: Fit, m: int) -> float:
    """Twice each bias: the flat one t λ / 8, the distortion, and 1 / neighbours from the sample."""
    _, bend, volume, blur = distortion(space, fit.t, fit.modes)
    flat = fit.t * space.eigenvalues(fit.modes)[-1] / 8
    return round(2 * (flat + bend + volume + 2 * blur + 1 / neighbour_count(fit, m, space)), 2)
