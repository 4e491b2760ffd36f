"""From polygons to the triangles of one surface, or to the reason that there is none."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from manifolds._common import Array
from manifolds.geometry._meshes.polygons import Polygons, shown
from manifolds.geometry._meshes.seams import SAME, components, equal_edges, join

_FLAT = 1e-9  # 1 - cosine, between two faces that lie on each other
_REPAIRS = 20


class Surface(NamedTuple):
    vertices: Array
    faces: np.ndarray
    has_boundary: bool
    seams: int
    slits: int


def as_surface(polygons: Polygons, join_twins: bool | str) -> Surface:
    """Triangles with no area are dropped. Vertices keep their numbers, if they came with any."""
    polygons, seams, slits = join(polygons, join_twins)
    points, triangles = polygons.points, _without_slivers(polygons.points, polygons.triangles())
    if not len(triangles):
        raise ValueError("the mesh has no area: each face is a point or a line")
    if not polygons.has_indices:
        used, triangles = np.unique(triangles, return_inverse=True)
        points, triangles = points[used], triangles.reshape(-1, 3)
    first, second = _shared_edges(points, triangles)
    if (pieces := components(len(triangles), first // 3, second // 3).max() + 1) > 1:
        remedy = "keep one" if join_twins else "keep one, or let twin edges be joined"
        raise ValueError(f"the mesh has {pieces} pieces that share no edge; {remedy}")
    _check_pinches(points, triangles, first, second)
    _check_folds(points, triangles, first, second)
    return Surface(points, triangles, 2 * len(first) < triangles.size, seams, slits)


def areas(corners: Array) -> Array:
    """Of triangles (F, 3, 3)."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.linalg.norm(normals, axis=1) / 2


def edge_lengths(corners: Array) -> Array:
    """(F, 3): from each corner to the next."""
    return np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)


def _without_slivers(points: Array, triangles: np.ndarray) -> np.ndarray:
    """A triangle whose corners lie on a line gives way to its neighbour across the longest edge,
    which is cut in two at the middle corner. The surface stays as it is."""
    least = SAME / 2 * np.ptp(points[np.unique(triangles)], axis=0).max()
    for _ in range(_REPAIRS):
        triangles = triangles[np.all(triangles != np.roll(triangles, 1, axis=1), axis=1)]
        lengths = edge_lengths(points[triangles])
        heights = 2 * areas(points[triangles]) / lengths.max(axis=1, initial=0)
        if not (slivers := np.flatnonzero(heights < least)).size:
            return triangles
        faces_at = coo_array(
            (np.ones(triangles.size), (triangles.ravel(), np.arange(triangles.size) // 3))
        ).tolil()
        changed: set[int] = set()
        dropped = []
        for sliver in slivers[np.argsort(-lengths[slivers].max(axis=1), kind="stable")]:
            start, stop, middle = np.roll(triangles[sliver], -lengths[sliver].argmax())
            on_edge = set(faces_at.rows[start]) & set(faces_at.rows[stop])
            if sliver in changed or on_edge & changed:
                continue
            changed |= on_edge
            if len(on_edge) == 1:
                dropped.append(sliver)
                continue
            other = min(on_edge - {sliver})
            far = triangles[other].sum() - start - stop
            triangles[[sliver, other]] = (start, middle, far), (middle, stop, far)
        triangles = np.delete(triangles, dropped, axis=0)
    raise ValueError("some faces of the mesh have no area; remove them")


def _next(corners: np.ndarray) -> np.ndarray:
    """Corner k of face f has the number 3f + k, and so has the edge from it to the next."""
    return corners - corners % 3 + (corners + 1) % 3


def _shared_edges(points: Array, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of edges that are one."""
    vertex_at, after = triangles.ravel(), _next(np.arange(triangles.size))
    first, second = equal_edges(vertex_at, after)
    if (crowded := second[:-1][second[:-1] == first[1:]]).size:
        ends = np.sort([vertex_at[crowded[0]], vertex_at[after[crowded[0]]]])
        start, stop = map(shown, points[ends])
        count = np.sum(np.isin(triangles, ends).sum(axis=1) == 2)
        raise ValueError(
            f"the edge from {start} to {stop} lies in {count} faces; on a surface an edge lies in "
            "at most two"
        )
    return first, second


def _check_pinches(
    points: Array, triangles: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    """The faces around a vertex must form one fan."""
    vertex_at = triangles.ravel()
    agree = vertex_at[first] == vertex_at[second]
    across = np.r_[np.where(agree, second, _next(second)), np.where(agree, _next(second), second)]
    fans = components(triangles.size, np.r_[first, _next(first)], across)
    counts = np.bincount(vertex_at[np.unique(fans, return_index=True)[1]])
    if counts.max() > 1:
        raise ValueError(
            f"the mesh is pinched at the vertex {shown(points[counts.argmax()])}: "
            f"{counts.max()} sheets touch there, so it is no surface"
        )


def _check_folds(
    points: Array, triangles: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    corners = points[triangles.ravel()]
    start, edge = corners[first], corners[_next(first)] - corners[first]
    normals = [np.cross(edge, corners[_next(_next(each))] - start) for each in (first, second)]
    cosines = np.sum(normals[0] * normals[1], axis=1) / np.linalg.norm(normals, axis=2).prod(axis=0)
    if cosines.max(initial=0) > 1 - _FLAT:
        raise ValueError(
            f"two faces lie on each other near {shown(start[cosines.argmax()])}. Remove a face "
            "that is listed twice, or mend one whose outline crosses itself"
        )
