"""Which forms of a kernel to try, with their solvers, and in what order.

The costs and the first tolerances here are empirical. They only order the tries: each result is
checked against `tol`.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpstrf
from scipy.sparse import issparse

from manifolds._common import MAX_SAMPLES, Array
from manifolds._kernels import Kernel
from manifolds.learning._constants import PROBES
from manifolds.learning._kernel.dense import DenseGaussian
from manifolds.learning._kernel.gaussian import (
    PRODUCTS_FROM,
    row_blocks,
    weighted_sums,
    weights_between,
)
from manifolds.learning._kernel.given_weights import Matrix
from manifolds.learning._kernel.landmarks import MAX_RANK
from manifolds.learning._kernel.low_rank import LowRankGaussian
from manifolds.learning._kernel.precomputed import PrecomputedKernel, hold_dense, hold_sparse
from manifolds.learning._kernel.profiled import DenseProfiled, SparseProfiled
from manifolds.learning._kernel.sparse import MAX_ENTRIES, SparseGaussian
from manifolds.learning._solvers.dense import DenseSolver
from manifolds.learning._solvers.interface import Method
from manifolds.learning._solvers.low_rank import LowRankSolver
from manifolds.learning._solvers.sparse import SparseSolver
from manifolds.learning._views import Views, spread_over
from manifolds.learning._weighting import Masses

SOLVERS = ("auto", "dense", "sparse", "low-rank")
ALWAYS_DENSE = 4000  # samples, up to which the papers' estimator is solved exactly
_FINEST = 1e-13  # of a landmark's residual; rounding blurs what is less
_SPARSE_BELOW = 1 / 4  # of the pairs; a sparse weight costs about four dense ones
_HOPELESS = 2.0  # times a limit, past which an estimate is not worth testing
_PROBED = 20_000  # points to which the probes' weights are taken, in a few hundredths of a second
_PATCH = 400  # points; a smooth kernel on so many neighbours in few dimensions has a far lower rank


def gaussian_methods(views: Views, t: float, solver: str, tol: float) -> list[Method]:
    """For each solver, a first try that usually meets `tol`, and then finer ones."""
    methods: list[Method] = []
    for name in by_cost(views, t) if solver == "auto" else [solver]:
        for error in weight_errors(name, tol):
            if name == "dense":
                methods.append(Method(DenseGaussian(views, t), DenseSolver()))
            elif name == "sparse":  # the rest of `tol` is left for the weights that are dropped
                methods.append(Method(SparseGaussian(views, t, error), SparseSolver(0.7 * tol)))
            else:
                methods.append(Method(LowRankGaussian(views, t, error), LowRankSolver(tol)))
    return methods


def profiled_methods(views: Views, t: float, profile: Kernel, solver: str) -> list[Method]:
    """For another kernel than the Gaussian. If both forms may serve, the quicker comes first."""
    sparse, dense = SparseProfiled(views, t, profile), DenseProfiled(views, t, profile)
    methods: dict[str, Method] = {
        "sparse": Method(sparse, SparseSolver()),
        "dense": Method(dense, DenseSolver()),
    }
    if solver != "auto":
        return [methods[solver]]
    if len(views) > MAX_SAMPLES:
        return [methods["sparse"]]
    filled = sparse.filled_share()
    is_quicker = profile.is_compact or filled < _SPARSE_BELOW
    fits = filled * len(views.points) ** 2 < MAX_ENTRIES
    return [*methods.values()] if is_quicker and fits else [methods["dense"]]


def weight_errors(solver: str, tol: float) -> list[float]:
    """The error that each try of a solver may make in a weight."""
    if solver == "dense":
        return [0.0]
    if solver == "sparse":
        return [tol * share for share in (1e-3, 1e-9)]
    return list(dict.fromkeys(max(tol * share, _FINEST) for share in (0.5, 1e-2, 1e-4)))


def for_masses(methods: list[Method], masses: Masses, has_loops: bool) -> list[Method]:
    """With finer kernels, so that q errs as little among light samples that lie beside heavy ones
    as it would among equals. The cost grows only with the logarithm of their contrast."""
    finer: list[Method] = []
    contrast, is_finest = 0.0, False
    for method in methods:
        kernel = method.kernel
        if isinstance(kernel, SparseGaussian | LowRankGaussian):
            contrast = contrast or _contrast(kernel.views, kernel.bandwidth, masses.values)
            kernel = replace(kernel, error=kernel.error * contrast)
        if isinstance(kernel, LowRankGaussian):
            if is_finest:
                continue
            is_finest, company = kernel.error <= _FINEST, np.inf if has_loops else masses.counts - 1
            kernel = replace(kernel, error=max(kernel.error, _FINEST), company=company)
        finer.append(Method(kernel, method.solver))
    return finer


def _contrast(views: Views, t: float, masses: Array) -> float:
    """The least mean mass within the kernel's reach, at the lightest samples and at some others."""
    probes = np.union1d(np.argsort(masses)[:PROBES], spread_over(len(masses), PROBES))
    rows, mass = weighted_sums(views.take(probes), views, t, masses[:, None] ** [0, 1]).T
    return float(np.min(mass / rows))


