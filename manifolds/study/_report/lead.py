"""What the one figure at the head of a result's page shows."""

from dataclasses import dataclass

from manifolds.study._plan import Claim, Curve, Panel, Row
from manifolds.study._report.answers import Answer
from manifolds.study._report.exponents import lead_rates
from manifolds.study._report.findings import panel_of

_MOST_ALIKE, _MOST_UNLIKE = 30, 8  # claims in a figure: one on many manifolds, or different ones
Claims = dict[str, tuple[Claim, Row]]  # by their numbers


@dataclass(frozen=True)
class Lead:
    """From the section at that `place` in an answer.

    A theorem's is one `curve` of a `panel`, with its `printed` and `true` slopes, and perhaps a
    `rival` that is predicted another. Any other result's is a whole panel, with a claim if any
    has one. With no panel it is its `claims`, each on a number line.
    """

    place: int
    claims: Claims
    panel: Panel | None = None
    curve: Curve | None = None
    printed: float | None = None
    true: float | None = None
    rival: Curve | None = None


def lead_of(answer: Answer) -> Lead | None:
    """None for a result with no figure and no claim."""
    if answer.result.group == "theorems" and (rate := _rate(answer)):
        return rate
    panels = [
        (place, index, panel)
        for place, (_, section) in enumerate(answer.sections)
        for index, panel in enumerate(section.panels)
    ]
    if panels:
        wanted = answer.result.lead.items()
        picked = [x for x in panels if any(wanted <= y.series.where.items() for y in x[2].curves)]
        leads = [_of_panel(answer, *each) for each in picked or panels]
        return next((each for each in leads if each.claims), leads[0])
    for place in range(len(answer.sections)):
        if claims := answer.claims_of(place):
            return Lead(place, {number: claims[number] for number in _on_one_axis(claims)})
    return None


def _of_panel(answer: Answer, place: int, index: int, panel: Panel) -> Lead:
    section, claims = answer.sections[place][1], answer.claims_of(place)
    return Lead(place, {k: x for k, x in claims.items() if panel_of(section, x[0]) == index}, panel)


def _on_one_axis(claims: Claims) -> list[str]:
    """The first claim on each of its manifolds. Or else those in its unit, which a common column or
    tolerance shows. Two claims alone are taken for two readings of one quantity."""
    each = {number: claim for number, (claim, _) in claims.items()}
    first = next(iter(each.values()))
    if len(alike := [x for x in each if each[x].name == first.name]) > 2:
        return alike[:_MOST_ALIKE]
    tolerances = [x.tolerance for x in each.values() if x.series.y == first.series.y]
    same = [x for x in each if each[x].tolerance in tolerances]
    return same[:_MOST_UNLIKE] if len(each) > 2 else list(each)


def _rate(answer: Answer) -> Lead | None:
    """Inside the hypotheses, if any curve is."""
    section, claims = answer.sections[0][1], answer.claims_of(0)
    rates = sorted(lead_rates(section, answer.result.lead).values(), key=lambda x: bool(x.outside))
    if not rates or rates[0].series.baseline or (place := panel_of(section, rates[0])) is None:
        return None
    panel, series = section.panels[place], rates[0].series
    if not (curve := next((x for x in panel.curves if x.series == series), None)):
        return None
    shown = {x: pair for x, pair in claims.items() if pair[0] in rates and pair[0].series == series}
    slopes = {line["kind"]: line["predicted"] for _, line in shown.values()}
    true = slopes.get("sharp")
    printed = slopes.get("bound", true) if answer.result.proves_rate else None
    others = [
        claim.series
        for claim in section.claims
        if (claim.kind, claim.series.y) == ("sharp", series.y)
        and claim.expected == "holds"
        and claim.predicted != true
    ]
    rival = next((each for each in panel.curves if each.series in others), None)
    return Lead(0, shown, panel, curve, printed, true, rival)
