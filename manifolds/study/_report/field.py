"""One figure for all the papers: the exponents of the eigenvalues' error, against the dimension."""

from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from manifolds.study._report.answers import Answer
from manifolds.study._report.colours import shades
from manifolds.study._report.exponents import lead_rates
from manifolds.study._report.figures import LEAD_DPI, STYLE, WIDTH, as_files

_MARKERS = "osD^vP"
_APART = 0.045  # dimensions, by which each result's marks are shifted so that none hides another


def draw_field(answers: list[Answer]) -> dict[str, bytes]:
    """As "pdf" and as "png". A result that proves no rate of its own gives a dashed line."""
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(WIDTH / 2, 3.6), dpi=LEAD_DPI, layout="constrained")
        axes = figure.add_subplot(
            xlabel="dimension d", ylabel="p, where the error falls like 1 / mᵖ"
        )
        handles = []
        for place, (answer, colour) in enumerate(
            zip(answers, shades("", len(answers)), strict=True)
        ):
            result, shift = answer.result, _APART * (place - (len(answers) - 1) / 2)
            style: Any = {"color": colour if result.proves_rate else "black"}
            line: Any = {"linestyle": "-" if result.proves_rate else "--"} | style
            style["marker"] = _MARKERS[place % len(_MARKERS)]
            dimensions = np.arange(1, len(result.exponents) + 1)
            # A line that a later one covers is drawn wider.
            covering = sum(
                each.result.exponents == result.exponents for each in answers[place + 1 :]
            )
            axes.plot(dimensions + shift, result.exponents, linewidth=1 + 2 * covering, **line)
            for d, (low, middle, high) in _measured(answer):
                errors = [[middle - low], [high - middle]]
                axes.errorbar(d + shift, middle, errors, markersize=4, elinewidth=0.7, **style)
            label = result.title + ("" if result.proves_rate else ": the best, not proved")
            handles.append(Line2D([], [], label=label, markersize=4, **(line | style)))
        axes.set_ylim(0)
        axes.locator_params(axis="x", integer=True)
        axes.grid()
        figure.legend(handles=handles, loc="outside lower center", labelspacing=0.25)
        return as_files(figure)


def _measured(answer: Answer) -> list[tuple[int, tuple[float, ...]]]:
    """A dimension and an exponent within its interval, for curves of the lead figure: those inside
    the hypotheses or, for a best rate, those that are predicted to reach it."""
    findings, section = answer.sections[0]
    lines, found = findings.lines_of(section), {}
    for place, claim in lead_rates(section, answer.result.lead).items():
        line, result = lines[place], answer.result
        if not (d := result.dimensions.get(claim.manifold)) or not np.isfinite(line["measured"]):
            continue
        reaches = np.isclose(-line["predicted"], result.exponents[d - 1], atol=1e-3)
        if not claim.outside if result.proves_rate else reaches:
            ends = np.nan_to_num([line["high"], line["low"]], nan=line["measured"])
            found[repr(claim.series)] = d, (-ends[0], -line["measured"], -ends[1])
    return list(found.values())
