"""How a trial's function, and the larger things that it takes, reach a worker."""

import pickle
import sys
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from types import FunctionType
from typing import Any

import cloudpickle

from manifolds._user_files import Source, run_file, search_last, searched_last
from manifolds.study._plan import UsageError
from manifolds.study._run.fingerprint import Inspector

_CACHED = type(lru_cache(print))


class Parcel:
    """A function or a `Source`, with the `digest` of all that it depends on.

    A worker imports modules for itself. So it checks that it has the code that was read here, or
    rows would be stored under the digest of other code than made them.
    """

    def __init__(self, thing: Any, inspector: Inspector) -> None:
        self._thing = thing
        self.digest, self._parts = inspector.fingerprint(_content(thing))

    def open(self) -> Any:
        return self._thing if "_thing" in vars(self) else _unpacked(self.packed)

    @cached_property
    def packed(self) -> bytes:
        try:
            _Pickler(content := BytesIO()).dump(self._thing)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise UsageError(
                f"{name_of(self._thing)} cannot be sent to other processes: {error}; make that "
                "object inside the trial, or use one job"
            ) from error
        return pickle.dumps((searched_last(), content.getvalue(), self._parts))

    def __getstate__(self) -> dict[str, object]:
        return {"packed": self.packed}


def name_of(thing: object) -> str:
    return thing if isinstance(thing, str) else getattr(thing, "__name__", type(thing).__name__)


def _content(thing: object) -> object:
    return thing.content() if isinstance(thing, Source) else thing


_in_this_worker = Inspector()


@lru_cache(maxsize=256)
def _unpacked(packed: bytes) -> Any:
    folders, content, expected = pickle.loads(packed)
    search_last(folders)
    thing = pickle.loads(content)
    found = _in_this_worker.fingerprint(_content(thing)).parts
    for name in sorted(found.keys() & expected.keys()):
        if found[name] != expected[name]:
            raise UsageError(
                f"a worker has another version of {name.partition('(')[0]} than this process. If "
                "its file was edited, start again, with a new kernel in a notebook. If it was "
                "changed in memory, use one job. On a cluster, install the same on every machine"
            )
    return thing


class _Pickler(cloudpickle.Pickler):
    """cloudpickle sends what a script or a cell defines, and expects to import the rest."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, type | FunctionType | _CACHED):
            module = sys.modules.get(thing.__module__)
            name = getattr(thing, "__qualname__", "")
            if hasattr(module, "__origin__") and vars(module).get(name) is thing:
                return _defined_in, (*vars(module)["__origin__"], name)
            if isinstance(thing, _CACHED) and thing.__module__ == "__main__":
                return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)


def _defined_in(path: Path, source: bytes, name: str) -> object:
    return vars(run_file(path, source))[name]


def _cached(function: FunctionType, parameters: dict[str, Any]) -> object:
    return lru_cache(**parameters)(function)
