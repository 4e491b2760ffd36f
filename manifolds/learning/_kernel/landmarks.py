"""A few points whose kernel functions span those of all the points, by pivoted Cholesky."""

import numpy as np
from scipy.linalg.lapack import dpstrf

from manifolds._common import Array, OutOfReach
from manifolds.learning._kernel.gaussian import weights_between
from manifolds.learning._kernel.tiles import Tile
from manifolds.learning._views import Views

MAX_RANK = 6000  # a matrix of that size takes 300 MB, and its eigenproblem about a minute


def landmarks(tiles: list[Tile], t: float, residual: float) -> tuple[Array, Array]:
    """The landmarks (r, D), and in a lower triangle the Cholesky factor of their kernel.

    It is a tournament: each small tile keeps the points that span it to `residual`, and
    neighbouring tiles merge and are thinned again. So every point is looked at, however the data
    is ordered or clustered, and no factorisation is much larger than the last.
    """

    def thinned(groups: list[Array]) -> tuple[Array, Array]:
        if len(groups) > 1:
            share = 1 if len(groups) <= 4 else -(-len(groups) // 2)
            groups = [thinned(groups[i : i + share])[0] for i in range(0, len(groups), share)]
        views = Views.single(np.concatenate(groups))
        # The transpose of a symmetric matrix is the same in Fortran's order, and needs no copy.
        kernel = weights_between(views, views, t).T
        factor, pivots, rank, _ = dpstrf(kernel, tol=residual, lower=True, overwrite_a=True)
        if rank > MAX_RANK:
            raise OutOfReach(
                f"at bandwidth={t:g} the kernel's rank is over {MAX_RANK:,}, the limit of "
                "solver='low-rank'; use a larger bandwidth, or solver='sparse'"
            )
        return views.points[pivots[:rank] - 1], factor[:rank, :rank]

    chosen, factor = thinned([tile.views.points for tile in tiles])
    return chosen, np.asfortranarray(factor)
