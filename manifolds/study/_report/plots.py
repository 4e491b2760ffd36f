"""The parts of a rate's plot: means, reference slopes, local slopes and readable ticks."""

import math
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.cbook import normalize_kwargs
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter, NullLocator

from manifolds._common import Array
from manifolds.convergence._rates import RateFit, mean_interval
from manifolds.study._report.lettering import text_width

STRIP = 0.28  # the share of a panel's height that shows the local slopes
# Where ticks stand in a decade, densest first, with the most decades that each may span.
_STEPS = (((1, 2, 3, 5), 1.0), ((1, 2, 5), 2.3), ((1, 3), 2.3))
_LONGEST = 1e8  # of a size that is written out
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Fitted(NamedTuple):
    """A curve as it was drawn, with its fit."""

    points: Line2D
    fit: RateFit


class Reference(NamedTuple):
    """A reference line as it was drawn, with its slope."""

    line: Line2D
    slope: float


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
        ax.plot(fit.sizes, np.exp(fit.intercept) * fit.sizes**fit.slope, color=points.get_color())
        if early := len(sizes) - len(fit.sizes):
            ax.plot(sizes[: early + 1], mean[: early + 1], color=points.get_color(), linewidth=0.4)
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


def draw_asymptote(
    ax: Axes, sizes: Array, fit: RateFit, slope: float, label: str, place: int = 0
) -> Line2D:
    """For a fit to the last of the `sizes`. A line with the fit's own slope runs beside all of
    them, under the curve. Any other starts just above the first fitted mean, as a bound would."""
    is_parallel = abs(slope - fit.slope) < abs(slope) / 10 and not place
    shown, height = (sizes, 1 / 1.4) if is_parallel else (fit.sizes, 1.2)
    line = height * fit.means[0] * (shown / fit.sizes[0]) ** slope
    return ax.plot(shown, line, label=f"{label}: {signed(slope)}", **guide_style(place))[0]


def draw_local_slopes(ax: Axes, curves: Sequence[Fitted], references: Sequence[Reference]) -> Axes:
    """In a strip along the foot of the log-log `ax`, whose curves move up to make room.

    One fitted slope can hide a drift. Each mark stands between the two sizes that give it. Being
    inside the axes, the strip leaves the layout of a user's figure as it is.
    """
    bottom, top = ax.get_ylim()
    ticks = [each for each in ax.get_yticks() if bottom <= each <= top]
    ax.set_yticks(ticks)
    ax.yaxis.set_minor_locator(NullLocator())
    ax.set_ylim(bottom * (bottom / top) ** ((STRIP + 0.04) / (0.96 - STRIP)), top)
    strip = ax.inset_axes((0, 0, 1, STRIP), sharex=ax, facecolor="0.955", zorder=2.4)
    for points, fit in curves:
        between = np.sqrt(fit.sizes[1:] * fit.sizes[:-1])
        look: dict[str, Any] = {"color": points.get_color(), "marker": points.get_marker()}
        strip.plot(between, fit.local_slopes, markersize=2.5, linewidth=0.7, **look)
    for line, slope in references:
        strip.axhline(slope, color=line.get_color(), linestyle=line.get_linestyle(), linewidth=0.7)
    # So that the noise of a straight line does not look like a drift.
    low, high = strip.dataLim.intervaly
    if references and curves[0].fit.sizes[-1] >= _LONGEST:  # a steep start would hide the end
        slopes = [*(x.slope for x in references), *(x.fit.local_slopes[-1] for x in curves)]
        low, high = max(low, 1.6 * min(slopes)), min(high, max(0, 1.6 * max(slopes)))
    half = 0.65 * max(high - low, 0.3 * abs(high + low) / 2, 0.01)
    strip.set_ylim((low + high) / 2 - half, (low + high) / 2 + half)
    strip.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 4, 5, 10]))
    strip.yaxis.set_major_formatter(FuncFormatter(_plain))
    size = 0.85 * ax.get_yticklabels()[0].get_fontproperties().get_size_in_points() if ticks else 6
    strip.tick_params(axis="y", labelsize=size, length=2, pad=1.5)
    strip.xaxis.set_visible(False)
    strip.grid(False)
    strip.spines[["top", "right"]].set_visible(False)
    strip.text(
        1.01,
        0.5,
        "local\nslope",
        size=size,
        rotation=90,
        va="center",
        ma="center",
        linespacing=0.9,
        color="0.3",
        transform=strip.transAxes,
    )
    return strip


