"""Faces with any numbers of corners, as a file or a user gives them, and their triangles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, as_real, check_unmasked

MAX_FACES = 300_000
MAX_CORNERS = 5000  # of a concave polygon, which then takes seconds to cut
_TINY = 1e-10  # of a polygon's size or area: over rounding, and under any feature


@dataclass(frozen=True)
class Polygons:
    """`corners` holds indices of `points`, face after face, and `sizes` their number in each.

    `looks` has a row for each corner, with its texture coordinates and normal if there are any.
    If the format has no indices, each corner has a point of its own.
    """

    points: Array
    corners: np.ndarray
    sizes: np.ndarray
    looks: Array
    has_indices: bool = True

    @classmethod
    def of(cls, vertices: ArrayLike, faces: ArrayLike, looks: Array | None = None) -> "Polygons":
        """Checked. Here `looks` has a row for each vertex."""
        check_unmasked("vertices", vertices)
        listed = faces if isinstance(faces, list | tuple) else np.atleast_1d(faces)
        check_face_count(len(listed))
        if np.ndim(listed[0]) != 1:
            raise ValueError("faces must list three or more indices of vertices for each face")
        return cls.from_corners(vertices, np.concatenate(listed), list(map(len, listed)), looks)

    @classmethod
    def from_corners(
        cls, vertices: ArrayLike, corners: np.ndarray, sizes: ArrayLike, looks: Array | None = None
    ) -> "Polygons":
        points, sizes = as_real("vertices", vertices), np.asarray(sizes, dtype=np.int64)
        check_face_count(len(sizes))
        if points.ndim != 2 or points.shape[1] not in (2, 3):
            raise ValueError(f"vertices must have the shape (V, 3) or (V, 2), got {points.shape}")
        if sizes.min() < 3:
            raise ValueError("faces must list three or more indices of vertices for each face")
        check_face_count(int(np.sum(sizes - 2)))
        if not (finite := np.isfinite(points).all(axis=1)).all():
            raise ValueError(f"a vertex is NaN or infinite: {shown(points[finite.argmin()])}")
        if (wrong := corners[~np.isin(corners, np.arange(len(points)))]).size:
            raise ValueError(
                f"faces must hold indices of vertices, from 0 to {len(points) - 1}; one is "
                f"{wrong[0]}"
            )
        corners, looks = corners.astype(np.int64), points[:, :0] if looks is None else looks
        return cls(
            np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), corners, sizes, looks[corners]
        )

    @cached_property
    def starts(self) -> np.ndarray:
        """The place of each face's first corner."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def face_at(self) -> np.ndarray:
        """The face of each corner."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def following(self) -> np.ndarray:
        """The place of the next corner around the same face."""
        places = np.arange(1, len(self.corners) + 1)
        places[self.starts + self.sizes - 1] = self.starts
        return places

    def triangles(self) -> np.ndarray:
        """A fan from each face's first corner, unless part of that would face backwards."""
        found, owners = [], []
        for size in np.unique(self.sizes):
            faces = np.flatnonzero(self.sizes == size)
            indices = self.corners[self.starts[faces, None] + np.arange(size)]
            spokes = self.points[indices] - self.points[indices[:, :1]]
            parts = np.cross(spokes[:, 1:-1], spokes[:, 2:])
            normals = parts.sum(axis=1)
            facing = np.einsum("fkx,fx->fk", parts, normals)
            cuts = np.tile([(0, k - 1, k) for k in range(2, size)], (len(faces), 1, 1))
            for row in np.flatnonzero(facing.min(axis=1) < -_TINY * facing.sum(axis=1)):
                cuts[row] = _ears(self.points[indices[row]], normals[row])
            found.append(np.take_along_axis(indices[:, None], cuts, axis=2).reshape(-1, 3))
            owners.append(np.repeat(faces, size - 2))
        return np.vstack(found)[np.argsort(np.concatenate(owners), kind="stable")]


def check_face_count(count: int) -> None:
    if count < 1:
        raise ValueError("the mesh has no faces; to embed a cloud of points, use DiffusionMaps")
    if count > MAX_FACES:
        raise ValueError(f"the mesh has over {MAX_FACES:,} triangles, the limit; simplify it")


def shown(point: Array) -> str:
    """A message names a place by its coordinates, as formats count their vertices differently."""
    return f"({', '.join(f'{each:.6g}' for each in point)})"


def _ears(outline: Array, normal: Array) -> np.ndarray:
    """The triangles of a concave polygon, seen from the side on which it runs anticlockwise."""
    from igl.predicates import ear_clipping

    if len(outline) > MAX_CORNERS:
        raise ValueError(
            f"the concave face at {shown(outline[0])} has over {MAX_CORNERS:,} corners, the limit; "
            "cut it into triangles"
        )
    across = np.linalg.svd(normal[None])[2][1]
    flat = (outline - outline[0]) @ (
        across + 1j * np.cross(normal / np.linalg.norm(normal), across)
    )
    # A face with a hole comes back along the edge by which it reached that. The library wants an
    # outline that never touches itself, so the corners that repeat are moved a hair inwards.
    _, same, counts = np.unique(flat, return_inverse=True, return_counts=True)
    ahead = np.sign(np.roll(flat, -1) - flat)
    flat += (counts[same] > 1) * _TINY * np.abs(flat).max() * 1j * (ahead + np.roll(ahead, 1))
    is_simple, cuts = ear_clipping(np.column_stack([flat.real, flat.imag]))
    if not is_simple:
        raise ValueError(f"the outline of the face at {shown(outline[0])} crosses itself")
    return cuts
