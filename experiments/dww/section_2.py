"""Dunson, Wu and Wu (arXiv 1912.05680), section 2 and Lemma 3: why a Gaussian will not do.

At short times the heat kernel is a Gaussian in geodesic distance, times 1 + u₁ τ + …. At longer
ones it is not, and the estimator of Theorem 3 does better even against the true distances.
"""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory.derived import leave_out
from analysis.theory.geodesic import geodesic_gaussian
from analysis.theory.hand_settings import HAND_SETTINGS
from analysis.theory.hypotheses import DWW_POINTWISE
from analysis.trials.heat import fitted, mode_counts
from analysis.trials.spectral import few_modes_on_purpose
from manifolds import Manifold, get_manifold
from manifolds.convergence import heat_kernel_error
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

_BASELINE_ROWS = 100


def baseline(settings: Settings, manifolds: Names) -> Section:
    title, m, points, panels, claims = "Against a Gaussian", max(settings["m"]) // 2, [], [], []
    for each in manifolds:
        if each not in HAND_SETTINGS:
            leave_out(title, each, "its geodesic distances are not known")
    for each in among(manifolds, HAND_SETTINGS):
        space, known, where = (
            get_manifold(each),
            HAND_SETTINGS[each],
            {"manifold": each, "row": "time"},
        )
        fit = known.heat._replace(modes=mode_counts(space)[-1])
        points.append(fit.point(each, m, time=known.heat_time))
        times = baseline_times(space, known.heat_time)
        for tau, y, words in (
            (times[0], "gaussian_over_heat", "the Gaussian's error over the estimator's"),
            (times[-1], "heat_over_gaussian", "the estimator's error over the Gaussian's"),
        ):
            series = Series(where | {"tau": tau}, "tau", y)
            name = f"{title}: at τ = {tau:.3g}, {words}"
            claims.append(Claim(name, series, predicted=0.0, tolerance=1.0))
        crossing = Series(where | {"row": "crossing"}, "m", "tau")
        claims.append(Claim.measurement(f"{title}: the estimator wins from τ", crossing))
        if space.signal_dim == 2:  # u₁ is a sixth of the scalar curvature
            series = Series(where | {"tau": times[0]}, "tau", "gaussian")
            name = f"{title}: at τ = {times[0]:.3g}, the Gaussian errs by τ/3"
            size = round(times[0] / 3, 5)
            claims.append(Claim(name, series, size, tolerance=size / 10, source="DWW Lemma 3"))
        curves = [
            Curve(label, Series(where, "tau", y), fit=False)
            for label, y in (
                (f"estimator, K = {fit.modes}", "heat"),
                ("geodesic Gaussian", "gaussian"),
            )
        ]
        panels.append(Panel(each, each, "time τ", "relative sup error", curves))
    statement = (
        f"At m = {m}. The baseline is (4πτ)^(−d/2) exp(−distance² / 4τ), given the true geodesic "
        "distances. It wins at times so short that K modes cannot form the peak. After that it "
        "misses the curvature of the sphere, the reflection at the ends of a roll and the weight "
        "on the torus, and at long times it decays to zero instead of to a constant."
    )
    sweep = Sweep("baseline", baseline_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("baseline", title, "DWW section 2", statement, sweep, panels, claims)


def baseline_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The sup errors of the estimator and of the geodesic Gaussian over τ, and a last row with
    the τ from which the estimator's is the smaller."""
    space, sample, model = fitted(rng, manifold, m, n, t, modes)
    rows, times = np.arange(min(m, _BASELINE_ROWS)), baseline_times(space, time)
    ends = sample.signal[rows], sample.signal
    results: list[Row] = []
    for tau in times:
        truth = space.heat_kernel(*ends, tau)
        with few_modes_on_purpose():
            estimate = model.heat_kernel(tau, space.signal_dim, rows=rows)
        spectral = heat_kernel_error(estimate, truth)
        gaussian = heat_kernel_error(geodesic_gaussian(space, *ends, tau), truth)
        ratios = {
            "heat_over_gaussian": spectral / gaussian,
            "gaussian_over_heat": gaussian / spectral,
        }
        results.append(
            {"row": "time", "tau": tau, "heat": spectral, "gaussian": gaussian, **ratios}
        )
    lead = np.log([each["gaussian_over_heat"] for each in results])
    first = max(1, int(np.argmax(lead > 0)))
    crossing = np.interp(0, lead[first - 1 : first + 1], np.log(times[first - 1 : first + 1]))
    return [*results, {"row": "crossing", "tau": np.exp(crossing)}]


def baseline_times(space: Manifold, time: float) -> list[float]:
    """From a τ at which the K modes hold under half of the peak, to four times `time`."""
    return [time * 4.0**step for step in range(-5 if space.signal_dim == 1 else -3, 2)]


RESULT = Result(
    "DWW, section 2",
    "A Gaussian in geodesic distance is the heat kernel at short times only (Lemma 3); after that "
    "the estimator beats it.",
    parts=[baseline],
    hypotheses=DWW_POINTWISE,
)
