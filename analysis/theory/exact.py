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

from analysis.common import Array
from manifolds import Manifold
from manifolds.geometry._torus import Torus

MAX_NODES = 6000
_PROBES = 32


class TooManyNodes(ValueError):
    def __init__(self, t: float, most: int) -> None:
        super().__init__(f"at t = {t:g} the exact operator needs over {most} nodes")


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
        return _kernel(self.manifold, self.t, points, self.nodes)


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


def resolving_rule(manifold: Manifold, t: float, most: int = MAX_NODES) -> tuple[Array, Array]:
    """Nodes and their masses, refined until the kernel's integrals change by under 1e-6. The error
    falls like a Gaussian in the order, so that of the last rule is about 1e-9."""
    dim, probes = manifold.signal_dim, manifold.sample(_PROBES, rng=0).signal
    order, coarse = (
        max(int(manifold.volume ** (1 / dim) / np.sqrt(t)), 48 // dim**2, 6),
        np.zeros(()),
    )
    while order**dim < 8 * most:  # a sphere has fewer nodes than a cube
        nodes, volumes = manifold.quadrature(order)
        if len(nodes) > most:
            break
        mass = volumes * manifold.density(nodes)
        fine = _kernel(manifold, t, probes, nodes) @ mass
        if np.all(np.abs(coarse - fine) < 1e-6 * fine):
            return nodes, mass
        order, coarse = order + max(2, order // 5), fine
    raise TooManyNodes(t, most)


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
    return Walk(manifold, t, alpha, *resolving_rule(manifold, t))


def _kernel(manifold: Manifold, t: float, points: Array, nodes: Array) -> Array:
    """Averaged over both fibres, up to a constant."""
    x, y = manifold.embed(points), manifold.embed(nodes)
    kernel = np.exp(-cdist(x, y, "sqeuclidean") / t)
    if isinstance(manifold, Torus):  # the first coordinate is the fibre's radius ρ
        kernel *= i0e(2 * np.outer(x[:, 0], y[:, 0]) / t)
    return kernel
