"""From what a user asks for to the plans of a run. Every mistake is found before any trial."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from manifolds import Manifold, manifold_names
from manifolds._common import require_extra
from manifolds._user_files import Reference, Source, describe, hash_of
from manifolds.study._plan import Experiment, Key, LeftOut, Row, Section, UsageError
from manifolds.study._provenance import environment, fingerprint, with_extra
from manifolds.study._store import Record


def plan_records(
    experiments: Mapping[int, Experiment],
    preset: str,
    seed: int,
    manifolds: Sequence[str] = (),
    assignments: Sequence[str] = (),
    sources: Iterable[Path] = (),
    estimators: Sequence[str] = (),
    leave_out: Callable[[str], object] | None = None,
    data: Callable[[], Source] | None = None,
) -> list[Record]:
    """`experiments` are keyed by their place in the report, and `sources` hold their code.

    An experiment that cannot serve the request is an error or, given `leave_out`, a notice to it.
    `data` opens the images, for the experiments that take them.
    """
    chosen, changes = list(experiments.values()), _split(assignments)
    _check("preset", [preset], (name for each in chosen for name in each.presets))
    _check("--set key", changes, (key for each in chosen for key in each.keys))
    for each in (x for x in chosen if x.extra):
        require_extra(each.name, each.extra, UsageError)
    known = [*(name for each in chosen for name in each.manifolds), *manifold_names()]
    _check("manifold", (x for x in manifolds if ":" not in x and not x.endswith(".py")), known)
    spaces = _distinct([x if x in known else _manifold(x) for x in dict.fromkeys(manifolds)])
    methods = _distinct([_reference(x, "an estimator", _fits) for x in dict.fromkeys(estimators)])
    own = [each for each in (*spaces, *methods) if isinstance(each, Reference)]
    images = data() if data and not all(each.manifolds for each in chosen) else None
    origin, records = (fingerprint(sources), environment()), []
    refused: dict[str, list[str]] = {}  # experiments, by the reason
    for position, experiment in experiments.items():
        settings: Row = {**experiment.presets[preset], "estimators": methods, "data": images}
        for key in changes.keys() & experiment.keys.keys():
            settings[key] = _parse(key, changes[key], settings[key], experiment.keys[key])
        with _blaming(own):
            sections, notices = _plan(experiment, settings, spaces)
        if not sections:
            refused.setdefault(" ".join(notices), []).append(experiment.name)
            continue
        about = experiment.name, experiment.title, position, preset, preset != "smoke"
        used = own if experiment.manifolds or not images else [images]
        made_by = seed, *with_extra(experiment.extra, *origin)
        records.append(Record(*about, *made_by, sections, notices, {x: x.digest for x in used}))
    for reason, names in refused.items():
        if not (leave_out and records):
            raise UsageError(f"{', '.join(names)} cannot run. {reason}")
        leave_out(f"{', '.join(names)} will not run. {reason}")
    return records


def _plan(
    experiment: Experiment, settings: Row, asked: Sequence[str]
) -> tuple[list[Section], list[str]]:
    """The sections that have trials, and the reason for all that is left out."""
    if settings["estimators"] and not experiment.compares:
        return [], ["Only eigenvalues, eigenvectors and heat-kernel take --estimator."]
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
    with warnings.catch_warnings(record=True, action="always") as caught:
        sections = experiment.plan(settings, spaces) if spaces or not asked else []
    notices += dict.fromkeys(str(each.message) for each in caught if each.category is LeftOut)
    return [each for each in sections if each.sweep.points], notices


@contextmanager
def _blaming(references: Sequence[str]) -> Iterator[None]:
    """Where a user's code runs, an error is theirs to mend, and gets one line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not references or isinstance(error, UsageError):
            raise
        raise UsageError(describe(error)) from error


def _reference(text: str, noun: str, suits: Callable[[Any], bool]) -> Reference:
    with _blaming([text]):
        reference = Reference.parse(text)
        names = reference.names()
        if reference.name in names and suits(reference.load()):
            return reference
    own = [
        name
        for name, each in names.items()
        if suits(each) and (not isinstance(each, type) or each.__module__ == names["__name__"])
    ]
    problem = f"is not {noun}" if reference.name in names else "is not defined"
    raise UsageError(f"{reference} {problem}" + f"; choose from {', '.join(own)}" * bool(own))


def _manifold(text: str) -> Reference:
    """Its digest takes in a sample too, which shows a change in a data file that it reads."""
    reference = _reference(text, "a manifold", _is_manifold)
    with _blaming([text]):
        sample = reference.load().sample(16, rng=0).views.astype("float32")
    reference.digest = hash_of(reference.digest.encode(), sample.tobytes())
    return reference


def _is_manifold(found: Any) -> bool:
    return issubclass(found if isinstance(found, type) else type(found), Manifold)


def _fits(found: Any) -> bool:
    return callable(getattr(found, "fit", None))


def _distinct(names: list[Any]) -> list[Any]:
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two files give the name {name}; rename one")
    return names


def _check(what: str, given: Iterable[str], valid: Iterable[str]) -> None:
    choices = list(dict.fromkeys(valid))
    for value in given:
        if value not in choices:
            raise UsageError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def _split(assignments: Sequence[str]) -> dict[str, str]:
    changes = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise UsageError(f"--set takes KEY=V1,V2, got {assignment!r}")
        if key in changes:
            raise UsageError(f"--set gives {key} twice; list its values once, as {key}=V1,V2")
        changes[key] = text
    return changes


def _parse(key: str, text: str, default: Any, limits: Key) -> Any:
    """A value like the default. A list of integers is one of sizes, and a slope needs three."""
    many = isinstance(default, tuple)
    kind = type(default[0] if many else default)
    fewest = 3 if many and kind is int else 1
    try:
        values = sorted({kind(word) for word in text.split(",")})
    except ValueError:
        values = []
    counted = len(values) >= fewest if many else len(values) == 1
    if not counted or not all(limits.least <= value <= limits.most for value in values):
        noun = "whole number" if kind is int else "number"
        wanted = f"{fewest} or more different {noun}s" if many else f"one {noun}"
        raise UsageError(
            f"{key} takes {wanted} from {limits.least:g} to {limits.most:g}, got {text!r}"
        )
    return tuple(values) if many else values[0]
