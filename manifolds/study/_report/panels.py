"""One panel of a section, on axes that are given."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from manifolds._common import Array
from manifolds.convergence._rates import RateFit, fit_rate
from manifolds.study._plan import Curve, Panel
from manifolds.study._plan.panels import has_rates, shows_means
from manifolds.study._report.colours import shades
from manifolds.study._report.pictures import draw_picture, draw_scatter
from manifolds.study._report.plots import (
    Fitted,
    Reference,
    draw_asymptote,
    draw_local_slopes,
    draw_means,
    draw_reference,
    guide_style,
    plain_log_y,
    plain_x,
)
from manifolds.study._store.rows import as_errors, grouped

_MARKERS = "os^Dv<>p"


def draw_panel(
    ax: Axes, panel: Panel, rows: pd.DataFrame, key: Panel | None = None, local_slopes: bool = True
) -> list[Line2D]:
    """Returns the entries for its legend. Its guides look as they do in the panel `key`."""
    ax.set(xlabel=panel.xlabel, ylabel=panel.ylabel)
    if shows_means(panel):
        return _draw_curves(ax, panel, rows, key, local_slopes)
    if panel.kind == "picture":
        draw_picture(ax, panel, rows)
    else:
        draw_scatter(ax, panel, rows, shades(panel.manifold, 1)[0])
    return []


def _draw_curves(
    ax: Axes, panel: Panel, rows: pd.DataFrame, key: Panel | None, local_slopes: bool
) -> list[Line2D]:
    ticks: list[float] = []
    guide_ticks: list[float] = []
    handles: list[Line2D] = []
    guides: list[Line2D] = []
    fitted: list[Fitted] = []
    references: list[Reference] = []
    colours = shades(panel.manifold, sum(not curve.guide for curve in panel.curves))
    for curve in panel.curves:
        sizes, groups = grouped(rows, replace(curve.series, start=None))
        if not any(panel.kind == "linear" or group.min() > 0 for group in groups):
            continue
        (guide_ticks if curve.guide else ticks).extend(sizes.tolist())
        means = np.array([group.mean() for group in groups])
        named = curve.label
        if curve.least:
            named += f": least at {curve.series.x} = {sizes[means.argmin()]:.3g}"
        if curve.guide:
            place = len(guides) if curve.label else 0
            if key:
                place = [each.label for each in key.curves if each.guide].index(curve.label)
            (line,) = ax.plot(sizes, means, label=named, **guide_style(place))
            if curve.label:
                guides.append(line)
            continue
        place = len(handles)
        look = {"color": colours[place], "marker": _MARKERS[place % len(_MARKERS)]}
        fit = fit_of(curve, *grouped(rows, curve.series))
        handles.append(draw_means(ax, sizes, groups, fit, named, **look))
        if fit:
            fitted.append(Fitted(handles[-1], fit_of(curve, sizes, groups) or fit))
        for label, slope in curve.references.items():
            if fit and len(fit.sizes) < len(sizes):
                guides.append(draw_asymptote(ax, sizes, fit, slope, label, len(guides)))
            else:
                guides.append(draw_reference(ax, sizes, means, slope, label, len(guides)))
            references.append(Reference(guides[-1], slope))
            if sum(bool(each.references) for each in panel.curves) > 1:  # show whose it is
                guides[-1].set_color(colours[place])
    if not (ticks or guide_ticks):
        return []
    plain_x(ax, ticks or guide_ticks, log=panel.kind == "log-log")
    if panel.kind != "linear":
        plain_log_y(ax)
    if local_slopes and fitted and has_rates(panel):
        draw_local_slopes(ax, fitted, references)
    return handles + guides


def fit_of(curve: Curve, sizes: Array, groups: list[Array]) -> RateFit | None:
    try:
        return fit_rate(sizes, as_errors(groups)) if curve.fit else None
    except ValueError:  # too few trials have finished, and the claims say so
        return None
