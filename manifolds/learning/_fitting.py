"""From samples or W to the modes that an estimator keeps, as the papers define them or debiased."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import issparse

from manifolds._common import Array, OutOfReach, warn
from manifolds.learning._accuracy import shortfall
from manifolds.learning._debias import extrapolate, trust
from manifolds.learning._graphs import Method, by_cost, methods
from manifolds.learning._health import check_graph
from manifolds.learning._low_rank import Basis
from manifolds.learning._nystrom import Sums
from manifolds.learning._solver import walk_eigenpairs
from manifolds.learning._views import Views
from manifolds.learning._volume import Mass, mass
from manifolds.learning._walk import Walk
from manifolds.learning._weights import Weights


@dataclass(frozen=True)
class Task:
    t: float
    count: int
    alpha: float
    self_loops: bool
    debias: bool
    tol: float

    @property
    def resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * float(np.finfo(float).eps) / self.tol

    def walk(self, weights: Weights, unit: float = 1.0) -> Walk:
        walk = Walk(weights, self.alpha, self.self_loops and not self.debias)
        check_graph(walk, unit, self.t, self.resolution, not (self.self_loops or self.debias))
        return walk


@dataclass(frozen=True)
class Modes:
    """N modes after the constant. One step of the walk from a point, applied to `extension`
    (m, N), gives their values there. `shortfall` is their error over the tolerance."""

    t: float
    eigenvalues: Array
    of_walk: Array
    vectors: Array
    extension: Array
    balance: Array
    mass: Mass
    wide_mass: Mass | None = None
    method: Method = Method("dense", 0.0)  # noqa: RUF009
    shortfall: float = 0.0
    basis: Basis | None = None

    def sums(self, views: Views | None, decay: Array) -> Sums:
        """Of a query's weights, of those balanced, and of these times each mode."""
        loads = np.empty((len(self.vectors), 2 + len(decay)))
        loads[:, 0], loads[:, 1] = 1, self.balance
        np.multiply(self.extension * decay, self.balance[:, None], out=loads[:, 2:])
        views = views or Views.single(loads[:0])
        return Sums(views, self.t, loads, self.method.error, self.basis)

    def volume(self, dim: int) -> float:
        volume = (np.pi * self.t) ** (dim / 2) * self.mass.ratio
        if self.wide_mass is None:
            return volume
        wide = (2 * np.pi * self.t) ** (dim / 2) * self.wide_mass.ratio
        return float(volume + trust(np.array(volume), np.array(wide)) * (volume - wide))


def of_views(views: Views, task: Task, solver: str) -> Modes:
    """By the first solver and setting that meets the tolerance, or else the closest."""
    best, refusals = None, []
    for name in by_cost(views, task.t) if solver == "auto" else [solver]:
        try:
            for method in methods(name, task.tol):
                modes = _attempt(views, task, method)
                if modes.shortfall <= 1:
                    return modes
                best = best if best and best.shortfall <= modes.shortfall else modes
        except OutOfReach as error:
            refusals.append(str(error))
    if best is None:
        raise ValueError("; also, ".join(refusals))
    warn(
        f"solver={best.method.solver!r} cannot meet tol={task.tol:g}: its eigenvalues may err by "
        f"{best.shortfall * task.tol:.1g}; use a larger tol, or another solver"
    )
    return best


def of_weights(weights: Weights, unit: float, counts: np.ndarray | None, task: Task) -> Modes:
    """For a user's W, whose largest entry `unit` is what a full weight is."""
    walk = task.walk(weights, unit)
    found = mass(walk, counts, task.resolution * unit)
    modes = _as_printed(walk, task, *walk_eigenpairs(walk, task.count), found)
    return replace(modes, method=Method("sparse" if issparse(weights) else "dense", task.tol))


def _attempt(views: Views, task: Task, method: Method) -> Modes:
    walk, count = task.walk(method.weights(views, task.t)), task.count
    found = mass(walk, views.counts, task.resolution, steady=task.debias)
    # Spare modes let the last wanted one mix with its neighbours in the extrapolation.
    spare = min(2 + count // 5, len(views) - 1 - count) * task.debias
    values, vectors = method.eigenpairs(walk, count + spare)
    missed = shortfall(walk, views, task.t, values, vectors, task.tol) if method.error else 0.0
    basis = getattr(walk.weights, "basis", None)
    del walk.weights  # before those at 2t are built
    if task.debias:
        wide = Walk(method.weights(views, 2 * task.t), task.alpha, self_loops=False)
        modes = _debiased(walk, wide, task, values, vectors, found)
        modes = replace(modes, wide_mass=mass(wide, views.counts, task.resolution, steady=True))
    else:
        modes = _as_printed(walk, task, values, vectors, found)
    return replace(modes, method=method, shortfall=missed, basis=basis)


def _as_printed(walk: Walk, task: Task, values: Array, vectors: Array, found: Mass) -> Modes:
    vectors *= _signs(vectors)
    extension = vectors * _inverse(values, np.abs(values) > task.resolution)
    return Modes(task.t, 4 * (1 - values) / task.t, values, vectors, extension, walk.balance, found)


def _debiased(
    walk: Walk, wide: Walk, task: Task, values: Array, vectors: Array, found: Mass
) -> Modes:
    eigenvalues, rotation = extrapolate(values, vectors, task.t, wide)
    extension, count = vectors * _inverse(values, values > task.resolution), task.count
    # At a sample, Nyström's step takes in its weight with itself, which the solve left out.
    staying = (walk.own - walk.loops) * walk.balance**2
    staying = (staying / (staying + walk.degree))[:, None]
    rotation, kept = rotation[:, :count], values[:count] > task.resolution
    vectors = (extension * (staying + (1 - staying) * values)) @ rotation
    extension = extension @ rotation - walk.stationary @ vectors
    vectors = walk.centred(vectors)
    if kept.any():
        turn = walk.whitener(vectors[:, kept])
        turn *= _signs(vectors[:, kept] @ turn)
        vectors[:, kept], extension[:, kept] = vectors[:, kept] @ turn, extension[:, kept] @ turn
    return Modes(
        task.t, eigenvalues[:count], values[:count], vectors, extension, walk.balance, found
    )


def _inverse(values: Array, resolved: np.ndarray) -> Array:
    return np.divide(1, values, out=0 * values, where=resolved)


def _signs(vectors: Array) -> Array:
    """Those that make each column's entry of largest magnitude positive."""
    return np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1.0, -1.0)
