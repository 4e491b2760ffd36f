"""Whether a cloud shows a manifold, and which of its points then get a cell."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from manifolds.learning._constants import FALL
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.denoising import Denoising, denoising_of
from manifolds.learning._corrected.lists import listed
from manifolds.learning._corrected.survey import Scale, survey, views_that_mingle, working_scale
from manifolds.learning._kernel.nearest import index_of
from manifolds.learning._volume import between_views

_NOISE_RADIUS = 6  # deviations of the noise, within which it could pass for a dimension
_FEWEST = 4  # lists of neighbours, under which a cloud is not thinned


class Shape(NamedTuple):
    """The `cloud`, after any `denoising`, and its `dimension`, or 0 if it shows none. `scales` is
    its survey. If `views_coincide`, those of a sample lie closer than the neighbours do."""

    cloud: Cloud
    dimension: int
    scales: list[Scale]
    denoising: Denoising | None = None
    views_coincide: bool = False

    @property
    def may_be_folded(self) -> bool:
        """Whether the samples lie about as far apart as the folds of a manifold: the finest balls
        show one, but it is lost within half of the shortest list."""
        # The rows of a grid are no folds, however closely they are sampled.
        shown = [each for each in self.scales if each.dimension and not each.is_regular]
        if not shown or shown[0].dimension > self.dimension:  # more dimensions are noise
            return False
        last = max(each.size for each in self.scales if each.dimension == shown[0].dimension)
        is_lost = last <= listed(1) / 2 and self.scales[-1].size >= 2 * last
        return is_lost or shown[0].dimension < self.dimension


def shape_of(whole: Cloud, radius: float) -> Shape:
    """With the dimension that balls of about that `radius` show, or else the finest that show one.

    A list has a fixed length. Where the manifold shows only in larger balls, as under noise, the
    samples are thinned until a list spans two of those. Cells are accurate with few points, and
    the rest are placed between them.
    """
    cloud = views_that_mingle(whole, listed(1))
    scales, denoising = survey(cloud.points), None
    scale = working_scale(scales)
    is_clear = scale and scale.size <= listed(scale.dimension)
    found = denoising_of(cloud.points)
    if found and (not is_clear or found.removes_no_shape(cloud.points)):
        cleaner = replace(cloud, points=found(cloud.points))
        above = [x for x in survey(cleaner.points) if x.radius > _NOISE_RADIUS * found.sigma]
        other = working_scale(above)
        if other and (not scale or other.dimension == scale.dimension):
            cloud, scales, denoising, scale = cleaner, above, found, other
    if not scale:
        return Shape(whole, 0, scales)

    wide = working_scale(scales, radius / 2) or scale
    scale = scale if wide.dimension == scale.dimension else wide
    count = listed(scale.dimension)
    spanned = 2 * scale.size if scale.size > count else count
    t = scale.radius**2 * (spanned / scale.size) ** (2 / scale.dimension) / FALL
    share = max(count / spanned, _FEWEST * count / len(cloud))
    if share < 1:
        cloud = cloud.take(cloud.sample_ranks < share * cloud.n_samples)
    if len(cloud) < len(whole):  # a density rests on all of the mass
        points = denoising(whole.points) if denoising else whole.points
        nearest = index_of(cloud.points, 1).nearest(points, 1)[1][:, 0]
        cloud = replace(cloud, masses=np.bincount(nearest, whole.masses, len(cloud)).astype(float))
    has_views = cloud.n_samples < len(cloud)
    coincide = has_views and np.nanmean(between_views(cloud.by_samples()[0], t)) > 1 / 2
    return Shape(cloud, scale.dimension, scales, denoising, bool(coincide))
