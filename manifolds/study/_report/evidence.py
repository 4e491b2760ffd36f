"""What a report shows under one heading: a section, or one result's share of it."""

from typing import NamedTuple

from manifolds.study._plan import OUTSIDE, Row, Section
from manifolds.study._report.findings import Findings
from manifolds.study._store.record import Share, StoredResult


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


def unclaimed(findings: Findings) -> list[Evidence]:
    """The sections that belong to no result, as all do in a run that names none."""
    owned = {share.section for result in findings.record.results for share in result.shares}
    return [Evidence(findings, x) for x in findings.record.sections if x.name not in owned]


def is_outside(line: Row) -> bool:
    """Whether a claim was measured where a hypothesis of its result is broken."""
    return OUTSIDE in line["note"]


def broken_hypotheses(evidence: list[Evidence]) -> dict[str, list[str]]:
    """For each manifold, the hypotheses that its claims break; none if one claim meets them all."""
    found: dict[str, list[list[str]]] = {}
    for claim in (claim for each in evidence for claim in each.section.claims):
        words = claim.note.partition(OUTSIDE)[2].removesuffix(".")
        found.setdefault(claim.manifold, []).append(words.split("; ") if words else [])
    return {
        manifold: list(dict.fromkeys(x for each in lists for x in each)) if all(lists) else []
        for manifold, lists in found.items()
    }
