"""Dunson, Wu and Wu (arXiv 1912.05680), section 2 and Lemma 3: why a Gaussian will not do.

At short times the heat kernel is a Gaussian in geodesic distance, times 1 + u₁ τ + …. At longer
ones it is not, and the estimator of Theorem 3 does better even against the true distances.
"""

import numpy as np

from manifolds import Circle, Manifold, OutOfReach, Sphere
from manifolds.analysis.cases import EXAMPLES, TORUS, heat_fit, suited
from manifolds.analysis.common import (
    FIT_KEYS,
    QUERIES,
    REPEATS,
    SAMPLES,
    Array,
    Cases,
    Fit,
    Row,
    Settings,
)
from manifolds.analysis.hypotheses import DWW_POINTWISE
from manifolds.analysis.trials.spectral import few_modes_on_purpose, mode_counts
from manifolds.convergence import heat_kernel_error
from manifolds.experiments.dww._heat_picture import picture
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep


def baseline(settings: Settings, cases: Cases) -> Section:
    title, m, points, panels, claims = "Against a Gaussian", settings["samples"], [], [], []
    for each, (fit, time) in suited(title, cases, _with_distances).items():
        space, where = each.manifold, {"manifold": each, "row": "time"}
        points.append((fit := fit._replace(modes=mode_counts(space)[-1])).point(each, m, time=time))
        times = baseline_times(space, time)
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
            name = f"{title}: at τ = {times[0]:.3g}, the Gaussian errs by u₁ τ"
            size = round(times[0] * space.eigenvalues(2)[1] / 6, 5)
            claims.append(Claim(name, series, size, tolerance=size / 10, source="DWW Lemma 3"))
        curves = [
            Curve(f"estimator, K = {fit.modes}", Series(where, "tau", "heat"), fit=False),
            Curve("geodesic Gaussian", Series(where, "tau", "gaussian"), fit=False),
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
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The sup errors of the estimator and of the geodesic Gaussian over τ, and a last row with
    the τ from which the estimator's is the smaller."""
    sample = (space := manifold.load()).sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    rows, times = np.arange(QUERIES), baseline_times(space, time)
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


def geodesic_gaussian(space: Manifold, x: Array, y: Array, time: float) -> Array:
    """(4π time)^(-d/2) exp(-distance² / (4 time)) on the signal factor, from the true distances."""
    if isinstance(factor := space.factors[0], Sphere):
        distances = factor.radius * np.arccos(np.clip(x @ y.T, -1, 1))
    elif isinstance(factor, Circle):
        distances = factor.radius * np.arccos(np.cos(x - y.T))
    else:  # along an arc of length L, the first eigenfunction is √(2/L) cos(πs / L)
        cosines = (space.eigenfunctions(z, 2)[:, 1:] * np.sqrt(space.volume / 2) for z in (x, y))
        first, second = (np.arccos(np.clip(z, -1, 1)) * space.volume / np.pi for z in cosines)
        distances = first - second.T
    return np.exp(-(distances**2) / (4 * time)) / (4 * np.pi * time) ** (space.signal_dim / 2)


def _with_distances(case: Case) -> tuple[Fit, float]:
    (factor, *others), dim = case.manifold.factors, case.manifold.signal_dim
    if (
        others
        or dim > 2
        or not (isinstance(factor, Sphere | Circle) or (dim == 1 and factor.has_boundary))
    ):
        raise OutOfReach("its geodesic distances are not known")
    return heat_fit(case)


def baseline_times(space: Manifold, time: float) -> list[float]:
    """From a τ at which the K modes hold under half of the peak, to four times `time`."""
    return [time * 4.0**step for step in range(-5 if space.signal_dim == 1 else -3, 2)]


RESULT = Result(
    "DWW, section 2",
    "A Gaussian in geodesic distance is the heat kernel at short times only (Lemma 3); after that "
    "the estimator beats it.",
    parts=[baseline, picture],
    hypotheses=DWW_POINTWISE,
    manifolds=EXAMPLES,
    presets={
        "smoke": {"samples": 300, "repeats": 2, "manifolds": [TORUS]},
        "quick": {"samples": 1000, "repeats": 4, "manifolds": [TORUS]},
        "full": {"samples": 2000, "repeats": 16},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
