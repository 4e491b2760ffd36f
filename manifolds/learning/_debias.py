"""Richardson's extrapolation of the spectrum from the bandwidths t and 2t to 0."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import polar

from manifolds._common import Array
from manifolds.learning._boundary import Boundary
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.subspace import carried_over
from manifolds.learning._solvers.symmetric import CUT

_LEAST = 0.1  # of an eigenvalue of P at t; at 2t its square must stand clear of the noise
_LINEAR = 0.25  # a relative change from t to 2t beyond this is no first-order bias


class Extrapolation(NamedTuple):
    """Ascending `eigenvalues`, and the `rotation` of the modes at t that goes with them. For each,
    `richardson` and `boundary` are the logarithms of the factors that the two corrections made."""

    eigenvalues: Array
    rotation: Array
    richardson: Array
    boundary: Array


def rates(values: Array, t: float) -> Array:
    """-4 log(eigenvalue of P) / t, which on a flat space has no bias."""
    return -4 * np.log(np.clip(values, 1e-12, 1)) / t


def trust(narrow: Array, wide: Array) -> Array:
    """From 1 to 0 as the change from t to 2t outgrows a bias. There the wider kernel has bridged a
    fold or met the nuisance, or the narrower is barely connected."""
    change = (wide - narrow) / np.maximum(_LINEAR * narrow, 1e-60 * np.abs(wide) + 1e-300)
    return 1 / (1 + change**4)


def extrapolate(
    values: Array, vectors: Array, t: float, wide: Walk, boundary: Boundary
) -> Extrapolation:
    """From eigenpairs of the walk at t and the walk at 2t.

    The logarithms of both operators are written in the basis `vectors` and extrapolated as
    matrices. Pairing sorted eigenvalues instead would mix up two modes that cross between t and 2t.
    """
    found, rotation = rates(values, t), np.eye(len(values))
    changes = np.zeros((2, len(values)))
    used = np.flatnonzero((values > _LEAST) & (values < 1 - CUT))
    if len(used):
        sizes, modes, stepped, axes = carried_over(vectors[:, used], wide)
        sizes = np.minimum(sizes, 1 - CUT)
        own, wide_logs = np.diag(np.log(found[used])), np.log(rates(sizes, 2 * t))
        shift = boundary.shift(wide, modes, stepped) * _log_slopes(1 - sizes)
        at_2t = axes**2 @ wide_logs  # for each mode of the walk at t
        weights = np.sqrt(trust(found[used], np.exp(at_2t)))

        def corrections(axes: Array, shift: Array) -> Array:
            both = own - (axes * wide_logs) @ axes.T, -axes @ shift @ axes.T
            return np.outer(weights, weights) * np.array(both)

        rotation[np.ix_(used, used)] = np.linalg.eigh(own + corrections(axes, shift).sum(axis=0))[1]
        # A trace of a fast mode in a slow one changes its shape to first order. Its effect on the
        # eigenvalue is of second order, and extrapolation would only magnify it.
        paired = polar(axes * _nearness(at_2t, wide_logs))[0]
        steps = corrections(paired, shift * _nearness(wide_logs, wide_logs))
        logs, turn = np.linalg.eigh(own + steps.sum(axis=0))
        found[used], changes[:, used] = np.exp(logs), np.sum(turn * (steps @ turn), axis=1)
    order = np.argsort(found, kind="stable")
    return Extrapolation(np.maximum(found[order], 0), rotation[:, order], *changes[:, order])


def _nearness(first: Array, second: Array) -> Array:
    """From 1 to 0, for each pair of logarithms of eigenvalues, as they part too far to cross."""
    return 1 / (1 + ((first[:, None] - second) / _LINEAR) ** 4)


def _log_slopes(values: Array) -> Array:
    """The logarithm's divided differences, which carry a small change of a diagonal matrix over to
    its logarithm."""
    ratios = values[:, None] / values - 1
    slopes = np.divide(np.log1p(ratios), ratios, out=np.ones_like(ratios), where=ratios != 0)
    return slopes / values
