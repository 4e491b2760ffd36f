"""The automatic bandwidth."""

import numpy as np
from scipy.spatial.distance import cdist

from manifolds._common import Array

_PROBES = 256


def neighbour_bandwidth(views: Array) -> float:
    """The median squared radius that holds the views of max(10, √m / 2) samples.

    Repeated points count once. The result does not depend on the order of samples or views,
    and scales with the square of the data. `views` must hold two distinct points.
    """
    points = np.unique(views.reshape(-1, views.shape[2]), axis=0)
    m = min(len(views), len(points))
    rank = min(round(max(10, np.sqrt(m) / 2) * len(points) / m), len(points) - 1)
    probes = points[:: -(-len(points) // _PROBES)]
    radii = [np.partition(cdist([x], points, "sqeuclidean")[0], rank)[rank] for x in probes]
    return float(np.median(radii))
