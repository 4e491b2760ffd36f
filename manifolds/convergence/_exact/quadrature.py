"""Nodes on a manifold that are fine enough for a Gaussian kernel."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from manifolds._common import Array, OutOfReach
from manifolds.geometry._base import Manifold

Weights = Callable[[Array, Array], Array]
"""Between two sets of embedded points."""

MAX_NODES = 6000
_PROBES = 32
_CREASED = 1e-4  # the least change that is asked of a mesh's rule, whose error falls like a power


class TooManyNodes(OutOfReach):
    def __init__(self, t: float, most: int) -> None:
        super().__init__(
            f"at t = {t:g} the exact operator needs over {most} nodes; use a wider bandwidth"
        )


def gaussian(x: Array, y: Array, t: float) -> Array:
    """exp(-|x - y|² / t) between two sets of embedded points."""
    squares = cdist(x, y, "sqeuclidean")
    # Subnormal numbers are slow, and weights this small are lost in every sum.
    return np.exp(np.maximum(squares / -t, -60, out=squares), out=squares)


def resolving_rule(
    manifold: Manifold,
    t: float,
    most: int = MAX_NODES,
    *,
    change: float = 1e-6,
    fewest: int = 48,
    weights: Weights | None = None,
    width: float = 1.0,
) -> tuple[Array, Array]:
    """Nodes and their masses, refined until the kernel's integrals differ by under `change`. The
    error falls like a Gaussian in the order, so that of the last rule is about its 3/2 power.
    On a curve it starts from `fewest` nodes, or from one in each √t of its length.

    Other `weights` than the Gaussian's are about as narrow as it is at `width` times t.
    """
    weights = weights or partial(gaussian, t=t)
    change = change if manifold.is_smooth else max(change, _CREASED)
    dim, probes = manifold.signal_dim, manifold.embed(manifold.sample(_PROBES, rng=0).signal)
    order = max(int(manifold.volume ** (1 / dim) / np.sqrt(width * t)), fewest // dim**2, 6)
    coarse = np.zeros(())
    while order**dim < 8 * most:  # a sphere has fewer nodes than a cube
        nodes, volumes = manifold.quadrature(order)
        if len(nodes) > most:
            break
        mass = volumes * manifold.density(nodes)
        fine = weights(probes, manifold.embed(nodes)) @ mass
        if np.all(np.abs(coarse - fine) < change * fine):
            return nodes, mass
        order, coarse = order + max(2, order // 5), fine
    raise TooManyNodes(t, most)