def precomputed_method(
    given: ArrayLike, checked: Matrix, t: float, solver: str, n_views: int | None, rows: np.ndarray
) -> Method:
    """With solver="auto", W stays in the form in which it was given."""
    if solver == "low-rank":
        raise ValueError("solver='low-rank' needs the views, not W")
    if solver == "sparse" or (solver == "auto" and issparse(checked)):
        kernel = PrecomputedKernel(given, checked, hold_sparse, t, n_views, rows)
        return Method(kernel, SparseSolver())
    return Method(PrecomputedKernel(given, checked, hold_dense, t, n_views, rows), DenseSolver())


def by_cost(views: Views, t: float) -> list[str]:
    """The solvers that seem to fit in memory, fastest first; or else the nearest to fitting."""
    if len(views) <= ALWAYS_DENSE:
        return ["dense"]
    times, loads = _estimates(views, t)
    fitting = [name for name in times if loads[name] <= (1 if name == "dense" else 1.5)]
    if not fitting and min(loads["sparse"], loads["low-rank"]) > _HOPELESS:
        raise ValueError(
            f"at bandwidth={t:g} no solver can hold the kernel of {len(views):,} samples: it is "
            f"neither sparse nor of low rank. Use debias=True, at most {MAX_SAMPLES:,} "
            "samples, or a bandwidth that is much smaller or much larger"
        )
    return sorted(fitting, key=times.__getitem__) or [min(loads, key=loads.__getitem__)]


def affordable(views: Views, t: float) -> bool:
    """Whether some solver surely fits."""
    if len(views) <= MAX_SAMPLES:
        return True
    loads = _estimates(views, t)[1]
    return min(loads["low-rank"], loads["sparse"]) < 1 / _HOPELESS


def _estimates(views: Views, t: float) -> tuple[dict[str, float], dict[str, float]]:
    """Each solver's time, in nanoseconds on one core, and the share of its limit that it uses.

    The kernel's mean at a point is the share of the data in one cell of side √t. The rank is a few
    times the number of cells, by a factor that grows with the dimension, as does the share within
    reach. In many dimensions that fails, which shows as a typical patch of full rank.
    """
    m, total = len(views), len(views.points)
    points = Views.single(views.points)
    some = points.take(np.random.default_rng(0).choice(total, min(total, _PROBED), replace=False))
    block = np.concatenate(list(row_blocks(some.take(slice(PROBES)), some, t)))
    # 1e-7 is where the first sparse try drops a weight, at the default tolerance.
    means, reached = block.mean(axis=1), np.mean(block > 1e-7, axis=1)
    rank = min(total, 0.6 * np.mean(reached / means**2))
    patch = some.take(np.argsort(block[np.argsort(means)[len(means) // 2]])[-_PATCH:])
    if dpstrf(weights_between(patch, patch, t), tol=1e-4)[2] > 0.95 * _PATCH:
        rank = max(rank, len(some))
    filled = max(reached.mean() - 1 / len(some), 0) + 1 / total
    near = rank * min(1, 1.5 * filled * (1 if total == m else 2 * total / m))
    pair, entries = (
        2.5 + views.features / (4 if views.features < PRODUCTS_FROM else 12),
        total**2 * filled,
    )
    products = 50 + 15 / np.sqrt(filled)
    times = {
        "dense": total**2 * pair / 2 + m**2 * (14 + 0.7 * products),
        "sparse": entries * (6 + 2 * pair + 40 * (total > m))
        + 95 * min(entries, m**2)
        + 45_000 * m,
        "low-rank": rank**3 / 2 + m * near**2 / 25 + 5 * total * near * pair + 3000 * total,
    }
    shares = m / MAX_SAMPLES, entries / MAX_ENTRIES, rank / MAX_RANK
    return times, dict(zip(times, shares, strict=True))
