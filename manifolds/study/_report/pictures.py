"""Panels that show points in space, not means: a field as a picture, and layers of dots."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import MaxNLocator
from scipy.interpolate import griddata

from manifolds.study._plan import Panel
from manifolds.study._store.rows import numbers, select

_PIXELS = 160


def draw_picture(ax: Axes, panel: Panel, rows: pd.DataFrame) -> None:
    series = panel.curves[0].series
    chosen = select(rows, series.where)
    if chosen.empty:
        return
    x, y, values = (numbers(chosen, name) for name in (series.x, series.y, panel.colour_by))
    top = np.abs(numbers(chosen, panel.scale_by or panel.colour_by)).max()
    bottom, colours = (0, "mako") if panel.scale_by else (-top, "vlag")
    grid = np.meshgrid(*(np.linspace(axis.min(), axis.max(), _PIXELS) for axis in (x, y)))
    image = ax.imshow(
        griddata((x, y), values, tuple(grid), rescale=True),
        sns.color_palette(colours, as_cmap=True),
        vmin=bottom,
        vmax=top,
        extent=(x.min(), x.max(), y.min(), y.max()),
        origin="lower",
        aspect="auto",
        interpolation="none",
    )
    ax.locator_params(nbins=4, integer=True)
    if not panel.xlabel:
        ax.set_axis_off()
    _colour_bar(ax, image)


def draw_scatter(ax: Axes, panel: Panel, rows: pd.DataFrame, hue: Any) -> None:
    """Later layers lie on top, in larger dots: the second in `hue` and the third in black."""
    layers = zip(panel.curves, ("0.78", hue, "black"), (3, 7, 20), strict=False)
    for place, (curve, colour, size) in enumerate(layers):
        chosen = select(rows, curve.series.where)
        if chosen.empty:
            continue
        x, y = numbers(chosen, curve.series.x), numbers(chosen, curve.series.y)
        if place == 0 and panel.colour_by:
            palette = sns.color_palette(panel.palette, as_cmap=True)
            dots = ax.scatter(x, y, 5, numbers(chosen, panel.colour_by), cmap=palette, linewidths=0)
            _colour_bar(ax, dots).set_title(curve.label, loc="center", fontsize=8, pad=3)
        else:
            ax.scatter(x, y, size, color=colour, linewidths=0, label=curve.label)
    ax.set_aspect("equal", adjustable="datalim")
    ax.locator_params(nbins=3)
    if not panel.xlabel:
        ax.set_axis_off()
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=3, handletextpad=0)


def _colour_bar(ax: Axes, shown: ScalarMappable) -> Axes:
    bar = ax.figure.colorbar(shown, cax=ax.inset_axes((1.04, 0, 0.05, 1)), ticks=MaxNLocator(4))
    bar.outline.set_visible(False)
    return bar.ax
