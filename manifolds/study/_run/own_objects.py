"""The manifolds, estimators and results that a request names in a user's own files."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from manifolds import Kernel, Manifold, Mesh
from manifolds._common import require_extra
from manifolds._user_files import Reference, describe
from manifolds.geometry._names import MeshFile, is_mesh_file
from manifolds.study._plan import Case, Result, UsageError
from manifolds.study._plan.result import as_name


@contextmanager
def blaming(references: Sequence[str]) -> Iterator[None]:
    """Where a user's code runs, an error is theirs to mend, and gets one line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if not references or isinstance(error, UsageError):
            raise
        words = [describe(error), *getattr(error, "__notes__", ())]
        raise UsageError(". ".join(words)) from error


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


def is_file(text: str) -> bool:
    """Whether an option's value is meant as a file, and not as a built-in name."""
    return ":" in text or "." in text


def own_case(text: str) -> Case:
    if is_mesh_file(text):
        require_extra(f"--manifold {text}", "mesh", UsageError)
        with blaming([text]):
            reference: Reference = MeshFile.parse(text)
        _tell_of_twins(str(reference), reference.load())
    else:
        reference = find(text, "a manifold", _is_manifold)
    with blaming([text]):
        (case := Case(str(reference), reference.load)).content()  # which draws a sample
    return case


def _tell_of_twins(name: str, mesh: Mesh) -> None:
    for count, done, other in (
        (mesh.seams, "joined, as a seam", False),
        (mesh.slits, "left apart, as the lips of a slit", True),
    ):
        if count:
            print(
                f"{name}: twin edges were {done} (pairs: {count:,}). To choose otherwise, give "
                f"FILE.py:NAME with NAME = Mesh.read(path, join_twins={other})",
                file=sys.stderr,
            )


def _is_manifold(found: Any) -> bool:
    return issubclass(found if isinstance(found, type) else type(found), Manifold)


def own_estimator(text: str) -> Reference:
    return find(text, "an estimator", lambda found: callable(getattr(found, "fit", None)))


def own_kernel(text: str) -> str:
    """A built-in one's name, or a function in a file. Its profile is checked here."""
    kernel = find(text, "a kernel's profile", callable) if is_file(text) else text
    with blaming([text]):
        Kernel(kernel)
    return kernel


def own_result(text: str) -> Result:
    """From FILE.py, which names it `RESULT`, or from FILE.py:NAME."""
    named = f"{text}:RESULT" if text.lower().endswith(".py") else text
    home = find(named, "a Result", lambda found: isinstance(found, Result))
    words = home.path.stem if home.name == "RESULT" else f"{home.path.stem}-{home.name}"
    return placed(home.load(), as_name(words))


def placed(result: Result, name: str, **more: Any) -> Result:
    """With the name that its file gives it, unless it has one of its own."""
    has_own = result.name != as_name(result.title.lower())
    return replace(result, name=result.name if has_own else name, **more)


def distinct(names: list[Any]) -> list[Any]:
    for name in names:
        if names.count(name) > 1:
            raise UsageError(f"two things have the name {name}; rename one")
    return names
