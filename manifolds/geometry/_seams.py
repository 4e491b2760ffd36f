"""How a formula joins the faces of its box: straight, with a twist, or by shrinking them.

Each join is guessed from the derivatives at one point of a face, as an affine map of the
parameters, and then confirmed on a grid over the whole face.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.ndimage import minimum_filter

from manifolds._common import Array
from manifolds.geometry._box import Box, Seam, grid, shown
from manifolds.geometry._patch import Patch

_SAME = 1e-7  # points this close, relative to the shape, are one point
_STILL = 1e-6  # a direction with this speed, relative to the shape, goes nowhere
_PROBE = np.array([0.3819660, 0.2928932, 0.4226497])  # no symmetry of a face holds it fixed
_STARTS, _STEPS = 4, 12  # of the search for a point's partner on another face


def with_seams(patch: Patch) -> Patch:
    """The same formula, on a box that knows how its faces are joined.

    It refuses a side that is marked periodic and does not close.
    """
    marked, faces = patch.box.periodic, _Faces(patch)
    straight = np.array([faces.gap(side) < _SAME for side in range(patch.dim)]) & marked
    for side in np.flatnonzero(straight).tolist():
        faces.check_smooth(side)
    faces.patch = replace(patch, box=replace(patch.box, periodic=straight))
    ends = list(product(np.flatnonzero(~straight).tolist(), (0, 1)))
    seams = [seam for face in ends for seam in faces.collapses(*face)]
    whole = [face for face in ends if face not in [(x.side, x.end) for x in seams]]
    glued = [seam for face in whole if (seam := faces.gluing(face, whole))]
    twisted = tuple(np.flatnonzero(marked & ~straight).tolist())
    box = replace(faces.patch.box, twisted=twisted, seams=(*seams, *glued))
    for side in twisted:
        if box.closing(side) is None:
            raise ValueError(
                f"side {side} is marked periodic but does not close, even with a twist: its ends "
                f"are {faces.gap(side):.2g} of the shape's size apart"
            )
    return replace(patch, box=box)


def check_marked(box: Box) -> None:
    """Ends that meet and are not marked show that the bounds or the marks are not as meant."""
    for side in range(box.dim):
        if side not in box.twisted and (seam := box.closing(side)):
            nodes = box.face(side, 1, 3)
            moves = np.delete(seam.partners(nodes) - nodes, side, axis=1)
            how = " with a twist, as on a Möbius strip" if np.any(np.abs(moves) > _STILL) else ""
            raise ValueError(
                f"the ends of side {side} meet{how}, so it has no boundary; mark it periodic"
            )


class _Faces:
    """All is in shares of the sides, and in units of the shape's size."""

    def __init__(self, patch: Patch) -> None:
        self.patch, self.nodes = patch, 65 if patch.dim < 3 else 25
        lattice = grid([np.linspace(0, 1, 2049 if patch.dim == 1 else self.nodes)] * patch.dim)
        self.size = np.ptp(patch.positions(patch.box.at(lattice)), axis=0).max()
        if not self.size:
            raise ValueError("the metric is degenerate: embed is constant")

    def gap(self, side: int) -> float:
        """Between the two ends of a side, point for point."""
        first, last = map(self.patch.positions, self._ends(side))
        return float(np.abs(first - last).max() / self.size)

    def check_smooth(self, side: int) -> None:
        first, last = map(self.patch.metric, self._ends(side))
        usual = max(np.abs(first).max(), (self.size / self.patch.box.span.max()) ** 2)
        if np.abs(first - last).max() > 1e-6 * usual:
            raise ValueError(
                f"side {side} is marked periodic but does not close smoothly: the metric jumps "
                "where its ends meet"
            )

    def collapses(self, side: int, end: int) -> Iterator[Seam]:
        """One for each direction in the face along which the formula stands still."""
        if self.patch.dim == 1:
            return
        probe, along = self._probe(side, end), np.delete(np.eye(self.patch.dim), side, axis=0)
        turn, speeds, _ = np.linalg.svd(along @ self._tangents(probe)[0], full_matrices=False)
        for direction in along if speeds[0] < _STILL else turn.T[speeds < _STILL] @ along:
            # Each point slides along the direction, until one of its parameters is at its lowest.
            slides = (
                np.outer(direction / direction[each], np.arange(len(direction)) == each)
                for each in np.flatnonzero(np.abs(direction) > _STILL)
            )
            seams = (Seam(side, end, np.eye(len(x)) - x, np.zeros(len(x)), True) for x in slides)
            if seam := next(filter(self._holds, seams), None):
                yield seam

    def gluing(self, face: tuple[int, int], others: list[tuple[int, int]]) -> Seam | None:
        """To one of the other faces, among which it may be itself."""
        probe = self._probe(*face)
        for other in others:
            if (partner := self._partner(probe, other)) is None:
                continue
            here, there = self._tangents(probe)[0], self._tangents(partner)[0]
            here[face[0]] = there[other[0]] = 0
            matrix = np.linalg.pinv(there.T) @ here.T
            if self._holds(seam := Seam(*face, matrix, (partner - probe @ matrix.T)[0])):
                return seam
            one, two = (shown(self.patch.box.at(each)[0]) for each in (probe, partner))
            raise ValueError(
                f"embed is not one to one: {one} and {two} give the same point. Faces of the box "
                "may be glued, but only whole, and by a flip, a shift or a swap of the parameters"
            )
        return None

    def _partner(self, probe: Array, face: tuple[int, int]) -> Array | None:
        """Another point, on a face, with the probe's position. Gauss and Newton's steps start
        wherever the face comes closest."""
        box, target = self.patch.box, self._positions(probe)
        nodes = box.face(*face, self.nodes)
        distances = np.linalg.norm(self._positions(nodes) - target, axis=1)
        on_grid = distances.reshape([self.nodes] * max(box.dim - 1, 0) or 1)
        least = np.flatnonzero(on_grid == minimum_filter(on_grid, 3, mode="nearest"))
        found = nodes[least[np.argsort(distances[least])[:_STARTS]]]
        for _ in range(_STEPS):
            tangents = self._tangents(found)
            tangents[:, face[0]] = 0
            misses = (target - self._positions(found))[:, None]
            found = (box.at(found + (misses @ np.linalg.pinv(tangents))[:, 0]) - box.low) / box.span
        meets = np.abs(self._positions(found) - target).max(axis=1) < _SAME
        found = found[meets & (np.abs(found - probe).max(axis=1) > 1e-3)]
        return found[:1] if len(found) else None

    def _holds(self, seam: Seam) -> bool:
        nodes = self.patch.box.face(seam.side, seam.end, self.nodes)
        misses = self._positions(nodes) - self._positions(seam.partners(nodes))
        return bool(np.abs(misses).max() < _SAME)

    def _ends(self, side: int) -> list[Array]:
        box = self.patch.box
        return [box.low + box.span * box.face(side, end, self.nodes) for end in (0, 1)]

    def _probe(self, side: int, end: int) -> Array:
        return np.where(np.arange(self.patch.dim) == side, end, _PROBE[None, : self.patch.dim])

    def _positions(self, shares: Array) -> Array:
        return self.patch.positions(self.patch.box.at(shares)) / self.size

    def _tangents(self, shares: Array) -> Array:
        box = self.patch.box
        return self.patch.tangents(box.at(shares)) * box.span[:, None] / self.size
