"""From any vertices and faces to the triangles of one surface, or to the reason that there is none.

A message names a place by its coordinates, since joining vertices renumbers them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from manifolds._common import Array, check_unmasked

MAX_FACES = 300_000
_SAME = 3e-7  # of the mesh's size: a little over what single precision does to a vertex
_FLAT = 1e-9  # 1 - cosine, between two faces that lie on each other
_REPAIRS = 20


class Surface(NamedTuple):
    vertices: Array
    faces: np.ndarray
    has_boundary: bool


def as_surface(vertices: ArrayLike, faces: ArrayLike) -> Surface:
    """Equal vertices are joined, as across a texture's seam. Unused ones are dropped, and so are
    triangles with no area."""
    points, triangles = _checked_arrays(vertices, faces)
    points, triangles = _joined(points, triangles)
    triangles = _without_slivers(points, triangles)
    if not len(triangles):
        raise ValueError("the mesh has no area: each face is a point or a line")
    used, triangles = np.unique(triangles, return_inverse=True)
    points, triangles = points[used], triangles.reshape(-1, 3)
    first, second = _shared_edges(points, triangles)
    if (pieces := _components(len(triangles), first // 3, second // 3).max() + 1) > 1:
        raise ValueError(f"the mesh has {pieces} pieces that share no edge; keep one")
    _check_pinches(points, triangles, first, second)
    _check_folds(points, triangles, first, second)
    return Surface(points, triangles, has_boundary=2 * len(first) < triangles.size)


def check_face_count(count: int) -> None:
    if count > MAX_FACES:
        raise ValueError(f"the mesh has over {MAX_FACES:,} triangles, the limit; simplify it")


def areas(corners: Array) -> Array:
    """Of triangles (F, 3, 3)."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.linalg.norm(normals, axis=1) / 2


def edge_lengths(corners: Array) -> Array:
    """(F, 3): from each corner to the next."""
    return np.linalg.norm(corners - np.roll(corners, -1, axis=1), axis=2)


def _checked_arrays(vertices: ArrayLike, faces: ArrayLike) -> tuple[Array, np.ndarray]:
    check_unmasked("vertices", vertices)
    points = np.array(vertices, dtype=float)
    polygons = faces if isinstance(faces, list | tuple) else np.atleast_1d(faces)
    if not len(polygons):
        raise ValueError("the mesh has no faces; to embed a cloud of points, use DiffusionMaps")
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise ValueError(f"vertices must have the shape (V, 3) or (V, 2), got {points.shape}")
    check_face_count(len(polygons))
    check_face_count(len(triangles := _fans(polygons)))
    if not (finite := np.isfinite(points).all(axis=1)).all():
        raise ValueError(f"a vertex is NaN or infinite: {_shown(points[finite.argmin()])}")
    if (wrong := triangles[~np.isin(triangles, np.arange(len(points)))]).size:
        raise ValueError(
            f"faces must hold indices of vertices, from 0 to {len(points) - 1}; one is {wrong[0]}"
        )
    return np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), triangles.astype(np.int64)


def _fans(polygons: np.ndarray | list | tuple) -> np.ndarray:
    if np.ndim(polygons[0]) != 1 or min(map(len, polygons)) < 3:
        raise ValueError("faces must list three or more indices of vertices for each face")
    if isinstance(polygons, np.ndarray) and polygons.shape[1:] == (3,):
        return polygons
    return np.array([(x[0], x[k - 1], x[k]) for x in polygons for k in range(2, len(x))])


def _joined(points: Array, triangles: np.ndarray) -> tuple[Array, np.ndarray]:
    used, triangles = np.unique(triangles, return_inverse=True)
    points, same = np.unique(points[used], axis=0, return_inverse=True)
    near = KDTree(points).query_pairs(_SAME * np.ptp(points, axis=0).max(), output_type="ndarray")
    groups = _components(len(points), *near.T)
    triangles = groups[same.ravel()][triangles].reshape(-1, 3)
    is_triangle = np.all(triangles != np.roll(triangles, 1, axis=1), axis=1)
    return points[np.unique(groups, return_index=True)[1]], triangles[is_triangle].astype(np.int64)


def _without_slivers(points: Array, triangles: np.ndarray) -> np.ndarray:
    """A triangle whose corners lie on a line gives way to its neighbour across the longest edge,
    which is cut in two at the middle corner. The surface stays as it is."""
    least = _SAME / 2 * np.ptp(points, axis=0).max()
    for _ in range(_REPAIRS):
        lengths = edge_lengths(points[triangles])
        heights = 2 * areas(points[triangles]) / lengths.max(axis=1, initial=0)
        if not (slivers := np.flatnonzero(heights < least)).size:
            return triangles
        faces_at = coo_array(
            (np.ones(triangles.size), (triangles.ravel(), np.arange(triangles.size) // 3))
        ).tolil()
        changed: set[int] = set()
        dropped = []
        for sliver in slivers:
            start, stop, middle = np.roll(triangles[sliver], -lengths[sliver].argmax())
            on_edge = set(faces_at.rows[start]) & set(faces_at.rows[stop])
            if on_edge & changed:
                continue
            changed |= on_edge
            if len(on_edge) == 1:
                dropped.append(sliver)
                continue
            other = min(on_edge - {sliver})
            far = triangles[other].sum() - start - stop
            triangles[[sliver, other]] = (start, middle, far), (middle, stop, far)
        triangles = np.delete(triangles, dropped, axis=0)
        triangles = triangles[np.all(triangles != np.roll(triangles, 1, axis=1), axis=1)]
    raise ValueError("some faces of the mesh have no area; remove them")


def _next(corners: np.ndarray) -> np.ndarray:
    """Corner k of face f has the number 3f + k, and so has the edge from it to the next."""
    return corners - corners % 3 + (corners + 1) % 3


def _shared_edges(points: Array, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of edges that are one."""
    ends = np.sort([triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()], axis=0)
    keys = ends[0] * len(points) + ends[1]
    order = np.argsort(keys, kind="stable")
    repeats = np.diff(keys[order]) == 0
    if (crowded := order[:-2][repeats[1:] & repeats[:-1]]).size:
        start, stop = map(_shown, points[ends[:, crowded[0]]])
        raise ValueError(
            f"the edge from {start} to {stop} lies in {np.sum(keys == keys[crowded[0]])} faces; on "
            "a surface an edge lies in at most two"
        )
    return order[:-1][repeats], order[1:][repeats]


def _check_pinches(
    points: Array, triangles: np.ndarray, first: np.ndarray, second: np.ndarray
) -> None:
    """The faces around a vertex must form one fan."""
    vertex_at = triangles.ravel()
    agree = vertex_at[first] == vertex_at[second]
    across = np.r_[np.where(agree, second, _next(second)), np.where(agree, _next(second), second)]
    fans = _components(triangles.size, np.r_[first, _next(first)], across)
    counts = np.bincount(vertex_at[np.unique(fans, return_index=True)[1]])
    if counts.max() > 1:
        raise ValueError(
            f"the mesh is pinched at the vertex {_shown(points[counts.argmax()])}: "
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
            f"two faces lie on each other near {_shown(start[cosines.argmax()])}. Remove a face "
            "that is listed twice, or cut a polygon that is not convex into triangles"
        )


def _components(size: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    links = coo_array((np.ones(len(first)), (first, second)), shape=(size, size))
    return connected_components(links, directed=False)[1]


def _shown(point: Array) -> str:
    return f"({', '.join(f'{each:.6g}' for each in point)})"
