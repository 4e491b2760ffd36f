"""One answer for each result, gathered from all the experiments that test it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from manifolds.study._plan import OUTSIDE, Claim, Row, Section, agrees, natural_order
from manifolds.study._report.findings import Findings, tally
from manifolds.study._store.record import Share, StoredResult

GROUPS = {
    "theorems": "Verdicts on the theorems",
    "errata": "Errata",
    "beyond": "Beyond the papers",
    "papers": "The papers' other results",
}


class Evidence(NamedTuple):
    """A section, or a result's share of one, as judged in its experiment.

    The first share of a joined section `opens` it: links to that section lead there.
    """

    findings: Findings
    section: Section
    opens: str = ""

    @classmethod
    def of(cls, findings: Findings, result: StoredResult, share: Share) -> "Evidence":
        shown = findings.record.shown(result, share)
        is_first = shown.name != share.section and 0 in share.claims
        return cls(findings, shown, share.section if is_first else "")

    @property
    def lines(self) -> list[Row]:
        return self.findings.lines_of(self.section)

    @property
    def anchor(self) -> str:
        return f"{self.findings.record.name}-{self.section.name}"


class Verdict(NamedTuple):
    """`standing` is the one of `STANDINGS` whose colour it takes."""

    word: str
    standing: str
    detail: str = ""


class Exponent(NamedTuple):
    """Of a result's lead curves, as text: each number is a range over their manifolds."""

    of: str
    predicted: str
    measured: str
    looseness: str


@dataclass(frozen=True)
class Answer:
    """A result with its `evidence` in one run, the lead figure first."""

    result: StoredResult
    evidence: list[Evidence]

    @property
    def anchor(self) -> str:
        return f"result-{self.result.name}"

    @cached_property
    def lines(self) -> list[Row]:
        return [line for each in self.evidence for line in each.lines]

    @property
    def not_run(self) -> list[str]:
        """Those of its experiments that gave it nothing in this run."""
        present = {each.findings.record.name for each in self.evidence}
        return [name for name in self.result.experiments if name not in present]

    @property
    def verdict(self) -> Verdict:
        counts = Counter(tally(self.lines))
        due = len(self.lines) - counts["measured"]
        if found := counts["contradicted"]:
            return Verdict("contradicted", "contradicted", f"by {found} of {due} claims")
        if counts["not judged"] or not self.lines:
            return Verdict("not judged", "not judged")
        if not due:
            return Verdict("measured", "measured", "nothing is predicted")
        if found := counts["inconclusive"]:
            word = "mostly holds" if 2 * found < due else "inconclusive"
            return Verdict(word, "inconclusive", f"{found} of {due} claims undecided")
        return Verdict("confirmed" if self.result.group == "errata" else "holds", "hold")

    @cached_property
    def exponent(self) -> Exponent | None:
        if not (rates := _lead_rates(self.evidence[0], self.result.lead)):
            return None
        lines = [line for _, line in rates if pd.notna(line["measured"])]
        ratios = _span((x["measured"] / x["predicted"] for x in lines), ".1f")
        if not lines:
            looseness = ""
        elif not self.result.proves_rate:
            looseness = "it proves no rate"
        elif all((x["kind"], x["verdict"]) == ("sharp", "holds") for x in lines):
            looseness = "sharp"
        else:
            looseness = f"{ratios} times as steep"
        return Exponent(
            _curve_name(self.evidence[0].section, rates[0][0]),
            predicted=_span((line["predicted"] for _, line in rates), ".3f"),
            measured=_span((line["measured"] for line in lines), ".3f"),
            looseness=looseness,
        )

    @cached_property
    def broken(self) -> dict[str, list[str]]:
        """For each manifold, the hypotheses that its claims break; none if one meets them all."""
        found: dict[str, list[list[str]]] = {}
        for claim in (claim for each in self.evidence for claim in each.section.claims):
            words = claim.note.partition(OUTSIDE)[2].removesuffix(".")
            found.setdefault(claim.manifold, []).append(words.split("; ") if words else [])
        return {
            manifold: list(dict.fromkeys(x for each in lists for x in each)) if all(lists) else []
            for manifold, lists in found.items()
        }

    @property
    def hypotheses_met(self) -> tuple[str, str]:
        """On how many manifolds, and the commonest reason against."""
        if not (self.result.has_hypotheses and self.broken):
            return "not stated", ""
        total, met = len(self.broken), sum(not words for words in self.broken.values())
        reasons = Counter(x.partition(", ")[0] for words in self.broken.values() for x in words)
        commonest = max(reasons, key=reasons.__getitem__, default="")
        reason = f"{commonest}, and more" if len(reasons) > 1 else commonest
        if total == 1:
            return "yes" if met else "no", reason
        return f"on all {total}" if met == total else f"on {met or 'none'} of {total}", reason

    @property
    def manifolds_by_breach(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for manifold, words in self.broken.items():
            for each in words:
                found.setdefault(each, []).append(manifold)
        return found


def answers(found: list[Findings]) -> dict[str, list[Answer]]:
    """By the title of their group, in the order of a report."""
    results: dict[str, StoredResult] = {}
    evidence: dict[str, list[tuple[int, Evidence]]] = {}
    for each in found:
        for result in each.record.results:
            results[result.name] = result
            evidence.setdefault(result.name, []).extend(
                (share.part, Evidence.of(each, result, share)) for share in result.shares
            )
    groups: dict[str, list[Answer]] = {title: [] for title in GROUPS.values()}
    for result in sorted(results.values(), key=lambda each: natural_order(each.title)):
        in_order = [each for _, each in sorted(evidence[result.name], key=lambda pair: pair[0])]
        lead = next((each for each in in_order if _lead_rates(each, result.lead)), in_order[0])
        in_order = [lead, *(each for each in in_order if each is not lead)]
        groups[GROUPS.get(result.group, GROUPS["papers"])].append(Answer(result, in_order))
    return {title: each for title, each in groups.items() if each}


def unclaimed(findings: Findings) -> list[Evidence]:
    """The sections that belong to no result, as all do in a run that names none."""
    owned = {share.section for result in findings.record.results for share in result.shares}
    return [Evidence(findings, x) for x in findings.record.sections if x.name not in owned]


def _lead_rates(evidence: Evidence, lead: Row) -> list[tuple[Claim, Row]]:
    """The slopes that are claimed for the first kind of curve that `lead` picks."""
    rates = [
        (claim, line)
        for claim, line in zip(evidence.section.claims, evidence.lines, strict=True)
        if claim.kind != "value" and claim.predicted and claim.expected == "holds"
        if agrees(claim.series.where, lead)
    ]
    axes = [(claim.series.x, claim.series.y) for claim, _ in rates]
    return [rate for rate, each in zip(rates, axes, strict=True) if each == axes[0]]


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
