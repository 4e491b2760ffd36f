"""Intervals for the manifold's eigenvalues, from one debiased fit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from manifolds._common import Array
from manifolds.learning._debias import Extrapolation
from manifolds.learning._kernel.interface import Kernel, Weights
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._quadrature import DIVISIONS, Crowding, even_out
from manifolds.learning._solvers.symmetric import CUT

_DRAWS = 40
_MARGIN = 1.2  # on the noise, for the orders that the bootstrap leaves out; see `_bias`
_NO_BOUND = 20.0  # a spread in the logarithm past which the lower end is 0
_APART = 3.0  # standard errors between two eigenvalues, under which they may be copies of one


@dataclass(frozen=True)
class Debiasing:
    """What a debiased fit keeps for its intervals: the eigenvectors of P at t, and what it did."""

    vectors: Array
    extrapolation: Extrapolation
    crowding: Crowding
    is_even: bool


def intervals(
    record: Debiasing,
    kernel: Kernel[Weights],
    normalisation: Normalisation,
    alpha: float,
    level: float,
) -> Array:
    """(N, 2), about the extrapolated eigenvalues. Errors are relative, so they are symmetric in the
    logarithm."""
    centres, t = record.extrapolation.eigenvalues, kernel.bandwidth
    is_joined = centres * t / 4 > CUT
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (len(record.vectors), _DRAWS))
    modes = record.vectors @ record.extrapolation.rotation[:, is_joined]
    changes: list[Array] = []
    for each in (kernel, kernel.doubled()):
        walk = Walk(each.weights(), normalisation, self_loops=False)
        if record.is_even:
            even_out(walk, Crowding.of(walk, each.typical_weight()).diagonal_share)
        if changes:
            modes = walk.centred(walk.step(modes))
        changes.append(_changes(walk, modes, signs, alpha, DIVISIONS if record.is_even else 1))
        walk.release_weights()
    noise = np.zeros(len(centres))
    if is_joined.any():
        noise[is_joined] = _noise(np.log(centres[is_joined]), 2 * changes[0] - changes[1])
    spread = ndtri((1 + level) / 2) * np.hypot(_MARGIN * noise, _bias(record, t))
    factor = np.exp(np.minimum(spread, _NO_BOUND))
    return np.column_stack([np.where(spread < _NO_BOUND, centres / factor, 0), centres * factor])


def _bias(record: Debiasing, t: float) -> Array:
    """The likely size of what the corrections leave, relative to each eigenvalue.

    The shares are empirical. They were set on 30 draws of each of 19 problems, and the section
    `bandwidth/intervals` measures them on new draws. The boundary's correction errs more where a
    sample's edge is ragged, which even weights follow closely. The last term is for a kernel that
    is too wide for its mode, where no extrapolation is made.
    """
    found, (neighbours, dimension) = record.extrapolation, record.crowding
    ragged = 2.3 * dimension / neighbours if record.is_even else 0.0
    boundary = (0.2 + ragged) * np.sqrt(np.mean(found.boundary**2))
    curvature = 0.3 * np.minimum(found.richardson, 0)  # a boundary's part is positive
    return np.sqrt(boundary**2 + curvature**2 + (0.8 * (found.eigenvalues * t / 4) ** 3) ** 2)


def _changes(walk: Walk, modes: Array, shocks: Array, alpha: float, divisions: int) -> Array:
    """(draws, N, N): how the logarithm of the operator moves between `modes`, to first order, when
    the logarithms of the samples' masses move by each column of `shocks`."""
    shocks = shocks - shocks.mean(axis=0)
    for _ in range(divisions):
        shocks = shocks - alpha * walk.step(shocks)
    loads = walk.stationary[:, None] * (shocks - walk.step(shocks))
    modes = modes / np.sqrt(np.maximum(walk.stationary @ modes**2, 1e-300))
    values = np.clip(walk.stationary @ (modes * walk.step(modes)), 1e-3, 1 - 1e-12)
    scaled = modes / np.sqrt(-np.log(values))
    return np.array([(scaled.T * load) @ scaled for load in loads.T])


def _noise(logs: Array, changes: Array) -> Array:
    """The root mean square error of each sorted eigenvalue. Copies of one eigenvalue move like the
    eigenvalues of their block, which pushes the outer ones apart."""
    alone = np.sqrt(np.mean(changes.diagonal(axis1=1, axis2=2) ** 2, axis=0))
    ends = 1 + np.flatnonzero(np.diff(logs) > _APART * np.maximum(alone[1:], alone[:-1]))
    noise = []
    for group in np.split(np.arange(len(logs)), ends):
        blocks = changes[:, group][:, :, group]
        # What the noise does not explain of the group's spread is taken to be true.
        offsets = logs[group] - logs[group].mean()
        explained = np.mean(np.linalg.eigvalsh(blocks) ** 2) / max(np.mean(offsets**2), 1e-300)
        true = offsets * np.sqrt(max(1 - 2 * explained, 0))
        moved = np.linalg.eigvalsh(np.diag(true) + np.concatenate([blocks, -blocks])) - true
        noise.append(np.sqrt(np.mean(moved**2, axis=0)))
    return np.concatenate(noise)
