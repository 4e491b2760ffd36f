"""From the parts of an experiment to its sections, and to whose they are."""

import inspect
from collections.abc import Sequence
from dataclasses import replace

from manifolds.study._plan import (
    OUTSIDE,
    Claim,
    Experiment,
    Listed,
    Part,
    Result,
    Section,
    Settings,
    UsageError,
    agrees,
)
from manifolds.study._plan.claims import series_of
from manifolds.study._plan.section import sweeps_of
from manifolds.study._store.record import Share, StoredResult


def plan_sections(
    experiment: Experiment,
    results: Sequence[Listed],
    settings: Settings,
    manifolds: Sequence[str],
    only_those: bool,
) -> tuple[list[Section], list[StoredResult]]:
    """The sections that have trials, and those of the `results` that have a share in them.

    A part may hold a manifold fixed. With `only_those`, it is left out unless that is asked for.
    """
    owners = {part: each for each in results for part in each.result.parts}
    sections: dict[str, Section] = {}
    shares: dict[str, list[Share]] = {}
    for part in experiment.parts:
        for section in sections_of(part, settings, manifolds):
            if not section.sweep.points or (only_those and _is_elsewhere(section, manifolds)):
                continue
            before = sections.get(section.name)
            if owner := owners.get(part):
                section = _under_hypotheses(section, owner.result)
                share = _share(section, list(owner.result.parts).index(part), before)
                shares.setdefault(owner.name, []).append(share)
            sections[section.name] = _joined(before, section) if before else section
    _check_sweeps(list(sections.values()))
    stored = [_stored(each, shares[each.name]) for each in results if each.name in shares]
    return list(sections.values()), stored


def sections_of(part: Part, settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    planned = part(settings, manifolds)
    sections = list(planned) if isinstance(planned, Sequence) else [planned]
    for section in sections:
        if not isinstance(section, Section):
            raise UsageError(f"a part must return a Section or a list of them, not {planned!r:.60}")
        _check_trials(section)
    return sections


def _check_trials(section: Section) -> None:
    for sweep in sweeps_of(section):
        trial = sweep.trial and inspect.unwrap(sweep.trial)
        # A stored trial is known by its function's name and its point. What a lambda or an inner
        # function captures is in neither, so its rows would be reused after a change.
        if not inspect.isfunction(trial) or "<" in trial.__qualname__:
            raise UsageError(
                f"the trial of the sweep {sweep.name} must be a function at the top level "
                "of a file; pass it all that it needs in the points"
            )
    read = [curve.series for panel in section.panels for curve in panel.curves]
    read += [series for claim in section.claims for series in series_of(claim)]
    names = [sweep.name for sweep in sweeps_of(section)]
    if section.other_sweeps and any(each.where.get("sweep") not in names for each in read):
        raise UsageError(
            f"the section {section.name} has several sweeps, so each series needs a 'sweep' in its "
            f"`where`; choose from {', '.join(names)}"
        )


def _is_elsewhere(section: Section, manifolds: Sequence[str]) -> bool:
    named = {point["manifold"] for point in section.sweep.points if "manifold" in point}
    return bool(named) and named.isdisjoint(manifolds)


def _under_hypotheses(section: Section, result: Result) -> Section:
    """Each claim's note ends with the hypotheses that its first point breaks."""

    def noted(claim: Claim) -> Claim:
        where = claim.series.where | {"manifold": claim.manifold}
        points = (point for sweep in sweeps_of(section) for point in sweep.points)
        point = next((each for each in points if agrees(each, where)), None)
        if point is None:
            raise UsageError(f"{claim.name}: its sweep has no point with {claim.series.where}")
        broken = [words for hypothesis in result.hypotheses if (words := hypothesis(point))]
        note = f"{claim.note} {OUTSIDE}{'; '.join(broken)}.".strip()
        return replace(claim, note=note) if broken else claim

    return (
        replace(section, claims=list(map(noted, section.claims))) if result.hypotheses else section
    )


def _share(section: Section, part: int, before: Section | None) -> Share:
    panels, claims = (len(before.panels), len(before.claims)) if before else (0, 0)
    return Share(
        section.name,
        part,
        section.source,
        section.statement,
        panels=list(range(panels, panels + len(section.panels))),
        claims=list(range(claims, claims + len(section.claims))),
    )


def _joined(first: Section, second: Section) -> Section:
    """Two results may each give some points of one sweep to one section."""
    ours, theirs = first.sweep, second.sweep
    same_sweep = (ours.name, ours.trial, ours.same_sample) == (
        theirs.name,
        theirs.trial,
        theirs.same_sample,
    )
    if not same_sweep or any(point in ours.points for point in theirs.points):
        raise UsageError(f"two sections are named {first.name}; rename one")
    points, repeats = ours.points + theirs.points, ours.repeats + theirs.repeats
    return replace(
        first,
        source=f"{first.source}; {second.source}",
        statement=f"{first.statement} {second.statement}",
        sweep=replace(ours, points=points, repeats=repeats),
        panels=first.panels + second.panels,
        claims=first.claims + second.claims,
        other_sweeps=first.other_sweeps + second.other_sweeps,
    )


def _check_sweeps(sections: list[Section]) -> None:
    """Rows are found by the name of their sweep, so one name must mean one thing."""
    seen: dict[str, object] = {}
    for sweep in (x for section in sections for x in (section.sweep, *section.other_sweeps)):
        assert sweep.trial
        trials = inspect.unwrap(sweep.trial), sweep.points, sweep.repeats, list(sweep.same_sample)
        if seen.setdefault(sweep.name, trials) != trials:
            raise UsageError(f"two different sweeps are named {sweep.name}; rename one")


def _stored(listed: Listed, shares: list[Share]) -> StoredResult:
    result = listed.result
    return StoredResult(
        listed.name,
        listed.group,
        result.title,
        result.says,
        result.caveat,
        result.lead,
        result.proves_rate,
        has_hypotheses=bool(result.hypotheses),
        experiments=list(listed.experiments),
        shares=shares,
    )
