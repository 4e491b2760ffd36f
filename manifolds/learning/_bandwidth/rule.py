"""The automatic bandwidth.

Over bandwidths that double, the extrapolated eigenvalues first move with the noise, then rest, and
then move with the bias. The rule takes the bandwidth where they rest. An estimator that keeps its
bias takes the one at which it comes closest to the eigenvalues found there.

The thresholds in this file are empirical. They were set on about 70 samples of known manifolds, and
the experiment `bandwidth` measures the rule on new draws.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

import numpy as np

from manifolds._common import Array, warn
from manifolds.learning._bandwidth.ladder import Rung, climb
from manifolds.learning._bandwidth.pilot import OCTAVES, has_finer_shape, narrowest, thinned
from manifolds.learning._debias import rates, trust
from manifolds.learning._kernel.gaussian import probe_weights, weighted_sums
from manifolds.learning._kernel.threads import threads_kept
from manifolds.learning._normalisation import ByDensity, Normalisation
from manifolds.learning._solvers.choice import affordable
from manifolds.learning._solvers.symmetric import CUT
from manifolds.learning._views import Views, spread_over
from manifolds.learning._weighting import Masses

_PILOT_SAMPLES, _PILOT_VIEWS = 5000, 40_000  # the most that the search looks at
_FOLD = 0.25  # log₂ of an eigenvalue's growth in one doubling: more than curvature explains
_WIDEST = 0.3  # the last eigenvalue of P, below which the kernel is too wide for that mode
_GLANCE = 640  # samples
_FEWEST = 4  # modes to watch; one alone may only say that two parts are not joined
_RESTING = 0.1
# On surfaces, even weights gained little past so many neighbours, and lost past this t μ / 4.
_CROWDED, _NARROW = 22, 0.25


def choose_bandwidth(views: Views, normalisation: Normalisation, count: int, kind: str) -> float:
    """For `count` modes of an estimator that is "debiased", or else "looped" or "plain": with the
    diagonal of W or without. `views` must hold two distinct samples."""
    if not 1e-130 < (extent := np.ptp(views.points, axis=0).max()) < 1e130:
        raise ValueError(
            f"X spans {extent:g}, and a bandwidth is the square of a length; rescale it"
        )
    distinct = views.distinct()
    pilot = thinned(
        distinct, min(_PILOT_SAMPLES, max(500, int(_PILOT_VIEWS / views.counts.mean())))
    )
    ladder = None
    if kind == "debiased" and len(pilot) > 3 * _GLANCE:
        # This estimator is as good over a wide range of t, so on a plain shape a glance will do.
        with threads_kept():
            ladder = _Ladder.on(thinned(pilot, _GLANCE), normalisation, count, kind, is_glance=True)
            if not ladder.is_plain() or has_finer_shape(pilot, ladder.at(ladder.debiased())):
                ladder = None
    ladder = ladder or _Ladder.on(pilot, normalisation, count, kind, is_glance=False)
    found = ladder.at(ladder.debiased() if kind == "debiased" else ladder.closest(kind == "looped"))
    # The best t falls like m^(-2/(d+4)) or more slowly; the power 1/4 serves the usual d.
    best = found * (ladder.samples / len(distinct)) ** 0.25
    if kind == "debiased" and normalisation == ByDensity(1) and not ladder.is_dimmed:
        best = _roomier(distinct, best, ladder)
    # Between a kernel that is sparse and one of low rank lie some that no solver can hold.
    unfolded = ladder.rungs[min(ladder.top, len(ladder.rungs) - 1)].t
    wider = takewhile(
        lambda t: t <= min(unfolded, 4 * found), (best * 2 ** (i / 2) for i in range(20))
    )
    return next((t for t in wider if affordable(views, t)), best)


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


def _roomier(views: Views, t: float, ladder: "_Ladder") -> float:
    """Up to twice t. The ladder's noise grows with t, but that of a fit with even weights does not,
    and evening them takes more neighbours."""
    for _ in range(2):
        others, own = probe_weights(views, t, 256)
        if np.median(others / own) >= _CROWDED or not ladder.has_room(t * 2**0.5):
            break
        t *= 2**0.5
    return t


class _Ladder:
    """Rungs, each computed when first needed, that end below the first fold."""

    def __init__(self, rest: Iterator[Rung], samples: int, is_dimmed: bool) -> None:
        self.rungs, self.rest, self.samples = list(islice(rest, 2)), rest, samples
        self.top, self.is_folded, self.is_dimmed = OCTAVES, False, is_dimmed

    @classmethod
    def on(
        cls, pilot: Views, normalisation: Normalisation, count: int, kind: str, is_glance: bool
    ) -> "_Ladder":
        """A glance does not look below its first rung, where the other samples can."""
        count = max(1, min(max(count, _FEWEST), len(pilot) // 3))
        start, is_dimmed = narrowest(pilot, has_diagonal=kind == "looped")
        ladder = cls(climb(pilot, start, normalisation, count), len(pilot), is_dimmed)
        if not is_glance and ladder._starts_too_wide():
            lower = islice(climb(pilot, start / 4, normalisation, count), 2)
            return cls(chain(lower, ladder.rungs, ladder.rest), len(pilot), is_dimmed)
        return ladder

    def at(self, step: float) -> float:
        """The bandwidth after so many doublings."""
        return float(self.rungs[0].t * 2**step)

    def has_room(self, t: float) -> bool:
        """Whether 2t is well short of any fold, and t narrow beside the last mode."""
        step = max(round(np.log2(2 * t / self.rungs[0].t)), 0)
        if not self._reaches(step + 1) and (self.is_folded or step > self.top):
            return False
        return bool(self._rates(step)[-1] * t / 4 < _NARROW)

    def is_plain(self) -> bool:
        """Whether the eigenvalues come to rest, and meet no fold."""
        self.debiased()
        return bool(self.unrest.min() < _RESTING and not (self.is_folded or self.is_dimmed))

    def _starts_too_wide(self) -> bool:
        """Whether the best rung, or the near side of a fold, may lie below the first."""
        return (
            self.unrest.argmin() == 0 or self.unrest.min() > _RESTING or self._growth(0).max() > 1
        )

    def debiased(self) -> float:
        """The step, in doublings. Unrest is measured from t to 4t and a fit uses t and 2t, so it
        is centred in that span, unless a fold leaves no room."""
        i = int(self.unrest.argmin())
        if self._never_rests:
            growths = [np.abs(self._growth(k)).mean() for k in range(len(self.rungs) - 1)]
            # A quarter above that rung, as the extrapolation subtracts some of the growth. This was
            # set on six rotated digits.
            return 1.25 + float(np.convolve([*growths, 1e9], [1, 1], "valid").argmin())
        if self._reaches(i + 2):
            return i + 0.5
        folded = len(self.rungs) > i + 2
        return min(i + (folded and bool(self._growth(i).max() > _FOLD / 2)), self.top)

    def closest(self, looped: bool) -> float:
        if self._never_rests:
            return self.debiased()
        resting = int(self.debiased())
        pilot, errors = self._extrapolated(resting), []
        found: list[Array] = []
        while self._reaches(i := len(found)):
            rung = self.rungs[i]
            found.append(4 * (1 - (rung.looped if looped else rung.values)) / rung.t)
            steps = [(found[i - 1] + found[i]) / 2, found[i]] if i else found
            errors += [_distance(each, pilot) for each in steps]
            if i > resting and errors[-1] > 1.1 * min(errors):
                break
        return float(np.argmin(errors)) / 2

    @cached_property
    def unrest(self) -> Array:
        """How far the eigenvalues, plain and extrapolated, move from each rung to the next, until
        that has doubled from its least. (t μ₁ / 4)² is added, or they would seem to rest where a
        kernel as wide as the manifold turns them round."""
        found: list[float] = []
        while self._reaches((i := len(found)) + 1):
            both = self._rates, self._extrapolated
            width = np.log(max(self.rungs[i].values[0], 1e-3)) ** 2
            found.append(width + sum(_distance(each(i), each(i + 1)) for each in both))
            if found[-1] > 2 * min(found):
                break
        return np.array(found)

    @property
    def _never_rests(self) -> bool:
        """Heavy noise joins near and distant parts by degrees. The best rung is then that about
        which the eigenvalues grow least."""
        return self.is_dimmed and bool(self.unrest.min() > _RESTING)

    def _reaches(self, i: int) -> bool:
        while len(self.rungs) <= min(i, self.top):
            last = len(self.rungs) - 1
            if self.rungs[last].values[-1] < _WIDEST:
                self.top = last
                break
            self.rungs.append(next(self.rest))
            if self._bridges(last):
                self.top, self.is_folded = last - self._began(last - 1), True
        return i <= self.top

    def _bridges(self, i: int) -> bool:
        """Whether a fold is bridged between rungs i and i + 1. While gaps in the sample close, an
        eigenvalue's growth slows. At a fold it quickens, and no gap explains it."""
        growth = self._growth(i)
        quickens = growth > np.maximum(_FOLD, self._growth(i - 1))
        if not quickens.any():
            return False
        shares = self.rungs[i].gap_shares()
        if np.any(shares[self._rates(i + 1) > 0] > 0.5):  # one closing gap reorders all the modes
            return False
        return bool(np.any(shares[quickens] < 1 - np.exp2(_FOLD - growth[quickens])))

    def _began(self, i: int) -> bool:
        """Whether the fold that the next rung shows already doubles an eigenvalue from this one."""
        growth = self._growth(i)
        if self.is_dimmed:  # its gaps are many, and no few samples show them
            return False
        return bool(growth.max() > 1 and self.rungs[i].gap_shares()[growth.argmax()] < 0.25)

    def _rates(self, i: int) -> Array:
        """0 for the modes of parts that are not yet joined."""
        values = self.rungs[i].values
        return rates(values, self.rungs[i].t) * (values < 1 - CUT)

    def _growth(self, i: int) -> Array:
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.nan_to_num(np.log2(self._rates(i + 1) / self._rates(i)), nan=np.inf)

    def _extrapolated(self, i: int) -> Array:
        narrow = self._rates(i)
        wide = self._rates(i + 1) if self._reaches(i + 1) else narrow
        return np.sort(narrow + trust(narrow, wide) * (narrow - wide))


def _distance(first: Array, second: Array) -> float:
    """The mean relative difference, to which a mode that is 0 in either gives 1."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    return float(1 - np.mean(np.divide(low, high, out=0 * low, where=high > 0)))
