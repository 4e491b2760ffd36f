"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 1 and Remark 3: pointwise convergence."""

from dataclasses import replace
from functools import partial

from manifolds.analysis.bounds import (
    COUNTED,
    COUNTED_KEYS,
    METHOD,
    TOLERANCE,
    converges,
    exponent_claims,
    exponent_panel,
    last_decades,
)
from manifolds.analysis.common import FIT_KEYS, Cases, Row, Settings, has_nuisance
from manifolds.analysis.hypotheses import no_boundary
from manifolds.analysis.schedules import Schedule
from manifolds.analysis.theory.pointwise import ALPHAS, has_terms, predicted_noise
from manifolds.analysis.trials.pointwise import noise_trial, sup_trial
from manifolds.study import Case, Key, Panel, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
Take \(m\) samples of a closed manifold of dimension \(d\), a smooth function \(g\), and \(α = 1\).
With high probability, at every sample,
\[ \frac{(P - I) g}{ε^2} = \Delta g + O(ε^2) + O(\frac{\sqrt{\log m / m}}{ε^{d/2 + 2}}). \]
For \(α = 0\) the limit is weighted by the density, and the last power of \(ε\) is \(d/2 + 1\).
"""
BIAS_POWER = 2.0  # of ε
NOISE_POWER = -0.5  # of m
NOISE_POWER_OF_EPSILON = {1.0: -2.0, 0.0: -1.0}  # by α, beyond -d/2

_SOURCES = {1.0: "DWW Theorem 1", 0.0: "DWW Remark 3"}
_BOTH = "DWW Theorem 1 and Remark 3"
# By the dimension: where a schedule ends, as narrow as the nodes are cheap.
_LAST_T = {1: 2e-4, 2: 0.008}
_NOISE_M = (10**6, 10**8, 10**10)
_NOISE_T = {1: (2e-4, 2e-3, 2e-2), 2: (0.02, 0.05, 0.125)}  # up to where curvature starts to count


def balanced_exponent(d: int, alpha: float) -> float:
    """The power of log m / m in ε that keeps the two terms in proportion."""
    return -NOISE_POWER / (BIAS_POWER + d / 2 - NOISE_POWER_OF_EPSILON[alpha])


def at_every_sample(settings: Settings, cases: Cases) -> Section:
    title, sizes, claims, panels = "Convergence at every sample", settings["counted_m"], [], []
    points: list[Row] = []
    for each in _spheres(cases):
        for alpha, source in _SOURCES.items():
            dim, where = each.manifold.dim, {"manifold": each, "alpha": alpha}
            schedule = Schedule(partial(balanced_exponent, alpha=alpha))
            ts = {m: schedule.bandwidth(each, m, _LAST_T[dim]) for m in sizes}
            points += [where | {"m": m, "t": t, "drift": 2 - 2 * alpha} for m, t in ts.items()]
            series, label = last_decades(where, "m_over_log_m", "sup", sizes), ALPHAS[alpha]
            printed, true = -BIAS_POWER * schedule.power(each), -2 * schedule.power(each)
            own = exponent_claims(f"{title}: {label}", series, printed, true)
            claims += [replace(claim, source=source) for claim in own]
            panels.append(exponent_panel(label, series, true=true, printed=printed))
    if claims:
        claims.append(converges(title, last_decades(claims[0].series.where, "m", "sup", sizes)))
    statement = (
        "DWW bound the largest error at any sample by ε² + √(log m / m) ε^(−d/2−2), and with the "
        "power −d/2−1 for α = 0. The bandwidth here keeps the two terms in proportion, and the "
        f"function is g = z + z²/2, for the height z. {METHOD}"
    )
    sweep = Sweep(
        "bounds", sup_trial, points, 2 * settings["counted_repeats"], FIT_KEYS, counted=True
    )
    return Section("bounds", title, _BOTH, statement, sweep, panels, claims)


def noise(settings: Settings, cases: Cases) -> Section:
    """The second term alone, over ε and over m."""
    title, m, panels, claims = "Noise", _NOISE_M[1], [], []
    repeats: list[int] = []
    points: list[Row] = []
    for each in _spheres(cases):
        space = each.manifold
        ts, power = _NOISE_T[space.dim], NOISE_POWER_OF_EPSILON[0.0] - space.dim / 2
        points += [{"manifold": each, "m": m, "t": t} for t in ts]
        points += [{"manifold": each, "m": size, "t": ts[-1]} for size in _NOISE_M if size != m]
        # An error's variance goes with the volume of a patch, and a wide kernel is cheap.
        repeats += [round(settings["repeats"] * (t / ts[0]) ** (space.dim / 2)) for t in ts]
        repeats += [settings["repeats"]] * (len(points) - len(repeats))
        over_epsilon = [
            Rate(
                ALPHAS[alpha],
                Series({"manifold": each, "alpha": alpha, "m": m}, "epsilon", "noise"),
                power,
                tolerance=TOLERANCE * abs(power),
                end={"t": ts[0]},
                size=(size := predicted_noise(space, m, ts[0], alpha)),
                size_tolerance=size / 10,
                source=f"{source}, sharpened" if alpha == 1 else source,
            )
            for alpha, source in _SOURCES.items()
        ]
        series = Series({"manifold": each, "alpha": 1.0, "t": ts[-1]}, "m", "noise")
        over_m = Rate(ALPHAS[1.0], series, NOISE_POWER, tolerance=TOLERANCE * abs(NOISE_POWER))
        for symbol, rates in ("ε", over_epsilon), ("m", [over_m]):
            panels.append(Panel.of_rates(each, rates, "root mean square error"))
            claims += [x for rate in rates for x in rate.claims(title, f"slope in {symbol}")]
    statement = (
        "Against the exact operator at the same t, on counted samples, the error is proportional "
        "to m^(−1/2) ε^(−d/2−1) for every α, with a constant that first-order perturbation "
        "predicts. So Remark 3's rate is sharp, and Theorem 1's bound for α = 1 holds with one "
        "power of ε to spare. Estimating the density even lowers the noise, so α = 0 is no faster."
    )
    sweep = Sweep("noise", noise_trial, points, repeats, FIT_KEYS, counted=True)
    return Section("noise", title, _BOTH, statement, sweep, panels, claims)


def _spheres(cases: Cases) -> list[Case]:
    """Wang's Theorem S1 tests the same limit on any other manifold."""
    return [x for x in cases if has_terms(x.manifold) and not has_nuisance(x.manifold)]


RESULT = Result(
    "DWW, Theorem 1",
    "Applied to a smooth function, the graph Laplacian tends to the manifold's at every sample.",
    latex=STATEMENT,
    place="Dunson, Wu and Wu, arXiv 1912.05680, section 3.2 and Remark 3",
    parts=[at_every_sample, noise],
    hypotheses=[no_boundary],
    lead={"alpha": 1.0},
    manifolds=["nonuniform-circle", "nonuniform-sphere"],
    presets={
        "smoke": COUNTED["smoke"] | {"manifolds": ["nonuniform-circle"], "repeats": 2},
        "quick": COUNTED["quick"] | {"manifolds": ["nonuniform-circle"], "repeats": 32},
        "full": COUNTED["full"] | {"repeats": 64},
    },
    keys={"repeats": Key("repeats of the noise", 2, 1000), **COUNTED_KEYS},
)
