"""A bandwidth for the papers' estimator: that at which it comes closest to our best estimate."""

import numpy as np

from manifolds._common import Array, warn
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.estimate import ByNeighbours, best_estimate
from manifolds.learning._corrected.modes import ModeSettings
from manifolds.learning._kernel.dense import DenseGaussian
from manifolds.learning._kernel.gaussian import weighted_sums
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._progress import report
from manifolds.learning._solvers.choice import affordable
from manifolds.learning._views import Views, spread_over
from manifolds.learning._weighting import Masses

_PILOT_SAMPLES, _PILOT_VIEWS = 5000, 40_000  # the most for which a dense kernel is quick to build
_WATCHED = 4, 100  # the fewest and the most modes; one alone may only say that there are two parts
_FACTORS = 2 ** np.arange(-4, 8, 0.5)  # over the t of the tangent planes


def choose_bandwidth(views: Views, alpha: float, count: int) -> float:
    """For `count` modes of the walk with this α."""
    cloud = Cloud.of(views)[0]
    most = min(_PILOT_SAMPLES, max(_PILOT_VIEWS * cloud.n_samples // len(cloud), 2 * _WATCHED[1]))
    pilot = cloud.take(cloud.sample_ranks < most).by_samples()[0]
    count = max(1, min(int(np.clip(count, *_WATCHED)), len(pilot) // 3))
    best = best_estimate(pilot, 1.0, None, ModeSettings(count, alpha, False, 1e-2))
    found, joined = best.bandwidth, slice(best.pieces - 1, None)
    if not isinstance(best, ByNeighbours) and best.pieces <= count:
        found = _closest(pilot, alpha, found, best.eigenvalues[joined], best.vectors[:, joined])
    # The best t falls like m^(-2/(d+4)) or more slowly; the power 1/4 serves the usual d.
    narrowed = found * (len(pilot) / cloud.n_samples) ** 0.25
    # Between a kernel that is sparse and one of low rank lie some that no solver can hold.
    wider = narrowed * 2 ** np.arange(0, np.log2(2 * found / narrowed), 0.5)
    return float(next((t for t in wider if affordable(views, t)), narrowed))


def warn_of_masses(views: Views, masses: Masses, t: float) -> None:
    """The rule reads only where the samples lie, for masses as for repeated rows. Masses that vary
    within the kernel's reach leave fewer neighbours than it counts on: Kish's share of them."""
    some = views.take(spread_over(len(views), 256))
    rows, first, second = weighted_sums(some, views, t, masses.values[:, None] ** [0, 1, 2]).T
    if (share := np.median(first**2 / (rows * second))) < 0.5:
        warn(
            f"bandwidth='auto' chose {t:.3g} from where the rows lie, but sample_weight is so "
            f"uneven that only {share:.0%} of a row's neighbours count; give a larger bandwidth"
        )


def _closest(views: Views, alpha: float, unit: float, eigenvalues: Array, modes: Array) -> float:
    """The walk's eigenvalues are read on the known `modes`, so nothing is solved."""
    errors: list[float] = []
    for t in unit * _FACTORS:
        report(f"bandwidth: trying {t:.3g}")
        walk = Walk(DenseGaussian(views, t).weights(), ByDensity(alpha), self_loops=True)
        centred = walk.centred(modes)
        kept = walk.stationary @ (centred * walk.step(centred)) / (walk.stationary @ centred**2)
        ratios = np.maximum(4 * (1 - kept) / t, 1e-300) / eigenvalues
        # A walk's own modes take detours, which about doubles the drag of its diagonal. That counts
        # by itself, so that it cannot hide the rise from a bridged fold.
        drag = np.mean(walk.own / (walk.own + walk.to_others))
        errors.append(np.mean(np.abs(np.log(ratios / max(1 - drag, 1e-300)))) + 2 * drag)
        if t > unit and errors[-1] > errors[-2] > min(errors):
            break
    return unit * _FACTORS[np.argmin(errors)]
