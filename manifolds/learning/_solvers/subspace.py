"""Approximate eigenvectors of a walk, improved in a block by Davidson's method."""

from collections.abc import Callable

import numpy as np

from manifolds._common import Array
from manifolds.learning._normalisation import Walk


def refined(
    walk: Walk,
    start: Array,
    size: int,
    products: int,
    precondition: Callable[[Array], Array],
    done: Callable[[Array, Array], bool],
) -> tuple[Array, Array]:
    """`size` eigenpairs, after that many `products` with the walk or when it is `done`, given the
    values and the norms of their residuals."""
    basis, stepped, block = start[:, :0], start[:, :0], start
    for turn in range(products):
        block = _orthonormal(walk, block, basis)
        basis, stepped = np.hstack([basis, block]), np.hstack([stepped, walk.step(block)])
        values, axes = np.linalg.eigh(walk.inner(basis, stepped))
        values, axes = values[::-1][:size], axes[:, ::-1][:, : 2 * size]
        basis, stepped = basis @ axes, stepped @ axes
        residuals = stepped[:, :size] - basis[:, :size] * values
        if turn + 1 == products or done(values, np.sqrt(walk.stationary @ residuals**2)):
            break
        block = precondition(residuals)
    return values, basis[:, :size]


def _orthonormal(walk: Walk, block: Array, basis: Array) -> Array:
    """What `block` adds to the constant and to `basis`."""
    block = block / np.sqrt(np.maximum(walk.stationary @ block**2, 1e-300))
    for _ in range(2):
        block = walk.centred(block)
        block -= basis @ walk.inner(basis, block)
        sizes, axes = np.linalg.eigh(walk.inner(block, block))
        block = block @ (axes[:, sizes > 1e-14] / np.sqrt(sizes[sizes > 1e-14]))
    return block
