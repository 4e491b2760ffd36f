"""The predicted and the measured exponent of a result, from the curves of its lead figure."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from manifolds.study._plan import Claim, Row, Section, agrees
from manifolds.study._report.evidence import Evidence
from manifolds.study._store.record import StoredResult


class Exponent(NamedTuple):
    """As text. Each number is a range over the manifolds of the curves that it is `of`."""

    of: str
    predicted: str
    measured: str
    looseness: str


def lead_exponent(evidence: Evidence, result: StoredResult) -> Exponent | None:
    if not (rates := lead_rates(evidence, result.lead)):
        return None
    measured = [line for _, line in rates if pd.notna(line["measured"])]
    return Exponent(
        _curve_name(evidence.section, rates[0][0]),
        predicted=_span((line["predicted"] for _, line in rates), ".3f"),
        measured=_span((line["measured"] for line in measured), ".3f"),
        looseness=_looseness(measured, result.proves_rate),
    )


def lead_rates(evidence: Evidence, lead: Row) -> list[tuple[Claim, Row]]:
    """The slopes that are claimed for the first kind of curve that `lead` picks."""
    rates = [
        (claim, line)
        for claim, line in zip(evidence.section.claims, evidence.lines, strict=True)
        if claim.kind != "value" and claim.predicted and claim.expected == "holds"
        if agrees(claim.series.where, lead)
    ]
    axes = [(claim.series.x, claim.series.y) for claim, _ in rates]
    return [rate for rate, each in zip(rates, axes, strict=True) if each == axes[0]]


def _looseness(lines: list[Row], proves_rate: bool) -> str:
    if not lines:
        return ""
    if not proves_rate:
        return "it proves no rate"
    if all((line["kind"], line["verdict"]) == ("sharp", "holds") for line in lines):
        return "sharp"
    ratios = (float(f"{line['measured'] / line['predicted']:.2g}") for line in lines)
    return f"{_span(ratios, 'g')} times as steep"


def _curve_name(section: Section, claim: Claim) -> str:
    for panel in section.panels:
        for curve in panel.curves:
            if curve.series == claim.series:
                return f"{curve.label}, against {panel.xlabel}"
    return f"{claim.series.y}, against {claim.series.x}"


def _span(values: Iterable[float], style: str) -> str:
    """From the least in size to the greatest."""
    ordered = sorted(values, key=abs)
    ends = dict.fromkeys(f"{each:{style}}" for each in ordered[:1] + ordered[-1:])
    return " to ".join(ends).replace("-", "−")
