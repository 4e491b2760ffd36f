"""One section on its result's page: how its claims, its panels and its rows lead to each other."""

from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from typing import NamedTuple

import numpy as np
import pandas as pd
from PIL import Image

from manifolds.study._plan import Claim, Row, Section
from manifolds.study._plan.panels import MAX_PANELS
from manifolds.study._report import tables
from manifolds.study._report.findings import Findings, panel_of
from manifolds.study._report.lead import Claims
from manifolds.study._store.rows import grouped, select

_MOST_VALUES = 16  # that are listed for a mean


class Selection(NamedTuple):
    """The rows of `trials.csv` that meet `where`, by their numbers in a spreadsheet. A slope has a
    `table` of its means, and a mean its `first_values`."""

    where: Row
    numbers: list[int]
    table: pd.DataFrame | None
    first_values: list[float]
    has_more: bool


@dataclass(frozen=True)
class Evidence:
    """`number` counts the page's sections from 1. `rows` are the section's own."""

    number: int
    findings: Findings
    section: Section
    claims: Claims
    rows: pd.DataFrame

    @cached_property
    def panels(self) -> dict[str, int | None]:
        """The place of the panel that shows each claim."""
        return {x: panel_of(self.section, claim) for x, (claim, _) in self.claims.items()}

    @cached_property
    def points(self) -> pd.DataFrame:
        return tables.points_table(self.section, self.rows)

    @cached_property
    def size(self) -> tuple[int, int]:
        """Of its figure, in pixels."""
        return Image.open(BytesIO(self.findings.figures[self.section.name])).size

    @property
    def cells(self) -> list[tuple[int, ...]]:
        """The left, top, width and height of each part of the figure. A page shows these one by
        one, so that on a phone they stand under each other at their full size."""
        count, columns, lines = grid_of(self.section)
        width, height = self.size[0] / columns, self.size[1] / lines
        boxes = ((x % columns * width, x // columns * height, width, height) for x in range(count))
        return [tuple(map(round, box)) for box in boxes]

    @cached_property
    def sharing(self) -> dict[str, list[str]]:
        """For each claim, all that read the same rows in the same way."""
        keys = {
            x: repr((claim.series, claim.kind == "value")) for x, (claim, _) in self.claims.items()
        }
        alike: dict[str, list[str]] = {}
        for number, key in keys.items():
            alike.setdefault(key, []).append(number)
        return {number: alike[key] for number, key in keys.items()}

    def selections(self, number: str) -> list[Selection]:
        """What a claim measures and, if it is a comparison, its baseline."""
        claim, line = self.claims[number]
        both = [claim.series.where, *filter(None, [claim.series.baseline])]
        return [self._selection(claim, where, pd.notna(line["measured"])) for where in both]

    def _selection(self, claim: Claim, where: Row, is_measured: bool) -> Selection:
        series, table, values = replace(claim.series, where=where, start=None), None, []
        if is_measured and claim.kind == "value":
            values = list(np.concatenate(grouped(self.rows, replace(series, x="repeat"))[1]))
        elif is_measured:
            table = tables.means_table(self.rows, series)
        numbers = sorted(select(self.rows, where).index)
        return Selection(where, numbers, table, values[:_MOST_VALUES], len(values) > _MOST_VALUES)


def grid_of(section: Section) -> tuple[int, int, int]:
    """The cells of its figure, and their columns and lines. One legend for all takes the last."""
    count = len(section.panels[:MAX_PANELS]) + section.one_legend
    columns = min(2 if section.one_legend else section.columns, count)
    return count, columns, -(-count // columns)
