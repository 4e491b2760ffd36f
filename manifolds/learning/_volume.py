"""The volume and the dimension of the signal factor, from the kernel's mass.

Let q be a sample's mean weight to the other samples, and s that between its own distinct views, or
1 for one view. The fibre enters both alike, so for the Gaussian
q / s = density · (πt)^(d_s/2).

A sample with a mass stands for the region around it, so its q takes in that mass too.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manifolds._common import Array, warn
from manifolds.learning._kernel.gaussian import own_weights, probe_weights, weighted_sums
from manifolds.learning._kernel.given_weights import KernelSigns
from manifolds.learning._normalisation import Walk
from manifolds.learning._scale import Scale
from manifolds.learning._views import Views
from manifolds.learning._weighting import Masses

_PROBES = 512  # rows; a slope is a difference of two means, and so needs more than a median does
_MOST = 100_000  # samples that they are compared with, which bounds the time


class Mass(NamedTuple):
    """The mean of s / q, and the share of it that the most isolated sample gives."""

    ratio: float
    largest_share: float = 0.0


@dataclass(frozen=True)
class Volume:
    """What a fit to m samples knows of the volume: its `mass` at the kernel's `scale`.

    `signs` come with a precomputed W, which need not be the Gaussian kernel. It `is_dimmed` if
    noise scales all weights between single views by a factor that nothing measures.
    """

    scale: Scale
    m: int
    resolution: float
    mass: Mass
    signs: KernelSigns | None = None
    is_dimmed: bool = False

    def check_known(self) -> None:
        """Refuse what no dimension would mend."""
        if np.isnan(self.mass.ratio):
            raise ValueError(
                "the diagonal of W varies, as for several views, so the volume needs their number: "
                "call fit(W, n_views=n)"
            )
        if self.is_dimmed:
            raise ValueError(
                f"the volume cannot be estimated: at bandwidth={self.scale.t:g} even close samples "
                "have tiny weights, as under noise in many coordinates; pass volume="
            )
        if self.mass.ratio < self.resolution:
            if self.signs and self.signs.doubt_of_scale:
                raise ValueError(f"{self.signs.doubt(1)}; pass volume=")
            raise ValueError(
                f"the volume cannot be estimated: at bandwidth={self.scale.t:g} no sample has "
                "two views in reach of each other; use more views or a larger bandwidth"
            )

    def in_dimension(self, dim: int) -> float:
        """With a warning, if there is a reason to distrust it."""
        volume = self.scale.mass(dim) * self.mass.ratio
        if self.signs and (doubt := self.signs.doubt(dim)):
            warn(
                f"the volume, {volume:.4g}, may be far off: {doubt}. Pass volume=, or "
                "the Gaussian kernel unscaled and with its diagonal; self_loops=False drops that"
            )
        elif self.mass.largest_share > 0.2 + 10 / self.m:
            warn(
                f"one isolated sample gives {self.mass.largest_share:.0%} of the volume at "
                f"bandwidth={self.scale.t:g}; remove it, or use a larger one or debias=True"
            )
        return volume


def mass(walk: Walk, counts: np.ndarray | None, least: float) -> Mass:
    """Over the samples with more weight than `least`. It is NaN if it needs unknown `counts`."""
    own, total = walk.own, walk.to_others
    if counts is None and np.ptp(own) > 1e-6 * own.max():
        return Mass(np.nan)
    between = _between_views(own, np.ones(len(own)) if counts is None else counts)
    if masses := walk.masses:
        whole, known = masses.values.sum(), ~np.isnan(between)
        ratios = between * whole / walk.density(np.where(own > 0, own, 1.0))
        return Mass(float(np.average(ratios[known], weights=masses.values[known])))
    terms = (between * (len(own) - 1) / np.maximum(total, least))[
        (total > least) & ~np.isnan(between)
    ]
    if not terms.any():
        return Mass(0.0)
    return Mass(float(terms.mean()), float(terms.max() / terms.sum()))


def rough_volume(views: Views, t: float, dim: int) -> float:
    """From some samples' weights. Each q gains the typical size of one weight, which is its
    variance over its mean: that cancels the excess of 1 / q, and bounds an isolated sample's."""
    others, between = probe_weights(views, t, _PROBES)[0], between_views(views.thinned(_PROBES), t)
    shares = between / np.maximum(others + between * 2 ** (-dim / 2), 1e-300)
    return float((np.pi * t) ** (dim / 2) * len(views) * np.nanmean(shares))


def dimension(views: Views, t: float, masses: Masses | None = None) -> float:
    """Twice the slope of q / s in t, on log-log axes from t/2 to 2t. It is NaN if s is 0."""
    if masses:
        return _dimension_with(masses, views, t)
    views = views.thinned(_MOST)
    logs = []
    for each in (t / 2, 2 * t):
        between = np.nanmean(between_views(views, each))
        with np.errstate(divide="ignore", invalid="ignore"):
            logs.append(np.log2(probe_weights(views, each, _PROBES)[0].mean() / between))
    return float(logs[1] - logs[0]) if np.isfinite(logs).all() else np.nan


def _dimension_with(masses: Masses, views: Views, t: float) -> float:
    """From the steps of q / s between t/2, t and 2t, which grow as it does. A node of a quadrature
    needs its own mass in q and a random point does not, and from a step that mass cancels.
    A boundary bends the steps more than q, so the slopes with and without that mass bound it."""
    probes = masses.at_shares(views.spreads, (np.arange(_PROBES) + 0.5) / _PROBES)
    some, loads, found = views.take(probes), masses.values[:, None], []
    with np.errstate(divide="ignore", invalid="ignore"):
        for each in (t / 2, t, 2 * t):
            between = np.nanmean(between_views(some, each))
            found.append(weighted_sums(some, views, each, loads, probes).mean() / between)
        ends = np.array(found)[::2]
        with_own, without = (np.log2(x[1] / x[0]) / 2 for x in (ends + loads[probes].mean(), ends))
        first, second = np.diff(found)
        slope = np.clip(np.log2(second / first), with_own, without)
    return float(2 * slope) if np.isfinite(slope) else np.nan


def between_views(views: Views, t: float) -> Array:
    """s for each sample."""
    return _between_views(own_weights(views, t), views.counts)


def _between_views(own: Array, counts: np.ndarray) -> Array:
    """s, from W's diagonal; one that was dropped counts as 1. A single view among samples with
    more says nothing of the fibre, and gives NaN."""
    if counts.max() == 1:
        return np.where(own > 0, own, 1.0)
    return np.maximum(counts * own - 1, 0) / np.where(counts > 1, counts - 1, np.nan)
