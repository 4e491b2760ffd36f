"""From what a user asks for to the plans of a run. Every mistake is found before any trial."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from manifolds import manifold_names
from manifolds._common import require_extra
from manifolds._user_files import Source
from manifolds.study._plan import (
    Case,
    Claim,
    LeftOut,
    Part,
    Result,
    Row,
    Section,
    Settings,
    UsageError,
    agrees,
    notice,
)
from manifolds.study._plan.claims import series_of
from manifolds.study._plan.panels import MAX_PANELS
from manifolds.study._plan.section import sweeps_of
from manifolds.study._report.mathematics import typeset
from manifolds.study._run.assignments import parse_value
from manifolds.study._run.own_objects import distinct
from manifolds.study._run.parcels import name_of
from manifolds.study._store.provenance import environment
from manifolds.study._store.record import Record

_DIMENSIONS = 5  # up to which a proved exponent is drawn
# What a record keeps of its result as it is.
_KEPT = ("name", "title", "says", "latex", "place", "group", "caveat", "lead", "proves_rate")


@dataclass(frozen=True)
class Request:
    """`manifolds` has names, and cases of the user's. `changes` has the text for each `--set`.
    `command` gives the words that make one result again."""

    preset: str = "quick"
    seed: int = 0
    manifolds: Sequence[str] = ()
    changes: Mapping[str, str] = field(default_factory=dict)
    estimators: Sequence[Source] = ()
    data: Source | None = None
    kernels: Sequence[str] = ()
    command: Callable[[Result], str] = lambda result: ""


def plan_records(results: Sequence[Result], request: Request) -> list[Record]:
    """One for each result. If that cannot serve the request it has no section, and its notices say
    why."""
    distinct([each.name for each in results])
    distinct([*request.manifolds, *request.estimators, *request.kernels])
    names = (name for each in results for name in (*_defaults(each), *manifold_names()))
    _check("manifold", (x for x in request.manifolds if not isinstance(x, Case)), names)
    _check("preset", [request.preset], (name for each in results for name in each.presets))
    _check("--set key", request.changes, (key for each in results for key in each.keys))
    for each in (x for x in results if x.extra):
        require_extra(each.name, each.extra, UsageError)
    settings = [_settings(each, request) for each in results]
    environments = {x: environment(x) for x in {each.extra == "neural" for each in results}}
    records = []
    for result, own in zip(results, settings, strict=True):
        typeset(result.latex)  # to refuse a formula now, and not once the trials have run
        with warnings.catch_warnings(record=True, action="always") as caught:
            sections, breaches = _under_hypotheses(_sections(result, own, request), result)
        notices = [str(each.message) for each in caught if each.category is LeftOut]
        records.append(
            Record(
                **{key: getattr(result, key) for key in _KEPT},
                experiments=list(result.experiments),
                has_hypotheses=bool(result.hypotheses),
                hypotheses=breaches,
                command=request.command(result),
                preset=request.preset,
                judged=request.preset != "smoke",
                seed=request.seed,
                environment=environments[result.extra == "neural"],
                sections=sections,
                **_by_dimension(result, sections),
                notices=list(dict.fromkeys(notices)),
            )
        )
    return records


def refuse_if_idle(name: str, records: Sequence[Record]) -> None:
    """For what was asked for by this name."""
    if not any(each.sections for each in records):
        reasons = dict.fromkeys(text for each in records for text in each.notices)
        raise UsageError(f"{name} cannot run. {' '.join(reasons)}".strip())


def _by_dimension(result: Result, sections: Sequence[Section]) -> Row:
    if not result.exponent:
        return {}
    points = (point for section in sections for point in section.sweep.points)
    cases = {x for point in points if isinstance(x := point.get("manifold"), Case)}
    dimensions = {str(each): each.manifold.dim for each in sorted(cases)}
    drawn = range(1, max([_DIMENSIONS, *dimensions.values()]) + 1)
    return {"exponents": [result.exponent(d) for d in drawn], "dimensions": dimensions}


def _settings(result: Result, request: Request) -> Row:
    _check(f"preset of {result.name}", [request.preset], result.presets)
    settings = dict(result.presets[request.preset])
    for key in request.changes.keys() & result.keys.keys():
        settings[key] = parse_value(key, request.changes[key], settings[key], result.keys[key])
    if result.takes_kernels:
        settings["kernels"] = request.kernels
    return settings | ({result.takes: getattr(request, result.takes)} if result.takes else {})


def _defaults(result: Result) -> list[str]:
    """Its manifolds under any preset."""
    of_presets = (x for each in result.presets.values() for x in each.get("manifolds", ()))
    return [*result.manifolds, *of_presets]


def _cases(result: Result, settings: Settings, asked: Sequence[str]) -> list[str]:
    """A name stands for the result's own case of that name, with its settings."""
    own, cases = {str(each): each for each in reversed(_defaults(result))}, []
    for each in asked or settings.get("manifolds", result.manifolds):
        if each in own and not isinstance(each, Case):
            each = own[each]
        elif asked and result.why_fixed:
            offer = f"; its manifolds are {', '.join(reversed(own))}" if own else ""
            notice(f"It does not take {each}, as {result.why_fixed}{offer}.")
            continue
        elif not isinstance(each, Case) and each not in manifold_names():
            notice(f"It does not take {each}.")  # which is another result's name for a manifold
            continue
        cases.append(Case(each) if type(each) is str and each in manifold_names() else each)
    return cases


