"""The dimension that points fill, on which the scale of any kernel but the Gaussian depends."""

import numpy as np
from scipy.spatial.distance import cdist

from manifolds._common import Array, check_count, warn
from manifolds.learning._constants import NEIGHBOURS, PROBES
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.shape import shape_of
from manifolds.learning._views import Views


def filled_dimension(points: Array, radius: float, given: int | None) -> int:
    """The `given` one, or else that which balls of about the `radius` show."""
    if given is not None:
        return check_count("dim", given)
    cloud = Cloud.of(Views.single(points))[0]
    if shown := shape_of(cloud, radius).dimension:
        return shown
    # Levina and Bickel's estimate, which is rough in many dimensions.
    nearest = np.sort(cdist(cloud.points[:PROBES], cloud.points), axis=1)[:, 1 : NEIGHBOURS + 1]
    growth = np.log(nearest[:, -1:] / nearest).sum() / max(nearest.size - len(nearest), 1)
    found = int(np.clip(round(1 / max(growth, 1e-9)), 1, points.shape[1]))
    warn(
        "the samples show no manifold of up to four dimensions. The eigenvalues have the scale for "
        f"{found}, which is a rough estimate; pass dim"
    )
    return found
