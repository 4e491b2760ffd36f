"""The walk's leading modes, on the grid and at real samples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manifolds._common import Array, OutOfReach
from manifolds.convergence._exact.grid import Grid
from manifolds.geometry._base import Sample

_GAP, _SPARE = 0.1, 12
_WEIGHTS = 2**21  # held at once


class Placed(NamedTuple):
    """Some samples as the walk sees them. The first three are as in a `Grid`."""

    q: Array
    rate: Array
    balance: Array
    vectors: Array
    """(m, modes)."""
    kernel: Array
    """(m, nodes)."""


class Modes:
    """The first `count` eigenpairs of a grid's walk, the constant included.

    A perturbation mixes near eigenvalues, so more are kept, up to a gap. `index` is their place
    among all the grid's modes.
    """

    def __init__(self, grid: Grid, count: int) -> None:
        self.grid, self.count = grid, count
        order = np.argsort(-grid.values, kind="stable")[: count + _SPARE + 1]
        if len(order) <= count or grid.values[order[count - 1]] < 1e-3:
            raise OutOfReach(
                f"at bandwidth={grid.t:g} one step of the walk wipes out some of the first {count} "
                "modes; ask for fewer, or use a narrower bandwidth"
            )
        decay = 1 - grid.values[order]
        gaps = np.minimum(1 - decay[count - 1 : -1] / decay[count:], _GAP)
        self.index = order[: count + int(gaps.argmax())]
        self.values = grid.values[self.index]
        self.values[0] = 1.0
        picked = np.zeros((len(grid.values), len(self.index)))
        picked[self.index, np.arange(len(self.index))] = 1
        self.vectors = grid.combined(picked)
        self.vectors[:, 0] = 1.0

    @property
    def eigenvalues(self) -> Array:
        return self.grid.factor * (1 - self.values[: self.count]) / self.grid.t

    def place(self, samples: Array) -> Placed:
        """By Nyström's extension. `samples` are as `coordinates` gives them."""
        grid, kernel = self.grid, self.grid.kernel(samples)
        loads = np.column_stack([grid.mass, (grid.mass * grid.balance)[:, None] * self.vectors])
        sums = kernel @ loads
        q, rate = sums[:, 0], sums[:, 1]
        return Placed(q, rate, q**-grid.alpha, sums[:, 1:] / rate[:, None] / self.values, kernel)

    def in_blocks(self, samples: Array) -> Iterator[Placed]:
        blocks = 1 + len(samples) * len(self.grid.mass) // _WEIGHTS
        return map(self.place, np.array_split(samples, min(blocks, len(samples))))


def coordinates(sample: Sample) -> Array:
    """(m, n, coordinates of the whole manifold)."""
    m, n, _ = sample.nuisance.shape
    signal = np.broadcast_to(sample.signal[:, None], (m, n, sample.signal.shape[1]))
    return np.concatenate([signal, sample.nuisance], axis=2)
