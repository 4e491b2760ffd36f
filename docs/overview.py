"""Draws the README's figure from the rows of a run: python docs/overview.py results/full"""

import sys
from pathlib import Path

import seaborn as sns
from matplotlib.figure import Figure

from manifolds.study import load_run, plot_rate

TORUS, ELLIPSOID, GREY = "#0173b2", "#c62828", "0.25"  # the first two as in every report


def overview(run: Path) -> Figure:
    figure = Figure(figsize=(10, 2.75), dpi=180, layout="constrained")
    views, heat, spectrum, risk = figure.subplots(1, 4, width_ratios=(1.15, 1.1, 1, 1))

    dots = load_run(run, "wang-figures").query("sweep == 'neighbours'")
    layers = ("surface", "0.8", 3, ""), ("X", GREY, 9, "raw"), ("Θ", TORUS, 12, "learned")
    for layer, colour, size, label in layers:
        some = dots[dots.layer == layer]
        views.scatter(some.x, some.y, size, color=colour, linewidths=0, label=label)
    views.set(title="Neighbours ignore the nuisance", aspect="equal", adjustable="datalim")
    views.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, markerscale=2)
    views.set_axis_off()

    pixels = load_run(run, "dww-section-2", "picture").query("manifold == 'torus'")
    levels = heat.tricontourf(pixels.x, pixels.y, pixels.estimate, 60, cmap="mako").levels
    heat.tricontour(pixels.x, pixels.y, pixels.true, levels[10:-8:11], colors="w", linewidths=0.6)
    heat.set(title="The heat kernel, from 8 views", xlabel="colour: estimate; lines: truth")
    heat.set(aspect="equal", xticks=[], yticks=[])

    rows = load_run(run, "dww-2", "eigenvalues").query("manifold == 'ellipsoid'")
    errors = rows.groupby("m_over_log_m")["values"].mean()
    sizes = errors.index.to_numpy()
    spectrum.loglog(sizes, errors, "o", color=ELLIPSOID, markersize=4, label="measured")
    for slope, through, style, label in (-2 / 21, -1, "--", "true"), (-3 / 42, 1, ":", "printed"):
        line = errors.iloc[through] * (sizes / sizes[through]) ** slope
        spectrum.plot(sizes, line, style, color=GREY, label=f"{label}: −{-slope:.3f}")
    spectrum.set(title="An ellipsoid's eigenvalues", yticks=[0.005, 0.01, 0.02, 0.05, 0.1])
    spectrum.set(xlabel="m / log m, on DWW's schedule", ylabel="relative error")

    rows = load_run(run, "wang-2", "risk").query("manifold == 'torus'")
    for points, label, colour in ("raw", "raw, d = 2", GREY), ("Θ₁", "signal, d = 1", TORUS):
        some = rows[rows.representation == points]
        plot_rate("s", "risk", data=some, label=label, ax=risk, color=colour)
    risk.set(title="k-NN learns like $s^{-1/(2+d)}$", ylabel="worst-case excess risk")
    risk.set_xlabel("labels s (true modes, best k)")
    for ax in spectrum, risk:
        ax.set_ylim(bottom=ax.get_ylim()[0] / 1.7)
        ax.yaxis.set_major_formatter("{x:g}")
        ax.yaxis.set_minor_formatter("")
        ax.legend(loc="lower left", handletextpad=0.3, borderaxespad=0)
    risk.set_yticks([0.005, 0.01, 0.02, 0.05])
    sns.despine(figure)
    sns.despine(ax=heat, left=True, bottom=True)
    return figure


if __name__ == "__main__":
    sns.set_theme("paper", "ticks", font="DejaVu Sans", rc={"legend.frameon": False})
    overview(Path(sys.argv[1])).savefig(Path(__file__).with_suffix(".png"))
