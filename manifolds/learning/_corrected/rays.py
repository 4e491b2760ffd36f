"""The Voronoi cell of a point among its neighbours, measured along rays, in any dimension.

A ray ends at the first plane that lies halfway to a neighbour, or where it leaves the neighbours'
convex hull. The rays that end on one face span a cone, and the cones' volumes sum to the cell's.
"""

from functools import cache
from itertools import permutations, product

import numpy as np
from scipy.special import ndtri
from scipy.stats import qmc

from manifolds._common import Array
from manifolds._compiling import compiled

RAYS = {1: 2, 2: 192, 3: 384, 4: 1536}  # in each dimension; each a multiple of a cube's symmetries


@cache
def directions(dimension: int) -> Array:
    """(d, rays), spread evenly. They have the symmetries of a cube, so that on a grid it does not
    matter which of the nearest neighbours the axes are laid along."""
    count = RAYS[dimension]
    if dimension <= 2:
        angles = (np.arange(count) + (dimension - 1) / 2) * 2 * np.pi / count
        return np.array([np.cos(angles), np.sin(angles)])[:dimension]
    signs = np.array(list(product((1, -1), repeat=dimension)))
    orders = list(permutations(range(dimension)))
    drawn = np.abs(ndtri(qmc.Halton(dimension, scramble=False).random(4097)[1:])) + 1e-9
    drawn = np.sort(drawn / np.linalg.norm(drawn, axis=1, keepdims=True))
    seeds = drawn[: count // len(signs) // len(orders)]
    for _ in range(30):  # Lloyd's iteration, among the directions whose coordinates ascend
        nearest = np.argmax(drawn @ seeds.T, axis=1)
        seeds = np.array([drawn[nearest == k].sum(axis=0) for k in range(len(seeds))])
        seeds /= np.linalg.norm(seeds, axis=1, keepdims=True)
    return np.ascontiguousarray(
        (seeds[:, orders, None] * signs.T).swapaxes(2, 3).reshape(-1, dimension).T
    )


def aligned(places: Array) -> Array:
    """`places` (·, k, d) in axes laid along the nearest neighbours, which turn with the data."""
    rest, squares = places, np.sum(places**2, axis=2)
    found, rows = np.empty_like(places), np.arange(len(places))
    for k in range(places.shape[2]):
        left = np.sum(rest**2, axis=2)
        is_apart = left > 0.3 * squares  # no angle on a square or hexagonal grid lies near this
        axis = rest[
            rows, np.where(is_apart.any(axis=1), is_apart.argmax(axis=1), left.argmax(axis=1))
        ]
        axis /= np.maximum(np.linalg.norm(axis, axis=1, keepdims=True), 1e-300)
        along = rest @ axis[..., None]
        found[..., k], rest = along[..., 0], rest - along * axis[:, None]
    return found


@compiled(fastmath=True)
def cones(places: Array, rays: Array, margins: Array, grid_margin: float) -> Array:
    """For each point, the mean over all rays of length^d, split by the neighbour at whose face a
    ray ends. The last column is for the hull, which lies `margins` beyond the neighbours. Across
    the axes, where a grid has its edges, it lies `grid_margin` steps beyond them at most. A
    neighbour at the place 0 does not count."""
    points, listed, dimension = places.shape
    count = rays.shape[1]
    found, normal, along = np.zeros((points, listed + 1)), np.empty(dimension), np.empty(count)
    # For each ray: one over its length, where it ends, and how far the neighbours reach along it.
    shortness, ends, support = np.empty(count), np.empty(count, np.int64), np.empty(count)
    for i in range(points):
        shortness[:], ends[:], support[:] = 0.0, listed, 0.0
        closest, margin = np.inf, margins[i]
        for j in range(listed):
            square = 0.0
            for k in range(dimension):
                square += places[i, j, k] ** 2
            if square > 0:
                closest = min(closest, square)
                _cut(places[i, j], square / 2, j, rays, along, shortness, ends)
                for r in range(count):
                    support[r] = max(support[r], along[r])
        least = shortness.min()
        for r in range(count):
            if (support[r] + margin) * least < 1:
                for k in range(dimension):
                    normal[k] = rays[k, r]
                _cut(normal, support[r] + margin, listed, rays, along, shortness, ends)
        for side in range(2 * dimension if dimension > 1 and closest < np.inf else 0):
            normal[:], reach = 0.0, 0.0
            normal[side // 2] = sign = 1 - 2 * (side % 2)
            for j in range(listed):
                reach = max(reach, sign * places[i, j, side // 2])
            reach += grid_margin * closest**0.5
            _cut(normal, reach, listed, rays, along, shortness, ends)
        for r in range(count):
            power = 1.0
            for _ in range(dimension):
                power *= shortness[r]
            found[i, ends[r]] += 1 / (power * count)
    return found


@compiled(fastmath=True)
def _cut(
    normal: Array,
    level: float,
    end: int,
    rays: Array,
    along: Array,
    shortness: Array,
    ends: np.ndarray,
) -> None:
    """End the rays at the plane normal · x = level. It leaves normal · ray in `along`."""
    for r in range(len(along)):
        along[r] = 0.0
    for k in range(len(normal)):
        for r in range(len(along)):
            along[r] += normal[k] * rays[k, r]
    scale = 1 / level
    for r in range(len(along)):
        is_nearer = along[r] * scale > shortness[r]
        shortness[r] = along[r] * scale if is_nearer else shortness[r]
        ends[r] = end if is_nearer else ends[r]
