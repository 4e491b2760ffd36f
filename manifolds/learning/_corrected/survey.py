"""The dimension of a cloud, and the scale at which it shows.

Balls of growing size are laid around some of the points. A cloud has the dimension d at a scale if
the typical ball has d principal axes that stand clear of the rest, and its points fill those axes
evenly. Below the noise a ball has too many axes, and across a fold it gains one.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import PROBES, SINGLE_ROUNDING
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._views import spread_over

MOST_DIMENSIONS = 4  # past that, a cell has too many faces to measure
_SIZES = (8 * 2 ** (np.arange(19) / 2)).round().astype(int)  # points in a ball, from 8 to 4,096
_SEEN = 64  # of a ball's points, which show its axes well enough
_FLAT = 0.15  # the most variance along the next axis, over that along the last of the manifold
_EVEN = 0.25  # how far the growth of a ball may miss d; a cube's boundary takes off an eighth
_MINGLED = 0.6  # then 20 samples are listed, which all lie on one side once in 500,000


class Scale(NamedTuple):
    """Balls of `size` points have the typical `radius`, and show a `dimension`, or 0 for none.
    Their points have so many `axes` in all, and may be as regular as a grid."""

    size: int
    radius: float
    dimension: int
    is_regular: bool
    axes: int


def views_that_mingle(cloud: Cloud, count: int) -> Cloud:
    """With so few views of each sample that most of a point's `count` neighbours are of different
    samples, but with two at least. Otherwise a ball sees some fibres, and not the way across
    them."""
    while (most := np.bincount(cloud.owners).max()) > 2 and count < len(cloud):
        centred = cloud.points - cloud.points.mean(axis=0)
        owners = np.sort(cloud.owners[nearest_to_probes(centred, count)])
        if np.median(np.count_nonzero(np.diff(owners), axis=1)) >= _MINGLED * count:
            break
        cloud = cloud.with_views(max(2, most * 2 // 3))
    return cloud


def survey(points: Array) -> list[Scale]:
    """From fine to coarse, for distinct points in a shuffled order."""
    sizes = _SIZES[: np.searchsorted(_SIZES, len(points) / 4, "right")]
    if len(sizes) < 2:
        sizes = np.unique(np.minimum(_SIZES[:2], max(len(points) // 2, 1)))
    centred = points - points.mean(axis=0)
    probes, nearest = centred[:PROBES], nearest_to_probes(centred, sizes[-1] + 1)
    scales = []
    for size in sizes:
        ball = nearest[:, 1 + spread_over(size, _SEEN)]
        scales.append(_scale(int(size), centred[ball] - probes[:, None]))
    return scales


def working_scale(scales: list[Scale], radius: float = 0.0) -> Scale | None:
    """The finest that shows a manifold and has at least that `radius`, or else the widest.

    One size alone may show one by chance. A cloud that fills all its axes may be noise around
    a thinner one, and is taken for that if as many sizes show the thinner.
    """
    runs = [list(run) for d, run in groupby(scales, lambda each: each.dimension) if d]
    runs = [run for run in runs if len(run) > 1]
    if runs and runs[0][0].dimension == scales[-1].axes:
        runs = runs[max(range(len(runs)), key=lambda i: (len(runs[i]), i)) :]
    shown = [each for run in runs for each in run]
    return next((each for each in shown if each.radius >= radius), shown[-1] if shown else None)


def principal_axes(offsets: Array, count: int) -> tuple[Array, Array]:
    """For each of the sets `offsets` (·, k, D), the descending sums of squares along all its axes,
    and the first `count` axes as columns. Axes that a set lacks are 0."""
    turned = offsets.transpose(0, 2, 1)
    if offsets.shape[2] <= offsets.shape[1]:
        sums, axes = np.linalg.eigh(turned @ offsets)
        return sums[:, ::-1], axes[:, :, ::-1][:, :, :count]
    sums, mixes = np.linalg.eigh(offsets @ turned)
    axes = turned @ mixes[:, :, ::-1][:, :, :count]
    return sums[:, ::-1], axes / np.maximum(np.linalg.norm(axes, axis=1, keepdims=True), 1e-300)


def nearest_to_probes(points: Array, count: int) -> np.ndarray:
    """In the order of their distances. The probes are the first points, and the mean is near 0."""
    found, lengths = [], np.einsum("ij,ij->i", points, points)
    for start in range(0, min(PROBES, len(points)), 16):
        squares = lengths - 2 * points[start : start + 16] @ points.T  # less the probe's own
        nearest = np.argpartition(squares, count - 1, axis=1)[:, :count]
        order = np.argsort(np.take_along_axis(squares, nearest, axis=1))
        found.append(np.take_along_axis(nearest, order, axis=1))
    return np.vstack(found)


def _scale(size: int, offsets: Array) -> Scale:
    sums, axes = principal_axes(offsets - offsets.mean(axis=1, keepdims=True), MOST_DIMENSIONS)
    sums = np.pad(np.maximum(sums, 0), ((0, 0), (0, 1)))
    drops = np.median(sums[:, 1:] / np.maximum(sums[:, :-1], 1e-300), axis=0)
    radius = float(np.median(np.linalg.norm(offsets[:, -1], axis=1)))
    spanned = int(np.median(np.sum(sums > SINGLE_ROUNDING**2 * sums[:, :1], axis=1)))
    for d in 1 + np.flatnonzero(drops[: min(MOST_DIMENSIONS, size // 3)] < _FLAT)[:1]:
        growth = _growth(np.linalg.norm(offsets @ axes[:, :, :d], axis=2))
        # On a grid the last two places are equally far, which raises the estimate by 2 / size.
        if 1 - _EVEN < growth / d < (1 + _EVEN) * (1 + 2 / size):
            return Scale(size, radius, int(d), growth / d > 1 + _EVEN, spanned)
    return Scale(size, radius, 0, False, spanned)


def _growth(distances: Array) -> float:
    """Levina and Bickel's estimate of the dimension, from the distances (·, k) within balls."""
    ratios = distances.max(axis=1, keepdims=True) / np.maximum(distances, 1e-300)
    return (distances.shape[1] - 1) / max(np.median(np.log(ratios).sum(axis=1)), 1e-300)
