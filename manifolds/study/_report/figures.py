"""A section's figure, at print width, with colour-blind-safe colours and no need for TeX."""

from dataclasses import replace
from io import BytesIO
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from manifolds.study._plan import Panel, Section
from manifolds.study._plan.panels import MAX_PANELS, has_rates, shows_means
from manifolds.study._report.evidence import grid_of
from manifolds.study._report.lettering import text_width
from manifolds.study._report.panels import draw_panel

WIDTH = 6.5  # inches: the text width of a letter page
LEAD_DPI = 190  # of a figure that a page shows larger than life
_CURVE_MARGIN = 0.6  # inches, for the ticks and the label of a y axis
# Points for a curve's entry in a legend of two columns. It is empirical, and a little over half of
# the room, since the other column's entries are mostly shorter.
_HALF_LEGEND = 88
_MOST_ENTRIES = 16  # in a legend
_LEAST_HEIGHT = 1.2  # inches, of the axes of a curve
STYLE: Any = {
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


def draw_section(section: Section, rows: pd.DataFrame, is_lead: bool = False) -> dict[str, bytes]:
    """The figure as "pdf" and as "png". Equal rows give equal bytes. A lead has no local slopes.

    Margins are set in inches, since an automatic layout would double the time of a report.
    """
    section = replace(section, panels=section.panels[:MAX_PANELS])
    _, columns, lines = grid_of(section)
    width = WIDTH / (2 if section.one_legend else section.columns)
    if shows_means(section.panels[0]):
        with_strips = any(map(has_rates, section.panels)) and not is_lead
        left, right, bottom = _CURVE_MARGIN, 0.22 if with_strips else 0.16, 0.4
        top = 0.27 + 0.125 * max(_legend_lines(each, width) for each in section.panels)
        top = 0.27 if section.one_legend else top
        height = min((2.5 if with_strips else 2.1) + top, 9.0 / lines)  # to fit a page, if it can
        height = max(height, top + bottom + _LEAST_HEIGHT)
    else:
        left, right, bottom, top = 0.43, 0.64, 0.38, 0.27
        height = width - left - right + top + bottom + 0.08
    key = max(section.panels, key=lambda each: len(each.curves)) if section.one_legend else None
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(width * columns, height * lines), dpi=LEAD_DPI if is_lead else 125)
        for place, panel in enumerate(section.panels):
            line, column = divmod(place, columns)
            # A curve among pictures needs a wider margin than theirs, and has no colour bar.
            margin = _CURVE_MARGIN if shows_means(panel) else left
            corner = (column + margin / width) / columns, 1 - (line + 1 - bottom / height) / lines
            extent = (1 - (left + right) / width) / columns, (1 - (top + bottom) / height) / lines
            ax = figure.add_axes((*corner, *extent))
            ax.xaxis.set_label_coords(0.5, -0.22 / (height - top - bottom))
            ax.yaxis.set_label_coords((0.13 - margin) / (width - left - right), 0.5)
            handles = _abridged(draw_panel(ax, panel, rows, key, local_slopes=not is_lead))
            ax.grid(bool(handles))
            if not shows_means(panel):
                ax.set_title(panel.title, fontsize=_title_size(panel, width + 0.2))
            elif not handles:
                ax.set_title(f"{panel.title}: no rows")
            elif not section.one_legend:
                _legend(ax, panel, handles, width)
            else:
                ax.set_title(panel.title)
                if panel is key:
                    line, column = divmod(len(section.panels), columns)
                    centre = (column + 0.5) / columns, 1 - (line + 0.5) / lines
                    figure.legend(handles=handles, loc="center", bbox_to_anchor=centre)
        return as_files(figure, is_line_art=shows_means(section.panels[0]))


def as_files(figure: Figure, is_line_art: bool = True) -> dict[str, bytes]:
    """With 256 colours a PNG looks the same at a third of the size, in the report too."""
    png, pdf, canvas = BytesIO(), BytesIO(), FigureCanvasAgg(figure)
    canvas.draw()
    pixels = Image.fromarray(np.asarray(canvas.buffer_rgba())[..., :3])
    palette = (
        _flat_colours(pixels) if is_line_art else pixels.quantize(method=Image.Quantize.MAXCOVERAGE)
    )
    palette.save(png, "png", optimize=True, dpi=(figure.dpi, figure.dpi))
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return {"png": png.getvalue(), "pdf": pdf.getvalue()}


def _flat_colours(pixels: Image.Image) -> Image.Image:
    """Sixteen levels smooth an edge as well, and compress better. Of those colours it keeps the
    commonest, so that a grey background takes on no tint."""
    coarse = pixels.point(lambda level: 17 * round(level / 17))
    commonest = sorted(coarse.getcolors(16**3) or [], reverse=True)[:256]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.ravel([colour for _, colour in commonest]).tolist())
    return coarse.quantize(palette=palette, dither=Image.Dither.NONE)


def _legend_columns(panel: Panel, width: float) -> int:
    """Two, if the panel is wide and no curve's entry is long. Reference lines are not measured."""
    # The figures that a curve adds to its label are not known yet, so typical ones stand in.
    entries = [
        each.label + each.fit * ": −0.000" + each.least * ": least at t = 0.000"
        for each in panel.curves
    ]
    font = STYLE["legend.fontsize"], STYLE["font.family"]
    longest = max((text_width(entry, *font) for entry in entries), default=0)
    return 2 if width >= 3 and longest <= _HALF_LEGEND else 1


def _title_size(panel: Panel, width: float) -> float:
    """Less for a long name."""
    length = text_width(panel.title, 1, STYLE["font.family"])
    return min(9.0, 72 * (width - 0.55) / max(length, 1))


def _legend_lines(panel: Panel, width: float) -> int:
    entries = sum(bool(curve.label) + len(curve.references) for curve in panel.curves)
    return -(-min(entries, _MOST_ENTRIES) // _legend_columns(panel, width))


def _abridged(handles: list[Line2D]) -> list[Line2D]:
    if len(handles) <= _MOST_ENTRIES:
        return handles
    rest = Line2D([], [], linestyle="", label=f"and {len(handles) - _MOST_ENTRIES + 1} more")
    return [*handles[: _MOST_ENTRIES - 1], rest]


def _legend(ax: Axes, panel: Panel, handles: list[Line2D], width: float) -> None:
    """Above the axes it cannot cover a curve, and its title serves as the panel's."""
    ax.legend(
        handles=handles,
        title=panel.title,
        title_fontsize=_title_size(panel, width),
        alignment="left",
        loc="lower left",
        bbox_to_anchor=(-0.02, 1),
        ncols=_legend_columns(panel, width),
        borderaxespad=0,
        columnspacing=1.0,
        handlelength=1.6,
        handletextpad=0.4,
        labelspacing=0.25,
    )
