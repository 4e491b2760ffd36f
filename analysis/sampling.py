"""The estimate from real samples, against the exact operator at the same t, beside its prediction.

The sampling law and Nyström's extension both read these trials.
"""

from functools import lru_cache

import numpy as np

from manifolds import Manifold
from manifolds.analysis.cases import ROLL_2, TORUS, connected, suited, wide_fit
from manifolds.analysis.common import (
    FIT_KEYS,
    QUERIES,
    Cases,
    Fit,
    Row,
    Settings,
    brief,
    recovered,
    with_constant,
    with_gap,
)
from manifolds.analysis.compared import Compared
from manifolds.analysis.theory.ceilings import eigenvalue_noise, neighbour_count
from manifolds.analysis.theory.predicted import sampling_errors
from manifolds.analysis.trials.spectral import few_modes_on_purpose, pair_errors
from manifolds.convergence import ExactOperator, heat_kernel_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Key, Rate, Sweep

PRESETS: dict[str, Row] = {
    "smoke": {"sampling_m": (250, 350, 500), "sampling_repeats": 2, "sampling_draws": 1}
    | {"manifolds": [TORUS]},
    "quick": {"sampling_m": (200, 400, 800, 1600), "sampling_repeats": 12, "sampling_draws": 8}
    | {"manifolds": [ROLL_2]},
    "full": {
        "sampling_m": (250, 500, 1000, 2000, 4000),
        "sampling_repeats": 32,
        "sampling_draws": 18,
    },
}
KEYS = {
    "sampling_m": Key("numbers of real samples", 100, 30_000),
    "sampling_repeats": Key("repeats; at a smaller m each is a mean of several draws", 2, 1000),
    "sampling_draws": Key("the draws in a repeat at the m where the size is claimed", 1, 1000),
}
METHOD = (
    "The influence function predicts the size, to the second order and with nothing fitted. The "
    "law is for a fixed, wide bandwidth, with the diagonal of W dropped. The papers' estimator "
    "keeps the diagonal, which adds a term in 1/m. At a narrow bandwidth such terms lead, and the "
    "error falls faster. Where the kernel joins the turns of a spiral, the exact operator does too."
)
_MOST_DRAWS = 8  # in a repeat, but for the m where the size is claimed


def sampled(title: str, settings: Settings, cases: Cases) -> tuple[Compared, dict[Case, Fit]]:
    """With no diagonal in W, every sample needs neighbours: about five at the smallest m. A repeat
    at a smaller m is the mean of more draws, since they are cheap."""
    sizes, sized = settings["sampling_m"], _sized_at(settings)
    fits = suited(title, cases, lambda case: connected(case, wide_fit(case), 2 * min(sizes)))
    draws = {m: min(round(max(sizes) / m), _MOST_DRAWS) for m in sizes}
    draws[sized] = settings["sampling_draws"]
    points = [fit.point(case, m, draws=draws[m]) for case, fit in fits.items() for m in sizes]
    sweep = Sweep("sampling", sampling_trial, points, settings["sampling_repeats"], FIT_KEYS)
    return Compared.of(sweep, sampling_errors, judged=lambda point: point["m"] == sized), fits


def sampling_rate(
    both: Compared, settings: Settings, case: Case, label: str, column: str, slope: float
) -> Rate:
    """It may fall faster if, at the smallest m, the term in one over the neighbours still leads."""
    fit, m = wide_fit(case), min(settings["sampling_m"])
    space, series = recovered(case, fit.n), both.series({"manifold": case}, "m", column)
    noise = eigenvalue_noise(fit.t, space.eigenvalues(fit.modes)[-1], m)
    if noise < 1 / neighbour_count(fit, m, space):
        return Rate(label, series, slope, kind="bound", end={"m": _sized_at(settings)})
    return Rate(label, series, slope, tolerance=0.15, end={"m": _sized_at(settings)})


def _sized_at(settings: Settings) -> int:
    """An error scatters by half its mean, so its size takes hundreds of draws. It is claimed at
    the size nearest to a quarter of the largest, where they are cheap."""
    return min(sizes := settings["sampling_m"], key=lambda m: abs(m - max(sizes) / 4))


def sampling_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int, draws: int
) -> Row:
    """The mean errors of so many `draws`, with the volume divided out of both sides. `heat` is
    taken on 100 of the samples, and the columns `new_` and `single_` on 100 new ones."""
    found = [_errors(rng, recovered(manifold, n), m, Fit(t, n, modes)) for _ in range(draws)]
    return brief({name: np.mean([each[name] for each in found]) for name in found[0]})


def _errors(rng: np.random.Generator, space: Manifold, m: int, fit: Fit) -> Row:
    sample, new = space.sample(m, fit.n, rng), space.sample(QUERIES, fit.n, rng)
    tolerance = min(1e-4, 0.01 / m**0.5)  # about a hundredth of the sampling error, at most
    model = DiffusionMaps(fit.modes - 1, bandwidth=fit.t, self_loops=False, tol=tolerance)
    values, exact = model.fit(sample.views).eigenvalues_, _exact(space, fit)
    spectrum, vectors = with_gap(exact.eigenvalues), exact.eigenvectors(sample.signal)
    row = pair_errors(values, with_constant(model.embedding_), spectrum, vectors)
    time, dim, first = 1 / spectrum[1], space.signal_dim, vectors[:QUERIES]
    with few_modes_on_purpose():  # the exact operator's kernel has the same ones
        kernel = model.heat_kernel(time, dim, rows=np.arange(QUERIES))[:, :QUERIES]
    truth = (first * np.exp(-time * exact.eigenvalues)) @ first.T
    row["heat"] = heat_kernel_error(kernel / model.eigenfunctions(dim)[0, 0] ** 2, truth)
    truth = exact.eigenvectors(new.signal)
    for name, views in ("new_l2", new.views), ("single_l2", new.views[:, 0]):
        extended = with_constant(model.transform(views))
        row[name] = pair_errors(values, extended, spectrum, truth)["l2"]
    return row | {"new_over_l2": row["new_l2"] / row["l2"]}


@lru_cache(maxsize=8)
def _exact(space: Manifold, fit: Fit) -> ExactOperator:
    return ExactOperator(space, fit.t, fit.modes)
