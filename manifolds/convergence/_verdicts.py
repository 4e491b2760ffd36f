"""Whether a measured interval agrees with a prediction."""

import math

from numpy.typing import ArrayLike

from manifolds._common import check_between, check_choice, check_positive
from manifolds.convergence._curves import departure
from manifolds.convergence._rates import (
    LAST_BITS,
    Errors,
    RateFit,
    allowed_range,
    by_size,
    fit_rate,
    verdict,
)

__all__ = ["LAST_BITS", "allowed_range", "assert_rate", "verdict"]


def assert_rate(
    sizes: ArrayLike,
    errors: Errors,
    slope: float,
    tolerance: float,
    kind: str = "sharp",
    max_error: float | None = None,
) -> RateFit:
    """Assert that errors follow size^slope.

    It passes only if the whole 95% interval of `fit_rate` is allowed. The curve must bear that line
    out: it may bend, but it must not stall towards the converged end, jump on the way, or come down
    from a blow-up. That end is the largest size for a negative slope, and the smallest for a
    positive one.

    No size is ever dropped to make it pass. If only a coarse start or a floor, such as rounding,
    is off the law, the failure says so, and gives the slope of the sizes that keep the rate.

    Parameters
    ----------
    sizes, errors : array
        As in `fit_rate`.
    slope, tolerance : float
        The predicted power, and by how much the fitted one may differ.
    kind : {"sharp", "bound"}, default "sharp"
        A "bound" also allows faster decay. But errors far above 1 that fall faster than both the
        8th power and the square of the law are taken for a blow-up, so give relative errors.
    max_error : float, optional
        The most that the mean error may be at the converged end. Give it, since a wrong constant
        keeps the slope.

    Returns
    -------
    RateFit
        The fit, if it passes.

    Raises
    ------
    AssertionError
        With the reason, and a table of the local slopes.

    Examples
    --------
    >>> from manifolds.convergence import assert_rate
    >>> fit = assert_rate([100, 400, 1600], [0.4, 0.2, 0.1], -0.5, tolerance=0.1, max_error=0.15)
    >>> round(fit.slope, 3)
    -0.5
    """
    __tracebackhide__ = True  # pytest then reports the caller's line
    check_choice("kind", kind, ("sharp", "bound"))
    if not math.isfinite(slope) or (kind == "bound" and slope == 0):
        raise ValueError(f"slope must be finite, and not 0 for a bound; got slope={slope!r}")
    allowed = allowed_range(kind, slope, check_between("tolerance", tolerance, 0))
    fit = fit_rate(sizes, errors)
    problems = []
    if (outcome := verdict(fit.low, fit.high, allowed)) != "holds":
        remedy = "; more repeats would decide it" if outcome == "inconclusive" else ""
        problems.append(
            f"{outcome}: the slope is {fit.slope:.3f} (95% interval {fit.low:.3f} to "
            f"{fit.high:.3f}), and the {kind} rate {slope:g} allows {allowed[0]:.3f} to "
            f"{allowed[1]:.3f}{remedy}"
        )
    if found := departure(*by_size(sizes, errors), kind, slope, tolerance):
        problems.append(f"{found.verdict}: {found.reason}")
    end = 0 if slope > 0 else -1
    if max_error is not None and fit.means[end] > check_positive("max_error", max_error):
        problems.append(
            f"fails: the mean error at size {fit.sizes[end]:g} is {fit.means[end]:.3g}, "
            f"above max_error={max_error:g}"
        )
    if problems:
        raise AssertionError("\n".join([*problems, _local_slope_table(fit)]))
    return fit


def _local_slope_table(fit: RateFit) -> str:
    slopes = ["", *(f"{slope:.3f}" for slope in fit.local_slopes)]
    rows = zip(fit.sizes, fit.means, slopes, strict=True)
    lines = [f"{size:>12g} {mean:>12.4g} {slope:>12}" for size, mean, slope in rows]
    return "\n".join([f"{'size':>12} {'mean error':>12} {'local slope':>12}", *lines])
