"""Figures for a user's own paper: any rate, or a section of a stored run, on the user's axes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from manifolds.convergence._rates import Errors, by_size, fit_rate
from manifolds.study._plan import UsageError
from manifolds.study._plan.panels import has_rates
from manifolds.study._report.panels import draw_panel
from manifolds.study._report.plots import (
    STRIP,
    Fitted,
    Reference,
    draw_local_slopes,
    draw_means,
    draw_reference,
    plain_log_ticks,
)
from manifolds.study._store.loading import find_section
from manifolds.study._store.rows import rows_of


def plot_rate(
    sizes: ArrayLike | str,
    errors: Errors | str,
    *,
    data: pd.DataFrame | None = None,
    reference: float | None = None,
    label: str = "measured",
    ax: Axes | None = None,
    local_slopes: bool = False,
    **style: Any,
) -> Axes:
    """Draw mean errors with their 95% intervals and their fitted slope, on log-log axes.

    Parameters
    ----------
    sizes, errors : array, or str
        As in `fit_rate` or, with `data`, the names of two of its columns.
    data : DataFrame, optional
        As from `load_run`. Rows with the same size and `repeat` count once, by their mean.
    reference : float, optional
        A slope to draw as a dashed line.
    label : str, default "measured"
        In the legend, before the fitted slope.
    ax : Axes, optional
        By default pyplot's current axes.
    local_slopes : bool, default False
        Add a strip with the slope between each size and the next. With several curves on one pair
        of axes it can serve only one, so ask for it with the last.
    **style
        Goes to `Axes.plot`.

    Returns
    -------
    Axes
        Those that it drew on.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from manifolds.study import plot_rate
    >>> ax = plot_rate([100, 400, 1600], [0.4, 0.2, 0.1], ax=Figure().subplots())
    >>> print(ax.get_legend().get_texts()[0].get_text())
    measured: −0.500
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
    points, references = draw_means(ax, *by_size(sizes, errors), fit, label, **style), []
    if reference is not None:
        line = draw_reference(ax, fit.sizes, fit.means, reference, "reference")
        references.append(Reference(line, reference))
    ax.set(xscale="log", yscale="log", **names)
    plain_log_ticks(ax.xaxis)
    plain_log_ticks(ax.yaxis)
    if local_slopes:
        draw_local_slopes(ax, [Fitted(points, fit)], references)
    _legend(ax, ax.get_legend_handles_labels()[0], local_slopes)
    return ax


def plot_section(
    folder: str | Path,
    experiment: str,
    section: str,
    *,
    ax: Axes | Sequence[Axes] | np.ndarray | None = None,
    manifold: str | None = None,
    local_slopes: bool = True,
) -> list[Axes]:
    """Draw a section of a stored run again, on your axes and in your style.

    Parameters
    ----------
    folder : str or Path
        The run.
    experiment, section : str
        The name of a result, or of a list that has it, and that of one of its sections.
    ax : Axes, or a list or an array of them, optional
        One for each panel. By default it makes a pyplot figure.
    manifold : str, optional
        Draw only this manifold's panels.
    local_slopes : bool, default True
        Whether a rate has its strip of local slopes.

    Returns
    -------
    list of Axes
        One for each panel, with its title, labels and legend.

    Examples
    --------
    >>> from matplotlib.figure import Figure
    >>> from manifolds.study import plot_section
    >>> ax = Figure().subplots()
    >>> _ = plot_section("results/full", "beyond-bias-law", "bias", manifold="torus", ax=ax)
    >>> ax.get_title(), ax.get_xlabel()
    ('torus', 'bandwidth t')
    """
    stored, chosen = find_section(folder, experiment, section)
    name = f"{stored.folder.name}/{chosen.name}"
    if not chosen.panels:
        raise UsageError(f"{name} has no figure; load_run gives its rows")
    panels = [each for each in chosen.panels if manifold in (None, each.manifold)]
    if not panels:
        known = ", ".join(dict.fromkeys(each.manifold or "''" for each in chosen.panels))
        raise UsageError(f"{name} has no panel of {manifold!r}; choose from {known}")
    rows = rows_of(stored.rows(), chosen)
    axes = _new_axes(len(panels), chosen.columns) if ax is None else list(np.ravel(np.array(ax)))
    if len(axes) != len(panels):
        raise UsageError(
            f"{name} needs {len(panels)} axes, for {', '.join(each.title for each in panels)}; got "
            f"{len(axes)}. manifold= draws the panels of one manifold"
        )
    for each, panel in zip(axes, panels, strict=True):
        if handles := draw_panel(each, panel, rows, local_slopes=local_slopes):
            _legend(each, handles, local_slopes and has_rates(panel))
        each.set_title(panel.title)
    return axes


def _legend(ax: Axes, handles: Sequence[Artist], has_strip: bool) -> None:
    """Matplotlib looks for the best place among the curves, and does not see a strip."""
    ax.legend(handles=handles, bbox_to_anchor=(0, STRIP, 1, 1 - STRIP) if has_strip else None)


def _new_axes(count: int, columns: int) -> list[Axes]:
    import matplotlib.pyplot as plt

    columns = min(columns, count)
    lines = -(-count // columns)
    figure = plt.figure(figsize=(4.5 * columns, 3.8 * lines), layout="constrained")
    return [figure.add_subplot(lines, columns, place + 1) for place in range(count)]
