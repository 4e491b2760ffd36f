"""The automatic bandwidth, beside the best on a grid that knows the answer."""

import warnings

import numpy as np
from sklearn.base import clone

from analysis.trials.spectral import recovered
from manifolds import ManifoldWarning
from manifolds._common import Array
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study._plan import Row

GRID = 2.0 ** np.arange(-8, 1)  # of t λ / 4 for the last eigenvalue λ, to the nearest power of 2
MEDIAN_RATIO, WORST_RATIO = 2.0, 5.0


def auto_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, count: int, debias: int
) -> list[Row]:
    """The mean relative `error` of the eigenvalues, and the `largest`."""
    space = recovered(manifold, n)
    model = DiffusionMaps(count, debias=bool(debias)).fit(space.sample(m, n, rng).views)
    truth = space.eigenvalues(count + 1)
    largest = eigenvalue_error(model.eigenvalues_, truth)
    return [{"t": model.bandwidth_, "error": _error(model, truth), "largest": largest}]


def grid_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, count: int, debias: int
) -> list[Row]:
    """A row for each bandwidth of the grid that connects the sample, and one for the rule's. If
    the narrowest errs least, as with folds, the search for the best goes on below it."""
    space = recovered(manifold, n)
    views, truth = space.sample(m, n, rng).views, space.eigenvalues(count + 1)
    chosen = DiffusionMaps(count, debias=bool(debias)).fit(views)
    auto, grid = _error(chosen, truth), np.exp2(np.round(np.log2(4 * GRID / truth[-1])))

    def error_at(t: float) -> float:
        with warnings.catch_warnings(action="ignore", category=ManifoldWarning):
            try:
                return _error(clone(chosen).set_params(bandwidth=t).fit(views), truth)
            except ValueError:
                return np.inf

    errors = {t: error_at(t) for t in grid}
    rows = [
        {"rule": "grid", "t": t, "error": error, "auto": auto}
        for t, error in errors.items()
        if error < np.inf
    ]
    while errors[t := min(errors)] == min(errors.values()) < np.inf:
        errors[t / 2] = error_at(t / 2)
    ratio = auto / min(errors.values())
    summary = {"rule": "auto", "t": chosen.bandwidth_, "error": auto, "ratio": ratio}
    summary["within_twice"] = int(ratio <= MEDIAN_RATIO)
    summary["right_dimension"] = int(chosen.dimension_ == space.signal_dim)
    return [*rows, summary]


def _error(model: DiffusionMaps, truth: Array) -> float:
    return float(np.mean(np.abs(model.eigenvalues_[1:] / truth[1:] - 1)))
