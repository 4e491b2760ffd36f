"""One answer for each result, gathered from all the experiments that test it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifolds.study._plan import Row, natural_order
from manifolds.study._report.evidence import Evidence, broken_hypotheses, is_outside
from manifolds.study._report.exponents import Exponent, lead_exponent, lead_rates
from manifolds.study._report.findings import Findings, tally
from manifolds.study._store.record import StoredResult

GROUPS = {
    "theorems": "Verdicts on the theorems",
    "errata": "Errata",
    "beyond": "Beyond the papers",
    "papers": "The papers' other results",
}
_EXTENDS = {"fails": "no", "inconclusive": "undecided", "holds": "yes"}  # the gravest first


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

    @cached_property
    def deciding(self) -> list[Row]:
        """A theorem says nothing outside its hypotheses, so only the claims inside them count. Nor
        does it answer for a true exponent that is claimed beside its own bound."""
        if self.result.group != "theorems":
            return self.lines
        claims = [claim for each in self.evidence for claim in each.section.claims]
        bounded = [claim.series for claim in claims if claim.kind == "bound"]
        return [
            line
            for claim, line in zip(claims, self.lines, strict=True)
            if not (is_outside(line) or (claim.kind == "sharp" and claim.series in bounded))
        ]

    @property
    def verdict(self) -> Verdict:
        counts = Counter(tally(self.deciding))
        due = len(self.deciding) - counts["measured"]
        if found := counts["contradicted"]:
            return Verdict("fails", "contradicted", f"contradicted by {found} of {due} claims")
        if counts["not judged"] or not self.lines:
            return Verdict("not judged", "not judged")
        slopes = [line for line in self.deciding if line["kind"] != "value"]
        if not self.deciding:
            reason = "no case here meets its hypotheses"
        elif not due:
            reason = "nothing is predicted"
        elif slopes and not any(line["verdict"] for line in slopes):
            reason = "no rate was judged"
        elif found := counts["inconclusive"]:
            reason = f"{found} of {due} claims are inconclusive"
        else:
            return Verdict("holds", "hold")
        return Verdict("undecided", "inconclusive", reason)

    @property
    def extension(self) -> str:
        """Whether the conclusion is also true on the lead figure's manifolds that break a
        hypothesis. Its bounds decide, or else its slopes. A bound that is expected to fail there is
        no control, but a limit of the theorem."""
        by_word: dict[str, list[str]] = {}
        outside = [line for line in self.lines if is_outside(line) and line["verdict"]]
        for manifold in dict.fromkeys(line["manifold"] for line in self.evidence[0].lines):
            own = [line for line in outside if line["manifold"] == manifold]
            bounds = [line for line in own if line["kind"] == "bound"]
            slopes = [x for x in own if (x["kind"], x["expected"]) == ("sharp", "holds")]
            verdicts = {line["verdict"] for line in bounds or slopes}
            if word := next((_EXTENDS[x] for x in _EXTENDS if x in verdicts), ""):
                by_word.setdefault(word, []).append(manifold)
        parts = (
            f"{word} on {', '.join(names)}" if any(names) else word
            for word, names in sorted(by_word.items(), reverse=True)
        )
        return "; ".join(parts)

    @cached_property
    def exponent(self) -> Exponent | None:
        return lead_exponent(self.evidence[0], self.result)

    @cached_property
    def broken(self) -> dict[str, list[str]]:
        return broken_hypotheses(self.evidence)

    @property
    def judged_on(self) -> str:
        """The manifolds that give the verdict."""
        return ", ".join(dict.fromkeys(x["manifold"] for x in self.deciding if x["manifold"]))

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
