"""A section's claims, plotted values and settings as tables for a reader."""

import math

import numpy as np
import pandas as pd

from manifolds.convergence._rates import mean_interval
from manifolds.convergence._verdicts import allowed_range, verdict
from manifolds.study._plan import Row, Section, Series, Sweep
from manifolds.study._plan.panels import shows_means
from manifolds.study._store.rows import grouped, select


def number(value: float) -> str:
    if pd.isna(value):
        return ""
    return f"{value:{'.0f' if 1000 <= abs(value) < 1e8 else '.3g'}}".replace("-", "−")


def prediction(line: Row) -> str:
    """What a claim predicts, with its tolerance."""
    if pd.isna(line["predicted"]):
        return ""
    predicted, tolerance = number(line["predicted"]), number(line["tolerance"])
    if line["kind"] == "bound":
        sign = "≤ {} + {}" if line["predicted"] < 0 else "≥ {} − {}"
        return sign.format(predicted, tolerance)
    return f"{predicted} ± {tolerance}" if line["predicted"] else f"≤ {tolerance}"


def interval(line: Row) -> str:
    if pd.isna(line["low"]):
        return ""
    return (
        "exact"
        if line["low"] == line["high"]
        else f"{number(line['low'])} to {number(line['high'])}"
    )


def why_undecided(line: Row) -> str:
    """For an inconclusive claim. An interval narrows like the root of the repeats."""
    allowed = allowed_range(line["kind"], line["predicted"], line["tolerance"])
    if (outcome := verdict(line["low"], line["high"], allowed)) == "fails":
        return "The fitted line is outside its limits, but the curve still bends towards them."
    if outcome == "holds":
        return "The fitted line is within its limits, and more repeats may settle the curve's end."
    limit = min(allowed, key=lambda end: abs(end - line["measured"]))
    side = "inside" if allowed[0] <= line["measured"] <= allowed[1] else "outside"
    words = (
        f"The estimate lies {side} the limit {number(limit)}, and its interval reaches across it"
    )
    half, room = (line["high"] - line["low"]) / 2, abs(limit - line["measured"])
    if half > 10 * room:
        return f"{words}; it is too close for more repeats to be likely to decide."
    return f"{words}; about {max(2, math.ceil((half / room) ** 2))} times the repeats may decide."


def short_name(line: Row) -> str:
    """Of a claim within its section, whose title comes before the colon."""
    return line["claim"].partition(": ")[2] or line["claim"]


def claims_table(lines: list[Row]) -> pd.DataFrame:
    """The claims of one section, for a reader."""
    return pd.DataFrame(
        {
            "manifold": line["manifold"],
            "claim": short_name(line),
            "predicted": prediction(line),
            "measured": number(line["measured"]),
            "95% interval": interval(line),
            "verdict": line["verdict"] + (" (should fail)" if line["expected"] == "fails" else ""),
        }
        for line in lines
    )


def points_table(section: Section, rows: pd.DataFrame) -> pd.DataFrame:
    """The mean and the 95% interval behind each point of a figure's curves."""
    lines = [
        (panel.manifold, curve.label, curve.series.x, size, *mean_interval(group), len(group))
        for panel in section.panels
        if shows_means(panel)
        for curve in panel.curves
        for size, group in zip(*grouped(rows, curve.series), strict=True)
    ]
    names = ["manifold", "curve", "against", "at", "mean", "low", "high", "repeats"]
    table = pd.DataFrame(lines, columns=names)
    table.loc[table.repeats == 1, ["low", "high"]] = np.nan
    return table


def means_table(rows: pd.DataFrame, series: Series) -> pd.DataFrame:
    """What a slope is fitted to, with the local slope from each point before."""
    sizes, groups = grouped(rows, series)
    table = pd.DataFrame(map(mean_interval, groups), columns=["mean", "low", "high"])
    table.insert(0, "at", sizes)
    logs = np.log(table[["at", "mean"]].where(table[["at", "mean"]] > 0)).diff()
    table["local slope"] = logs["mean"] / logs["at"]
    return table.rename(columns={"at": series.x})


def own_table(section: Section, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A section's own table, as numbers and as text. Means and floats get three decimals."""
    numbers: list[Row] = [{} for _ in section.table]
    text: list[Row] = [{} for _ in section.table]
    for place, line in enumerate(section.table):
        for name, cell in line.items():
            if isinstance(cell, Series) and not cell.x:
                found = select(rows, cell.where).reindex(columns=[cell.y])[cell.y].dropna()
                cell = str(found.iloc[0]) if len(found) else ""
            if isinstance(cell, Series):
                values = pd.Series(np.concatenate([[], *grouped(rows, cell)[1]]))
                mean, error = values.mean(), values.sem()
                numbers[place] |= {name: mean, f"{name}, standard error": error}
                shown = (f"{each:.3f}" for each in (mean, error) if not np.isnan(each))
                text[place][name] = " ± ".join(shown)
            else:
                numbers[place][name] = cell
                text[place][name] = f"{cell:.3f}" if isinstance(cell, float) else str(cell)
    return pd.DataFrame(numbers), pd.DataFrame(text)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda cell: cell if isinstance(cell, str) else number(cell))


def settings_table(sweep: Sweep) -> pd.DataFrame:
    return pd.DataFrame(sweep.points).assign(repeats=sweep.repeats)
