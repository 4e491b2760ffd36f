"""A result's lead figure, as wide as a journal's column, so that a phone shows it whole."""

from dataclasses import replace
from textwrap import fill
from typing import Any

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from manifolds.convergence._rates import mean_interval
from manifolds.convergence._verdicts import allowed_range
from manifolds.study._plan import Curve, Section
from manifolds.study._report.colours import hue
from manifolds.study._report.figures import LEAD_DPI, STYLE, WIDTH, as_files, draw_section
from manifolds.study._report.lead import Lead
from manifolds.study._report.panels import fit_of
from manifolds.study._report.plots import plain_log_y, plain_x, signed
from manifolds.study._report.tables import short_name
from manifolds.study._store.rows import grouped

_TOO_SLOW, _ALLOWED, _RIVAL = "#fbe3df", "#b5e0c8", "0.5"
_LETTERS = 54  # in a line of a claim's name


def draw_lead(lead: Lead, section: Section, rows: pd.DataFrame) -> dict[str, bytes]:
    """As "pdf" and as "png"."""
    if lead.panel and not lead.curve:
        alone = replace(section, panels=[lead.panel], columns=2, one_legend=False)
        return draw_section(alone, rows, is_lead=True)
    with matplotlib.style.context(["default", STYLE]):
        return as_files(_rate(lead, rows) if lead.curve else _number_lines(lead))


def _axes(height: float, left: float, top: float) -> tuple[Figure, Axes]:
    """All in inches."""
    figure, width, bottom = Figure(figsize=(WIDTH / 2, height), dpi=LEAD_DPI), WIDTH / 2, 0.42
    extent = 1 - (left + 0.14) / width, 1 - (bottom + top) / height
    return figure, figure.add_axes((left / width, bottom / height, *extent))


def _rate(lead: Lead, rows: pd.DataFrame) -> Figure:
    assert lead.panel and lead.curve
    has_bound = lead.printed not in (None, lead.true)
    top = 0.3 + 0.13 * (1 + bool(lead.rival) + (lead.true is not None) + 2 * has_bound)
    figure, ax = _axes(2.4 + top, left=0.66, top=top)
    handles: list[Any] = [_dots(ax, lead.curve, rows, hue(lead.panel.manifold), "o")]
    if lead.rival:
        handles.append(_dots(ax, lead.rival, rows, _RIVAL, "s"))
    sizes = grouped(rows, replace(lead.curve.series, start=None))[0]
    if len(sizes):
        plain_x(ax, sizes, log=True)
        plain_log_y(ax)
    if fit := fit_of(lead.curve, *grouped(rows, lead.curve.series)):
        if lead.true is not None:
            height = np.exp(np.mean(np.log(fit.means) - lead.true * np.log(fit.sizes)))
            whose = "printed and true" if lead.printed == lead.true else "true"
            label = f"{whose} slope: {signed(lead.true)}"
            handles += ax.plot(sizes, height * sizes**lead.true, "k", label=label, zorder=1.8)
        if has_bound and lead.printed:
            handles += _bound(ax, fit.sizes, fit.means, lead.printed)
    ax.set(xlabel=lead.panel.xlabel, ylabel=lead.panel.ylabel)
    ax.grid()
    legend: Any = {"alignment": "left", "loc": "upper left", "labelspacing": 0.25}
    figure.legend(handles=handles, title=lead.panel.title, title_fontsize=9, **legend)
    return figure


def _dots(ax: Axes, curve: Curve, rows: pd.DataFrame, colour: str, marker: str) -> Line2D:
    """Those before the fitted range are open."""
    look: Any = {"color": colour, "marker": marker, "markersize": 4.5, "linestyle": ""}
    sizes, groups = grouped(rows, replace(curve.series, start=None))
    fit = fit_of(curve, *grouped(rows, curve.series))
    if groups:
        mean, low, high = np.transpose([mean_interval(group) for group in groups])
        ax.vlines(sizes, np.maximum(low, mean / 10), high, color=colour, linewidth=0.7)
        early = len(sizes) - len(fit.sizes) if fit else 0
        ax.plot(sizes[:early], mean[:early], markerfacecolor="white", **look)
        ax.plot(sizes[early:], mean[early:], **look)
    measured = f", measured slope: {signed(fit.slope)}" if fit else ""
    return Line2D([], [], label=curve.label + measured, **look)


