"""Functions of one variable, and quadrature for them.

A basis maps points u (m,) and a size k to values (m, k) and derivatives (m, k).
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, islice

import numpy as np
from scipy.special import beta, roots_legendre

from manifolds._common import Array

Basis = Callable[[Array, int], tuple[Array, Array]]

_ONE_PANEL, _PANEL = 4096, 1024  # nodes
_legendre_rule = lru_cache(maxsize=32)(roots_legendre)


def gauss_legendre(order: int, start: float, stop: float) -> tuple[Array, Array]:
    """Its cost grows like the order's square, so a very high order is shared among equal panels,
    and rounded up to a multiple of their number."""
    panels = 1 if order <= _ONE_PANEL else -(-order // _PANEL)
    nodes, weights = _legendre_rule(-(-order // panels))
    half = (stop - start) / 2 / panels
    centres = 2 * np.arange(panels)[:, None] + 1
    return start + half * (nodes + centres).ravel(), half * np.tile(weights, panels)


def cosines(u: Array, size: int) -> tuple[Array, Array]:
    k = np.arange(size)
    return np.cos(np.outer(u, k)), -k * np.sin(np.outer(u, k))


def sines(u: Array, size: int) -> tuple[Array, Array]:
    k = np.arange(1, size + 1)
    return np.sin(np.outer(u, k)), k * np.cos(np.outer(u, k))


def fourier(u: Array, size: int) -> tuple[Array, Array]:
    """1, cos u, sin u, cos 2u, …"""
    index = np.arange(size)
    k = (index + 1) // 2
    angles = np.outer(u, k) - np.where((index % 2 == 0) & (index > 0), np.pi / 2, 0.0)
    return np.cos(angles), -k * np.sin(angles)


def gegenbauer(z: Array, power: float) -> Iterator[Array]:
    """The polynomials of degree 0, 1, … orthonormal under (1 - z²)^power on [-1, 1]."""
    previous, current = np.zeros_like(z), np.full_like(z, beta(0.5, power + 1) ** -0.5)
    behind, ahead = 0.0, (2 * power + 3) ** -0.5
    for n in count(2):
        yield current
        previous, current = current, (z * current - behind * previous) / ahead
        behind, ahead = ahead, np.sqrt(n * (n + 2 * power) / (4 * (n + power) ** 2 - 1))


def polynomials(z: Array, size: int, power: float) -> tuple[Array, Array]:
    """The basis of the first `size` polynomials of `gegenbauer`."""
    n = np.arange(size)
    values = np.column_stack(list(islice(gegenbauer(z, power), size)))
    raised = np.column_stack([0 * z, *islice(gegenbauer(z, power + 1), size - 1)])
    return values, np.sqrt(n * (n + 2 * power + 1)) * raised


def integrated_legendre(z: Array, size: int) -> tuple[Array, Array]:
    """1, z and the integrals of Legendre polynomials on [-1, 1]. Their derivatives are
    orthogonal, which keeps a stiffness matrix well conditioned at any size."""
    legendre = np.polynomial.legendre.legvander(z, size - 1)
    n = np.arange(2, size)
    integrals = (legendre[:, 2:] - legendre[:, :-2]) / (2 * n - 1)
    return np.hstack([legendre[:, :2], integrals]), np.column_stack([0 * z, legendre[:, :-1]])
