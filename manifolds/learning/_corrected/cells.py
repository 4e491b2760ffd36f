"""The Laplacian by finite volumes: a cell for each point, and a conductance for each face.

A face of area A between points at the distance h conducts A / h. That is exact for any linear
function, however the points lie. No heat flows through the hull, which is Neumann's condition.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import gamma, pi
from typing import NamedTuple

import numpy as np
from scipy import sparse

from manifolds._common import Array
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.lists import Lists, in_small_groups, lists_of
from manifolds.learning._corrected.rays import aligned, cones, directions
from manifolds.learning._corrected.tangents import Planes, laid_flat, planes_through
from manifolds.learning._health import MANY
from manifolds.learning._kernel.nearest import Index
from manifolds.learning._kernel.threads import in_threads
from manifolds.learning._progress import report

# In spacings of the points, how far the boundary lies beyond the hull of a random sample, and the
# standard error of that. On a curve it is one gap, and a spacing reads as two at an end. The others
# were set on a square, a disc and cubes; they fall as coarser rays overshoot the hull.
_MARGINS = {1: 0.5, 2: 0.22, 3: 0.1, 4: 0.05}
_MARGIN_ERRORS = {1: 0.25, 2: 0.06, 3: 0.06, 4: 0.06}
# In steps. A grid's boundary may pass through its last points, or half a step beyond them.
_GRID_MARGIN, _GRID_MARGIN_ERROR = 0.25, 0.15
_DEVIATION = 3  # of normal noise, over the lower quartile of its size
_CLOSEST = 0.01  # spacings; nearer points conduct no better, as more would only slow the solver
_NOISY = 0.05  # of the squared bend; on clean shapes, chance alone gave up to 0.03
_ENTRIES = 2**17  # of the offsets that one thread takes at a time


class _Faces(NamedTuple):
    """As each point sees them. A face has its two points, the volume of its cone, their distance,
    its conductance, and what a difference across it adds to the gradient. `volumes` are the
    cells'."""

    own: np.ndarray
    other: np.ndarray
    cones: Array
    lengths: Array
    conductances: Array
    slopes: Array
    volumes: Array


@dataclass(frozen=True)
class Cells:
    """Around the points of a `cloud`. A point of the volume 0 has turned out to be an outlier.

    `axes` (P, D, d) span the tangent planes, and each of the d matrices `slopes` takes a function
    to its derivative along one axis. `radii` are the distances to the last neighbours.
    `square_step` is the mean squared distance across a face, and `noise` the lower quartile of the
    squared distances by which the points were moved onto the manifold.
    """

    cloud: Cloud
    index: Index
    volumes: Array
    conductances: sparse.csr_array
    axes: Array
    slopes: list[sparse.csr_array]
    radii: Array
    square_step: float
    noise: float
    is_pushed: bool

    @classmethod
    def of(cls, cloud: Cloud, dimension: int, is_pushed: bool = False, sigma: float = 0) -> "Cells":
        """If it `is_pushed`, the boundary is moved outwards by its standard error. That counts the
        noise which has spread the points beyond it: as measured here, or the `sigma` known."""
        lists, planes, noise = _settled(lists_of(cloud, dimension), dimension)
        axes, roughness, size = planes.axes, float(np.median(planes.roughness)), len(lists.cloud)

        blur = max(_DEVIATION * noise**0.5, sigma)

        def faces_at(some: slice) -> _Faces:
            return _faces(lists, some, axes, roughness, is_pushed, blur)

        faces = _Faces(*_in_parts(faces_at, lists, "cells"))

        def matrix(values: Array) -> sparse.csr_array:
            places = faces.own.astype(np.int32), faces.other.astype(np.int32)
            return sparse.csr_array((values, places), shape=(size, size))

        # An outlier near enough to be listed has faces to the manifold, but no cell has one to it.
        is_kept = ~in_small_groups(matrix(faces.cones), lists.nearest.shape[1])
        stands = is_kept[faces.own] & is_kept[faces.other]
        between = matrix(faces.conductances / 2 * stands)
        slopes = [matrix(each * stands) for each in faces.slopes.T]
        return cls(
            lists.cloud,
            lists.index,
            faces.volumes * is_kept,
            between + between.T,
            axes,
            [each - sparse.diags_array(each.sum(axis=1)) for each in slopes],
            lists.radii,
            faces.lengths**2 @ (faces.cones * stands) / max(faces.cones @ stands, 1e-300),
            noise,
            is_pushed,
        )

    @property
    def n_samples(self) -> int:
        """Of those that have a cell."""
        return len(np.unique(self.cloud.owners[self.volumes > 0]))

    @property
    def is_balanced(self) -> bool:
        """Whether many cells share the volume. In a cloud with heavy tails a few far points hold
        it, and the modes would describe those."""
        shares = self.volumes / self.volumes.sum()
        return bool(1 / np.sum(shares**2) >= min(MANY, len(shares) / 4))

    @property
    def dimension(self) -> int:
        return self.axes.shape[2]


