"""A box of parameters, with the ways in which its faces are joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.geometry._bases import gauss_legendre


class Seam(NamedTuple):
    """Each point s of one face is the same point of the manifold as `matrix` s + `shift`.

    Both are in shares of the box's sides. The face is the `end`, 0 or 1, of a `side`. A seam that
    `collapses` takes a whole line of the face to one of its points, as at a pole. Any other glues
    the face to another, or to itself.
    """

    side: int
    end: int
    matrix: Array
    shift: Array
    collapses: bool = False

    def partners(self, shares: Array) -> Array:
        return shares @ self.matrix.T + self.shift


@dataclass(frozen=True, eq=False)
class Box:
    """A `periodic` side closes straight, and a `twisted` one through the seam at its high end."""

    low: Array
    high: Array
    periodic: np.ndarray
    twisted: tuple[int, ...] = ()
    seams: tuple[Seam, ...] = ()

    @classmethod
    def checked(cls, bounds: Any, periodic: Any) -> "Box":
        low, high = _checked_bounds(bounds).T
        closes = np.zeros(len(low), bool) if periodic is None else np.asarray(periodic)
        if closes.shape != low.shape or closes.dtype != bool:
            raise ValueError(
                f"periodic must list True or False for each of the {len(low)} sides, "
                f"got periodic={periodic!r}"
            )
        return cls(low, high, closes)

    @property
    def span(self) -> Array:
        return self.high - self.low

    @property
    def dim(self) -> int:
        return len(self.low)

    @property
    def has_boundary(self) -> bool:
        joined = {(seam.side, seam.end) for seam in self.seams}
        return len(joined) < 2 * np.sum(~self.periodic)

    def closing(self, side: int) -> Seam | None:
        """The seam that glues the high end of a side to its low end."""
        own = (x for x in self.seams if (x.side, x.end) == (side, 1) and not x.collapses)
        return next((x for x in own if abs(x.partners(np.full(self.dim, 0.5))[side]) < 1e-6), None)

    def at(self, shares: Array) -> Array:
        """The parameters that lie these shares of the way along each side."""
        return self.wrapped(self.low + self.span * shares)

    def wrapped(self, u: Array) -> Array:
        around = np.where(self.periodic, self.low + (u - self.low) % self.span, u)
        return np.clip(around, self.low, self.high)

    def inside(self, u: Array) -> Array:
        """The same points of the manifold, by parameters within the box."""
        for side in self.twisted:
            shares = np.column_stack([(u - self.low) / self.span, np.ones(len(u))])
            turns = np.where(shares[:, side] == 1, 0, np.floor(shares[:, side]))
            for count in np.unique(turns[turns != 0]):
                back = np.linalg.matrix_power(self._one_turn_back(side), int(count))
                moved = self.low + self.span * (shares @ back.T)[:, :-1]
                u = np.where((turns == count)[:, None], moved, u)
        return self.wrapped(u)

    def contains(self, u: Array) -> bool:
        """With room for a finite difference at each face."""
        has_ends = ~self.periodic
        has_ends[list(self.twisted)] = False
        return bool(np.all(np.abs((u - self.low) / self.span - 0.5)[:, has_ends] <= 0.501))

    def axis(self, side: int, count: int) -> tuple[Array, Array]:
        """Nodes and weights along one side."""
        if self.periodic[side]:
            step = self.span[side] / count
            return self.low[side] + step * np.arange(count), np.full(count, step)
        return gauss_legendre(count, self.low[side], self.high[side])

    def rule(self, counts: Sequence[int] | np.ndarray) -> tuple[Array, Array]:
        """Nodes (N, d) and weights (N,) for ∫ · du."""
        nodes, weights = zip(*(self.axis(i, int(n)) for i, n in enumerate(counts)), strict=True)
        return grid(nodes), reduce(np.multiply.outer, weights).ravel()

    def face(self, side: int, end: int, count: int) -> Array:
        """A grid on one face, in shares, with `count` nodes along each of its sides. They crowd
        towards the edges, as a polynomial needs."""
        even = (np.arange(count) + 0.5) / count
        axes = [even if each else np.sin(np.pi / 2 * even) ** 2 for each in self.periodic]
        return grid([*axes[:side], np.array([float(end)]), *axes[side + 1 :]])

    def _one_turn_back(self, side: int) -> Array:
        """The affine map of shares that takes the box's next copy along a side onto the box."""
        seam, turn = self.closing(side), np.eye(self.dim + 1)
        assert seam
        turn[:-1, :-1], turn[:-1, -1] = seam.matrix, seam.shift
        turn[side, side], turn[side, -1] = 1, -1
        return turn


def grid(axes: Sequence[Array]) -> Array:
    """All combinations, (N, d), with the last side running fastest."""
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def shown(u: Array) -> str:
    return f"u = ({', '.join(f'{each:.4g}' for each in u)})"


def _checked_bounds(bounds: Any) -> Array:
    try:
        array = np.asarray(bounds, dtype=float)
    except (TypeError, ValueError):
        array = np.empty(0)
    paired = array.ndim == 2 and array.shape[1] == 2 and len(array)
    if not (paired and np.isfinite(array).all() and np.all(array[:, 0] < array[:, 1])):
        raise ValueError(
            f"bounds must list a finite (low, high) with low < high for each side, as in "
            f"[(0, 1)]; got bounds={bounds!r}"
        )
    return array
