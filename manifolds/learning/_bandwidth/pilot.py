"""The samples on which a bandwidth is sought, and where among the bandwidths the search begins."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

from manifolds.learning._kernel.gaussian import own_weights, probe_weights, row_blocks
from manifolds.learning._kernel.tiles import tree_order
from manifolds.learning._views import Views, spread_over

OCTAVES = 124  # below the data's variance, where rounding has long taken over
_PROBES = 256
# The distances to the second and the tenth neighbour, over that to the first. On a random surface
# the first ratio is √2. In many dimensions both are near 1.
_REGULAR, _FEW_DIMENSIONS = 1.1, 1.35
_DIMMED, _DIMMEST = 1.5, 100  # minus the logarithm of the weight between the closest samples


def thinned(views: Views, most: int) -> Views:
    """At random, as even steps through a list would beat against a pattern in the data. But a grid
    is thinned evenly through space, or it would seem as noisy as a random sample."""
    if len(views) <= most:
        return views
    means = views.means
    distances = cdist(means[spread_over(len(views), 15)], means)
    near = np.sort(np.partition(distances, 10, axis=1)[:, :11])
    second, tenth = np.median(near[:, [2, 10]] / np.maximum(near[:, 1:2], 1e-300), axis=0)
    if second < _REGULAR and tenth > _FEW_DIMENSIONS:
        return views.take(tree_order(means)[spread_over(len(views), most)])
    return views.take(np.sort(np.random.default_rng(0).choice(len(views), most, replace=False)))


def narrowest(views: Views, has_diagonal: bool) -> tuple[float, bool]:
    """About the least t at which all but 3% of the samples have a neighbour and a half, and
    whether the weights are dimmed.

    Noise in many coordinates dims all weights but the diagonal. If that is dropped, the dimming
    cancels, and the neighbours are counted as (Σ W)² / Σ W² instead.
    """
    probes = spread_over(len(views), _PROBES)

    def rows(t: float) -> np.ndarray:
        return np.concatenate(list(row_blocks(views.take(probes), views, t, probes)))

    def by_mass(t: float) -> bool:
        others, own = probe_weights(views, t, _PROBES)
        return bool(np.quantile(others / own, 0.03) >= min(1.5, (len(views) - 1) / 4))

    def by_count(t: float) -> bool:
        block = rows(t)
        counts = block.sum(axis=1) ** 2 / np.maximum(np.sum(block**2, axis=1), 1e-300)
        return bool(np.quantile(counts, 0.03) >= 2.5)

    start = _least(by_mass, 4 * float(views.points.var(axis=0).sum()), OCTAVES)
    if has_diagonal:
        return start, False
    closest = np.quantile(rows(start).max(axis=1) / own_weights(views.take(probes), start), 0.99)
    dimming = -np.log(max(closest, 1e-300))
    if dimming < _DIMMED:
        return start, False
    return _least(by_count, start, np.log2(_DIMMEST / dimming)), True


def has_finer_shape(views: Views, t: float) -> bool:
    """Whether the kernel's mass grows faster somewhere below 2t than where it first joins the
    samples, as when the turns of a spring merge into a tube."""
    masses = [probe_weights(views, 2 * t, _PROBES // 2)[0].mean()]
    for halvings in range(OCTAVES):
        others, own = probe_weights(views, t / 2**halvings, _PROBES // 2)
        masses.append(others.mean())
        if np.median(others / own) < 4:
            break
    dimensions = -2 * np.diff(np.log2(np.maximum(masses, 1e-300)))
    return bool(dimensions.max() > dimensions[-1] + 0.3)


def _least(is_enough: Callable[[float], bool], widest: float, octaves: float) -> float:
    """By bisection, to half an octave."""
    low, high = 0, int(2 * octaves)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if is_enough(widest * 0.5 ** (middle / 2)) else (low, middle)
    return widest * 0.5 ** (low / 2)