def _sections(result: Result, settings: Settings, request: Request) -> list[Section]:
    """Those that have trials. A part may hold a manifold fixed, and is left out if others were
    asked for."""
    asked = request.manifolds
    if not (cases := _cases(result, settings, asked)) and asked:
        return []
    if request.kernels and not result.takes_kernels:
        notice("It rests on the Gaussian, and takes no other kernel.")
        return []
    if result.takes and not settings[result.takes]:
        notice(f"It needs {result.takes}, and was given none.")
        return []
    sections = [
        section
        for part in result.parts
        for section in _planned(part, settings, cases)
        if section.sweep.points and not (asked and _is_elsewhere(section, cases))
    ]
    _check_names(sections)
    if asked and not sections:
        notice(f"It has nothing to test on {', '.join(cases)}.")
    is_narrowed = (
        asked or request.changes or request.data or request.kernels or result.group == "figures"
    )
    if not (is_narrowed or any(section.claims for section in sections)):
        raise UsageError(f"{result.name} makes no claim; give a section a Claim or a Rate")
    return sections


def _planned(part: Part, settings: Settings, cases: Sequence[str]) -> list[Section]:
    planned = part(settings, cases)
    sections = list(planned) if isinstance(planned, Sequence) else [planned]
    for section in sections:
        if not isinstance(section, Section):
            raise UsageError(f"a part must return a Section or a list of them, not {planned!r:.60}")
        _check_section(section)
    return sections


def _check_section(section: Section) -> None:
    for sweep in sweeps_of(section):
        if not callable(sweep.trial):
            raise UsageError(f"the trial of the sweep {sweep.name} must be a function")
    read = [curve.series for panel in section.panels for curve in panel.curves]
    read += [series for claim in section.claims for series in series_of(claim)]
    names = [sweep.name for sweep in sweeps_of(section)]
    if section.other_sweeps and any(each.where.get("sweep") not in names for each in read):
        raise UsageError(
            f"the section {section.name} has several sweeps, so each series needs a 'sweep' in its "
            f"`where`; choose from {', '.join(names)}"
        )
    if len(section.panels) > MAX_PANELS:
        notice(
            f"The figure of “{section.title}” shows the first {MAX_PANELS} of its "
            f"{len(section.panels)} panels. `plot_section` draws them all."
        )


def _is_elsewhere(section: Section, cases: Sequence[str]) -> bool:
    named = {point["manifold"] for point in section.sweep.points if "manifold" in point}
    return bool(named) and named.isdisjoint(cases)


def _under_hypotheses(
    sections: list[Section], result: Result
) -> tuple[list[Section], dict[str, list[str]]]:
    """Each claim is outside the hypotheses that its first point breaks. With each hypothesis in
    words, and its breaches."""
    breaches: dict[str, list[str]] = {_in_words(each): [] for each in result.hypotheses}

    def placed(claim: Claim, section: Section) -> Claim:
        where = claim.series.where | {"manifold": claim.manifold}
        points = (point for sweep in sweeps_of(section) for point in sweep.points)
        if (point := next((each for each in points if agrees(each, where)), None)) is None:
            raise UsageError(f"{claim.name}: its sweep has no point with {claim.series.where}")
        broken = [(_in_words(each), words) for each in result.hypotheses if (words := each(point))]
        for hypothesis, words in broken:
            breaches[hypothesis] = list(dict.fromkeys([*breaches[hypothesis], words]))
        return replace(claim, outside=[*claim.outside, *(words for _, words in broken)])

    if result.hypotheses:
        sections = [replace(x, claims=[placed(claim, x) for claim in x.claims]) for x in sections]
    return sections, breaches


def _in_words(hypothesis: Callable[[Row], str]) -> str:
    function = getattr(hypothesis, "func", hypothesis)  # a partial's own docstring is Python's
    words = inspect.getdoc(function) or name_of(function).replace("_", " ").capitalize()
    return words.splitlines()[0].removesuffix(".")


def _check_names(sections: list[Section]) -> None:
    """Files are named after their section and rows after their sweep, so a name means one thing."""
    names = [section.name.lower() for section in sections]
    if twice := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"two sections are named {twice[0]}; rename one")
    seen: dict[str, object] = {}
    for sweep in (x for section in sections for x in (section.sweep, *section.other_sweeps)):
        trials = sweep.trial, sweep.points, sweep.repeats, list(sweep.same_sample)
        if seen.setdefault(sweep.name, trials) != trials:
            raise UsageError(f"two different sweeps are named {sweep.name}; rename one")


def _check(what: str, given: Iterable[str], valid: Iterable[str]) -> None:
    choices = list(dict.fromkeys(valid))
    for value in given:
        if value not in choices:
            offer = f"choose from {', '.join(choices)}" if choices else "there are none"
            raise UsageError(f"unknown {what} {value!r}; {offer}")
