"""Whether a formula stops or folds back anywhere but on a face that it shrinks."""

import numpy as np
from scipy.optimize import minimize

from manifolds._common import Array
from manifolds.geometry._box import grid, shown
from manifolds.geometry._patch import Patch

_FLAT = 1e-4  # a volume element this far under its median has vanished
_NODES = {1: 2049, 2: 65, 3: 17}  # along each side


def check_metric(patch: Patch) -> None:
    """The least volume element is sought between the nodes too. At a face that shrinks it may
    vanish like the distance from it, once for each direction that is lost."""
    box, lost = patch.box, np.zeros((patch.dim, 2))
    for seam in box.seams:
        lost[seam.side, seam.end] += seam.collapses
    limits = np.where(lost, (1e-3, 1 - 1e-3), (0.0, 1.0))

    def element(shares: Array) -> Array:
        distances = np.stack([shares, 1 - shares], axis=-1) ** lost
        return patch.area(box.at(shares)) / distances.prod((1, 2))

    shares = np.clip(grid([np.linspace(0, 1, _NODES[patch.dim])] * patch.dim), *limits.T)
    elements = element(shares)
    # The product of the speeds is the scale, so that a surface of rank 1 is caught as well.
    usual = np.median(patch.speeds(box.at(shares)).prod(axis=1))
    start = shares[elements.argmin()]
    if elements.min() > _FLAT * usual:
        search = minimize(
            lambda x: element(x[None])[0] / usual,
            start,
            method="Nelder-Mead",
            bounds=limits,
            options={"xatol": 1e-8, "fatol": 1e-8},
        )
        if search.fun > _FLAT:
            return
        start = search.x
    raise ValueError(
        f"the metric is degenerate near {shown(box.low + box.span * start)}: there embed stops or "
        "folds back. Only a whole face of the box may shrink, to a curve or to a point"
    )
