"""The manifolds, estimators and results that a request names in a user's own files."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from manifolds import Manifold
from manifolds._common import require_extra
from manifolds._user_files import Reference, UserFunction, describe, hash_of
from manifolds.geometry._names import MeshFile, is_mesh_file
from manifolds.study._plan import Listed, Part, Result, Section, Settings, Sweep, UsageError
from manifolds.study._run.planning import sections_of


@contextmanager
def blaming(references: Sequence[str]) -> Iterator[None]:
    """Where a user's code runs, an error is theirs to mend, and gets one line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not references or isinstance(error, UsageError):
            raise
        raise UsageError(describe(error)) from error


def find(text: str, noun: str, suits: Callable[[Any], bool]) -> Reference:
    with blaming([text]):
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
    offer = f"; choose from {', '.join(own)}" if own else ""
    raise UsageError(f"{reference} {problem}{offer}")


def own_manifold(text: str) -> Reference:
    """Its digest takes in a sample too, which shows a change in a data file that it reads."""
    if is_mesh_file(text):
        require_extra(f"--manifold {text}", "mesh", UsageError)
        with blaming([text]):
            return MeshFile.parse(text)
    reference = find(text, "a manifold", _is_manifold)
    with blaming([text]):
        sample = reference.load().sample(16, rng=0).views.astype("float32")
    reference.digest = hash_of(reference.digest.encode(), sample.tobytes())
    return reference


def _is_manifold(found: Any) -> bool:
    return issubclass(found if isinstance(found, type) else type(found), Manifold)


def own_estimator(text: str) -> Reference:
    return find(text, "an estimator", lambda found: callable(getattr(found, "fit", None)))


def own_result(text: str) -> tuple[Listed, Reference]:
    """From FILE.py, which names it `RESULT`, or from FILE.py:NAME.

    Its trial functions are tied to the file, so that workers can find them.
    """
    named = f"{text}:RESULT" if text.lower().endswith(".py") else text
    home = find(named, "a Result", lambda found: isinstance(found, Result))

    def at_home(sweep: Sweep) -> Sweep:
        assert sweep.trial
        return replace(sweep, trial=UserFunction(home, sweep.trial))

    def tied(part: Part) -> Part:
        def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
            return [
                replace(x, sweep=at_home(x.sweep), other_sweeps=[*map(at_home, x.other_sweeps)])
                for x in sections_of(part, settings, manifolds)
            ]

        return plan

    result = replace(home.load(), parts=[tied(part) for part in home.load().parts])
    words = [home.path.stem] if home.name == "RESULT" else [home.path.stem, home.name]
    return Listed(re.sub(r"[\W_]+", "-", "-".join(words)), "theorems", result, home.path), home


def distinct(names: list[Any]) -> list[Any]:
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two files give the name {name}; rename one")
    return names
