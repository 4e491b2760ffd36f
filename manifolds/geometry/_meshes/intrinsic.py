"""Well-shaped triangles on a polyhedral surface, whatever the shapes of its own faces.

An edge here is a straight path within the surface, which may cross its creases, so a triangle is
known by its lengths alone (Bobenko and Springborn, arXiv math/0503219). Flips make the triangles
Delaunay's, and splits make them small; neither changes the surface. libigl flips too, but does not
say in which new triangle a point lies, and an eigenfunction needs that.
"""

import heapq
import math

import numpy as np

from manifolds._common import Array

_OVER_STRAIGHT = 1e-6  # radians by which two facing angles must exceed π, lest flips go in circles


class Triangulation:
    """Side k of a face runs from its corner k to the next. A face has three distinct vertices, but
    two edges may have the same ends. A face that is flipped or split keeps its number, and leaves
    a note of the two that replace it."""

    def __init__(self, vertices: Array, faces: np.ndarray) -> None:
        self.n_vertices = size = len(vertices)
        low, high = np.sort([faces, np.roll(faces, -1, axis=1)], axis=0)
        keys, edges = np.unique(low * size + high, return_inverse=True)
        spans = vertices[keys // size] - vertices[keys % size]
        self._lengths: list[float] = np.linalg.norm(spans, axis=1).tolist()
        self._corners: list[list[int]] = []
        self._sides: list[list[int]] = []
        self._beside: list[list[int]] = [[] for _ in keys]
        # For each replaced face: the ends of the edge that went, the face at each, and two shares.
        self._replaced: dict[int, tuple[int, int, int, int, float, float]] = {}
        for corners, sides in zip(faces.tolist(), edges.reshape(-1, 3).tolist(), strict=True):
            self._add(corners, sides)
        self._flip_from(list(range(len(keys))))

    def __len__(self) -> int:
        return len(self._corners) - len(self._replaced)

    def arrays(self) -> tuple[np.ndarray, np.ndarray, Array]:
        """The corners, the sides and the sides' lengths (F, 3) of the present faces."""
        present = self._present()
        sides = np.array(self._sides)[present]
        return np.array(self._corners)[present], sides, np.array(self._lengths)[sides]

    def refine(self, longest: float, at_vertices: dict[int, float], most: int) -> None:
        """Split edges, longest first, until none exceeds `longest` or the length that is allowed at
        one of its ends, or until there are `most` faces."""
        waiting = [(-length, edge) for edge, length in enumerate(self._lengths)]
        heapq.heapify(waiting)
        while waiting and len(self) < most:
            negative, edge = heapq.heappop(waiting)
            if -negative != self._lengths[edge]:
                continue
            if share := self._split_at(edge, longest, at_vertices):
                for changed in self._flip_from(self._split(edge, share)):
                    heapq.heappush(waiting, (-self._lengths[changed], changed))

    def history(self) -> "History":
        return History(np.array(self._corners), self._present(), self._replaced)

    def _present(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self._corners)), list(self._replaced))

    def _add(self, corners: list[int], sides: list[int]) -> int:
        face = len(self._corners)
        self._corners.append(corners)
        self._sides.append(sides)
        for edge in sides:
            self._beside[edge].append(face)
        return face

    def _remove(self, face: int) -> None:
        for edge in self._sides[face]:
            self._beside[edge].remove(face)

    def _new_edge(self, length: float) -> int:
        self._lengths.append(length)
        self._beside.append([])
        return len(self._lengths) - 1

    def _ends(self, edge: int) -> tuple[int, int]:
        face = self._beside[edge][0]
        k = self._sides[face].index(edge)
        return self._corners[face][k], self._corners[face][k - 2]

    def _wing(self, face: int, edge: int, start: int) -> tuple[int, int, int, float, float]:
        """The corner that faces the edge, its edges to the `start` of that and to the end, and its
        place along the edge and away from it."""
        corners, sides = self._corners[face], self._sides[face]
        k = sides.index(edge)
        near, far = (sides[k - 1], sides[k - 2])[:: 1 if corners[k] == start else -1]
        base, to_start, to_end = self._lengths[edge], self._lengths[near], self._lengths[far]
        along = (base + (to_start - to_end) * (to_start + to_end) / base) / 2
        return corners[k - 1], near, far, along, 2 * _area(base, to_start, to_end) / base

    def _flip_from(self, waiting: list[int]) -> set[int]:
        """Flip these edges and those around them, as far as needed. Gives all that it looked at."""
        seen = set()
        while waiting:
            seen.add(edge := waiting.pop())
            if len(self._beside[edge]) == 2:
                waiting += self._flip(edge)
        return seen

    def _flip(self, edge: int) -> list[int]:
        """Only if the angles that face the edge exceed π. Gives the edges around it, or none."""
        (start, end), (left, right), base = (
            self._ends(edge),
            self._beside[edge],
            self._lengths[edge],
        )
        top, top_near, top_far, x, y = self._wing(left, edge, start)
        low, low_near, low_far, u, v = self._wing(right, edge, start)
        if top == low or _facing(base, x, y) + _facing(base, u, v) < math.pi + _OVER_STRAIGHT:
            return []
        to_low = y / (y + v)  # where the new edge crosses the old one, as a share of each
        to_end = min(max((x + to_low * (u - x)) / base, 1e-15), 1 - 1e-15)
        self._remove(left)
        self._remove(right)
        self._lengths[edge] = math.hypot(u - x, y + v)
        at_start = self._add([start, low, top], [low_near, edge, top_near])
        at_end = self._add([end, low, top], [low_far, edge, top_far])
        self._replaced[left] = self._replaced[right] = start, end, at_start, at_end, to_end, to_low
        return [top_near, top_far, low_near, low_far]

    def _split_at(self, edge: int, longest: float, at_vertices: dict[int, float]) -> float:
        """The share of the edge at which to split it, or 0."""
        (start, end), base = self._ends(edge), self._lengths[edge]
        if base > min(longest, at_vertices.get(start, longest), at_vertices.get(end, longest)):
            return 0.5
        # No flip mends a flat face on the boundary, whose circle is far wider than the face is.
        if len(self._beside[edge]) == 1:
            *_, along, away = self._wing(self._beside[edge][0], edge, start)
            if along * (base - along) - away**2 > 2 * away * longest:
                return along / base
        return 0.0

    def _split(self, edge: int, share: float) -> list[int]:
        """Gives the edges of the new faces."""
        (start, end), base, middle = self._ends(edge), self._lengths[edge], self.n_vertices
        wings = {face: self._wing(face, edge, start) for face in self._beside[edge]}
        self.n_vertices += 1
        self._lengths[edge] = share * base
        rest = self._new_edge((1 - share) * base)
        changed = [edge, rest]
        for face, (apex, near, far, along, away) in wings.items():
            self._remove(face)
            across = self._new_edge(math.hypot(along - share * base, away))
            at_start = self._add([start, middle, apex], [edge, across, near])
            at_end = self._add([end, middle, apex], [rest, across, far])
            self._replaced[face] = start, end, at_start, at_end, share, 1.0
            changed += [across, near, far]
        return changed


