"""Trials that measure eigenvalues and eigenvectors together, so that experiments share them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from analysis.theory.cases import GAP, significant
from analysis.theory.exact import exact_operator
from analysis.theory.schedules import effective_size
from analysis.trials.balls import ball_normalised
from manifolds import Manifold, get_manifold
from manifolds._common import Array
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps
from manifolds.study._plan import Row

LABELS = {"values": "eigenvalues", "sup": "sup norm", "l2": "L² norm", "heat": "heat kernel"}
_QUERIES = 100  # few enough to be cheap, and the same at every m
_SEEN = 10_000  # samples at which errors are taken; the modes are smooth, so more add nothing


def recovered(manifold: str, n: int) -> Manifold:
    """What n views recover: one, the whole manifold; more, its signal factor."""
    space = get_manifold(manifold)
    return space.whole if n == 1 else space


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


def norm_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The mean squared L² norm, by quadrature, of the extended eigenvectors once DWW's
    Definition 1 has scaled them."""
    space = get_manifold(manifold).whole
    points = space.sample(m, n, rng).views[:, 0]
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(points)
    vectors = with_constant(model.embedding_)
    scales = ball_normalised(vectors, points, t, space.dim)[0] / vectors[0]
    nodes, volumes = space.quadrature(32)
    extended = with_constant(model.transform(space.embed(nodes))) * scales
    return [{"norm": np.mean(volumes @ extended**2)}]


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
    vectors = exact.eigenvectors(sample.signal[:_SEEN])[:, :modes]
    estimate = with_constant(model.embedding_[:_SEEN])
    row = pair_errors(model.eigenvalues_, estimate, exact.eigenvalues, vectors)
    row["values_scaled"] = eigenvalue_error(1.1 * model.eigenvalues_, values)
    time, dim = 1 / values[1], space.signal_dim
    with few_modes_on_purpose():  # the exact operator's kernel has the same ones
        row["heat"] = heat_kernel_error(
            _heat_rows(model, time, dim) / model.eigenfunctions(dim)[0, 0] ** 2,
            (vectors[:_QUERIES] * np.exp(-time * values)) @ vectors.T,
        )
    new = space.sample(_QUERIES, n, rng)
    truth = exact.eigenvectors(new.signal)[:, :modes]
    for name, views in (("new", new.views), ("single", new.views[:, 0])):
        errors = space_errors(with_constant(model.transform(views)), truth, exact.eigenvalues)
        row |= {f"{name}_{norm}": error for norm, error in errors.items()}
    row["new_over_l2"] = row["new_l2"] / row["l2"]
    return [brief(row)]


def far_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, time: float
) -> list[Row]:
    """The papers' estimator against the closed form, with the volume that the kernel gives, at an m
    where neither ball counts nor the whole heat kernel are affordable."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t, tol=solver_tolerance(m)).fit(sample.views)
    signal, functions = sample.signal[:_SEEN], model.eigenfunctions(space.signal_dim)[:_SEEN]
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(signal, modes)
    kernel = space.heat_kernel(signal[:_QUERIES], signal, time)
    row = {"heat": heat_kernel_error(_heat_rows(model, time, space.signal_dim), kernel)}
    row |= pair_errors(model.eigenvalues_, functions, *truth)
    return [{"m_over_log_m": effective_size(m), **row}]


def solver_tolerance(m: int) -> float:
    """About a hundredth of the sampling error, at most."""
    return min(1e-4, 0.01 / m**0.5)


@contextmanager
def few_modes_on_purpose() -> Iterator[None]:
    """Silences the warning that a heat kernel has too few modes for its time, and no other."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".* modes leave out about")
        yield


def _heat_rows(model: DiffusionMaps, time: float, dim: int) -> Array:
    m = len(model.embedding_)
    parts = np.array_split(np.arange(min(m, _QUERIES)), 1 + m // 200_000)
    return np.vstack([model.heat_kernel(time, dim, rows=x)[:, :_SEEN].copy() for x in parts])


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
