"""The errors of `manifolds.convergence`, for many draws at once."""

from collections.abc import Iterable

import numpy as np

from analysis.common import Array, eigenspaces
from analysis.theory.hand_settings import GAP


def with_gap(values: Array) -> Array:
    """A spectrum whose last eigenvalue is known to end an eigenspace, as `eigenspaces` needs it."""
    return np.r_[values, 2 * values[-1]]


def value_errors(values: Array, truth: Array) -> Array:
    """For eigenvalues (draws, modes)."""
    return np.abs(values[:, 1:] / truth[1:] - 1).max(axis=1)


def space_errors(functions: Array, truth: Array, spectrum: Array) -> dict[str, Array]:
    """In both norms, for functions (draws, points, modes). The truth may have draws too."""
    sup, l2 = [], []
    for space in eigenspaces(spectrum, truth.shape[-1], GAP):
        ours, theirs = functions[..., space], truth[..., space]
        left, _, right = np.linalg.svd(ours.swapaxes(1, 2) @ theirs)
        miss, size = (np.sum(each**2, axis=-1) for each in (ours @ (left @ right) - theirs, theirs))
        sup.append(miss.max(axis=-1) / size.max(axis=-1))
        l2.append(miss.sum(axis=-1) / size.sum(axis=-1))
    return {"sup": np.sqrt(np.max(sup, axis=0)), "l2": np.sqrt(np.max(l2, axis=0))}


def heat_errors(values: Array, functions: Array, time: float, truth: Array) -> Array:
    """Of the heat kernel that each draw's eigenpairs give."""
    halves = (functions * np.exp(-time * values / 2)[:, None]).astype(np.float32)
    truth = truth.astype(np.float32)
    return np.array([np.abs(each @ each.T - truth).max() for each in halves]) / np.abs(truth).max()


def gathered(batches: Iterable[dict[str, Array]]) -> dict[str, Array]:
    """The draws of each error, from all batches."""
    found = list(batches)
    return {name: np.concatenate([each[name] for each in found]) for name in found[0]}
