"""One answer for each result."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifolds.study._plan import Claim, Row, Section, natural_order
from manifolds.study._report.exponents import Exponent, lead_exponent, lead_rates
from manifolds.study._report.findings import Findings, tally
from manifolds.study._store.record import Record, result_files

GROUPS = {
    "theorems": "The theorems",
    "errata": "Errata",
    "beyond": "Beyond the papers",
    "papers": "The papers' other results",
    "figures": "Tables and figures",
    "other": "Other results",
}
_EXTENDS = {"fails": "no", "inconclusive": "undecided", "holds": "yes"}  # the gravest first


class Verdict(NamedTuple):
    """`standing` is the one of `STANDINGS` whose colour it takes."""

    word: str
    standing: str
    detail: str = ""


@dataclass(frozen=True)
class Answer:
    """What was `found` of one result. That is in several pieces only in a run of format 1."""

    found: list[Findings]

    @property
    def result(self) -> Record:
        return self.found[0].record

    @cached_property
    def sections(self) -> list[tuple[Findings, Section]]:
        """The lead figure's comes first."""
        every = [(each, section) for each in self.found for section in each.record.sections]
        lead = next((x for x in every if lead_rates(x[1], self.result.lead)), every[0])
        return [lead, *(each for each in every if each is not lead)]

    @property
    def page(self) -> tuple[str, str]:
        """Its folder in the run, and its name."""
        return self.found[0].folder.name, result_files(self.result)[0]

    def claims_of(self, place: int) -> dict[str, tuple[Claim, Row]]:
        """Those of one of its `sections`, by their numbers on its page, such as "2.5"."""
        each, section = self.sections[place]
        pairs = zip(section.claims, each.lines_of(section), strict=True)
        return {f"{place + 1}.{count}": pair for count, pair in enumerate(pairs, 1)}

    @cached_property
    def numbered(self) -> dict[str, tuple[Claim, Row]]:
        return {k: v for x in range(len(self.sections)) for k, v in self.claims_of(x).items()}

    @cached_property
    def judged(self) -> list[tuple[Claim, Row]]:
        return list(self.numbered.values())

    @cached_property
    def lines(self) -> list[Row]:
        return [line for _, line in self.judged]

    @cached_property
    def deciding(self) -> list[Row]:
        """A theorem says nothing outside its hypotheses, so only the claims inside them count. Nor
        does it answer for a true exponent that is claimed beside its own bound."""
        if self.result.group != "theorems":
            return self.lines
        bounded = [claim.series for claim, _ in self.judged if claim.kind == "bound"]
        return [
            line
            for claim, line in self.judged
            if not (claim.outside or (claim.kind == "sharp" and claim.series in bounded))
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
        outside = [line for claim, line in self.judged if claim.outside and line["verdict"]]
        for manifold in dict.fromkeys(claim.manifold for claim in self.sections[0][1].claims):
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
        findings, section = self.sections[0]
        return lead_exponent(section, findings.lines_of(section), self.result)

    @property
    def judged_on(self) -> str:
        """The manifolds that give the verdict."""
        return ", ".join(dict.fromkeys(x["manifold"] for x in self.deciding if x["manifold"]))

    @cached_property
    def hypotheses(self) -> dict[str, list[str]]:
        """Each with the words for its breaches. A breach that a claim names by itself, as all do in
        format 1, stands for a hypothesis of its own."""
        stated = self.result.hypotheses
        known = {words for breaches in stated.values() for words in breaches}
        others = (x for claim, _ in self.judged for x in claim.outside if x not in known)
        return stated | {f"Ruled out: {words}": [words] for words in others}

    @cached_property
    def conditions(self) -> dict[str, list[str]]:
        """For each manifold, whether its claims meet each of the `hypotheses`."""
        found = {}
        for manifold in dict.fromkeys(claim.manifold for claim, _ in self.judged):
            own = [set(claim.outside) for claim, _ in self.judged if claim.manifold == manifold]
            met = ([x.isdisjoint(breaches) for x in own] for breaches in self.hypotheses.values())
            found[manifold] = ["met" if all(x) else "partly" if any(x) else "not met" for x in met]
        return found


def answers(found: list[Findings]) -> list[Answer]:
    """In the order of a report."""
    by_name: dict[str, list[Findings]] = {}
    for each in found:
        by_name.setdefault(each.record.name, []).append(each)
    return sorted(map(Answer, by_name.values()), key=lambda each: report_order(each.result))


def report_order(result: Record) -> tuple[int, str]:
    return list(GROUPS).index(result.group), natural_order(result.title)
