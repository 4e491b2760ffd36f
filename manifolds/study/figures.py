"""A section's figure, at print width, with colour-blind-safe colours and no need for TeX."""

from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.interpolate import griddata

from manifolds import manifold_names
from manifolds.convergence.rates import fit_rate
from manifolds.study.claims import as_errors, grouped, numbers, select
from manifolds.study.plan import Panel, Section
from manifolds.study.plots import draw_means, draw_reference, plain_log_axes

WIDTH = 6.5  # inches: the text width of a letter page
_PIXELS = 160
_MARKERS = "os^Dv<>p"
_HUES = (0, 1, 2, 4, 3, 9, 5, 6, 7)  # of seaborn's palette: the most distinct first, no yellow
_STYLE: Any = {
    "font.family": "DejaVu Serif",
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titley": 1.0,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.92",
    "lines.linewidth": 1.0,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "pdf.fonttype": 42,  # journals refuse Type 3
    "text.parse_math": False,
}


def draw_section(section: Section, rows: pd.DataFrame) -> dict[str, bytes]:
    """The figure as "pdf" and as "png". Equal rows give equal bytes.

    Margins are set in inches, since an automatic layout would double the time of a report.
    """
    columns = min(section.columns, len(section.panels))
    lines = -(-len(section.panels) // columns)
    pictures = bool(section.panels[0].colour_by)
    width, height = WIDTH / section.columns, 1.85 if pictures else min(2.6, 9.0 / lines)
    left, right, bottom = (0.38, 0.68, 0.38) if pictures else (0.6, 0.16, 0.4)
    top = 0.27 + (0 if pictures else 0.125 * max(map(_legend_lines, section.panels)))
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(width * columns, height * lines), dpi=200)
        for place, panel in enumerate(section.panels):
            line, column = divmod(place, columns)
            corner = (column + left / width) / columns, 1 - (line + 1 - bottom / height) / lines
            extent = (1 - (left + right) / width) / columns, (1 - (top + bottom) / height) / lines
            ax = figure.add_axes((*corner, *extent), xlabel=panel.xlabel, ylabel=panel.ylabel)
            ax.xaxis.set_label_coords(0.5, -0.22 / (height - top - bottom))
            ax.yaxis.set_label_coords((0.13 - left) / (width - left - right), 0.5)
            (_draw_picture if pictures else _draw_curves)(ax, panel, rows)
        png, pdf = BytesIO(), BytesIO()
        figure.savefig(png, format="png")
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def _legend_lines(panel: Panel) -> int:
    return (sum(1 + (curve.reference is not None) for curve in panel.curves) + 1) // 2


def _shades(manifold: str, count: int) -> list[Any]:
    """Each manifold keeps one hue throughout, and the first four share theirs with no other.
    Its curves run from dark to light."""
    names = manifold_names()
    index = names.index(manifold) if manifold in names else len(names)
    hue = np.array(
        sns.color_palette("colorblind")[_HUES[index if index < 4 else 4 + (index + 1) % 5]]
    )
    steps = np.linspace(-0.65, 0.45 if count > 2 else 0, count) if count > 1 else [0.0]
    return [hue * (1 + step) if step < 0 else hue + step * (1 - hue) for step in steps]


def _draw_curves(ax: Axes, panel: Panel, rows: pd.DataFrame) -> None:
    ticks: list[float] = []
    handles, references = [], []
    shades = _shades(panel.manifold, len(panel.curves))
    for i, curve in enumerate(panel.curves):
        sizes, groups = grouped(rows, curve.series)
        if not any(group.min() > 0 for group in groups):
            continue
        try:
            fit = fit_rate(sizes, as_errors(groups)) if curve.fit else None
        except ValueError:  # too few trials have finished, and the claims say so
            fit = None
        marker = _MARKERS[i % len(_MARKERS)]
        handles.append(
            draw_means(ax, sizes, groups, fit, curve.label, color=shades[i], marker=marker)
        )
        if curve.reference is not None:
            means = np.array([group.mean() for group in groups])
            references.append(
                draw_reference(ax, sizes, means, curve.reference, curve.reference_label)
            )
        ticks += sizes.tolist()
    if not ticks:
        ax.set_title(f"{panel.title}: no rows")
        return
    plain_log_axes(ax, ticks)
    ax.grid(True)
    # Above the axes the legend cannot cover a curve, and its title serves as the panel's.
    ax.legend(
        handles=handles + references,
        title=panel.title,
        title_fontsize=9,
        alignment="left",
        loc="lower left",
        bbox_to_anchor=(-0.02, 1),
        ncols=2,
        borderaxespad=0,
        columnspacing=1.0,
        handlelength=1.6,
        handletextpad=0.4,
        labelspacing=0.25,
    )


def _draw_picture(ax: Axes, panel: Panel, rows: pd.DataFrame) -> None:
    series = panel.curves[0].series
    chosen = select(rows, series.where)
    ax.set_title(panel.title)
    if chosen.empty:
        return
    x, y, values = (numbers(chosen, name) for name in (series.x, series.y, panel.colour_by))
    top = np.abs(numbers(chosen, panel.scale_by or panel.colour_by)).max()
    bottom, colours = (0, "mako") if panel.scale_by else (-top, "vlag")
    grid = np.meshgrid(*(np.linspace(axis.min(), axis.max(), _PIXELS) for axis in (x, y)))
    image = ax.imshow(
        griddata((x, y), values, tuple(grid)),
        sns.color_palette(colours, as_cmap=True),
        vmin=bottom,
        vmax=top,
        extent=(x.min(), x.max(), y.min(), y.max()),
        origin="lower",
        interpolation="none",
    )
    ax.locator_params(nbins=4, integer=True)
    if not panel.xlabel:
        ax.set_axis_off()
    bar = ax.figure.colorbar(image, cax=ax.inset_axes((1.04, 0, 0.05, 1)), ticks=MaxNLocator(4))
    bar.outline.set_visible(False)
