"""Slopes on log-log axes, with their uncertainty."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from manifolds._common import Array

Errors = ArrayLike | Sequence[ArrayLike]

_RESAMPLES = 2000


@dataclass(frozen=True)
class RateFit:
    """mean error ≈ exp(intercept) · size^slope, with a 95% interval (`low`, `high`) for the slope.

    `sizes` ascend, and `means` are the mean errors at them.
    """

    slope: float
    low: float
    high: float
    intercept: float
    sizes: Array = field(repr=False, compare=False)
    means: Array = field(repr=False, compare=False)

    @property
    def local_slopes(self) -> Array:
        """The slope between each size and the next."""
        return np.diff(np.log(self.means)) / np.diff(np.log(self.sizes))


def fit_rate(sizes: ArrayLike, errors: Errors) -> RateFit:
    """Least squares of log mean error on log size, with a bootstrap interval over repeats.

    `errors` is (sizes, repeats), and whole columns are resampled, so a repeat may share its seed
    across sizes. It may also be a list with a different number of independent repeats for each
    size, or 1-D for exact values, whose interval has no width. The interval covers the noise of
    the repeats, not a departure from a straight line.
    """
    sizes, groups = by_size(sizes, errors)
    centred = np.log(sizes) - np.log(sizes).mean()
    leverage = centred / (centred @ centred)
    means = np.array([group.mean() for group in groups])
    slope = float(leverage @ np.log(means))
    intercept = float(np.mean(np.log(means) - slope * np.log(sizes)))
    half = _half_width(leverage, groups) if len(groups[0]) > 1 else 0.0
    return RateFit(slope, slope - half, slope + half, intercept, sizes, means)


def mean_interval(values: Array) -> tuple[float, float, float]:
    """The mean and Student's 95% interval for it. A single value is exact."""
    mean, repeats = float(values.mean()), len(values)
    if repeats == 1:
        return mean, mean, mean
    half = float(stdtrit(repeats - 1, 0.975) * values.std(ddof=1) / np.sqrt(repeats))
    return mean, mean - half, mean + half


def by_size(sizes: ArrayLike, errors: Errors) -> tuple[Array, list[Array]]:
    """Ascending sizes and the errors at each, checked for all that a logarithm needs."""
    x = np.asarray(sizes, dtype=float)
    if x.ndim != 1 or len(x) < 3 or len(np.unique(x)) < len(x):
        raise ValueError(f"a rate needs at least three sizes, all different; got {x.tolist()}")
    if not np.all((x > 0) & np.isfinite(x)):
        raise ValueError(f"sizes must be positive and finite, got {x.tolist()}")
    rows = errors if isinstance(errors, Sequence) else np.atleast_1d(np.asarray(errors))
    groups = [np.asarray(row, dtype=float) for row in rows]
    if len(groups) != len(x) or any(group.ndim > 1 for group in groups):
        raise ValueError(
            f"errors must have shape (sizes, repeats), with a row for each of the {len(x)} sizes"
        )
    if any(group.ndim for group in groups) and any(group.size < 2 for group in groups):
        raise ValueError("an interval needs at least two repeats; pass exact errors as a 1-D array")
    for size, group in zip(x, groups, strict=True):
        if (bad := group[~((group > 0) & np.isfinite(group))]).size:
            raise ValueError(
                f"errors must be positive and finite, with no zero or NaN; got {bad[0]:g} at "
                f"size {size:g}"
            )
    order = np.argsort(x)
    return x[order], [np.atleast_1d(groups[i]) for i in order]


def _half_width(leverage: Array, groups: list[Array]) -> float:
    """Student's interval on the bootstrap's spread. Percentiles are too narrow for few repeats."""
    rng = np.random.default_rng(0)
    repeats = np.array([len(group) for group in groups])
    paired = np.all(repeats == repeats[0])
    terms = np.empty((len(groups), _RESAMPLES))
    for i, group in enumerate(groups):
        if i == 0 or not paired:
            picks = rng.integers(len(group), size=(_RESAMPLES, len(group)))
        terms[i] = np.log(group[picks].mean(axis=1) / group.mean())
    terms *= (leverage * np.sqrt(repeats / (repeats - 1)))[:, None]  # a plug-in variance is biased
    freedom, variances = repeats[0] - 1, terms.var(axis=1)
    if not paired and variances.any():  # Welch and Satterthwaite's degrees of freedom
        freedom = variances.sum() ** 2 / np.sum(variances**2 / (repeats - 1))
    return float(stdtrit(freedom, 0.975) * terms.sum(axis=0).std())
