"""Trials of the heat kernel estimator of Dunson, Wu and Wu."""

import numpy as np

from analysis.theory.geodesic import geodesic_gaussian
from analysis.theory.schedules import effective_size
from analysis.trials.balls import ball_normalised
from analysis.trials.spectral import brief, few_modes_on_purpose, recovered
from manifolds import Manifold, Sample
from manifolds.convergence import heat_kernel_error
from manifolds.convergence._errors import EQUAL
from manifolds.learning import DiffusionMaps
from manifolds.study._plan import Row

_ROWS, _BASELINE_ROWS = 200, 100
TIME_FACTORS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8)


def heat_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The sup error over all pairs of samples, against the kernel with all its modes. One
    view is normalised as DWW define."""
    space, sample, model = _fit(rng, manifold, m, n, t, modes)
    truth = space.heat_kernel(sample.signal, sample.signal, time)
    if n == 1:
        functions = ball_normalised(
            model.eigenfunctions(space.dim), sample.views[:, 0], t, space.dim
        )
        estimate = (functions * np.exp(-time * model.eigenvalues_)) @ functions.T
    else:
        estimate = model.heat_kernel(time, space.signal_dim)
    return [{"m_over_log_m": effective_size(m), "heat": heat_kernel_error(estimate, truth)}]


def truncation_trial(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    time: float,
    shortest: float = 0.0,
) -> list[Row]:
    """The sup error of one fit over the number of modes K and the time τ, on some of its rows."""
    space, sample, model = _fit(rng, manifold, m, n, t, modes)
    rows, results = np.arange(min(m, _ROWS)), []
    for tau in (time * factor for factor in TIME_FACTORS if factor >= shortest):
        truth = space.heat_kernel(sample.signal[rows], sample.signal, tau)
        for count in mode_counts(space):
            with few_modes_on_purpose():
                estimate = model.heat_kernel(tau, space.signal_dim, n_modes=count, rows=rows)
            results.append({"K": count, "tau": tau, "heat": heat_kernel_error(estimate, truth)})
    return results


def baseline_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The sup errors of the estimator and of the geodesic Gaussian over τ, and a last row with
    the τ from which the estimator's is the smaller."""
    space, sample, model = _fit(rng, manifold, m, n, t, modes)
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


def mode_counts(space: Manifold) -> tuple[int, ...]:
    """Values of K that end an eigenspace: the first from each of a circle's, or of a sphere's."""
    spectrum = space.eigenvalues(64)
    ends = (np.flatnonzero(np.diff(spectrum) > EQUAL * spectrum[1:]) + 1).tolist()
    aims = (3, 5, 9, 17) if space.signal_dim == 1 else (4, 9, 16, 25, 36)
    return tuple(sorted({next((end for end in ends if end >= aim), ends[-1]) for aim in aims}))


def picture_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """Pixels: on a curve H(φ, φ') at 40 spread samples; on a surface H(source, ·) as a map."""
    space, sample, model = _fit(rng, manifold, m, n, t, modes)
    signal = sample.signal
    if space.signal_dim == 1:
        rows = np.argsort(signal[:, 0])[np.unique(np.linspace(0, m - 1, 40).astype(int))]
        columns = rows
        x, y = np.meshgrid(signal[rows, 0], signal[rows, 0])
    elif signal.shape[1] == 2:
        off_centre = np.abs(signal - np.median(signal, axis=0)) / np.ptp(signal, axis=0)
        rows, columns = (
            off_centre.sum(axis=1, keepdims=True).argmin(axis=0),
            np.arange(min(m, 2000)),
        )
        x, y = signal[columns].T
    else:
        rows, columns = signal[:, :1].argmax(axis=0), np.arange(min(m, 2000))
        toward, x, y = signal[columns].T
        x, y = np.sqrt(2 / (1 + toward)) * (x, y)  # Lambert's azimuthal projection
    truth = space.heat_kernel(signal[rows], signal[columns], time)
    estimate = model.heat_kernel(time, space.signal_dim, rows=rows)[:, columns]
    pixels = np.column_stack([each.ravel() for each in (x, y, truth, estimate, estimate - truth)])
    names = ("x", "y", "true", "estimate", "difference")
    return [brief(dict(zip(names, pixel, strict=True))) for pixel in pixels]


def _fit(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> tuple[Manifold, Sample, DiffusionMaps]:
    space = recovered(manifold, n)
    sample = space.sample(m, n, rng)
    return space, sample, DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
