"""Whether a formula sends two parameters to one point.

A shape that is covered twice, or that crosses itself, has a spectrum of its own that no estimator
can see, since the samples of both sheets lie together.
"""

import numpy as np
from scipy.ndimage import minimum_filter
from scipy.spatial.distance import cdist

from manifolds._common import Array
from manifolds.geometry._box import grid, shown
from manifolds.geometry._patch import Patch

_NODES, _PROBES, _STARTS, _ITERATIONS = 4096, 768, 600, 25
_SAME, _APART = 1e-8, 1e-3  # distances, relative to the shape's size
_STEP = 1e-7  # of the differences, relative to a side


def overlap(patch: Patch, margins: Array) -> str:
    """Words on two parameters with one image, or none. The `margins` (d, 2) are the shares of each
    side that are left out at its ends, where faces may be glued."""
    box = _UnitBox(patch, margins)
    first, second = _near_misses(box)
    if not len(first):
        return ""
    first, second = _drawn_together(box, first, second)
    point = box.positions(first)
    meet = np.linalg.norm(box.positions(second) - point, axis=1) < _SAME
    # Two parameters of one pole also meet, but all the way between them stays at that point.
    way = second - first
    way -= np.round(way) * patch.box.periodic
    detours = [box.positions(first + share * way) - point for share in (0.137, 0.391, 0.713)]
    found = np.flatnonzero(meet & (np.linalg.norm(detours, axis=2).max(axis=0) > _APART))
    if not len(found):
        return ""
    one, other = (shown(box.parameters(each[found[0]])) for each in (first, second))
    return f"is not one to one: {one} and {other} give the same point"


class _UnitBox:
    """The patch with sides of length 1, and an image of size 1."""

    def __init__(self, patch: Patch, margins: Array) -> None:
        self.patch, self.margins = patch, margins
        self.count = round(_NODES ** (1 / patch.dim))
        self.nodes = grid([(np.arange(self.count) + 0.5) / self.count] * patch.dim)
        self.size = np.ptp(patch.positions(self.parameters(self.nodes)), axis=0).max()

    def inside(self, shares: Array) -> Array:
        clipped = np.clip(shares, self.margins[:, 0], 1 - self.margins[:, 1])
        return np.where(self.patch.box.periodic, shares % 1, clipped)

    def parameters(self, shares: Array) -> Array:
        return self.patch.box.at(self.inside(shares))

    def positions(self, shares: Array) -> Array:
        return self.patch.positions(self.parameters(shares)) / self.size

    def tangents(self, shares: Array) -> Array:
        """(k, D, d), by a step towards the middle of each side."""
        here, steps = self.positions(shares), np.where(shares < 0.5, _STEP, -_STEP)
        moves = (steps * axis for axis in np.eye(self.patch.dim))
        return np.stack([self.positions(shares + x) - here for x in moves], axis=2) / steps[:, None]


def _near_misses(box: _UnitBox) -> tuple[Array, Array]:
    """Pairs of nodes where, seen from one, the shape comes back and is closest at the other."""
    points, dim = box.positions(box.nodes), box.patch.dim
    probes = np.random.default_rng(0).permutation(len(points))[:_PROBES]
    distances = cdist(points[probes], points).reshape(-1, *[box.count] * dim)
    modes = ["nearest", *("wrap" if each else "nearest" for each in box.patch.box.periodic)]
    is_least = distances == minimum_filter(distances, (1, *[3] * dim), mode=modes)
    rows, others = np.nonzero(is_least.reshape(len(probes), -1))
    rows, others = rows[probes[rows] != others], others[probes[rows] != others]
    # Half are the closest pairs. The rest are spread out, lest one narrow gap take them all.
    order = np.argsort(distances.reshape(len(probes), -1)[rows, others], kind="stable")
    half = _STARTS // 2
    chosen = np.r_[order[:half], order[half :: 1 + len(order) // half]]
    return box.nodes[probes[rows[chosen]]], box.nodes[others[chosen]]


def _drawn_together(box: _UnitBox, first: Array, second: Array) -> tuple[Array, Array]:
    """Levenberg and Marquardt's steps on the gap between each pair's images."""
    dim = box.patch.dim
    for _ in range(_ITERATIONS):
        gaps = (box.positions(first) - box.positions(second))[..., None]
        slopes = np.concatenate([box.tangents(first), -box.tangents(second)], axis=2)
        damping = (np.sum(gaps**2, axis=1)[..., None] + 1e-10) * np.eye(2 * dim)
        steps = np.linalg.solve(slopes.mT @ slopes + damping, slopes.mT @ gaps)[..., 0]
        first, second = box.inside(first - steps[:, :dim]), box.inside(second - steps[:, dim:])
    return first, second
