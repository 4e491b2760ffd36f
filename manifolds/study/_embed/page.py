"""The page of an embedding, with its picture."""

from io import BytesIO
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from manifolds._common import Array
from manifolds.learning import Diagnosis
from manifolds.study._embed.table import Table, listed
from manifolds.study._report import templating

_MOST_CLASSES = 20  # whose colours can be told apart
_MOST_POINTS = 100_000  # more would only cover each other
_REST = "#c9ced4"


class _Colouring(NamedTuple):
    """By the column with this `name`: a colour or a number for each sample, and for classes a
    `legend` of a colour, a name and a count each. The page sets that, since a browser has letters
    that the picture's font lacks."""

    name: str | None
    values: np.ndarray
    legend: list[tuple[str, str, int]]


def page(
    name: str,
    table: Table,
    embedding: Array,
    spectrum: pd.DataFrame,
    diagnosis: Diagnosis,
    doubts: list[str],
    colour: str | None,
) -> str:
    colouring = _colouring(table.carried, colour)
    # Coordinates that only repeat earlier ones come last, as they would show a mere curve.
    shown = np.sort(np.argsort(diagnosis.repeats, kind="stable")[:2])
    signs, _, advice = str(diagnosis).partition("\n\n")
    return templating.page(
        "embedding.html",
        name=name,
        table=table,
        carried=listed(list(table.carried)),
        picture=_picture(embedding, shown, colouring),
        shown=shown + 1,
        is_thinned=len(embedding) > _MOST_POINTS,
        most_points=_MOST_POINTS,
        colouring=colouring,
        spectrum=spectrum.itertuples(),
        diagnosis=diagnosis,
        signs=[line.split(maxsplit=1) for line in signs.splitlines()],
        advice=advice.splitlines(),
        doubts=doubts,
    )


def _colouring(carried: pd.DataFrame, name: str | None) -> _Colouring:
    for title, column in carried.items():
        if title == name or (name is None and 1 < column.nunique() <= _MOST_CLASSES):
            return _by(str(title), column)
    return _Colouring(None, np.full(len(carried), "#0173b2"), [])


def _by(name: str, column: pd.Series) -> _Colouring:
    counts, numbers = column.value_counts(), pd.to_numeric(column, errors="coerce")
    if len(counts) > _MOST_CLASSES and np.isfinite(numbers).all():
        return _Colouring(name, numbers.to_numpy(float), [])
    classes = sorted(counts.index[:_MOST_CLASSES], key=lambda x: (x.isdigit() and len(x), x))
    pairs = sns.color_palette("tab20")
    palette = sns.color_palette("colorblind") if len(classes) <= 10 else pairs[::2] + pairs[1::2]
    colours = dict(zip(classes, map(to_hex, palette), strict=False))
    legend = [(colours[each], each or "(empty)", counts[each]) for each in classes]
    if rest := counts.iloc[_MOST_CLASSES:].sum():
        legend.append((_REST, f"({len(counts) - _MOST_CLASSES:,} other values)", rest))
    return _Colouring(name, column.map(colours).fillna(_REST).to_numpy(str), legend)


def _picture(embedding: Array, shown: np.ndarray, colouring: _Colouring) -> bytes:
    """As PNG. The points are shuffled, or the last class of a sorted table would hide the rest."""
    rows = np.random.default_rng(0).permutation(len(embedding))[:_MOST_POINTS]
    places = [rows + 1, *embedding[rows][:, shown].T][-2:]
    labels = ["sample", *(f"coordinate {k + 1}" for k in shown)][-2:]
    style: Any = {"font.size": 12, "axes.spines.top": False, "axes.spines.right": False}
    with matplotlib.style.context(["default", style]):
        figure = Figure(figsize=(6, 5), dpi=140, layout="constrained")
        axes = figure.add_subplot(xlabel=labels[0], ylabel=labels[1])
        size = np.clip(12_000 / len(rows), 1, 24)
        points = axes.scatter(places[0], places[1], size, colouring.values[rows], linewidths=0)
        if colouring.name and not colouring.legend:
            figure.colorbar(points)
        figure.savefig(png := BytesIO(), format="png", metadata={"Software": None})
    return png.getvalue()
