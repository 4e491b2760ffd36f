"""Objects that users name as FILE.py:NAME, and errors in their code."""

import ast
import hashlib
import pickle
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, Self

_user_files: set[str] = set()  # those that this process has met


class Source(str):
    """Something of a user's, which rows and reports call by this text. A trial that takes it is
    computed anew when its `digest` changes."""

    digest: str


class Reference(Source):
    """An object in a user's file. In rows and reports it is the text `file.py:NAME`.

    It carries the file's bytes to the workers, so an edit during a run cannot mix two versions.
    `digest` covers them and the modules that they import from beside the file.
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
        reference.digest = hash_of(reference.source, *map(Path.read_bytes, local_imports(path)))
        return reference

    def load(self) -> Any:
        """The object. A class stands for one instance, made with no arguments."""
        found = self.names()[self.name]
        return _instance(found) if isinstance(found, type) else found

    def names(self) -> dict[str, Any]:
        """All that the file defines. It runs once in each process."""
        return vars(_module(self.path, self.source))


class UserFunction:
    """A function that a user's file defines or imports. A worker runs that file, its `home`,
    before it looks for the function."""

    def __init__(self, home: Reference, function: Callable[..., Any]) -> None:
        self.home, self.__wrapped__ = home, function

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self.__wrapped__(*arguments, **keywords)

    def __reduce__(self) -> tuple[Callable[..., object], tuple[Reference, bytes]]:
        return _after_running, (self.home, pickle.dumps(self.__wrapped__))


def _after_running(home: Reference, function: bytes) -> object:
    home.names()
    return pickle.loads(function)


def hash_of(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(x).digest() for x in parts)).hexdigest()[:16]


def local_imports(path: Path) -> list[Path]:
    """The files beside `path` that it imports, directly or not, also inside a function."""
    files = [path]
    for file in files:
        _user_files.add(str(file))
        if b"\0" in (source := file.read_bytes()):  # for which Python's own message names no file
            raise ValueError(f"{file.name} holds null bytes, as in UTF-16; save it as UTF-8")
        for node in ast.walk(ast.parse(source, str(file))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [getattr(node, "module", None) or each.name for each in node.names]
                for top in (path.with_name(name.partition(".")[0]) for name in names):
                    found = [top.with_suffix(".py"), *sorted(top.rglob("[!.]*.py"))]
                    files += [each for each in found if each.is_file() and each not in files]
    return files[1:]


def describe(error: BaseException, *more_files: str) -> str:
    """One line, with the file and line of the user's code that it came through last."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    message = " ".join(str(error).split())
    if isinstance(error, SyntaxError) and error.filename:
        places, message = [*places, (error.filename, error.lineno)], error.msg
    files = _user_files.union(more_files)
    own = [f"{Path(file).name}, line {line}: " for file, line in places if file in files]
    if not own and type(error) is ValueError:
        return message
    return f"{''.join(own[-1:])}{type(error).__name__}: {message}"


@dataclass(frozen=True)
class _Beside:
    """Finds the modules of a user's folder, after all others. On `sys.path`, an `analysis.py`
    there could come before the package of that name."""

    folder: str

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        return None if path else PathFinder.find_spec(name, [self.folder])


@cache
def _instance(kind: type) -> Any:
    return kind()


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    search_last([str(path.parent)])
    _user_files.add(str(path))
    module = ModuleType(f"_user_{hash_of(source)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # where dataclasses and pickle look for it
    before = sys.path.copy()
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    finally:  # workers inherit sys.path, so the folders that the file put there are moved too
        search_last([str(each) for each in sys.path if each not in before])
        sys.path[:] = before
    return module


def search_last(folders: list[str]) -> None:
    sys.meta_path += [each for each in map(_Beside, folders) if each not in sys.meta_path]
