"""The operator P at a finite bandwidth with infinitely many samples.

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
from scipy.special import i0e

from manifolds import Manifold
from manifolds._common import Array
from manifolds.geometry.torus import Torus

MAX_NODES = 6000


class ExactOperator:
    """The lowest `count` eigenpairs on the signal factor, in the estimators' conventions."""

    def __init__(self, manifold: Manifold, t: float, alpha: float, count: int, order: int) -> None:
        self.manifold, self.t = manifold, t
        self.nodes, volumes = manifold.quadrature(order)
        if len(self.nodes) > MAX_NODES:
            raise ValueError(f"t={t:g} is too small for the exact operator's {MAX_NODES} nodes")
        mass = volumes * manifold.density(self.nodes)
        kernel = self._kernel(self.nodes)
        q = kernel @ mass
        self._reach = mass / q**alpha  # P(x, j) ∝ kernel(x, j) · reach[j]
        rate = kernel @ self._reach
        stationary = self._reach * rate / (self._reach @ rate)
        half = np.sqrt(self._reach / rate)
        walk, vectors = eigh(
            half[:, None] * kernel * half, subset_by_index=(len(q) - count, len(q) - 1)
        )
        self._extension = (vectors / walk)[:, ::-1] / np.sqrt(stationary)[:, None]
        self.eigenvalues = np.concatenate([[0.0], 4 * (1 - walk[-2::-1]) / t])
        self.volume = (np.pi * t) ** (manifold.signal_dim / 2) * (mass @ (kernel.diagonal() / q))

    def eigenvectors(self, points: Array) -> Array:
        """(m, count), of mean square 1 under the stationary distribution."""
        steps = self._kernel(points) * self._reach
        return steps @ self._extension / steps.sum(axis=1, keepdims=True)

    def _kernel(self, points: Array) -> Array:
        """The kernel from points to the nodes, averaged over both fibres, up to a constant."""
        x, y = self.manifold.embed(points), self.manifold.embed(self.nodes)
        kernel = np.exp(-cdist(x, y, "sqeuclidean") / self.t)
        if isinstance(self.manifold, Torus):  # the first coordinate is the fibre's radius ρ
            kernel *= i0e(2 * np.outer(x[:, 0], y[:, 0]) / self.t)
        return kernel


@cache
def exact_operator(manifold: Manifold, t: float, alpha: float, count: int) -> ExactOperator:
    """The operator on a quadrature that is refined until its eigenvalues settle to 1e-6."""
    length = manifold.volume ** (1 / manifold.signal_dim)
    order = int(2 * length / np.sqrt(t)) + 2 * count
    coarse = ExactOperator(manifold, t, alpha, count, order)
    while True:
        order += order // 4
        fine = ExactOperator(manifold, t, alpha, count, order)
        if np.allclose(fine.eigenvalues, coarse.eigenvalues, rtol=1e-6, atol=0):
            return fine
        coarse = fine
