"""Objects that users name as FILE.py:NAME, and errors in their code."""

import hashlib
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Self


class Source(str):
    """Something larger than a number that a trial takes, such as a manifold or a data set.

    It goes into a sweep's points, and rows and reports show it as its text. That text stays out of
    the random seeds. Subclass it, and define `load`.

    Parameters
    ----------
    text : str
        Its name.

    Examples
    --------
    >>> from manifolds.study import Source
    >>> class Primes(Source):
    ...     def load(self):
    ...         return [2, 3, 5]
    >>> Primes("primes"), Primes("primes").content()
    ('primes', [2, 3, 5])
    """

    def __new__(cls, text: str) -> Self:
        return super().__new__(cls, text)

    def load(self) -> Any:
        """The thing itself.

        Returns
        -------
        object
            What a trial works on.

        Examples
        --------
        >>> from manifolds.study import Case
        >>> Case("circle").load().dim
        1
        """
        raise NotImplementedError(f"{type(self).__name__} must define load")

    def content(self) -> Any:
        """What a stored trial depends on. When that changes, the trial runs again.

        Returns
        -------
        object
            By default what `load` gives, with all the code that it uses.

        Examples
        --------
        >>> from manifolds.study import Source
        >>> class Table(Source):
        ...     def content(self):
        ...         return "the hash of a large file"
        >>> Table("rows").content()
        'the hash of a large file'
        """
        return self.load()


class Reference(Source):
    """An object in a user's file. In rows and reports it is the text `file.py:NAME`.

    It carries the file's bytes to the workers, so an edit during a run cannot mix two versions.
    """

    path: Path
    name: str
    source: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        file, _, name = text.rpartition(":")
        if not file.lower().endswith(".py") or not name.isidentifier():
            raise ValueError(f"{text!r} must have the form FILE.py:NAME, as in my_shapes.py:tube")
        path = Path(file).expanduser().absolute()
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        reference = cls(f"{path.name}:{name}")
        reference.path, reference.name, reference.source = path, name, path.read_bytes()
        if b"\0" in reference.source:  # for which Python's own message names no file
            raise ValueError(f"{path.name} holds null bytes, as in UTF-16; save it as UTF-8")
        return reference

    def load(self) -> Any:
        """The object. A class stands for one instance, made with no arguments."""
        found = self.names()[self.name]
        return _instance(found) if isinstance(found, type) else found

    def names(self) -> dict[str, Any]:
        """All that the file defines."""
        return vars(run_file(self.path, self.source))


def is_installed(file: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)


def is_users(module: str, file: str) -> bool:
    """Whether code is neither Python's, an installed package's nor this one's."""
    package = module.partition(".")[0]
    return not (package == "manifolds" or package in sys.stdlib_module_names or is_installed(file))


def describe(error: BaseException) -> str:
    """One line, with the file and line of the user's code that it came through last."""
    places: list[tuple[str, int | None]] = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename.endswith(".py")
        and is_users(frame.f_globals.get("__name__", ""), frame.f_globals.get("__file__") or "")
    ]
    message = " ".join(str(error).split())
    if isinstance(error, SyntaxError) and error.filename:
        places, message = [(error.filename, error.lineno)], error.msg
    if not places and type(error) is ValueError:
        return message
    where = "".join(f"{Path(file).name}, line {line}: " for file, line in places[-1:])
    return f"{where}{type(error).__name__}: {message}"


@dataclass(frozen=True)
class _Beside:
    """Finds the modules of a user's folder, after all others. On `sys.path`, a `random.py` there
    could come before Python's own."""

    folder: str

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, [self.folder])


@cache
def _instance(kind: type) -> Any:
    return kind()


@cache
def run_file(path: Path, source: bytes) -> ModuleType:
    """Once in each process. The module's `__origin__` has the arguments that make it again."""
    search_last([str(path.parent)])
    module = ModuleType(f"_user_{hashlib.sha256(source).hexdigest()[:16]}")
    vars(module).update(__file__=str(path), __origin__=(path, source))
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    before = sys.path.copy()
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    finally:  # workers inherit sys.path, so the folders that the file put there are moved too
        search_last([str(each) for each in sys.path if each not in before])
        sys.path[:] = before
    return module


def searched_last() -> list[str]:
    return [each.folder for each in sys.meta_path if isinstance(each, _Beside)]


def search_last(folders: list[str]) -> None:
    sys.meta_path += [each for each in map(_Beside, folders) if each not in sys.meta_path]
