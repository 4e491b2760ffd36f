"""From eigenpairs of the walk to those of the Laplacian, as the papers define them."""

from dataclasses import dataclass

import numpy as np

from manifolds._common import Array
from manifolds.learning._scale import Scale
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


@dataclass(frozen=True)
class Standardised:
    """The least change that gives some modes the mean 0, orthonormality and the usual signs."""

    centre: Array
    turn: Array

    @classmethod
    def of(cls, vectors: Array, stationary: Array) -> "Standardised":
        centre = stationary @ vectors
        centred = vectors - centre
        sizes, axes = np.linalg.eigh((centred.T * stationary) @ centred)
        turn = (axes / np.sqrt(np.maximum(sizes, 1e-14 * sizes[-1]))) @ axes.T
        return cls(centre, turn * usual_signs(centred @ turn))

    def __call__(self, vectors: Array) -> Array:
        return (vectors - self.centre) @ self.turn


def as_printed(pairs: Eigenpairs, scale: Scale, resolution: float) -> Spectrum:
    """An eigenvalue of P under `resolution` is lost in rounding, so its mode is not extended."""
    values, vectors = pairs
    vectors *= usual_signs(vectors)
    inverses = np.divide(1, values, out=0 * values, where=np.abs(values) > resolution)
    return Spectrum(scale.factor * (1 - values) / scale.t, values, vectors, vectors * inverses)


def rates(values: Array, t: float) -> Array:
    """-4 log(eigenvalue of P) / t, which on a flat space has no bias."""
    return 4 * np.log(1 / np.clip(values, 1e-12, 1)) / t


def usual_signs(vectors: Array) -> Array:
    """Those that make each column's entry of largest magnitude positive."""
    return np.where(vectors.max(axis=0) >= -vectors.min(axis=0), 1.0, -1.0)
