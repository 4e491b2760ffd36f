"""The operator P at a finite bandwidth with infinitely many samples, or infinitely many views.

It splits an estimator's error in two: the bias, from this operator to the limit, and the
sampling error, from the estimate to this operator. It is computed by quadrature, and shares no
code with the estimators.

On the manifolds here it is the same for every number of views. On a product, P is the tensor
product of a walk on the signal and one on the tuple of nuisance values. On the torus in R³,
rotation about the axis makes every fibre integral independent of where it starts.
"""

from functools import cache, partial

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.special import i0e, ive

from analysis.common import Array
from manifolds import Manifold
from manifolds.convergence._exact.quadrature import MAX_NODES, TooManyNodes, resolving_rule
from manifolds.geometry._torus import Torus


class Walk:
    """P on `nodes` of the signal factor that carry `mass`, with infinitely many views of each."""

    def __init__(self, manifold: Manifold, t: float, alpha: float, nodes: Array, mass: Array):
        if len(nodes) > MAX_NODES:
            raise TooManyNodes(t, MAX_NODES)
        self.manifold, self.t, self.nodes = manifold, t, nodes
        kernel = self._kernel(nodes)
        q = kernel @ mass
        self._reach = mass / q**alpha  # P(x, j) ∝ kernel(x, j) · reach[j]
        self.volume = (np.pi * t) ** (manifold.signal_dim / 2) * (mass @ (kernel.diagonal() / q))

    def step(self, points: Array, values: Array) -> Array:
        """P g at `points`, for functions g given as columns of `values` at the nodes."""
        steps = self._kernel(points) * self._reach
        return steps @ values / steps.sum(axis=1, keepdims=True)

    def _kernel(self, points: Array) -> Array:
        embed = self.manifold.embed
        return _kernel(self.manifold, self.t, embed(points), embed(self.nodes))


class ExactOperator:
    """The lowest `count` eigenpairs of a walk, in the estimators' conventions."""

    def __init__(self, walk: Walk, count: int) -> None:
        self._walk, self.volume = walk, walk.volume
        kernel, reach = walk._kernel(walk.nodes), walk._reach
        rate = kernel @ reach
        stationary = reach * rate / (reach @ rate)
        half, size = np.sqrt(reach / rate), len(rate)
        values, vectors = eigh(
            half[:, None] * kernel * half, subset_by_index=(size - count, size - 1)
        )
        self.at_nodes = vectors[:, ::-1] / np.sqrt(stationary)[:, None]
        self._extension = self.at_nodes / values[::-1]
        self.eigenvalues = np.concatenate([[0.0], 4 * (1 - values[-2::-1]) / walk.t])

    def eigenvectors(self, points: Array) -> Array:
        """(m, count), of mean square 1 under the stationary distribution."""
        return self._walk.step(points, self._extension)


@cache
def exact_operator(manifold: Manifold, t: float, alpha: float, count: int) -> ExactOperator:
    return ExactOperator(_on_quadrature(manifold, t, alpha), count)


@cache
def exact_walk(manifold: Manifold, t: float, alpha: float) -> Walk:
    return _on_quadrature(manifold, t, alpha)


def on_unit_sphere(dim: int, t: float, degree: int) -> float:
    """The exact operator's eigenvalue for the harmonics of one degree, under uniform sampling."""
    order = (dim - 1) / 2
    return float(4 * (1 - ive(degree + order, 2 / t) / ive(order, 2 / t)) / t)


def with_all_views(manifold: Manifold, signal: Array, t: float, count: int) -> ExactOperator:
    """What the estimator with α = 1 tends to on these samples, as their views grow in number."""
    return ExactOperator(
        Walk(manifold, t, 1.0, signal, np.full(len(signal), 1 / len(signal))), count
    )


def _on_quadrature(manifold: Manifold, t: float, alpha: float) -> Walk:
    rule = resolving_rule(manifold, t, kernel=partial(_kernel, manifold, t))
    return Walk(manifold, t, alpha, *rule)


def _kernel(manifold: Manifold, t: float, x: Array, y: Array) -> Array:
    """Between embedded signals, averaged over both fibres, up to a constant."""
    kernel = np.exp(-cdist(x, y, "sqeuclidean") / t)
    if isinstance(manifold, Torus):  # the first coordinate is the fibre's radius ρ
        kernel *= i0e(2 * np.outer(x[:, 0], y[:, 0]) / t)
    return kernel
