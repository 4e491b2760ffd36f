"""From what a user asks for to the plans of a run. Every mistake is found before any trial."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from manifolds import manifold_names
from manifolds._common import require_extra
from manifolds._layout import built_in_folders
from manifolds._user_files import Reference, Source
from manifolds.study._plan import Experiment, LeftOut, Listed, Row, Section, UsageError
from manifolds.study._run.assignments import parse_value, split_assignments
from manifolds.study._run.own_objects import blaming, distinct, own_estimator, own_manifold
from manifolds.study._run.planning import plan_sections
from manifolds.study._store.provenance import environment, fingerprint, with_extra
from manifolds.study._store.record import Record, StoredResult


@dataclass(frozen=True)
class Selection:
    """The `experiments` to run, by their places in a report, and the `results` that they test.

    `named` are the results that were asked for by name. `homes` has the user's file of each
    experiment that comes from one.
    """

    experiments: Mapping[int, Experiment]
    results: Sequence[Listed] = ()
    named: Sequence[str] = ()
    homes: Mapping[str, Reference] = field(default_factory=dict)


def plan_records(
    selection: Selection,
    preset: str,
    seed: int,
    manifolds: Sequence[str] = (),
    assignments: Sequence[str] = (),
    estimators: Sequence[str] = (),
    leave_out: Callable[[str], object] | None = None,
    data: Callable[[], Source] | None = None,
) -> list[Record]:
    """An experiment that cannot serve the request is an error, or a notice to `leave_out`.

    `data` opens the images, for the experiments that take them.
    """
    chosen, changes = list(selection.experiments.values()), split_assignments(assignments)
    _check("preset", [preset], (name for each in chosen for name in each.presets))
    _check("--set key", changes, (key for each in chosen for key in each.keys))
    for each in (x for x in chosen if x.extra):
        require_extra(each.name, each.extra, UsageError)
    spaces = _manifolds(manifolds, chosen)
    methods = distinct([own_estimator(each) for each in dict.fromkeys(estimators)])
    own = [each for each in (*spaces, *methods) if isinstance(each, Reference)]
    images = data() if data and any(each.reads_images for each in chosen) else None
    origin, records = (fingerprint(built_in_folders()), environment()), []
    refused: dict[str, list[str]] = {}  # experiments, by the reason
    for position, experiment in selection.experiments.items():
        _check(f"preset of {experiment.name}", [preset], experiment.presets)
        settings: Row = {**experiment.presets[preset], "estimators": methods, "data": images}
        settings["chose_manifolds"] = bool(spaces)
        for key in changes.keys() & experiment.keys.keys():
            settings[key] = parse_value(key, changes[key], settings[key], experiment.keys[key])
        home = [selection.homes[experiment.name]] if experiment.name in selection.homes else []
        with blaming([*own, *home]):
            sections, results, notices = _plan(experiment, selection.results, settings, spaces)
        if not sections:
            refused.setdefault(" ".join(notices), []).append(experiment.name)
            continue
        used: list[Source] = [images] if images and experiment.reads_images else [*own, *home]
        code, made_in = with_extra(experiment.extra, *origin)
        records.append(
            Record(
                experiment.name,
                experiment.title,
                position,
                preset,
                judged=preset != "smoke",
                seed=seed,
                code=code,
                environment=made_in,
                sections=sections,
                notices=notices,
                files={each: each.digest for each in used},
                results=results,
            )
        )
    if records or not any(refused):
        _check_claims(selection, records, narrowed=bool(manifolds or assignments or estimators))
    for reason, names in refused.items():
        if not (leave_out and records):
            raise UsageError(f"{', '.join(names)} cannot run. {reason}")
        leave_out(f"{', '.join(names)} will not run. {reason}")
    return records


def _manifolds(texts: Sequence[str], experiments: list[Experiment]) -> list[str]:
    known = [*(name for each in experiments for name in each.manifolds), *manifold_names()]
    _check("manifold", (x for x in texts if ":" not in x and "." not in x), known)
    return distinct([x if x in known else own_manifold(x) for x in dict.fromkeys(texts)])


def _plan(
    experiment: Experiment, results: Sequence[Listed], settings: Row, asked: Sequence[str]
) -> tuple[list[Section], list[StoredResult], list[str]]:
    """The sections that have trials, whose they are, and the reason for all that is left out."""
    if settings["estimators"] and not experiment.compares:
        return [], [], ["Only eigenvalues, eigenvectors and heat-kernel take --estimator."]
    spaces = [each for each in experiment.manifolds if not asked or each in asked]
    others, notices = [each for each in asked if each not in spaces], []
    if others and experiment.why_fixed:
        own = ", ".join(experiment.manifolds)
        offer = f"; its manifolds are {own}" if own else ""
        notices.append(f"It does not take {', '.join(others)}, as {experiment.why_fixed}{offer}.")
    else:
        # Another experiment's own name for a manifold means nothing to this one.
        known = [x for x in others if isinstance(x, Reference) or x in manifold_names()]
        notices += [f"It does not take {x}." for x in others if x not in known]
        spaces += known
    if asked and not spaces:
        return [], [], notices
    with warnings.catch_warnings(record=True, action="always") as caught:
        sections, stored = plan_sections(experiment, results, settings, spaces, bool(asked))
    notices += dict.fromkeys(str(each.message) for each in caught if each.category is LeftOut)
    if asked and not (sections or notices):
        notices.append(f"It has nothing to test on {', '.join(asked)}.")
    return sections, stored, notices


def _check_claims(selection: Selection, records: list[Record], narrowed: bool) -> None:
    """A result that claims nothing cannot fail. Other manifolds or settings may leave a result with
    only its figures, which is an error if it is what was asked for."""
    running = {each.name for each in selection.experiments.values()}
    claiming = {
        result.name
        for record in records
        for result in record.results
        if any(share.claims for share in result.shares)
    }
    for each in selection.results:
        in_full = not narrowed and running.issuperset(each.experiments)
        if (in_full or each.name in selection.named) and each.name not in claiming:
            remedy = " with these options" if narrowed else "; give a section a Claim or a Rate"
            raise UsageError(f"the result {each.name} makes no claim{remedy}")


def _check(what: str, given: Iterable[str], valid: Iterable[str]) -> None:
    choices = list(dict.fromkeys(valid))
    for value in given:
        if value not in choices:
            offer = f"choose from {', '.join(choices)}" if choices else "there are none"
            raise UsageError(f"unknown {what} {value!r}; {offer}")
