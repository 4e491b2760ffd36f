"""The random walk P on a graph: A = W / (q qᵀ)^α with its rows scaled to sum to 1."""

import numpy as np

from manifolds._common import Array
from manifolds.learning._weights import Weights, with_diagonal

_LOST = 1e-100  # a sample with less weight to others than this share of its own has none


class Walk:
    """It takes over `weights`. Without `self_loops`, only a sample that has no other weight keeps
    its own."""

    def __init__(self, weights: Weights, alpha: float, self_loops: bool) -> None:
        self.own = weights.diagonal().copy()
        weights = with_diagonal(weights, 0 * self.own)
        self.to_others = weights @ np.ones(len(self.own))  # the diagonal could swamp this sum
        self.loops = self.own * (self_loops | (self.to_others < _LOST * self.own))
        self.weights = with_diagonal(weights, self.loops)
        with np.errstate(divide="ignore", invalid="ignore"):  # a row of zeros is refused later
            self.balance = (self.to_others + self.loops) ** -float(alpha)
            self._rate = self.weights @ self.balance
            self.degree = self.balance * self._rate
            self.stationary = self.degree / self.degree.sum()

    def step(self, vectors: Array) -> Array:
        """P v, for columns v."""
        return self.weights @ (self.balance[:, None] * vectors) / self._rate[:, None]

    def inner(self, left: Array, right: Array) -> Array:
        """Σ πᵢ uᵢ vᵢ for all pairs of columns, under which P is symmetric."""
        return (left.T * self.stationary) @ right

    def centred(self, vectors: Array) -> Array:
        return vectors - self.stationary @ vectors

    def whitener(self, vectors: Array) -> Array:
        """The matrix that makes independent columns orthonormal while moving them least."""
        sizes, axes = np.linalg.eigh(self.inner(vectors, vectors))
        return (axes / np.sqrt(np.maximum(sizes, 1e-14 * sizes[-1]))) @ axes.T
