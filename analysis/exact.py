"""The operator P at a finite bandwidth with infinitely many samples, or infinitely many views.

It splits an estimator's error in two: the bias, from this operator to the limit, and the
sampling error, from the estimate to this operator. It is computed by quadrature, and shares no
code with the estimators.

On the manifolds here it is the same for every number of views. On a product, P is the tensor
product of a walk on the signal and one on the tuple of nuisance values. On the torus in R³,
rotation about the axis makes every fibre integral independent of where it starts.
"""

from functools import cache

import numpy as np
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from scipy.special import i0e, ive

from manifolds import Manifold
from manifolds._common import Array
from manifolds.geometry.torus import Torus

MAX_NODES = 6000


class Walk:
    """P on `nodes` of the signal factor that carry `mass`, with infinitely many views of each."""

    def __init__(self, manifold: Manifold, t: float, alpha: float, nodes: Array, mass: Array):
        if len(nodes) > MAX_NODES:
            raise ValueError(
                f"the exact operator takes {MAX_NODES} nodes, and t={t:g} has {len(nodes)}"
            )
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
        """The kernel from points to the nodes, averaged over both fibres, up to a constant."""
        x, y = self.manifold.embed(points), self.manifold.embed(self.nodes)
        kernel = np.exp(-cdist(x, y, "sqeuclidean") / self.t)
        if isinstance(self.manifold, Torus):  # the first coordinate is the fibre's radius ρ
            kernel *= i0e(2 * np.outer(x[:, 0], y[:, 0]) / self.t)
        return kernel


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
    """The operator on a quadrature that is refined until its eigenvalues settle to 1e-6."""
    order = int(2 * _widths(manifold, t)) + 2 * count
    coarse = ExactOperator(_on_quadrature(manifold, t, alpha, order), count)
    while True:
        order += order // 4
        fine = ExactOperator(_on_quadrature(manifold, t, alpha, order), count)
        if np.allclose(fine.eigenvalues, coarse.eigenvalues, rtol=1e-6, atol=0):
            return fine
        coarse = fine


@cache
def exact_walk(manifold: Manifold, t: float, alpha: float) -> Walk:
    """The walk on a quadrature that resolves the kernel of a circle or a sphere to 1e-8."""
    return _on_quadrature(manifold, t, alpha, int(2 * _widths(manifold, t)) + 16)


def on_unit_sphere(dim: int, t: float, degree: int) -> float:
    """The exact operator's eigenvalue for the harmonics of one degree, under uniform sampling."""
    order = (dim - 1) / 2
    return float(4 * (1 - ive(degree + order, 2 / t) / ive(order, 2 / t)) / t)


def with_all_views(manifold: Manifold, signal: Array, t: float, count: int) -> ExactOperator:
    """What the estimator with α = 1 tends to on these samples, as their views grow in number."""
    return ExactOperator(
        Walk(manifold, t, 1.0, signal, np.full(len(signal), 1 / len(signal))), count
    )


def _on_quadrature(manifold: Manifold, t: float, alpha: float, order: int) -> Walk:
    nodes, volumes = manifold.quadrature(order)
    return Walk(manifold, t, alpha, nodes, volumes * manifold.density(nodes))


def _widths(manifold: Manifold, t: float) -> float:
    """The signal factor's side, in kernel widths."""
    return float(manifold.volume ** (1 / manifold.signal_dim) / np.sqrt(t))
