"""The lowest eigenpairs of an operator, and ways to build them from simpler ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from manifolds._common import Array

_TIED = 1e-7  # solved eigenvalues this close, relatively, are one


@dataclass(frozen=True)
class Spectrum:
    """Ascending eigenvalues (k,), and the map from points (m, p) to eigenfunctions (m, k).

    `accuracy` is the values' relative error, where a solve has estimated it.
    """

    values: Array
    functions: Callable[[Array], Array]
    accuracy: float = 0.0


def _lowest(values: Array, count: int) -> NDArray[np.intp]:
    """Indices of the `count` lowest values. Ties up to rounding stay in their given order, so
    that the basis of an eigenspace does not depend on how many modes were asked for."""
    order = np.argsort(values, kind="stable")
    level = np.cumsum(np.diff(values[order], prepend=0.0) > 1e-11 * values[order])
    return order[np.lexsort((order, level))][:count]


def merge(first: Spectrum, second: Spectrum, count: int) -> Spectrum:
    """The lowest modes of two orthogonal families on one space."""
    values = np.concatenate([first.values, second.values])
    chosen = _lowest(values, count)
    return Spectrum(
        np.sort(values[chosen]),
        lambda points: np.hstack([first.functions(points), second.functions(points)])[:, chosen],
    )


def separate(
    count: int,
    fibre: Callable[[int], Spectrum],
    profile: Callable[[float, int], Spectrum],
    split: Callable[[Array], tuple[Array, Array]],
) -> Spectrum:
    """The lowest modes g(u) h(v) of an operator that separates.

    `fibre(k)` gives the first k factors h. `profile(κ, k)` gives the first k factors g that go
    with an h of eigenvalue κ, and the eigenvalues of the products, which must grow with κ.
    `split` turns points into (u, v).
    """
    n_fibre = n_profile = min(count, int(np.sqrt(count)) + 2)
    profile = cache(profile)
    while True:
        modes = fibre(n_fibre)
        levels, level_of = np.unique(modes.values, return_inverse=True)
        profiles = [profile(float(level), n_profile) for level in levels]
        table = np.array([each.values for each in profiles])[level_of]
        rows, columns = np.divmod(_lowest(table.ravel(), count), n_profile)
        # The table grows along both axes, so it is large enough once its far edges go unused.
        more_fibre = n_fibre < count and rows.max() == n_fibre - 1
        more_profile = n_profile < count and columns.max() == n_profile - 1
        if not (more_fibre or more_profile):
            break
        n_fibre = min(count, n_fibre * (1 + more_fibre))
        n_profile = min(count, n_profile * (1 + more_profile))

    def functions(points: Array) -> Array:
        u, v = split(points)
        products = modes.functions(v)[:, rows]
        for level in np.unique(level_of[rows]):
            here = level_of[rows] == level
            products[:, here] *= profiles[level].functions(u)[:, columns[here]]
        return products

    return Spectrum(np.sort(table[rows, columns]), functions)


def settled(values: Array, coefficients: Array, probes: Array) -> Array:
    """Each eigenspace of a solve, turned so that its values at fixed points form a triangular
    matrix with a positive diagonal. Its basis then does not depend on how many modes were asked
    for. The modes are the last axis of the `coefficients`, and `probes` has their values."""
    edges = np.flatnonzero(np.diff(values) > _TIED * values[1:]) + 1
    for level in np.split(np.arange(len(values)), edges):
        turn, triangle = np.linalg.qr(probes[: len(level), level].T)
        turn *= np.where(triangle.diagonal() < 0, -1, 1)
        coefficients[..., level] = coefficients[..., level] @ turn
    return coefficients
