"""A rate on log-log axes."""

from collections.abc import Iterable
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter, NullLocator
from numpy.typing import ArrayLike

from manifolds._common import Array
from manifolds.convergence._rates import Errors, RateFit, by_size, fit_rate, mean_interval

_DIGIT = 0.062  # inches, at 7 pt


def plot_rate(
    sizes: ArrayLike | str,
    errors: Errors | str,
    *,
    data: pd.DataFrame | None = None,
    reference: float | None = None,
    label: str = "measured",
    ax: Axes | None = None,
    **style: Any,
) -> Axes:
    """Draw mean errors with 95% intervals, their fitted slope and a dashed `reference` slope.

    `sizes` and `errors` are as in `fit_rate`, or with `data` the names of two of its columns.
    Rows of `data` with the same size and `repeat` count once, by their mean.
    `style` goes to `Axes.plot`. Without `ax` it draws on pyplot's current axes.
    """
    names = {}
    if data is not None:
        names = {"xlabel": sizes, "ylabel": errors}
        if "repeat" in data and data["repeat"].nunique() > 1:
            repeats = data.groupby([sizes, "repeat"])[errors]
            data = repeats.agg(lambda each: each.mean(skipna=False)).reset_index()
        values = data.groupby(sizes)[errors].agg(list)
        exact = all(len(each) == 1 for each in values)
        sizes, errors = values.index, [each[0] if exact else each for each in values]
    fit = fit_rate(sizes, errors)
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.gca()
    draw_means(ax, *by_size(sizes, errors), fit, label, **style)
    if reference is not None:
        draw_reference(ax, fit.sizes, fit.means, reference, "reference")
    ax.set(xscale="log", yscale="log", **names)
    ax.legend()
    return ax


def draw_means(
    ax: Axes, sizes: Array, groups: list[Array], fit: RateFit | None, label: str, **style: Any
) -> Line2D:
    """Means with their intervals, on the fitted line or else joined to each other."""
    mean, low, high = np.transpose([mean_interval(group) for group in groups])
    defaults: dict[str, Any] = {"marker": "o", "markersize": 3.5, "linestyle": "" if fit else "-"}
    text = f"{label}: {signed(fit.slope)}" if fit else label
    (points,) = ax.plot(sizes, mean, label=text, **defaults | normalize_kwargs(style, Line2D))
    # An interval that reaches zero would run off a log axis, so it is cut at a tenth of the mean.
    low = np.maximum(low, mean / 10) if min(map(np.min, groups)) > 0 else low
    ax.vlines(sizes, low, high, color=points.get_color(), linewidth=0.7)
    if fit:
        ax.plot(sizes, np.exp(fit.intercept) * sizes**fit.slope, color=points.get_color())
    return points


def draw_reference(
    ax: Axes, sizes: Array, means: Array, slope: float, label: str, place: int = 0
) -> Line2D:
    """Only its slope has a meaning. It starts just above the end that has not converged."""
    start = 0 if slope < 0 else -1
    line = 1.3 * means[start] * (sizes / sizes[start]) ** slope
    shown = (line > means.min() / 2) | (np.argsort(np.argsort(-line)) < 2)  # keep the axes tight
    text = f"{label}: {signed(slope)}"
    return ax.plot(sizes[shown], line[shown], label=text, **guide_style(place))[0]


def guide_style(place: int) -> dict[str, Any]:
    """The look of a panel's first, second or third line that is not a measurement."""
    return {"linestyle": ("--", ":", "-.")[place % 3], "color": "0.35", "linewidth": 0.9}


def plain_x(ax: Axes, sizes: Iterable[float], log: bool) -> None:
    """Ticks at the sizes, labelled with plain numbers: at every one, or as many as have room."""
    ax.set_xscale("log" if log else "linear")
    ticks = np.unique(list(sizes))
    labels = [f"{x:.0f}" if x > 20 else f"{x:.3g}" for x in ticks]
    scaled = np.log(ticks) if log else ticks
    places = 0.9 * ax.bbox.width / ax.figure.dpi * scaled / (np.ptp(scaled) or 1)  # in inches
    halves = _DIGIT * (np.array([len(each) for each in labels]) + 0.5) / 2
    step = next(
        step
        for step in count(1)
        if np.all(np.diff(places[::step]) > halves[::step][1:] + halves[::step][:-1])
    )
    ax.set_xticks(ticks[::step], labels[::step])
    ax.xaxis.set_minor_locator(NullLocator())


def plain_log_y(ax: Axes) -> None:
    """A log axis labelled with plain numbers, also within one decade."""
    ax.set_yscale("log")
    decades = np.ptp(np.log10(ax.get_ylim()))
    steps = (1,) if decades > 2.3 else (1, 2, 5) if decades > 1 else (1, 1.5, 2, 3, 5, 7)
    ax.yaxis.set_major_locator(LogLocator(subs=steps))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}".replace("-", "−")))
    ax.yaxis.set_minor_formatter(NullFormatter())
    ax.yaxis.set_minor_locator(NullLocator())


def signed(slope: float) -> str:
    return f"{slope:.3f}".replace("-", "−")
