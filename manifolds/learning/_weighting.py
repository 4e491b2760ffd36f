"""A user's `sample_weight`, checked and turned into the masses of distinct samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, check_unmasked
from manifolds.learning._constants import NOTHING
from manifolds.learning._views import Views

_WHOLE = 2.0**53  # from here on every float is a whole number, and so shows no count


@dataclass(frozen=True)
class Masses:
    """The unequal masses of the samples in a fit, of which the largest is 1.

    `point` is the mass of a single point if the weights count points, and otherwise NaN.
    """

    values: Array
    point: float = np.nan

    @cached_property
    def counts(self) -> Array:
        """Of the points at each sample. Only a walk without the diagonal of W asks for them."""
        if np.isnan(self.point):
            raise ValueError(
                "self_loops=False and BistochasticMaps drop one point's weight with itself, so "
                "sample_weight must count points, and these weights are not whole numbers. Pass "
                "integers, or use debias=True, or DiffusionMaps with self_loops=True"
            )
        return np.round(self.values / self.point)

    def at_shares(self, keys: Array, shares: Array) -> np.ndarray:
        """In the order of `keys`, the samples at which the mass passes these `shares` of all."""
        order = np.argsort(keys, kind="stable")
        passed = np.cumsum(self.values[order])
        return order[np.searchsorted(passed[:-1], shares * passed[-1])]


@dataclass(frozen=True)
class Weighting:
    """How the rows of X make the samples of a fit.

    `rows` has the first row of each sample. For each row, `samples` has its sample, or -1 if it has
    no weight, and `shares` its part of that sample's mass. `masses` is None if they are all equal.
    """

    rows: np.ndarray
    samples: np.ndarray
    shares: Array
    masses: Masses | None

    @classmethod
    def of(
        cls, sample_weight: ArrayLike | Masses | None, m: int, views: Views | None
    ) -> "Weighting":
        """For m rows. Those with equal `views` are merged, unless all weights are equal."""
        if sample_weight is None or isinstance(sample_weight, Masses):  # those of an earlier fit
            return cls(np.arange(m), np.arange(m), np.ones(m), sample_weight)
        given = as_sample_weight(sample_weight, m)
        weights = given / given.max()
        kept = np.flatnonzero(weights > NOTHING)
        firsts = np.arange(len(kept))
        if views is not None and np.ptp(given[kept]):
            firsts = _first_copies(views.take(kept))
        rows, places = np.unique(firsts, return_inverse=True)
        sums = np.bincount(places, weights[kept])
        samples, shares = np.full(m, -1), np.zeros(m)
        samples[kept], shares[kept] = places, weights[kept] / sums[places]
        # A sum of merged weights may differ from an equal weight by its rounding.
        if np.ptp(sums) <= np.finfo(float).eps * sums.max() * np.bincount(places).max():
            return cls(kept[rows], samples, shares, None)
        point = _common_divisor(given[kept]) / given.max() / sums.max()
        return cls(kept[rows], samples, shares, Masses(sums / sums.max(), point))

    @property
    def unused(self) -> np.ndarray:
        """The rows of no weight."""
        return np.flatnonzero(self.samples < 0)

    def at_rows(self, values: Array) -> Array:
        """From values at the samples. Those at `unused` rows mean nothing."""
        return values if len(self.rows) == len(self.samples) else values[self.samples]

    def means(self, values: Array) -> Array:
        """From columns of values at the rows, their weighted mean at each sample."""
        if len(self.rows) == len(self.samples):
            return values
        found = np.zeros((len(self.rows), values.shape[1]))
        np.add.at(found, self.samples, self.shares[:, None] * values)  # an unused row adds 0
        return found


def as_sample_weight(sample_weight: ArrayLike, m: int) -> np.ndarray:
    """A copy, of float64 or of the integers that were given."""
    check_unmasked("sample_weight", sample_weight)
    try:
        weights = np.asarray(sample_weight)
        if weights.dtype.kind not in "biufO":
            raise TypeError(f"got {weights.dtype}")
        weights = weights.astype(weights.dtype if weights.dtype.kind in "iu" else float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"sample_weight must be an array of real numbers: {error}") from None
    if weights.shape != (m,):
        raise ValueError(
            f"sample_weight must have shape ({m},), a weight for each row; got {weights.shape}"
        )
    if not np.isfinite(weights).all():
        raise ValueError("sample_weight must be finite, and holds NaN or infinity")
    if weights.min() < 0:
        raise ValueError(f"sample_weight must not be negative, got {weights.min():g}")
    if not weights.any():
        raise ValueError("sample_weight must have a weight that is not zero")
    return weights


def _common_divisor(weights: np.ndarray) -> float:
    """Of whole numbers, and otherwise NaN. As the unit of a count, it scales with the weights."""
    if weights.dtype.kind == "f":
        if weights.max() >= _WHOLE or np.any(weights % 1):
            return np.nan
        weights = weights.astype(np.int64)
    return float(np.gcd.reduce(weights))


def _first_copies(views: Views) -> np.ndarray:
    """For each sample, the first that has the same views."""
    firsts = np.empty(len(views), int)
    for samples, points in views.groups():
        rows = points.reshape(len(samples), -1)
        _, first, copies = np.unique(rows, return_index=True, return_inverse=True, axis=0)
        firsts[samples] = samples[first[copies.ravel()]]
    return firsts
