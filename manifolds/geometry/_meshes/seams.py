"""Twin vertices, which lie at one place: the two sides of a seam, or the lips of a slit.

Only the ends of two free edges that lie on each other are joined. So sheets that merely touch
at a point stay apart.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from manifolds._common import Array
from manifolds.geometry._meshes.polygons import Polygons

SAME = 3e-7  # of the mesh's size: a little over what single precision does to a vertex
_SAME_LOOK = 1e-3  # normals and texture coordinates are often written with four decimals


class Joined(NamedTuple):
    """With the numbers of pairs of twin edges that were joined, and that were left apart."""

    polygons: Polygons
    seams: int
    slits: int


def join(polygons: Polygons, join_twins: bool | str) -> Joined:
    """A vertex that is joined to others gives way to the first of them."""
    places = _places(polygons)
    polygons = _without_short_edges(polygons, places)
    corners, after = polygons.corners, polygons.following
    first, second = equal_edges(corners, after)
    pieces = components(len(polygons.sizes), polygons.face_at[first], polygons.face_at[second])
    free = np.setdiff1d(np.arange(len(corners)), np.r_[first, second])
    one, other = equal_edges(places[corners], after, free)

    # The two corners at the start of each pair of twin edges, and the two at its end.
    agree = places[corners[one]] == places[corners[other]]
    here = np.stack([one, after[one]])
    there = np.where(agree, [other, after[other]], [after[other], other])
    is_seam = np.full(len(one), join_twins != "auto" and join_twins)
    if join_twins == "auto":
        is_seam |= pieces[polygons.face_at[one]] != pieces[polygons.face_at[other]]
        is_seam |= np.any(np.abs(polygons.looks[here] - polygons.looks[there]) > _SAME_LOOK, (0, 2))
        # A seam closes whole, as that along a tube does with those around its separate caps.
        chains = components(len(places), *places[corners[here]])[places[corners[one]]]
        is_seam = np.isin(chains, chains[is_seam])
    twins = corners[here[:, is_seam]].ravel(), corners[there[:, is_seam]].ravel()
    joined = replace(polygons, corners=_firsts(len(places), *twins)[corners])
    return Joined(joined, int(is_seam.sum()), int(np.sum(~is_seam)))


def components(size: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A label for each of so many nodes, which the links from `first` to `second` share."""
    links = coo_array((np.ones(len(first)), (first, second)), shape=(size, size))
    return connected_components(links, directed=False)[1].astype(np.int64)


def _firsts(size: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    labels = components(size, first, second)
    return np.unique(labels, return_index=True)[1][labels]


def _places(polygons: Polygons) -> np.ndarray:
    """A label for each vertex, which twins share."""
    used = np.unique(polygons.corners)
    distinct, same = np.unique(polygons.points[used], axis=0, return_inverse=True)
    near: Array = KDTree(distinct).query_pairs(
        SAME * np.ptp(distinct, axis=0).max(), output_type="ndarray"
    )
    places = np.zeros(len(polygons.points), np.int64)
    places[used] = components(len(distinct), *near.T)[same.ravel()]
    return places


def _without_short_edges(polygons: Polygons, places: np.ndarray) -> Polygons:
    """The ends of an edge with no length are one point of the surface, whatever the indices."""
    corners, ends = polygons.corners, polygons.corners[polygons.following]
    is_short = places[corners] == places[ends]
    sizes = np.bincount(polygons.face_at[~is_short], minlength=len(polygons.sizes))
    if not (kept := ~is_short & (sizes >= 3)[polygons.face_at]).any():
        raise ValueError("the mesh has no area: each face is a point or a line")
    corners = _firsts(len(places), corners[is_short], ends[is_short])[corners]
    return replace(
        polygons, corners=corners[kept], sizes=sizes[sizes >= 3], looks=polygons.looks[kept]
    )


def equal_edges(
    labels: np.ndarray, after: np.ndarray, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs that link all the edges whose ends have the same `labels`. An edge is named by the
    corner at its start."""
    edges = np.arange(len(labels)) if among is None else among
    low, high = np.sort([labels[edges], labels[after[edges]]], axis=0)
    keys = low * (labels.max() + 1) + high
    order = np.argsort(keys, kind="stable")
    repeats = np.diff(keys[order]) == 0
    return edges[order[:-1][repeats]], edges[order[1:][repeats]]
