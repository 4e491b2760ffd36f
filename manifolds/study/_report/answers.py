"""One answer for each result, gathered from all the experiments that test it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifolds.study._plan import Row, natural_order
from manifolds.study._report.evidence import Evidence, broken_hypotheses
from manifolds.study._report.exponents import Exponent, lead_exponent, lead_rates
from manifolds.study._report.findings import Findings, tally
from manifolds.study._store.record import StoredResult

GROUPS = {
    "theorems": "Verdicts on the theorems",
    "errata": "Errata",
    "beyond": "Beyond the papers",
    "papers": "The papers' other results",
}


class Verdict(NamedTuple):
    """`standing` is the one of `STANDINGS` whose colour it takes."""

    word: str
    standing: str
    detail: str = ""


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
        return lead_exponent(self.evidence[0], self.result)

    @cached_property
    def broken(self) -> dict[str, list[str]]:
        return broken_hypotheses(self.evidence)

    @property
    def hypotheses_met(self) -> tuple[str, str]:
        """On how many manifolds, and the commonest reason against."""
        if not (self.result.has_hypotheses and self.broken):
            return "not stated", ""
        total, met = len(self.broken), sum(not words for words in self.broken.values())
        if met == total:
            return {1: "yes", 2: "on both"}.get(total, f"on all {total}"), ""
        # The lead figure is closest to the theorem as stated; later ones leave it on purpose.
        in_lead = broken_hypotheses(self.evidence[:1])
        reasons = Counter(
            each.partition(", ")[0]
            for manifold, words in self.broken.items()
            if words
            for each in in_lead.get(manifold, words)
        )
        commonest = max(reasons, key=reasons.__getitem__)
        reason = f"{commonest}, and more" if len(reasons) > 1 else commonest
        return "no" if total == 1 else f"on {met or 'none'} of {total}", reason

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
        lead = next((each for each in in_order if lead_rates(each, result.lead)), in_order[0])
        in_order = [lead, *(each for each in in_order if each is not lead)]
        groups[GROUPS.get(result.group, GROUPS["papers"])].append(Answer(result, in_order))
    return {title: each for title, each in groups.items() if each}
