"""A table as CSV, Markdown and LaTeX, in each of which text stays text."""

import re

import numpy as np
import pandas as pd

from manifolds.study._report.latex_signs import in_latex
from manifolds.study._report.lettering import text_width
from manifolds.study._store.sheets import to_csv

_PAGE, _GAP = 469, 8  # in points: the 6.5 inches of a figure, and the space between columns
# Points that LaTeX leaves beside a cell's ink, which is all that we measure. The number is
# empirical: with it, no table of the full run overflows its page.
_BEARINGS = 1.5
_LONG = 30  # lines, past which a table may break across pages


def markdown(text: str) -> str:
    """On one line, with nothing that Markdown would act on."""
    return re.sub(r"([\\|*_<&`\[\]$~#])", r"\\\1", _one_line(text))


def _one_line(text: str) -> str:
    return re.sub(r"\s*[\r\n]\s*", " ", text)


def render(table: pd.DataFrame, text: pd.DataFrame) -> dict[str, str]:
    """Contents by file suffix: the numbers of `table` for programs, and `text` for readers."""
    lines = [text.columns, ["---"] * text.shape[1], *text.to_numpy()]
    cells = (map(markdown, line) for line in lines)
    return {
        "csv": to_csv(table),
        "md": "".join(f"| {' | '.join(line)} |\n" for line in cells),
        "tex": _latex(text),
    }


def _latex(text: pd.DataFrame) -> str:
    cells = {
        "escape": "latex",
        "formatter": lambda escaped: "".join(map(in_latex, _one_line(escaped))),
    }
    styled = text.style.hide().format(**cells).format_index(**cells, axis="columns")
    kind = "longtable" if len(text) > _LONG else None
    body = styled.to_latex(hrules=True, environment=kind, column_format=_columns(text))
    return rf"{{\small\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}%" + f"\n{body}}}\n"


def _columns(text: pd.DataFrame) -> str:
    """If the table is wider than a figure, the columns of prose share what the others leave."""
    columns = [[name, *text[name]] for name in text]
    full = np.array([max(map(_width, cells)) for cells in columns])
    least = full.copy()
    for place, cells in enumerate(columns):
        if any(re.search(r"[a-z]{3}.* .*[a-z]{3}", cell) for cell in cells):
            least[place] = max(map(_width, " ".join(cells).split()))
    room = _PAGE - _GAP * len(columns) - least.sum()
    widths = least + (full - least) * np.clip(room / max((full - least).sum(), 1), 0, 1)
    return "".join(
        rf">{{\raggedright\arraybackslash}}p{{{width:.0f}pt}}" if width < most else "l"
        for width, most in zip(widths, full, strict=True)
    )


def _width(cell: str) -> float:
    """As LaTeX sets it in small Computer Modern, whose letters are as wide as cmr10's at 9.25 pt.

    A sign that LaTeX cannot set takes the room of its number.
    """
    numbered = (x if (x := in_latex(sign)).startswith("U+") else sign for sign in _one_line(cell))
    return text_width("".join(numbered), 9.25, "cmr10", "DejaVu Sans") + _BEARINGS
