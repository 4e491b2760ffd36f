"""The nodes on which a sample of any size is counted.

An estimate depends on its sample only through means of smooth functions, which a quadrature rule
integrates as the manifold does. So m points drawn from the rule's nodes give an estimate the same
law as m points of the manifold, up to the rule's error.
"""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from manifolds._common import Array, OutOfReach

if TYPE_CHECKING:
    from manifolds.geometry._base import Manifold

MAX_NODES, MAX_VIEWS = 30_000, 100_000  # the second over all nodes
MAX_COUNT = 9 * 10**18  # NumPy counts in 64 bits
# Of even nodes, in units of √t. They integrate the kernel to 2 exp(-π² / SPACING²), or 4e-9.
SPACING = 0.7
# The error that a rule may leave in the kernel's mass. On a mesh it falls only like a power.
_SMOOTH, _CREASED = 1e-8, 1e-3
_PROBES = 64
_AT_ONCE = 10**17  # rounding widens NumPy's binomial law beyond this: its variance by 15% at 9e18


def check_sample_size(name: str, m: object) -> int:
    """Large sizes are often written as floats, such as 1e12."""
    if (
        isinstance(m, bool)
        or not isinstance(m, int | float | np.integer | np.floating)
        or not 1 <= m <= MAX_COUNT
        or m % 1
    ):
        raise ValueError(f"{name} must be a whole number from 1 to 9e18, got {name}={m!r}")
    return int(m)


def check_size(count: float, t: float, most: int = MAX_NODES, what: str = "nodes") -> None:
    if count > most:
        raise OutOfReach(
            f"at bandwidth={t:g} counting needs over {most:,} {what}; use real samples, from "
            "`sample`, or a wider bandwidth"
        )


def draw_counts(m: int, chances: Array, rng: np.random.Generator) -> NDArray[np.int64]:
    """A multinomial draw, as a sum of smaller ones."""
    whole, rest = divmod(m, _AT_ONCE)
    return rng.multinomial([_AT_ONCE] * whole + [rest], chances).sum(axis=0)


@lru_cache(maxsize=64)
def counting_rule(manifold: "Manifold", t: float) -> tuple[Array, Array]:
    """The coarsest rule whose integrals of the kernel a finer one confirms: its nodes, and their
    chances. Callers must not change them."""
    dim, is_smooth = manifold.signal_dim, manifold.is_smooth
    side = manifold.volume ** (1 / dim) / (SPACING * math.sqrt(t))
    order = max(math.ceil(side), 24 // dim, 2)
    check_size(order**dim, t)  # before any rule is built
    probes = manifold._embed(manifold._draw(_PROBES, np.random.default_rng(0)))

    def rule(order: int) -> tuple[Array, Array, Array]:
        nodes, volumes = manifold.quadrature(order)
        chances = volumes * manifold._density(nodes)
        kernel = np.exp(-np.minimum(cdist(probes, manifold._embed(nodes), "sqeuclidean") / t, 60))
        return nodes, chances / chances.sum(), kernel @ chances

    nodes, chances, masses = rule(order)
    while True:
        check_size(len(nodes), t)
        order += max(2, order // (12 if is_smooth else 3))
        finer = rule(order)
        if np.abs(masses / finer[2] - 1).max() < (_SMOOTH if is_smooth else _CREASED):
            return nodes, chances
        nodes, chances, masses = finer
