"""Their two graphs as their script sets them, and what each tends to."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.spatial import KDTree

from manifolds import Kernel, Manifold, OutOfReach
from manifolds.analysis.cases import within_model
from manifolds.analysis.common import Array
from manifolds.learning import GraphLaplacian
from manifolds.study import Case

GRAPHS = {"epsilon": "ε-graph", "knn": "k-NN graph"}
STEEP_RADII = (
    "Where the density varies, the larger of two points' radii adds a bias of order ε, which the "
    "next order offsets in part at these sizes. So this is only measured."
)
# By the dimension: the modes in which a limit is expanded, and the order of its quadrature.
_BASES = {1: (61, 256), 2: (100, 48), 3: (91, 24)}


class Limit(NamedTuple):
    """With the constant first. The `functions` take signals, and have the mean square 1."""

    values: Array
    functions: Callable[[Array], Array]


def neighbours(m: int, d: int) -> int:
    """Their k. As in their script, rounding makes it 255 and not 256 for 4,096 points of S²."""
    return int(m ** (4 / (d + 4)))


def fitted(points: Array, graph: str, k: int, d: int, count: int, kernel: str) -> GraphLaplacian:
    """Their ε is the least distance from any point to its k-th neighbour. Another kernel than their
    indicator is scaled until its steps are as long."""
    steps = [x.moment(d, 2) / x.moment(d) for x in map(Kernel, ("indicator", kernel))]
    model, shrink = GraphLaplacian(count, kernel=kernel, dim=d), np.sqrt(steps[0] / steps[1])
    if graph == "knn":
        model.set_params(n_neighbors=int(np.clip(round(k * shrink**d), 2, len(points))))
    else:
        model.set_params(radius=shrink * KDTree(points).query(points, [k])[0].min())
    return model.fit(points)


def density_power(graph: str, d: int) -> float:
    """p in the limit -(1/ρ) div(ρ^p ∇·)."""
    return 2.0 if graph == "epsilon" else 1 - 2 / d


@cache
def limit(space: Manifold, power: float) -> Limit:
    """By Galerkin's method in the manifold's own modes φ, which needs no derivative of them:

    ∫ w ∇φᵢ · ∇φⱼ = ∫ (Δw + (λᵢ + λⱼ) w) φᵢ φⱼ / 2.
    """
    size, order = _BASES[space.dim]
    (nodes, volumes), own = space.quadrature(order), space.eigenvalues(size)
    modes, density = space.eigenfunctions(nodes, size), space.density(nodes)

    def products(weight: Array) -> Array:
        return (modes.T * volumes * weight) @ modes

    terms = (volumes * density**power) @ modes
    stiffness = (own + own[:, None]) * products(modes @ terms) - products(modes @ (own * terms))
    values, vectors = eigh(stiffness / 2, products(density))
    return Limit(np.r_[0.0, values[1:]], lambda x: space.eigenfunctions(x, size) @ vectors)


def lost_shares(vectors: Array, truth: Array) -> Array:
    """For each column, the share of its sum of squares that lies outside the span of `truth`."""
    inside = np.linalg.qr(truth)[0].T @ vectors
    return 1 - np.sum(inside**2, axis=0) / np.sum(vectors**2, axis=0)


def whole_of(case: Case) -> Manifold:
    """What single points are drawn from."""
    if (space := within_model(case).whole).dim not in _BASES or not space.is_smooth:
        raise OutOfReach(
            "the graphs' limits are solved for smooth shapes of up to three dimensions"
        )
    return space