class History:
    """Follows points through the flips and the splits."""

    def __init__(self, corners: np.ndarray, present: np.ndarray, replaced: dict) -> None:
        self._corners, self._places = corners, np.full(len(corners), -1)
        self._places[present] = np.arange(len(present))
        notes = np.zeros((len(corners), 6))
        notes[list(replaced)] = np.reshape(list(replaced.values()), (-1, 6))
        self._ends, self._heirs = notes[:, :2].astype(int), notes[:, 2:4].astype(int)
        self._shares = notes[:, 4:]

    def locate(self, faces: np.ndarray, weights: Array) -> tuple[np.ndarray, Array]:
        """From points' first faces and the `weights` of those faces' corners, to the last ones.

        An edge is crossed at a point that is a known mean of its own ends, and of the second and
        third corner of each new face. That gives the end which a new face lacks by its corners.
        """
        faces, weights = faces.copy(), weights.copy()
        moving = np.arange(len(faces))
        while (moving := moving[self._places[faces[moving]] < 0]).size:
            old, rows = faces[moving], np.arange(len(moving))
            corners, (to_end, to_second) = self._corners[old], self._shares[old].T
            is_end = corners[:, None, :] == self._ends[old][:, :, None]
            at_ends = np.sum(weights[moving, None] * is_end, axis=2)
            parts = np.column_stack([1 - to_end, to_end])
            side = np.argmax(at_ends / parts, axis=1)
            crossing = at_ends[rows, 1 - side] / parts[rows, 1 - side]
            faces[moving] = self._heirs[old, side]
            apex = np.argmin(is_end.any(axis=1), axis=1)
            is_apex = self._corners[faces[moving]] == corners[rows, apex, None]
            shifts = np.column_stack([-parts[rows, side], to_second, 1 - to_second])
            weights[moving] = weights[moving, apex, None] * is_apex + crossing[:, None] * shifts
            weights[moving, 0] += at_ends[rows, side]
        return self._places[faces], weights


def areas_from(lengths: Array) -> Array:
    """Of triangles (F, 3)."""
    return np.array([_area(*each) for each in lengths.tolist()])


def _area(*lengths: float) -> float:
    """Kahan's form of Heron's formula, which stays accurate for a sliver. It is never quite 0."""
    c, b, a = sorted(lengths)
    excess = max(c - (a - b), 1e-16 * c)
    return math.sqrt((a + (b + c)) * excess * (c + (a - b)) * (a + (b - c))) / 4


def _facing(base: float, along: float, away: float) -> float:
    """The angle under which an edge is seen from a place beside it."""
    return math.atan2(along, away) + math.atan2(base - along, away)
