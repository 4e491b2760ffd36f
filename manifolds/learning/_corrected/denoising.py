"""Noise in many coordinates, which a projection on the principal axes mostly removes."""

from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import SINGLE_ROUNDING, SUBSAMPLE
from manifolds.learning._corrected.survey import nearest_to_probes


class Denoising(NamedTuple):
    """The `axes` (D, r) that stand above white noise of the deviation `sigma` in each
    coordinate."""

    centre: Array
    axes: Array
    sigma: float

    def __call__(self, points: Array) -> Array:
        return (points - self.centre) @ self.axes

    def removes_no_shape(self, points: Array) -> bool:
        """Whether what it takes from a point is mostly not shared with the nearest other. The fine
        detail of a clean manifold would be."""
        centred = points - self.centre
        pairs = centred[nearest_to_probes(centred, 2)]
        own, other = np.swapaxes(pairs - pairs @ self.axes @ self.axes.T, 0, 1)
        return bool(np.sum(own * other) < np.sum(own**2) / 2)


def denoising_of(points: Array) -> Denoising | None:
    """By the threshold of Gavish and Donoho (arXiv 1305.5870), for points in a shuffled order. It
    takes the median singular value for noise, so it gives None unless most axes fall below it."""
    some = points[:SUBSAMPLE]
    centre = some[0] + (some - some[0]).mean(axis=0)  # a constant column then leaves exactly 0
    _, sizes, axes = np.linalg.svd(some - centre, full_matrices=False)
    sizes = sizes[sizes > SINGLE_ROUNDING * sizes[0]]  # an axis that the points lack holds no noise
    features = len(sizes) if len(sizes) < len(some) - 1 else np.count_nonzero(np.ptp(some, axis=0))
    aspect = len(sizes) / max(len(some), features)
    rank = int(np.sum(sizes > np.polyval([0.56, -0.95, 1.82, 1.43], aspect) * np.median(sizes)))
    if not 0 < rank < len(sizes) / 3:
        return None
    sigma = np.sqrt(np.sum(sizes[rank:] ** 2) / (len(some) - rank) / (features - rank))
    return Denoising(centre, axes[:rank].T, float(sigma))
