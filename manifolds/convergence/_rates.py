"""Slopes on log-log axes, their uncertainty, and whether a prediction allows them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from manifolds._common import Array, check_unmasked

Errors = ArrayLike | Sequence[ArrayLike]

LAST_BITS = 1e-12  # of a limit, so that rounding does not judge a value that lies exactly on it
_RESAMPLES = 2000


@dataclass(frozen=True)
class RateFit:
    """What `fit_rate` finds: mean error ≈ exp(intercept) · size^slope.

    Parameters
    ----------
    slope, intercept : float
        Of the line on log-log axes.
    low, high : float
        The slope's 95% interval.
    sizes, means : ndarray
        The sizes, ascending, and the mean error at each.

    Examples
    --------
    >>> from manifolds.convergence import fit_rate
    >>> fit = fit_rate([1, 4, 16], [1.0, 0.5, 0.25])
    >>> round(fit.slope, 3), fit.means
    (-0.5, array([1.  , 0.5 , 0.25]))
    """

    slope: float
    low: float
    high: float
    intercept: float
    sizes: Array = field(repr=False, compare=False)
    means: Array = field(repr=False, compare=False)

    @property
    def local_slopes(self) -> Array:
        """The slope between each size and the next, which shows a drift that one line hides.

        Returns
        -------
        ndarray (sizes - 1,)
            In the order of `sizes`.

        Examples
        --------
        >>> from manifolds.convergence import fit_rate
        >>> fit_rate([1, 4, 16], [1.0, 0.25, 0.125]).local_slopes
        array([-1. , -0.5])
        """
        return np.diff(np.log(self.means)) / np.diff(np.log(self.sizes))


def fit_rate(sizes: ArrayLike, errors: Errors) -> RateFit:
    """Least squares of log mean error on log size, with a bootstrap interval over repeats.

    The interval covers the noise of the repeats, not a departure from a straight line.

    Parameters
    ----------
    sizes : array
        Three or more different, positive numbers.
    errors : array (sizes, repeats) or (sizes,), or a list of arrays
        Of a 2-D array whole columns are resampled, so a repeat may share its seed across sizes. A
        list may have a different number of independent repeats for each size. A 1-D array holds
        exact values, whose interval has no width.

    Returns
    -------
    RateFit
        The slope, with its 95% interval.

    Examples
    --------
    >>> from manifolds.convergence import fit_rate
    >>> round(fit_rate([100, 400, 1600], [[0.39, 0.41], [0.19, 0.21], [0.1, 0.1]]).slope, 3)
    -0.5
    """
    sizes, groups = by_size(sizes, errors)
    means = np.array([group.mean() for group in groups])
    slope, low, high = slope_interval(sizes, groups)
    intercept = float(np.mean(np.log(means) - slope * np.log(sizes)))
    return RateFit(slope, low, high, intercept, sizes, means)


def slope_interval(sizes: Array, groups: list[Array]) -> tuple[float, float, float]:
    """The slope and its 95% interval, for two or more sizes and their checked errors."""
    leverage = _leverage(sizes)
    slope = float(leverage @ np.log([group.mean() for group in groups]))
    half = _half_width(leverage, groups) if len(groups[0]) > 1 else 0.0
    return slope, slope - half, slope + half


def allowed_range(kind: str, predicted: float, tolerance: float) -> tuple[float, float]:
    """What a prediction allows. A bound allows any faster decay: a lower slope against a
    growing size, and a higher one against a shrinking bandwidth."""
    tolerance += LAST_BITS * (abs(predicted) + tolerance)
    low, high = predicted - tolerance, predicted + tolerance
    if kind == "bound":
        return (-math.inf, high) if predicted < 0 else (low, math.inf)
    return low, high


def verdict(low: float, high: float, allowed: tuple[float, float]) -> str:
    if allowed[0] <= low and high <= allowed[1]:
        return "holds"
    return "fails" if high < allowed[0] or low > allowed[1] else "inconclusive"


@dataclass(frozen=True)
class RateComparison:
    """What `compare_rates` finds of a method against a baseline.

    Parameters
    ----------
    slope_difference : float
        Negative if the method's error falls faster.
    ratio : float
        The geometric mean of `ratios`. It is under 1 if the method's error is the smaller.
    slope_interval, ratio_interval : (float, float)
        Their paired 95% intervals.
    sizes, ratios, ratio_intervals : ndarray
        The sizes, ascending; the ratio of the mean errors at each; and its interval (sizes, 2).

    Examples
    --------
    >>> from manifolds.convergence import compare_rates
    >>> found = compare_rates([1, 4, 16], [1.0, 0.25, 0.0625], baseline=[1.0, 0.5, 0.25])
    >>> found.ratios
    array([1.  , 0.5 , 0.25])
    """

    slope_difference: float
    slope_interval: tuple[float, float]
    ratio: float
    ratio_interval: tuple[float, float]
    sizes: Array = field(repr=False, compare=False)
    ratios: Array = field(repr=False, compare=False)
    ratio_intervals: Array = field(repr=False, compare=False)


def compare_rates(sizes: ArrayLike, errors: Errors, baseline: Errors) -> RateComparison:
    """Compare two methods whose errors come from the same samples.

    The bootstrap draws the same repeats of both, so the noise that they share cancels.

    Parameters
    ----------
    sizes : array
        As in `fit_rate`.
    errors, baseline : array, or a list of arrays
        The two methods' errors, as in `fit_rate`. They must pair up, sample for sample.

    Returns
    -------
    RateComparison
        The difference in slope and the ratio of errors, with paired intervals.

    Examples
    --------
    >>> from manifolds.convergence import compare_rates
    >>> found = compare_rates([1, 4, 16], [1.0, 0.25, 0.0625], baseline=[1.0, 0.5, 0.25])
    >>> round(found.slope_difference, 3), round(found.ratio, 3)
    (-0.5, 0.5)
    """
    (x, groups), (_, others) = by_size(sizes, errors), by_size(sizes, baseline)
    if (counts := [len(each) for each in groups]) != [len(each) for each in others]:
        raise ValueError(
            "errors and baseline must pair up, sample for sample; their repeats are "
            f"{counts} and {[len(each) for each in others]}"
        )
    logs = np.log([a.mean() / b.mean() for a, b in zip(groups, others, strict=True)])

    def estimate(weights: Array) -> Array:
        half = _half_width(weights, groups, others) if counts[0] > 1 else 0.0
        return weights @ logs + np.array([0, -half, half])

    slope = estimate(_leverage(x)).tolist()
    ratio = np.exp(estimate(np.full(len(x), 1 / len(x)))).tolist()
    each = np.exp([estimate(one) for one in np.eye(len(x))])
    return RateComparison(
        slope[0], (slope[1], slope[2]), ratio[0], (ratio[1], ratio[2]), x, each[:, 0], each[:, 1:]
    )


def mean_interval(values: Array) -> tuple[float, float, float]:
    """The mean and Student's 95% interval for it. A single value is exact."""
    mean, repeats = float(values.mean()), len(values)
    if repeats == 1:
        return mean, mean, mean
    half = float(stdtrit(repeats - 1, 0.975) * values.std(ddof=1) / np.sqrt(repeats))
    return mean, mean - half, mean + half


