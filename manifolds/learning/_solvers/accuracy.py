"""How far eigenpairs of an approximate kernel are from those of the true one."""

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import DOUBLE_ROUNDING, PROBES
from manifolds.learning._kernel.interface import ExactSums
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.interface import Eigenpairs


def allowed(values: Array, tol: float) -> Array:
    """The residual that keeps a mode's μ within `tol`. One under a thousandth of the largest μ,
    as of a graph nearly in pieces, is held to that thousandth, and one that is 0 but for rounding
    to that rounding."""
    residuals = tol * np.maximum(1 - values, 1e-3 * (1 - values[-1]) + 1e-10)
    return np.where(1 - values < DOUBLE_ROUNDING, np.maximum(residuals, DOUBLE_ROUNDING), residuals)


def shortfall(walk: Walk, exact_sums: ExactSums, pairs: Eigenpairs, tol: float) -> float:
    """The largest of the modes' residuals |P v - p v| over what is allowed, from exact rows of W.

    The residual bounds the eigenvalue's error and, divided by the gap, the eigenspace's. Its mean
    square under π is estimated from the most isolated samples, those where the modes peak, and a
    random draw of the rest.
    """
    values, vectors = pairs
    weakest = np.argsort(walk.to_others / walk.own, kind="stable")[:PROBES]
    chosen = np.union1d(weakest, np.concatenate([vectors.argmax(axis=0), vectors.argmin(axis=0)]))
    masses, rest = walk.stationary[chosen], walk.stationary.copy()
    rest[chosen] = 0
    if rest.any():
        drawn = np.random.default_rng(0).choice(len(rest), PROBES, p=rest / rest.sum())
        chosen, masses = np.r_[chosen, drawn], np.r_[masses, np.full(PROBES, rest.sum() / PROBES)]
    loads = walk.balance[:, None] * np.column_stack([np.ones(len(vectors)), vectors])
    sums = exact_sums(chosen, loads)
    sums += walk.loops[chosen, None] * loads[chosen]
    residuals = sums[:, 1:] / sums[:, :1] - values * vectors[chosen]
    missed = float(np.max(np.sqrt(masses @ residuals**2) / allowed(values, tol)))
    return max(missed, _density_error(walk, exact_sums) / tol) if walk.masses else missed


def _density_error(walk: Walk, exact_sums: ExactSums) -> float:
    """The largest relative error of q where it is least. The residuals take the balance on trust,
    and a light sample's q may rest on tiny weights to heavy ones."""
    density = walk.density(walk.loops)
    lightest = np.argsort(density, kind="stable")[:PROBES]
    exact = exact_sums(lightest, np.reshape(walk.mass, (-1, 1)))[:, 0]
    exact += (walk.loops * walk.mass)[lightest]
    return float(np.max(np.abs(density[lightest] / exact - 1)))
