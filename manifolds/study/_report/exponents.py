"""The printed, the true and the measured exponent of a result, from its lead figure."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from manifolds.study._plan import Claim, Row, Section, agrees
from manifolds.study._store.record import Record


class Exponent(NamedTuple):
    """As text. Each number is a range over the manifolds of the curves that it is `of`."""

    of: str
    printed: str
    true: str
    measured: str
    sharpness: str


def lead_exponent(section: Section, judged: list[Row], result: Record) -> Exponent | None:
    """Inside the hypotheses, if any curve is. A bound is the printed exponent, and a claim from
    both sides the true one; with no bound beside it, that is the printed one too."""
    if not (rates := lead_rates(section, result.lead)):
        return None
    inside = {place: claim for place, claim in rates.items() if not claim.outside}
    lines = [judged[place] for place in inside or rates]
    true = [line for line in lines if line["kind"] == "sharp"]
    printed = [line for line in lines if line["kind"] == "bound"] or true
    measured = [line["measured"] for line in lines if pd.notna(line["measured"])]
    return Exponent(
        _curve_name(section, rates[min(rates)]),
        printed=_span((x["predicted"] for x in printed), ".3f") if result.proves_rate else "none",
        true=_span((line["predicted"] for line in true), ".3f"),
        measured=_span(measured, ".3f"),
        sharpness=_sharpness(printed, true) if result.proves_rate else "it proves no rate",
    )


def lead_rates(section: Section, lead: Row) -> dict[int, Claim]:
    """By their places, the slopes claimed for the first kind of curve that `lead` picks."""
    rates = {
        place: claim
        for place, claim in enumerate(section.claims)
        if claim.kind != "value" and claim.predicted and claim.expected == "holds"
        if agrees(claim.series.where, lead)
    }
    axes = [(claim.series.x, claim.series.y) for claim in rates.values()]
    return {place: x for place, x in rates.items() if (x.series.x, x.series.y) == axes[0]}


def _sharpness(printed: list[Row], true: list[Row]) -> str:
    """It is known only where both the bound and the true exponent hold."""
    bounds = {line["manifold"]: line["predicted"] for line in printed if line["verdict"] == "holds"}
    ratios = [
        float(f"{line['predicted'] / bounds[line['manifold']]:.3g}")
        for line in true
        if line["verdict"] == "holds" and line["manifold"] in bounds
    ]
    if not ratios:
        return "not known"
    return (
        "yes" if set(ratios) == {1} else f"no: the true exponent is {_span(ratios, 'g')} times it"
    )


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
