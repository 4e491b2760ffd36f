"""From a graph to the modes that an estimator keeps, as the papers define them or debiased."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array
from manifolds.learning.debias import extrapolate, trust
from manifolds.learning.kernel import integrated_kernel
from manifolds.learning.solver import walk_eigenpairs
from manifolds.learning.views import Views
from manifolds.learning.volume import Mass, mass
from manifolds.learning.walk import Walk


@dataclass(frozen=True)
class Modes:
    """N modes after the constant. One step of the walk from a point, applied to `extension`
    (m, N), gives their values there."""

    t: float
    eigenvalues: Array
    of_walk: Array
    vectors: Array
    extension: Array
    balance: Array
    mass: Mass
    wide_mass: Mass | None = None

    def volume(self, dim: int) -> float:
        volume = (np.pi * self.t) ** (dim / 2) * self.mass.ratio
        if self.wide_mass is None:
            return volume
        wide = (2 * np.pi * self.t) ** (dim / 2) * self.wide_mass.ratio
        return float(volume + trust(np.array(volume), np.array(wide)) * (volume - wide))


def as_printed(walk: Walk, t: float, count: int, found: Mass, resolution: float) -> Modes:
    values, vectors = walk_eigenpairs(walk, count)
    vectors *= _signs(vectors)
    extension = np.divide(vectors, values, out=0 * vectors, where=np.abs(values) > resolution)
    return Modes(t, 4 * (1 - values) / t, values, vectors, extension, walk.balance, found)


def debiased(
    walk: Walk, views: Views, t: float, alpha: float, count: int, resolution: float
) -> Modes:
    """`walk` has no diagonal, and gives up its weights before those at 2t are built."""
    found = mass(walk, views.counts, resolution, steady=True)
    # Spare modes let the last wanted one mix with its neighbours.
    values, vectors = walk_eigenpairs(walk, min(count + 2 + count // 5, len(views) - 1))
    del walk.weights
    wide = Walk(integrated_kernel(views, 2 * t), alpha, self_loops=False)
    eigenvalues, rotation = extrapolate(values, vectors, t, wide)
    extension = np.divide(vectors, values, out=0 * vectors, where=values > resolution)
    # At a sample, Nyström's step takes in its weight with itself, which the solve left out.
    staying = (walk.own - walk.loops) * walk.balance**2
    staying = (staying / (staying + walk.degree))[:, None]
    rotation, kept = rotation[:, :count], values[:count] > resolution
    vectors = (staying * extension + (1 - staying) * extension * values) @ rotation
    extension = extension @ rotation - walk.stationary @ vectors
    vectors = walk.centred(vectors)
    if kept.any():
        turn = walk.whitener(vectors[:, kept])
        turn *= _signs(vectors[:, kept] @ turn)
        vectors[:, kept], extension[:, kept] = vectors[:, kept] @ turn, extension[:, kept] @ turn
    wide_mass = mass(wide, views.counts, resolution, steady=True)
    parts = eigenvalues[:count], values[:count], vectors, extension
    return Modes(t, *parts, walk.balance, found, wide_mass)


def _signs(vectors: Array) -> Array:
    """Those that make each column's entry of largest magnitude positive."""
    return np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(vectors.shape[1])])
