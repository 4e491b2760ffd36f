"""From what a user asks for to the plans of a run. Every mistake is found before any trial."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from manifolds.study.plan import Experiment, Key, Row, UsageError
from manifolds.study.provenance import environment, fingerprint
from manifolds.study.store import Record


def plan_records(
    experiments: Mapping[int, Experiment],
    preset: str,
    seed: int,
    manifolds: Sequence[str] = (),
    assignments: Sequence[str] = (),
    sources: Iterable[Path] = (),
) -> list[Record]:
    """`experiments` are keyed by their place in the report, and `sources` hold their code."""
    chosen = list(experiments.values())
    changes = _split(assignments)
    _check("preset", [preset], (name for each in chosen for name in each.presets))
    _check("manifold", manifolds, (name for each in chosen for name in each.manifolds))
    _check("--set key", changes, (key for each in chosen for key in each.keys))
    origin = seed, fingerprint(sources), environment()
    records = []
    for position, experiment in experiments.items():
        spaces = [name for name in experiment.manifolds if not manifolds or name in manifolds]
        if not spaces:
            raise UsageError(
                f"{experiment.name} does not run on {', '.join(manifolds)}; name other "
                f"experiments, or choose from {', '.join(experiment.manifolds)}"
            )
        settings: Row = dict(experiment.presets[preset])
        for key in changes.keys() & experiment.keys.keys():
            settings[key] = _parse(key, changes[key], settings[key], experiment.keys[key])
        about = experiment.name, experiment.title, position, preset, preset != "smoke"
        sections = [each for each in experiment.plan(settings, spaces) if each.sweep.points]
        records.append(Record(*about, *origin, sections))
    return records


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
