"""Trials that measure eigenvalues and eigenvectors together, so that experiments share them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from analysis.common import Array, Row
from analysis.theory.exact import exact_operator
from analysis.theory.hand_settings import GAP, recovered, significant
from analysis.theory.schedules import effective_size
from analysis.trials.balls import ball_normalised
from manifolds import get_manifold
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps

QUERIES = 100  # few enough to be cheap, and the same at every m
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
    """The papers' estimator against the closed form. One view is normalised as DWW define."""
    space = recovered(manifold, n)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, alpha=alpha).fit(sample.views)
    functions = model.eigenfunctions(space.signal_dim)
    if n == 1:
        functions = ball_normalised(functions, sample.views[:, 0], t, space.dim)
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(sample.signal, modes)
    return [
        {"m_over_log_m": effective_size(m), **pair_errors(model.eigenvalues_, functions, *truth)}
    ]


def bias_trial(rng: np.random.Generator, manifold: str, t: float, modes: int) -> list[Row]:
    """The exact operator against the closed form, at quadrature nodes. Nothing is random."""
    space = get_manifold(manifold)
    exact = exact_operator(space, t, 1.0, modes)
    points, _ = space.quadrature({1: 256, 2: 32}.get(space.signal_dim, 10))
    functions = exact.eigenvectors(points) / np.sqrt(exact.volume)
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(points, modes)
    return [{"epsilon": np.sqrt(t) / 2, **pair_errors(exact.eigenvalues, functions, *truth)}]


def sampling_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The estimator against the exact operator at the same t, on its samples and on new ones.

    The diagonal of W is dropped, as its 1/m bias would steepen the slope. The volume is divided
    out of both sides, as on a fibre with a boundary its estimate has a bias in n.
    """
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False, tol=solver_tolerance(m))
    model.fit(sample.views)
    exact = exact_operator(space, t, 1.0, modes + 1)
    values = exact.eigenvalues[:modes]
    vectors = exact.eigenvectors(sample.signal[:SEEN])[:, :modes]
    estimate = with_constant(model.embedding_[:SEEN])
    row = pair_errors(model.eigenvalues_, estimate, exact.eigenvalues, vectors)
    row["values_scaled"] = eigenvalue_error(1.1 * model.eigenvalues_, values)
    time, dim = 1 / values[1], space.signal_dim
    with few_modes_on_purpose():  # the exact operator's kernel has the same ones
        row["heat"] = heat_kernel_error(
            heat_rows(model, time, dim) / model.eigenfunctions(dim)[0, 0] ** 2,
            (vectors[:QUERIES] * np.exp(-time * values)) @ vectors.T,
        )
    new = space.sample(QUERIES, n, rng)
    truth = exact.eigenvectors(new.signal)[:, :modes]
    for name, views in (("new", new.views), ("single", new.views[:, 0])):
        errors = space_errors(with_constant(model.transform(views)), truth, exact.eigenvalues)
        row |= {f"{name}_{norm}": error for norm, error in errors.items()}
    row["new_over_l2"] = row["new_l2"] / row["l2"]
    return [brief(row)]


def solver_tolerance(m: int) -> float:
    """About a hundredth of the sampling error, at most."""
    return min(1e-4, 0.01 / m**0.5)


@contextmanager
def few_modes_on_purpose() -> Iterator[None]:
    """Silences the warning that a heat kernel has too few modes for its time, and no other."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".* modes leave out about")
        yield


def heat_rows(model: DiffusionMaps, time: float, dim: int) -> Array:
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
