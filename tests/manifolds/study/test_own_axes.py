"""Figures for a user's paper: a stored section, its rows, local slopes and ticks."""

from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from terminal import ROOT

from manifolds.study import UsageError, load_run, plot_rate, plot_section

FULL = ROOT / "results/full"


def shown_labels(axis):
    axis.figure.draw_without_rendering()
    low, high = sorted(axis.get_view_interval())
    ticks = [*axis.get_major_ticks(), *axis.get_minor_ticks()]
    return [x.label1 for x in ticks if low <= x.get_loc() <= high and x.label1.get_text()]


def test_a_section_is_redrawn_from_its_rows_on_the_callers_axes():
    ax, style = Figure().subplots(), dict(plt.rcParams)
    assert plot_section(FULL, "eigenvalues", "bias", manifold="torus", ax=ax) == [ax]
    rows = load_run(FULL, "eigenvalues", "bias").query("manifold == 'torus'").sort_values("t")
    assert ax.lines[0].get_xydata() == pytest.approx(rows[["t", "values"]].to_numpy())
    (strip,) = ax.child_axes
    slopes = np.diff(np.log(rows["values"])) / np.diff(np.log(rows["t"]))
    assert strip.lines[0].get_ydata() == pytest.approx(slopes)
    assert dict(plt.rcParams) == style


def test_a_grid_of_axes_takes_a_panel_each():
    grid = Figure().subplots(2, 2)
    plot_section(FULL, "eigenvalues", "bias", ax=grid, local_slopes=False)
    assert len({ax.get_title() for ax in grid.flat}) == 4
    assert all(ax.has_data() and not ax.child_axes for ax in grid.flat)


def test_a_section_of_a_run_in_format_1_is_redrawn():
    drawn = plot_section(ROOT / "tests/stored/format-1", "nystrom", "rate")
    plt.close(drawn[0].figure)
    assert all(ax.has_data() for ax in drawn)


@pytest.mark.parametrize(
    ("section", "options", "message"),
    [
        ("bais", {}, "choose from .*beyond-bias-law/bias"),
        ("bias", {"manifold": "tours"}, "choose from torus"),
        ("bias", {"ax": Figure().subplots()}, "needs 4 axes"),
    ],
)
def test_a_wrong_request_names_the_choices(section, options, message):
    with pytest.raises(UsageError, match=message):
        plot_section(FULL, "eigenvalues", section, **options)


def test_a_sections_rows_are_its_sweeps_less_the_empty_columns():
    rows, every = load_run(FULL, "eigenvalues", "sampling"), load_run(FULL, "beyond-sampling-law")
    assert list(rows["values"]) == list(every.query("sweep == 'sampling'")["values"])
    assert rows.notna().any().all() and set(rows) < set(every)
    with pytest.raises(UsageError, match="name the result"):
        load_run(FULL, section="eigenvalues")


def test_local_slopes_show_the_drift_that_one_slope_hides():
    sizes, slopes = 100 * 2.0 ** np.arange(4), np.array([-1.06, -0.7, -0.19])
    errors = 2 ** np.cumsum([0, *slopes])
    ax = plot_rate(sizes, errors, local_slopes=True, ax=Figure().subplots())
    (strip,) = ax.child_axes
    assert strip.lines[0].get_ydata() == pytest.approx(slopes)
    ax.figure.draw_without_rendering()
    assert ax.lines[0].get_window_extent().y0 > strip.get_window_extent().y1


@pytest.mark.parametrize("ratio", [1.02, 1.3, 2, 3.5, 6, 9.9, 32, 1e4])
@pytest.mark.parametrize(("start", "inches"), [(0.0031, 2.6), (0.7, 4), (130, 6.5)])
def test_ticks_are_plain_and_apart_over_any_span(start, inches, ratio):
    sizes = np.geomspace(1000, 1000 * ratio, 4)
    ax = plot_rate(
        sizes, start * 1000 / sizes, ax=Figure(figsize=(inches, 0.75 * inches)).subplots()
    )
    for axis in ax.xaxis, ax.yaxis:
        labels = shown_labels(axis)
        values = [float(each.get_text().replace("−", "-")) for each in labels]
        assert len(set(values)) == len(values) >= 2
        boxes = [each.get_window_extent() for each in labels]
        assert not any(a.overlaps(b) for a, b in pairwise(boxes))