def _settled(lists: Lists, dimension: int) -> tuple[Lists, Planes, float]:
    """The points with any noise taken away, their tangent planes, and the square of that noise."""
    planes, count = _planes(lists, dimension), lists.nearest.shape[1]
    # The way from a point to its neighbours' plane has a smooth part, of curvature, and a rest.
    smooth = _mean_over(lists.nearest[:, : count // 2], planes.lifts)
    bend, rest = np.median(np.sum(smooth**2, axis=1)), planes.lifts - smooth
    # Noise is everywhere, and a crease is not, so it is read where it is least.
    beside = np.take_along_axis(lists.nearest, planes.beside[:, None], axis=1)[:, 0]
    noise, change = (np.quantile(np.sum(x**2, axis=1), 1 / 4) for x in (rest, rest - rest[beside]))
    if noise <= _NOISY * bend + (_CLOSEST * np.median(lists.radii)) ** 2 / 4:
        return lists, planes, 0.0
    # Noise changes by twice its square from a point to the next. What changes by far less is a
    # manifold that winds within a list, and its planes must rest on fewer points.
    if change < noise / 2:
        fewer = replace(lists, nearest=lists.nearest[:, : max(count // 4, 3 * dimension)])
        return lists, _planes(fewer, dimension)._replace(roughness=planes.roughness), 0.0
    lists = lists_of(replace(lists.cloud, points=lists.cloud.points + rest), dimension)
    return lists, _planes(lists, dimension), float(noise)


def _planes(lists: Lists, dimension: int) -> Planes:
    def at(some: slice) -> Planes:
        points = lists.cloud.points
        return planes_through(points[lists.nearest[some]] - points[some, None], dimension)

    return Planes(*_in_parts(at, lists, "tangent planes"))


def _mean_over(nearest: np.ndarray, values: Array) -> Array:
    return sum(values[each] for each in nearest.T) / nearest.shape[1]


def _in_parts(work: Callable[[slice], Iterable[np.ndarray]], lists: Lists, stage: str) -> list:
    """The arrays that `work` gives for runs of the points, joined."""
    size = 1 + _ENTRIES // lists.around.shape[1] // lists.cloud.points.shape[1]
    runs, parts = [slice(start, start + size) for start in range(0, len(lists.cloud), size)], []
    for each in in_threads(work, runs):
        parts.append(each)
        report(stage, len(parts) / len(runs))
    return [np.concatenate(each) for each in zip(*parts, strict=True)]


def _faces(
    lists: Lists, some: slice, axes: Array, roughness: float, is_pushed: bool, blur: float
) -> _Faces:
    points, d = lists.cloud.points, axes.shape[2]
    around, radii = lists.around[some], lists.radii[some]
    offsets = points[around] - points[some, None]
    wider = np.maximum(radii[:, None], lists.radii[around])
    places = laid_flat(offsets, axes[some], axes[around], wider, roughness)
    ball = pi ** (d / 2) / gamma(d / 2 + 1)
    spacings = radii * (ball / lists.nearest.shape[1]) ** (1 / d)
    margins = _MARGINS[d] * spacings + is_pushed * (_MARGIN_ERRORS[d] * spacings + blur)
    grid_margin = _GRID_MARGIN + is_pushed * _GRID_MARGIN_ERROR
    volumes = ball * cones(aligned(places), directions(d), margins, grid_margin)
    lengths = np.linalg.norm(places, axis=2)
    areas = 2 * d * volumes[:, :-1] / np.maximum(lengths, 1e-300)  # a cone's volume is A h / 2d
    conductances = areas / np.maximum(lengths, _CLOSEST * spacings[:, None])
    # The gradient that fits the differences across the faces best, and is 0 where none shows it.
    weighted, whole = places * conductances[..., None], volumes.sum(axis=1)
    moments = weighted.transpose(0, 2, 1) @ places + _CLOSEST * whole[:, None, None] * np.eye(d)
    slopes = weighted @ np.linalg.inv(moments)
    found = np.nonzero(volumes[:, :-1])
    per_face = (each[found] for each in (around, volumes, lengths, conductances, slopes))
    return _Faces._make([some.start + found[0], *per_face, whole])
