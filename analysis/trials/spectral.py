"""Trials that measure eigenvalues and eigenvectors together, so that experiments share them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.draw_errors import with_gap
from analysis.theory.exact import exact_operator
from analysis.theory.hand_settings import GAP, FitSettings, effective_size, recovered, significant
from analysis.theory.outside import heat_rows
from analysis.trials.balls import ball_normalised
from manifolds import Sample, get_manifold
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps

SEEN = 10_000  # samples at which errors are taken; the modes are smooth, so more add nothing


def limit_trial(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    alpha: float = 1.0,
) -> list[Row]:
    """The papers' estimator on real samples, against the closed form. One view is normalised as
    DWW define. The heat kernel has the same modes on both sides, and τ = 1 / λ₁."""
    space = recovered(manifold, n)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, alpha=alpha).fit(sample.views)
    functions = model.eigenfunctions(space.signal_dim)
    if n == 1:
        functions = ball_normalised(functions, sample.views[:, 0], t, space.dim)
    spectrum = space.eigenvalues(modes + 1, alpha)
    truth, time = space.eigenfunctions(sample.signal, modes, alpha), 1 / spectrum[1]
    kernels = heat_rows(model.eigenvalues_, functions, time), heat_rows(spectrum, truth, time)
    errors = pair_errors(model.eigenvalues_, functions, spectrum, truth)
    return [{"m_over_log_m": effective_size(m), **errors, "heat": heat_kernel_error(*kernels)}]


def bias_trial(rng: np.random.Generator, manifold: str, t: float, modes: int) -> list[Row]:
    """The exact operator against the closed form. Nothing is random."""
    space = get_manifold(manifold)
    exact = exact_operator(space, t, 1.0, modes)
    values = eigenvalue_error(exact.eigenvalues, space.eigenvalues(modes))
    return [
        {
            "epsilon": np.sqrt(t) / 2,
            "values": values,
            "volume": abs(exact.volume / space.volume - 1),
        }
    ]


def sampling_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, draws: int = 1
) -> list[Row]:
    """The estimator against the exact operator at the same t, as the mean of so many `draws`.

    The diagonal of W is dropped, as its 1/m bias would steepen the slope. The volume is divided
    out of both sides. `heat` is taken on 100 of the samples, and the columns `new_`
    and `single_` on 100 new ones.
    """
    found = [_sampling_errors(rng, manifold, m, FitSettings(t, n, modes)) for _ in range(draws)]
    return [brief({name: np.mean([each[name] for each in found]) for name in found[0]})]


def _sampling_errors(rng: np.random.Generator, manifold: str, m: int, fit: FitSettings) -> Row:
    (t, n, modes), space = fit, recovered(manifold, fit.n)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False, tol=solver_tolerance(m))
    model.fit(sample.views)
    values, vectors = _exact_at(manifold, fit, sample)
    estimate, spectrum = with_constant(model.embedding_[:SEEN]), with_gap(values)
    row = pair_errors(model.eigenvalues_, estimate, spectrum, vectors)
    time, dim, first = 1 / values[1], space.signal_dim, vectors[:QUERIES]
    with few_modes_on_purpose():  # the exact operator's kernel has the same ones
        row["heat"] = heat_kernel_error(
            _first_heat_rows(model, time, dim)[:, :QUERIES] / model.eigenfunctions(dim)[0, 0] ** 2,
            (first * np.exp(-time * values)) @ first.T,
        )
    new = space.sample(QUERIES, n, rng)
    _, truth = _exact_at(manifold, fit, new)
    for name, views in (("new", new.views), ("single", new.views[:, 0])):
        extended = with_constant(model.transform(views))
        row[f"{name}_l2"] = eigenspace_error(extended, truth, spectrum, norm="l2", gap=GAP)
    return row | {"new_over_l2": row["new_l2"] / row["l2"]}


def _exact_at(manifold: str, fit: FitSettings, sample: Sample) -> tuple[Array, Array]:
    exact = exact_operator(get_manifold(manifold), fit.t, 1.0, fit.modes)
    return exact.eigenvalues, exact.eigenvectors(sample.signal[:SEEN])


def solver_tolerance(m: int) -> float:
    """About a hundredth of the sampling error, at most."""
    return min(1e-4, 0.01 / m**0.5)


@contextmanager
def few_modes_on_purpose() -> Iterator[None]:
    """Silences the warning that a heat kernel has too few modes for its time, and no other."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".* modes leave out about")
        yield


def _first_heat_rows(model: DiffusionMaps, time: float, dim: int) -> Array:
    """The heat kernel from the first `QUERIES` samples to the first `SEEN`."""
    m = len(model.embedding_)
    parts = np.array_split(np.arange(min(m, QUERIES)), 1 + m // 200_000)
    return np.vstack([model.heat_kernel(time, dim, rows=x)[:, :SEEN].copy() for x in parts])


def brief(row: Row) -> Row:
    """To seven digits, for the trials whose rows fill most of a stored run."""
    return {name: significant(value, 7) for name, value in row.items()}


def with_constant(coordinates: Array) -> Array:
    return np.column_stack([np.ones(len(coordinates)), coordinates])


def space_errors(functions: Array, truth: Array, spectrum: Array) -> Row:
    norms = ("sup", "l2")
    return {
        each: eigenspace_error(functions, truth, spectrum, norm=each, gap=GAP) for each in norms
    }


def pair_errors(values: Array, functions: Array, spectrum: Array, truth: Array) -> Row:
    error = eigenvalue_error(values, spectrum[: len(values)])
    return {"values": error, **space_errors(functions, truth, spectrum)}
