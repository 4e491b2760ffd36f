"""One method, tuned on samples of its own and then measured on those that all methods share."""

import warnings
from copy import deepcopy
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection import ParameterGrid

from manifolds import Manifold, Sample
from manifolds.analysis.common import ERROR_NAMES, Fit, Row, effective_size, heat_rows, recovered
from manifolds.analysis.trials.spectral import pair_errors
from manifolds.convergence import heat_kernel_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Source

BASELINE = "diffusion maps"
_BANDWIDTHS = 2.0 ** np.arange(-3, 5)  # as multiples of the manifold's own


class Contender(NamedTuple):
    """An estimator, and the values to try for each of its parameters."""

    estimator: Any
    grid: dict[str, list[Any]]

    @classmethod
    def named(cls, method: str, t: float) -> "Contender":
        estimator = method.load() if isinstance(method, Source) else DiffusionMaps()
        usual = {"bandwidth": (t * _BANDWIDTHS).tolist()} if hasattr(estimator, "bandwidth") else {}
        grid = getattr(estimator, "param_grid", usual)
        grid = grid(t) if callable(grid) else grid
        if not isinstance(grid, dict) or not all(hasattr(estimator, x) for x in grid):
            raise ValueError(f"param_grid must map parameters of {method} to lists, got {grid!r}")
        return cls(estimator, {key: list(values) for key, values in grid.items()})

    @property
    def settings(self) -> list[Row]:
        return list(ParameterGrid(self.grid))

    def errors(self, setting: Row, space: Manifold, sample: Sample, modes: int) -> Row:
        """Of the eigenpairs, and of the heat kernel that they span at τ = 1 / λ₁, against the
        limit for the estimator's own α."""
        values, functions, alpha = self._eigenpairs(setting, space, sample, modes)
        spectrum = space.eigenvalues(modes + 1, alpha)
        truth = space.eigenfunctions(sample.signal, modes, alpha)
        time, errors = 1 / spectrum[1], pair_errors(values, functions, spectrum, truth)
        kernels = (
            heat_rows(np.maximum(values, 0), functions, time),
            heat_rows(spectrum, truth, time),
        )
        return errors | {"heat": heat_kernel_error(*kernels)}

    def edges(self, setting: Row) -> list[str]:
        """The numerical parameters whose value is the least or the greatest tried."""
        return [
            key
            for key, values in self.grid.items()
            if len(values) > 1
            and not any(isinstance(x, str | bool) or not np.isscalar(x) for x in values)
            and setting[key] in (min(values), max(values))
        ]

    def _eigenpairs(self, setting: Row, space: Manifold, sample: Sample, modes: int) -> Any:
        model = deepcopy(self.estimator)
        for key, value in ({"n_components": modes - 1} | setting).items():
            if hasattr(model, key):
                setattr(model, key, value)
        # One view goes as points (m, D), which most estimators take. They may change their copy.
        model.fit((sample.views if sample.views.shape[1] > 1 else sample.views[:, 0]).copy())
        values, functions = np.asarray(model.eigenvalues_), model.eigenfunctions
        functions = np.asarray(functions(space.signal_dim) if callable(functions) else functions)
        m = len(sample.views)
        if values.ndim != 1 or len(values) < modes or functions.shape != (m, len(values)):
            raise ValueError(
                f"eigenvalues_ must hold K ≥ {modes} values, 0 first, and eigenfunctions have the "
                f"shape ({m}, K), the constant first; got {values.shape} and {functions.shape}"
            )
        alpha: Any = getattr(model, "alpha", None)  # if not from 0 to 1, it means something else
        alpha = float(alpha) if isinstance(alpha, Real) and 0 <= float(alpha) <= 1 else 1.0
        return values[:modes], functions[:, :modes], alpha


def comparison_trial(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    n: int,
    t: float,
    modes: int,
    method: str,
    draws: int,
    tuning_draws: int,
) -> list[Row]:
    """A row for each measure and draw. Each measure gets the setting that is best for it."""
    space, contender = recovered(manifold, n), Contender.named(method, t)
    tuning, testing = rng.spawn(2)
    samples = [space.sample(m, n, tuning) for _ in range(tuning_draws)]
    scores, failure = _scores(contender, space, samples, modes)
    best = {each: min(scores, key=lambda place: scores[place][each]) for each in ERROR_NAMES}
    about: dict[str, Row] = {}
    for measure, place in best.items():
        setting = contender.settings[place]
        about[measure] = {"measure": measure, "setting": _shown(setting)}
        about[measure]["m_over_log_m"] = effective_size(m)
        if edges := contender.edges(setting):
            about[measure]["edge"] = ", ".join(edges)
            about[measure]["warning"] = (
                f"{method} on {manifold}, {ERROR_NAMES[measure]}, m = {m}: the best setting, "
                f"{_shown(setting)}, is at the edge of its grid"
            )
        elif failure:
            about[measure]["warning"] = f"{method} on {manifold}, m = {m}: {failure}"
    rows = []
    for draw in range(draws):
        sample = space.sample(m, n, testing)
        found = {
            place: contender.errors(contender.settings[place], space, sample, modes)
            for place in set(best.values())
        }
        rows += [about[x] | {"draw": draw, "error": found[best[x]][x]} for x in best]
    return rows


def try_once(method: str, manifold: Case, fit: Fit, m: int) -> None:
    """So that an estimator that works at no setting is refused before the sweep."""
    space, contender = recovered(manifold, fit.n), Contender.named(method, fit.t)
    sample, failures = space.sample(m, fit.n, rng=0), []
    for setting in contender.settings:
        try:
            contender.errors(setting, space, sample, fit.modes)
            return
        except Exception as error:
            failures.append(error)
    hint = f" It was given views {sample.views.shape}; --set views=1 gives it points (m, D)"
    failures[0].add_note(f"{method} fails on {manifold}.{hint if fit.n > 1 else ''}")
    raise failures[0]


def _scores(
    contender: Contender, space: Manifold, samples: list[Sample], modes: int
) -> tuple[dict[int, Row], str]:
    """The summed errors of each setting that works, and the last failure of one that does not."""
    scores, failure = {}, ""
    for place, setting in enumerate(contender.settings):
        try:
            with warnings.catch_warnings(action="ignore"):  # most of a grid is meant to be bad
                found = [contender.errors(setting, space, each, modes) for each in samples]
            scores[place] = {
                measure: sum(each[measure] for each in found) for measure in ERROR_NAMES
            }
        except Exception as error:
            if not scores and place == len(contender.settings) - 1:
                raise
            failure = f"{_shown(setting)} could not be tried: {error!r}"
    return scores, failure


def _shown(setting: Row) -> str:
    words = (f"{k} = {v:.3g}" if isinstance(v, float) else f"{k} = {v}" for k, v in setting.items())
    return ", ".join(words) or "as given"
