"""Draws of the expansion under normal noise, over which the mean of any error can be taken."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from manifolds.convergence._exact.expansion import Eigenpairs, Expansion, Term
from manifolds.convergence._exact.modes import Modes, coordinates
from manifolds.geometry._base import Manifold, Sample

WORK = 3e10  # floating-point operations, or about a second
_FEWEST_PAIRS, _FEWEST_BATCHES = 16, 8
_FIELD = 2**20  # numbers in one field of a batch


@dataclass(frozen=True)
class Batch:
    """Some draws of the noise, each with its negative, and the `queries` at which they are seen."""

    queries: Sample
    expansion: Expansion
    first: Term
    second: Term

    def linear(self, m: int) -> Term:
        return self.expansion.exact.plus(self.first.times(m**-0.5))

    def estimates(self, m: int, self_loops: bool) -> Eigenpairs:
        """From m samples, the queries among them."""
        linear, second = self.linear(m), self.second.plus(self._diagonal[self_loops])
        total = linear.plus(second.times(1 / m))
        before, (after, vectors) = map(self.expansion.eigenpairs, (linear, total))
        # The diagonal divides μ by 1 + 1/neighbours. Taken as a change of 1/μ, the second order
        # is the same to order 1/m, and stays close where there are few neighbours.
        lowered = 1 - after[:, 1:] / before.eigenvalues[:, 1:]
        after[:, 1:] = before.eigenvalues[:, 1:] / (1 + np.maximum(lowered, -0.5))
        return Eigenpairs(after, vectors)

    @cached_property
    def _diagonal(self) -> dict[bool, Term]:
        kept = self.expansion.of_own_weight(self.queries.views)
        return {True: kept, False: self.expansion.of_diagonal()}


def batches(
    manifold: Manifold, modes: Modes, n_views: int, *, queries: int, pairs: int, work: float = WORK
) -> list[Batch]:
    """So many `pairs` of draws, or as many as the `work` allows. Each batch has its own queries.

    The seed is fixed, so that a prediction is the same in every run.
    """
    grid, rng = modes.grid, np.random.default_rng(0)
    field = len(grid.mass) * len(modes.values)
    each = 16 * field * (len(grid.fibre_stationary) + len(grid.signal_stationary) + queries / 2)
    pairs = max(_FEWEST_PAIRS, min(pairs, int(work / each)))
    count = min(pairs, max(_FEWEST_BATCHES, pairs * field // _FIELD))
    found = []
    for _ in range(count):
        sample = manifold.sample(queries, n_views, rng)
        expansion = Expansion(modes, coordinates(sample), np.float32)
        first, second = expansion.of_noise(rng, pairs // count)
        both = (_joined(first, first.times(-1)), _joined(second, second))
        found.append(Batch(sample, expansion, *both))
    return found


def _joined(first: Term, second: Term) -> Term:
    return Term(*map(np.concatenate, zip(first, second, strict=True)))
