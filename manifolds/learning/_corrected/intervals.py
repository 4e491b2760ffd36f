"""Intervals for the manifold's eigenvalues, from how an estimate moves when its input does.

Errors are relative, so all of this is in the logarithm. Five sources are added as variances:

- chance, by the jackknife over groups of samples;
- the bias of the cells' size, from the mean shift of those same fits, which have larger cells;
- the place of the boundary, from a fit in which it is moved by its standard error; any density
  is smoothed twice as long in that fit;
- noise off the manifold, and the coarseness of the rays, which no refit shows.
"""

import numpy as np
from scipy.special import stdtrit

from manifolds._common import Array
from manifolds.learning._corrected.cells import Cells
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.estimate import Estimate, OnCells
from manifolds.learning._corrected.modes import modes_of
from manifolds.learning._corrected.rays import RAYS
from manifolds.learning._kernel.threads import threads_kept
from manifolds.learning._progress import report

_GROUPS = 5  # each refit leaves out one; with fewer samples left, folds would join that do not here
_NOISE_BIAS = 0.6  # relative, for noise whose square is the bandwidth; set on noisy circles


def intervals(estimate: Estimate, level: float) -> Array:
    """(N, 2), for the eigenvalues after 0. They are unbounded where nothing settles them."""
    own = estimate.eigenvalues
    ends = np.tile([0.0, np.inf], (len(own), 1))
    joined = slice(estimate.pieces - 1, None)
    ends[: joined.start] = 0
    if isinstance(estimate, OnCells) and estimate.pieces <= len(own):
        # A mode's variance and the mean of all modes' each rest on about as many refits.
        spread = stdtrit(2 * _GROUPS, (1 + level) / 2) * _standard_errors(estimate, joined)
        with np.errstate(over="ignore"):
            ends[joined] = own[joined, None] * np.exp(np.outer(spread, [-1, 1]))
        if estimate.shape.may_be_folded:
            ends[:, 0] = 0
    return ends


def _standard_errors(estimate: OnCells, joined: slice) -> Array:
    cloud, d, denoising = estimate.shape.cloud, estimate.shape.dimension, estimate.shape.denoising

    def moves(part: Cloud, is_pushed: bool = False) -> Array:
        report("intervals")
        with threads_kept():
            cells = Cells.of(part, d, is_pushed, denoising.sigma if denoising else 0)
            if cells.n_samples <= estimate.settings.count:
                return np.full(len(estimate.eigenvalues[joined]), np.nan)
            found = modes_of(cells, estimate.settings).eigenvalues
        return np.log(np.maximum(found[joined] / estimate.eigenvalues[joined], 1e-300))

    left_out = np.array(
        [moves(cloud.take(cloud.sample_ranks % _GROUPS != k)) for k in range(_GROUPS)]
    )
    chance = (_GROUPS - 1) * left_out.var(axis=0)
    # The bias grows as the square of a cell's width.
    bias = left_out.mean(axis=0) / ((_GROUPS / (_GROUPS - 1)) ** (2 / d) - 1)
    noise = _NOISE_BIAS * estimate.noise / estimate.bandwidth
    rays = RAYS[d] ** (-2 / (d - 1)) if d > 1 else 0.0  # about the squared angle between two
    variances = (chance + np.median(chance)) / 2 + bias**2 + moves(cloud, is_pushed=True) ** 2
    return np.nan_to_num(
        np.sqrt(variances + noise**2 + rays**2 + estimate.settings.tol**2 / 4), nan=np.inf
    )
