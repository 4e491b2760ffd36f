"""Draws the README's figure from the rows of a run: python docs/overview.py results/full"""

import sys
from pathlib import Path

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from manifolds.study import load_run

# The section, its column and a colour.
CURVES = ("eigenvectors", "sup", "#0173b2"), ("eigenvalues", "values", "#c62828")


def overview(run: Path) -> Figure:
    figure = Figure(figsize=(7.5, 3.1), dpi=180, layout="constrained")
    ax = figure.subplots()
    claims = pd.read_csv(run / "claims.csv").query("result == 'dww-4' and manifold == 'ellipsoid'")
    printed = claims[claims.claim.str.endswith("the printed exponent")].set_index("section")
    for section, column, colour in CURVES:
        slope = printed.predicted[section]
        rows = load_run(run, "dww-4", section).query("manifold == 'ellipsoid'")
        errors = rows.groupby("m_over_log_m")[column].mean()
        sizes = errors.index.to_numpy()
        ax.loglog(sizes, errors, "o", color=colour, markersize=5, label=f"{section}, measured")
        line = errors.iloc[-1] * (sizes / sizes[-1]) ** slope
        ax.plot(sizes, line, color=colour, label=f"the theorem's slope, −1/{-1 / slope:.0f}")
    ax.set_title("Theorem 4 of Dunson, Wu and Wu, on an ellipsoid")
    ax.set(xlabel="m / log m, for m counted samples", ylabel="relative error")
    ax.yaxis.set_major_formatter("{x:g}")
    ax.legend(loc="upper right", title="Each line is drawn through its last point")
    sns.despine(figure)
    return figure


if __name__ == "__main__":
    sns.set_theme("notebook", "ticks", font="DejaVu Sans", font_scale=0.85)
    overview(Path(sys.argv[1])).savefig(Path(__file__).with_suffix(".png"))
