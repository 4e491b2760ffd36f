"""The volume and the dimension of the signal factor, from the kernel's mass.

Let q be a sample's mean weight to the other samples, and s that between its own distinct views, or
1 for one view. The fibre enters both alike, so q / s = density · (πt)^(d_s/2).
"""

from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.learning._kernel import weighted_sums
from manifolds.learning._views import Views, spread_over
from manifolds.learning._walk import Walk
from manifolds.learning._weights import typical_weight

_PROBES, _MOST = 512, 100_000


class Mass(NamedTuple):
    """The mean of s / q, and the share of it that the most isolated sample gives."""

    ratio: float
    largest_share: float = 0.0


def mass(walk: Walk, counts: np.ndarray | None, least: float, steady: bool = False) -> Mass:
    """Over the samples with more weight than `least`. It is NaN if it needs unknown `counts`.

    Noise in q raises 1 / q on average. If `steady`, q gets the variance over its mean added, which
    cancels that and bounds the term of an isolated sample.
    """
    own, total = walk.own, walk.to_others
    if counts is None and np.ptp(own) > 1e-6 * own.max():
        return Mass(np.nan)
    between = _between_views(own, np.ones(len(own)) if counts is None else counts)
    if steady:
        total = total + typical_weight(walk.weights)
    terms = (between * (len(own) - 1) / np.maximum(total, least))[
        (total > least) & ~np.isnan(between)
    ]
    if not terms.any():
        return Mass(0.0)
    return Mass(float(terms.mean()), float(terms.max() / terms.sum()))


def dimension(views: Views, t: float) -> float:
    """Twice the slope of q / s in t, on log-log axes from t/2 to 2t. It is NaN if s is 0."""
    views = views.distinct().thinned(_MOST)
    logs = []
    for each in (t / 2, 2 * t):
        between = np.nanmean(_between_views(own_weights(views, each), views.counts))
        with np.errstate(divide="ignore", invalid="ignore"):
            logs.append(np.log2(probe_weights(views, each, _PROBES)[0].mean() / between))
    return float(logs[1] - logs[0]) if np.isfinite(logs).all() else np.nan


def probe_weights(views: Views, t: float, most: int) -> tuple[Array, Array]:
    """For some evenly spread samples, the total weight to the others and that to itself."""
    probes = spread_over(len(views), most)
    some = views.take(probes)
    return weighted_sums(some, views, t, np.ones((len(views), 1)), probes)[:, 0], own_weights(
        some, t
    )


def own_weights(views: Views, t: float) -> Array:
    """The diagonal of W."""
    if views.counts.max() == 1:
        return np.ones(len(views))
    own = np.empty(len(views))
    for samples, points in views.groups():
        total = np.full(len(points), points.shape[1] / 2)
        for first in range(1, points.shape[1]):
            offsets = points[:, :first] - points[:, first, None]
            total += np.exp(np.einsum("mnd,mnd->mn", offsets, offsets) / -t).sum(axis=1)
        own[samples] = 2 * total / points.shape[1] ** 2
    return own


def _between_views(own: Array, counts: np.ndarray) -> Array:
    """s, from W's diagonal; one that was dropped counts as 1. A single view among samples with
    more says nothing of the fibre, and gives NaN."""
    if counts.max() == 1:
        return np.where(own > 0, own, 1.0)
    return np.maximum(counts * own - 1, 0) / np.where(counts > 1, counts - 1, np.nan)
