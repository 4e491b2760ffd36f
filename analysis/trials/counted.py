"""The papers' estimator on a counted sample, against the manifold's own spectrum."""

import math

import numpy as np

from manifolds import CountedSample, Manifold
from manifolds.analysis.common import (
    Array,
    Row,
    brief,
    effective_size,
    heat_rows,
    recovered,
    with_constant,
)
from manifolds.convergence import eigenspace_error, eigenspaces, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study import Case

_WEIGHTS = 2**22  # held at once
SOLVER_TOLERANCE = 1e-6  # a hundredth of the least bias that a schedule reaches
_DENSE = {1: 300, 2: 2000}  # by the dimension: nodes, beyond which few lie within reach of another


def counted_fit(
    rng: np.random.Generator, space: Manifold, m: int, t: float, modes: int, alpha: float = 1.0
) -> tuple[CountedSample, DiffusionMaps]:
    """As the papers define it: with the diagonal of W, and with no correction."""
    sample = space.sample_counts(m, t, rng)
    solver = "sparse" if sample.counts.size > _DENSE.get(space.signal_dim, math.inf) else "dense"
    model = DiffusionMaps(modes - 1, bandwidth=t, alpha=alpha, solver=solver, tol=SOLVER_TOLERANCE)
    return sample, model.fit(sample.views, sample_weight=sample.counts)


def counted_trial(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    t: float,
    modes: int,
    n: float = math.inf,
    alpha: float = 1.0,
) -> Row:
    """From one view, with DWW's normalisation, or from unlimited views, with Wang's free scale.

    Eigenvectors are compared singly, unless their eigenvalue repeats. The heat kernel has the same
    modes on both sides, and τ = 1 / λ₁.
    """
    space = recovered(manifold, n)
    sample, model = counted_fit(rng, space, m, t, modes, alpha)
    spectrum = space.eigenvalues(modes + 1, alpha)
    truth, time = space.eigenfunctions(sample.signal, modes, alpha), 1 / spectrum[1]
    vectors, shares = with_constant(model.embedding_), sample.counts / m
    if n == 1:
        functions = counted_ball_normalised(vectors, space, sample, t)
        for_heat = functions
        if alpha != 1:  # the limit's modes are orthonormal in its weight, and DWW's norm has none
            truth = truth / np.sqrt(shares / space.density(sample.signal) @ truth**2)
    else:
        functions = scaled_to(vectors, truth, spectrum, shares)
        for_heat = model.eigenfunctions(space.signal_dim, volume=given_volume(space, sample))
    errors = {
        "values": eigenvalue_error(model.eigenvalues_, spectrum[:-1]),
        "sup": eigenspace_error(functions, truth, spectrum),
        "heat": heat_kernel_error(
            heat_entries(model.eigenvalues_, for_heat, time), heat_entries(spectrum, truth, time)
        ),
    }
    return {"m_over_log_m": effective_size(m), **brief(errors)}


def counted_ball_normalised(
    vectors: Array, space: Manifold, sample: CountedSample, t: float
) -> Array:
    """DWW's Definition 1 on a counted sample, whose nodes are too far apart for a ball's edge.

    A ball's count tends to m times its share of the density. Any radial kernel sees the density
    with a relative error that is its second moment times one function of the place, up to O(ε⁴).
    The ball's moment is 1 / (2d + 4) of the Gaussian's, whose error the nodes do resolve. At a
    boundary this keeps the order of the error, ε, but not its constant.
    """
    shares, density = sample.counts / sample.counts.sum(), space.density(sample.signal)
    blocks = np.array_split(sample.views, min(1 + len(shares) ** 2 // _WEIGHTS, len(shares)))
    mass = np.concatenate([integrated_kernel(x, t, others=sample.views) @ shares for x in blocks])
    by_gaussian = mass / (np.pi * t) ** (space.dim / 2)
    by_ball = density + (by_gaussian - density) / (2 * space.dim + 4)
    return vectors / np.sqrt(shares / by_ball @ vectors**2)


def scaled_to(vectors: Array, truth: Array, spectrum: Array, shares: Array) -> Array:
    """Each eigenspace times the one number that gives it the true mean square."""
    scaled = vectors.copy()
    for own in eigenspaces(spectrum, truth.shape[1]):
        squares = [np.sum(shares @ each[:, own] ** 2) for each in (truth, vectors)]
        scaled[:, own] *= math.sqrt(squares[0] / squares[1])
    return scaled


def given_volume(space: Manifold, sample: CountedSample) -> float | None:
    """The true one where the views are an even grid, from which it cannot be estimated."""
    return space.volume if sample.views.shape[1] > 1 else None


def heat_entries(values: Array, functions: Array, time: float) -> Array:
    """Some rows of the heat kernel of these modes, and its whole diagonal, where its peaks are."""
    diagonal = functions**2 @ np.exp(-time * values[: functions.shape[1]])
    return np.vstack([heat_rows(values, functions, time), diagonal])
