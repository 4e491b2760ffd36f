"""The papers' random walk on weighted nodes. Every prediction of the estimate starts from it."""

import numpy as np
from scipy.linalg import eigh

from manifolds._common import Array


class Walk:
    """P(i, j) = kernel[i, j] · reach[j] / rate[i], on nodes that carry a `mass`.

    `q` is the kernel's mean, which estimates the density.
    """

    def __init__(self, kernel: Array, mass: Array, alpha: float) -> None:
        self.kernel, self.q = kernel, kernel @ mass
        self.reach = mass * self.q**-alpha
        self.rate = kernel @ self.reach
        self.stationary = self.reach * self.rate / (self.reach @ self.rate)

    def leading(self, count: int) -> tuple[Array, Array]:
        """The largest eigenvalues of P, and their vectors, of mean square 1 under `stationary`."""
        size = len(self.q)
        values, vectors = eigh(
            self._symmetric(self.kernel), subset_by_index=(size - count, size - 1)
        )
        return values[::-1], vectors[:, ::-1] / np.sqrt(self.stationary)[:, None]

    def all_modes(self, kernels: Array) -> tuple[Array, Array]:
        """Every eigenpair of one kernel or of a stack, each normalised as this walk's own is."""
        values, vectors = np.linalg.eigh(self._symmetric(kernels))
        return values, vectors / np.sqrt(self.stationary)[:, None]

    def _symmetric(self, kernel: Array) -> Array:
        half = np.sqrt(self.reach / self.rate)
        return half[:, None] * kernel * half