def _bound(ax: Axes, sizes: np.ndarray, means: np.ndarray, slope: float) -> list[Any]:
    """From the end that has not converged, with all that is slower shaded."""
    start = 0 if slope < 0 else -1
    line = means[start] * (sizes / sizes[start]) ** slope
    drawn = ax.plot(sizes, line, "--", color="#b3261e", label=f"printed bound: {signed(slope)}")
    ax.set_ylim(ax.get_ylim())
    ax.fill_between(sizes, line, ax.get_ylim()[1], color=_TOO_SLOW, linewidth=0, zorder=0)
    return [*drawn, Patch(color=_TOO_SLOW, label="too slow for the bound")]


def _number_lines(lead: Lead) -> Figure:
    """One claim on many manifolds has their names beside it. Different claims have theirs above."""
    lines = [line for _, line in lead.claims.values()]
    is_one_claim = len(lines) > 2 and len({line["claim"] for line in lines}) == 1
    has_many = len({line["manifold"] for line in lines}) > 1
    names = [
        short_name(x)
        + has_many * f", on {x['manifold']}"
        + (x["expected"] == "fails") * " (must fail)"
        for x in lines
    ]
    names = [fill(name, _LETTERS, max_lines=3, break_on_hyphens=False) for name in names]
    pitch = 0.14 if is_one_claim else 0.3 + 0.12 * max(name.count("\n") for name in names)
    figure, ax = _axes(0.75 + pitch * len(lines), 1.45 if is_one_claim else 0.14, top=0.3)
    bands = [
        allowed_range(x["kind"], x["predicted"], x["tolerance"]) if pd.notna(x["predicted"]) else ()
        for x in lines
    ]
    if all(x["measured"] >= 0 for x in lines):  # then a limit on a size need not reach below 0
        bands = [
            (0, b[1]) if b and not x["predicted"] else b for x, b in zip(lines, bands, strict=True)
        ]
    for place, (line, band) in enumerate(zip(lines, bands, strict=True)):
        ends = [line["low"], line["high"]]
        ax.plot(ends, [place] * 2, color=(colour := hue(line["manifold"])), linewidth=1.2)
        ax.plot(line["measured"], place, "o", color=colour, markersize=4)
        ax.update_datalim([(end, place) for end in band if np.isfinite(end)])
    ax.autoscale()
    limits = ax.set_xlim(ax.get_xlim())
    for place, (band, name) in enumerate(zip(bands, names, strict=True)):
        if band:
            low, high = np.clip(band, *limits)
            look: Any = {"color": _ALLOWED, "edgecolor": _ALLOWED, "linewidth": 1.5, "zorder": 1}
            ax.barh(place, high - low, 0.08 / pitch, low, **look)
        if not is_one_claim:
            above = place - 0.07 / pitch
            ax.text(0, above, name, size=7, va="bottom", transform=ax.get_yaxis_transform())
    ax.set_yticks(range(len(lines)), [x["manifold"][:28] * is_one_claim for x in lines])
    ax.set_ylim(len(lines) - 1 + 0.11 / pitch, -1 + 0.04 / pitch)
    name = fill(short_name(lines[0]), _LETTERS, max_lines=1) if is_one_claim else "measured value"
    figure.supxlabel(name, x=0.96, y=0.06 / figure.get_figheight(), ha="right", size=7.5)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
    ax.spines["left"].set_visible(False)
    ax.set_axisbelow(True)
    ax.grid(axis="y")
    dot = Line2D([], [], color="0.2", marker="o", markersize=4, label="measured")
    allowed = Patch(color=_ALLOWED, label="what the claim allows")
    figure.legend(handles=[dot, allowed], loc="upper center", ncols=2)
    return figure
