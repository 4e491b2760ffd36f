"""From eigenpairs of the walk to those of the Laplacian, as the papers define them or debiased."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array
from manifolds.learning._debias import Extrapolation
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.interface import Eigenpairs


@dataclass(frozen=True)
class Spectrum:
    """N modes after the constant."""

    eigenvalues: Array
    """μ, which estimates -Δ."""
    walk_eigenvalues: Array
    vectors: Array
    """(m, N), at the samples."""
    before_step: Array
    """(m, N). One step of the walk from any point, applied to these, gives the modes there."""


def as_printed(pairs: Eigenpairs, t: float, resolution: float) -> Spectrum:
    """An eigenvalue of P under `resolution` is lost in rounding, so its mode is not extended."""
    values, vectors = pairs
    vectors *= signs(vectors)
    before_step = vectors * _inverse(values, np.abs(values) > resolution)
    return Spectrum(4 * (1 - values) / t, values, vectors, before_step)


def spare_modes(count: int, m: int) -> int:
    """Beyond the wanted ones. They let the last mix with its neighbours in the extrapolation."""
    return min(2 + count // 5, m - 1 - count)


def debiased(
    pairs: Eigenpairs, walk: Walk, extrapolation: Extrapolation, count: int, resolution: float
) -> Spectrum:
    """The first `count` of the `pairs` of the `walk` at t, after their `extrapolation`."""
    values, vectors = pairs
    eigenvalues, rotation = extrapolation.eigenvalues, extrapolation.rotation
    before_step = vectors * _inverse(values, values > resolution)
    # At a sample, Nyström's step takes in its weight with itself, which the solve
    # left out in whole or in part.
    staying = (walk.own - walk.loops) * walk.balance**2
    staying = (staying / (staying + walk.degree))[:, None]
    rotation, kept = rotation[:, :count], values[:count] > resolution
    vectors = (before_step * (staying + (1 - staying) * values)) @ rotation
    before_step = before_step @ rotation - walk.stationary @ vectors
    vectors = walk.centred(vectors)
    if kept.any():
        turn = walk.whitener(vectors[:, kept])
        turn *= signs(vectors[:, kept] @ turn)
        vectors[:, kept] = vectors[:, kept] @ turn
        before_step[:, kept] = before_step[:, kept] @ turn
    return Spectrum(eigenvalues[:count], values[:count], vectors, before_step)


def _inverse(values: Array, resolved: np.ndarray) -> Array:
    return np.divide(1, values, out=0 * values, where=resolved)


def signs(vectors: Array) -> Array:
    """Those that make each column's entry of largest magnitude positive."""
    return np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1.0, -1.0)