def guide_style(place: int) -> dict[str, Any]:
    """The look of a panel's first, second or third line that is not a measurement."""
    return {"linestyle": ("--", ":", "-.")[place % 3], "color": "0.35", "linewidth": 0.9}


def plain_x(ax: Axes, sizes: Iterable[float], log: bool) -> None:
    """Ticks at the sizes, labelled with plain numbers: at every one, or as many as have room."""
    ax.set_xscale("log" if log else "linear")
    font = ax.get_xticklabels()[0].get_fontproperties()
    ticks, labels = _labelled(np.unique(list(sizes)), log)
    scaled = np.log(ticks) if log else ticks
    places = 0.9 * ax.bbox.width / ax.figure.dpi * scaled / (np.ptp(scaled) or 1)  # in inches
    size = font.get_size_in_points()
    widths = np.array([text_width(each, size, *font.get_family()) for each in labels])
    halves = (widths + size / 3) / 72 / 2  # with a gap of a third of an em
    step = next(
        step
        for step in count(1)
        if np.all(np.diff(places[::step]) > halves[::step][1:] + halves[::step][:-1])
    )
    ax.set_xticks(ticks[::step], labels[::step])
    ax.xaxis.set_minor_locator(NullLocator())


def _labelled(sizes: Array, log: bool) -> tuple[Array, list[str]]:
    """The sizes themselves or, where they have too many digits, the powers of ten among them."""
    if log and sizes[-1] >= _LONGEST and sizes[-1] >= 100 * sizes[0]:
        powers = range(math.ceil(np.log10(sizes[0])), int(np.log10(sizes[-1]) + 1e-9) + 1)
        labels = [f"10{str(each).translate(_RAISED)}" for each in powers]
        return 10.0 ** np.array(powers), labels
    for digits in count(3):  # as few as tell the sizes apart
        labels = [f"{x:.{digits - 3}f}" if x > 20 else f"{x:.{digits}g}" for x in sizes]
        if len(set(labels)) == len(sizes):
            break
    return sizes, labels


def plain_log_y(ax: Axes) -> None:
    """A log axis labelled with plain numbers, also within one decade."""
    ax.set_yscale("log")
    plain_log_ticks(ax.yaxis)


def plain_log_ticks(axis: Axis) -> None:
    axis.set_major_locator(_PlainLogLocator())
    axis.set_major_formatter(FuncFormatter(_plain))
    axis.set_minor_formatter(NullFormatter())
    axis.set_minor_locator(NullLocator())


class _PlainLogLocator(LogLocator):
    """Round numbers that suit the span, however narrow, and that follow a change of limits."""

    def __call__(self) -> Sequence[float]:
        assert self.axis
        return self.tick_values(*sorted(self.axis.get_view_interval()))

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        assert isinstance(self.axis, Axis)
        decades = np.log10(vmax / vmin)
        # Matplotlib counts a label as three times as wide as high, which is less than five digits.
        room = self.axis.get_tick_space() * (0.8 if isinstance(self.axis, XAxis) else 2)
        if decades < 0.55:
            bins = int(np.clip(room - 1, 2, 4))
            locator = MaxNLocator(bins, steps=[1, 2, 5, 10], min_n_ticks=max(bins - 1, 2))
            return locator.tick_values(vmin, vmax)
        for steps, widest_span in _STEPS:
            closest = np.diff(np.log10([*steps, 10])).min()
            if decades <= min(widest_span, closest * room):
                return LogLocator(subs=steps, numticks=8).tick_values(vmin, vmax)
        return LogLocator(numticks=int(np.clip(room, 3, 8))).tick_values(vmin, vmax)


def _plain(value: float, _: object = None) -> str:
    text = f"{value:.0f}" if 1e6 <= value < 1e8 else f"{value:g}"
    return text.replace("-", "−")


def signed(slope: float) -> str:
    return f"{slope:.3f}".replace("-", "−")