def paired_ratio(errors: Array, baseline: Array) -> tuple[float, float, float]:
    """The geometric mean of the ratios of errors on the same samples, and its 95% interval."""
    if len(errors) != len(baseline) or min(errors.min(), baseline.min()) <= 0:
        raise ValueError("a ratio needs positive errors that pair up, sample for sample")
    return tuple(np.exp(mean_interval(np.log(errors / baseline))).tolist())


def by_size(sizes: ArrayLike, errors: Errors) -> tuple[Array, list[Array]]:
    """Ascending sizes and the errors at each, checked for all that a logarithm needs."""
    check_unmasked("sizes", sizes)
    check_unmasked("errors", errors)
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


def _leverage(sizes: Array) -> Array:
    centred = np.log(sizes) - np.log(sizes).mean()
    return centred / (centred @ centred)


def _half_width(leverage: Array, groups: list[Array], divisors: list[Array] | None = None) -> float:
    """Of Σ leverage · log(mean of a group / mean of its divisor). It is Student's interval on the
    bootstrap's spread, since percentiles are too narrow for few repeats."""
    rng = np.random.default_rng(0)
    repeats = np.array([len(group) for group in groups])
    paired = np.all(repeats == repeats[0])
    terms = np.empty((len(groups), _RESAMPLES))
    for i, group in enumerate(groups):
        if i == 0 or not paired:
            picks = rng.integers(len(group), size=(_RESAMPLES, len(group)))
        terms[i] = np.log(group[picks].mean(axis=1) / group.mean())
        if divisors:
            terms[i] -= np.log(divisors[i][picks].mean(axis=1) / divisors[i].mean())
    terms *= (leverage * np.sqrt(repeats / (repeats - 1)))[:, None]  # a plug-in variance is biased
    freedom, variances = repeats[0] - 1, terms.var(axis=1)
    if not paired and variances.any():  # Welch and Satterthwaite's degrees of freedom
        freedom = variances.sum() ** 2 / np.sum(variances**2 / (repeats - 1))
    return float(stdtrit(freedom, 0.975) * terms.sum(axis=0).std())
