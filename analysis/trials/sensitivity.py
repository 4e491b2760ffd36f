"""The smallest mistake that the claims of some sections would catch."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from analysis.common import Array, Row
from analysis.theory.hand_settings import significant
from analysis.trials.mistakes import Mistake
from manifolds.study import Claim, Section, Series, Sweep

SIZES = np.geomspace(1e-5, 1, 241)  # about 5% apart
# A claim moves in proportion to a small mistake, so one size shows how. The risk of k-NN and a
# largest error do not. The last is tried with both signs, as one may cancel the bias at first.
_SMALL = (0.01,)
_LEAKS, _OF_A_LARGEST_ERROR = (0.05, 0.1, 0.2, 0.5), (0.001, 0.003, 0.01, 0.03, 0.1)
_POWER = 1.645  # standard errors, by which a mean strays one time in twenty


class _Judged(NamedTuple):
    """A claim with the one point of its sweep that it reads, and its numbers."""

    series: Series
    point: int
    predicted: float
    tolerance: float


def smallest_caught(
    rng: np.random.Generator, sections: Sequence[Section], kinds: Sequence[str]
) -> list[Row]:
    """The sections share one sweep, whose trial takes a `mistake`. Only the claims on its largest
    samples are used, as they are the sharpest."""
    sweep, predictions = sections[0].sweep, _Predictions(rng, sections[0].other_sweeps)
    claims = [x for each in sections for x in _value_claims(each, predictions)]
    largest = max(sweep.points[each.point].get("m", 0) for each in claims)
    claims = [each for each in claims if sweep.points[each.point].get("m", 0) == largest]
    smallest = dict.fromkeys(kinds, 1.0)
    for place in sorted({each.point for each in claims}):
        own = [each for each in claims if each.point == place]
        for kind, size in _at_point(rng, sweep, place, own, kinds).items():
            smallest[kind] = min(smallest[kind], size)
    return [{"mistake": kind, "smallest": significant(size, 2)} for kind, size in smallest.items()]


def _at_point(
    rng: np.random.Generator, sweep: Sweep, place: int, claims: list[_Judged], kinds: Sequence[str]
) -> dict[str, float]:
    def measured(seed: int, mistake: Mistake) -> Array:
        assert sweep.trial
        rows = sweep.trial(np.random.default_rng(seed), **sweep.points[place], mistake=mistake)
        return np.array([_mean(list(rows), sweep.points[place], x.series) for x in claims])  # type: ignore[arg-type]

    seeds = rng.integers(2**32, size=sweep.repeats[place]).tolist()
    right = np.array([measured(seed, Mistake()) for seed in seeds])
    margin = np.array([each.tolerance for each in claims])
    if len(seeds) > 1:
        error = right.std(axis=0, ddof=1) / math.sqrt(len(seeds))
        margin = margin + (stdtrit(len(seeds) - 1, 0.975) + _POWER) * error
    offset, found = right.mean(axis=0) - [each.predicted for each in claims], {}

    def shifts(kind: str, tried: Sequence[float], sign: int = 1) -> Array:
        """(sizes, claims), from the first sample."""
        moves = [measured(seeds[0], Mistake(kind, sign * size)) - right[0] for size in tried]
        return np.transpose([_extended(tried, each) for each in np.transpose(moves)])

    for kind in kinds:
        if kind == "leak":
            moved = [offset + shifts(kind, _LEAKS)]
        elif claims[0].series.y == "sup":
            signs = (1,) if kind == "alpha" else (1, -1)  # an α cannot leave 0 to 1
            moved = [offset + shifts(kind, _OF_A_LARGEST_ERROR, sign) for sign in signs]
        else:
            # The mean of a remainder is as predicted but for chance, which the margin holds.
            moved = [shifts(kind, _SMALL)]
        caught = np.all([np.any(np.abs(each) > margin, axis=1) for each in moved], axis=0)
        found[kind] = float(SIZES[caught.argmax()]) if caught.any() else 1.0
    return found


def _extended(tried: Sequence[float], moves: Array) -> Array:
    """At all the `SIZES`: along straight lines from 0, and in proportion beyond the last."""
    beyond = moves[-1] * SIZES / tried[-1]
    return np.where(tried[-1] < SIZES, beyond, np.interp(SIZES, [0, *tried], [0, *moves]))


class _Predictions:
    """The rows of the sweeps that compute predictions, each run when it is first needed."""

    def __init__(self, rng: np.random.Generator, sweeps: Sequence[Sweep]) -> None:
        self.rng, self.sweeps = rng, {each.name: each for each in sweeps}
        self.rows: dict[tuple[str, int], Row] = {}

    def number(self, given: float | Series | None) -> float | None:
        if not isinstance(given, Series):
            return given
        sweep = self.sweeps[given.where["sweep"]]
        key = sweep.name, _place(sweep, given.where)
        if key not in self.rows:
            assert sweep.trial
            (self.rows[key],) = sweep.trial(self.rng, **sweep.points[key[1]])  # type: ignore[assignment]
        return self.rows[key].get(given.y)


def _value_claims(section: Section, predictions: _Predictions) -> list[_Judged]:
    found = []
    for claim in filter(_is_a_size, section.claims):
        predicted, tolerance = map(predictions.number, (claim.predicted, claim.tolerance))
        if predicted is not None and tolerance is not None:
            place = _place(section.sweep, claim.series.where)
            found.append(_Judged(claim.series, place, predicted, tolerance))
    return found


def _is_a_size(claim: Claim) -> bool:
    return claim.kind == "value" and claim.expected == "holds"


def _place(sweep: Sweep, where: Row) -> int:
    return next(place for place, point in enumerate(sweep.points) if _agrees(point, where))


def _agrees(row: Row, where: Row) -> bool:
    return all(row.get(name, value) == value for name, value in where.items())


def _mean(rows: list[Row], point: Row, series: Series) -> float:
    return float(np.mean([row[series.y] for row in rows if _agrees(point | row, series.where)]))
