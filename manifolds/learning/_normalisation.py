"""From the weights W to the random walk P: A = diag(balance) W diag(balance), with its rows
scaled to sum to 1. A normalisation chooses the balance, and a sample's mass multiplies it."""

from dataclasses import dataclass
from typing import Generic, Protocol

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import NOTHING
from manifolds.learning._kernel.interface import Form, Weights
from manifolds.learning._weighting import Masses

_SINKHORN_STEPS = 200  # each about halves the error, so only a graph with no balance needs more
_BALANCED = 1e-7  # the error of a row's sum, under the default tolerance


class Normalisation(Protocol):
    def balance(self, weights: Weights, row_sums: Array) -> Array:
        """A positive factor for each sample. `row_sums` is W 1. Where samples have masses, the
        columns of this W are scaled by them."""


@dataclass(frozen=True)
class ByDensity:
    """The papers' A = W / (q qᵀ)^α, where q = W 1 estimates the density."""

    alpha: float

    def balance(self, weights: Weights, row_sums: Array) -> Array:
        return row_sums ** -float(self.alpha)


@dataclass(frozen=True)
class Sinkhorn:
    """The balance for which every row of A sums to 1. Each step at least halves a smooth error."""

    def balance(self, weights: Weights, row_sums: Array) -> Array:
        balance = row_sums**-0.5
        for _ in range(_SINKHORN_STEPS):
            sums = balance * (weights @ balance)
            # A star of samples has no such balance, and never gets here. Its rows are scaled to
            # sum to 1 afterwards, like any others.
            if np.abs(sums - 1).max() < _BALANCED:
                break
            balance = balance / np.sqrt(sums)
        return balance


@dataclass(frozen=True)
class _WithMasses:
    """W diag(masses): what each point sees if a sample stands for many."""

    weights: Weights
    masses: Array

    def __matmul__(self, values: Array) -> Array:
        return self.weights @ (values.T * self.masses).T

    def diagonal(self) -> Array:
        return self.weights.diagonal() * self.masses

    def set_diagonal(self, values: Array) -> None:
        self.weights.set_diagonal(values / self.masses)

    def count_pieces(self, least: float) -> int:
        return self.weights.count_pieces(least)


class Walk(Generic[Form]):
    """It takes over `weights`. Without `self_loops`, only a sample that has no other weight keeps
    its own. A sample that counts several points then keeps the weights between them.

    For each sample, `own` is its weight with itself, `loops` what is kept of that, and `to_others`
    the sum of the rest, with no regard to `masses`. `reached` is W · balance, `degree` is A 1, and
    `stationary` that scaled to sum to 1.
    """

    def __init__(
        self,
        weights: Form,
        normalisation: Normalisation,
        self_loops: bool,
        masses: Masses | None = None,
    ) -> None:
        self.weights, self.own, self.masses = weights, weights.diagonal().copy(), masses
        weights.set_diagonal(0 * self.own)
        self.to_others = weights @ np.ones(len(self.own))  # the diagonal could swamp this sum
        self._mass_to_others = weights @ masses.values if masses else self.to_others
        self.loops = self.own * (self_loops | (self.to_others < NOTHING * self.own))
        if masses and not self_loops:
            self.loops = np.where(masses.counts > 1, self.own * (1 - 1 / masses.counts), self.loops)
        weights.set_diagonal(self.loops)
        with np.errstate(divide="ignore", invalid="ignore"):  # a row of zeros is refused later
            seen = _WithMasses(weights, masses.values) if masses else weights
            self.balance = self.mass * normalisation.balance(seen, self.density(self.loops))
            self.reached = weights @ self.balance
            self.degree = self.balance * self.reached
            self.stationary = self.degree / self.degree.sum()

    @property
    def mass(self) -> Array | float:
        """Of each sample."""
        return self.masses.values if self.masses else 1.0

    def density(self, loops: Array | float) -> Array:
        """q = W · mass, for a W with this diagonal."""
        return self._mass_to_others + loops * self.mass

    def release_weights(self) -> None:
        """Free W. The walk can then take no `step`."""
        del self.weights

    def step(self, vectors: Array) -> Array:
        """P v, for columns v."""
        return self.weights @ (self.balance[:, None] * vectors) / self.reached[:, None]

    def inner(self, left: Array, right: Array) -> Array:
        """Σ πᵢ uᵢ vᵢ for all pairs of columns, under which P is symmetric."""
        return (left.T * self.stationary) @ right

    def centred(self, vectors: Array) -> Array:
        return vectors - self.stationary @ vectors
