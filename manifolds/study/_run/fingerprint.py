"""What a trial depends on: all the code and the values that its function can reach.

It is read from the objects in memory, so it is what would run, be that in a file, in a library
beside it or in a notebook's cell. Comments, docstrings, line numbers and the code that cannot be
reached are no part of it. A class counts whole, and so does an installed package.
"""

import dis
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from hashlib import sha256
from importlib import import_module
from importlib.util import resolve_name
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple
from uuid import UUID, uuid4

import numpy as np

from manifolds.study._run.packages import foreign_package, is_followed

_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
_IDLE_STEPS = ("NOP", "EXTENDED_ARG", "RESUME", "CACHE")
# What Python keeps in a class or a module, and what changes no result.
_BOOKKEEPING = {
    *("__doc__", "__module__", "__dict__", "__weakref__", "__firstlineno__", "__slotnames__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__dataclass_fields__"),
    *("_abc_impl", "__name__", "__file__", "__cached__", "__path__", "__spec__", "__loader__"),
    *("__package__", "__builtins__", "__origin__", "__warningregistry__"),
}


class Fingerprint(NamedTuple):
    """`parts` has a hash or a version for each function, constant and package, by its name."""

    digest: str
    parts: dict[str, str]


class _Node(NamedTuple):
    """An object, a hash of its plain contents, and the other objects in it."""

    thing: object
    digest: bytes
    children: list[object]
    parts: dict[str, str]


class _Part(NamedTuple):
    name: str
    value: str


class Inspector:
    """It reads each object once, so it serves only while they stay as they are."""

    def __init__(self) -> None:
        self._nodes: dict[int, _Node] = {}

    def fingerprint(self, root: object) -> Fingerprint:
        found, parts = sha256(), {}
        queue, places = [root], {id(root): 0}
        for thing in queue:  # which grows. Objects are numbered as they are met, so a cycle ends
            node = self._nodes.get(id(thing)) or self._read(thing)
            for child in node.children:
                if places.setdefault(id(child), len(queue)) == len(queue):
                    queue.append(child)
            found.update(node.digest + str([places[id(x)] for x in node.children]).encode())
            parts.update(node.parts)
        return Fingerprint(found.hexdigest()[:32], parts)

    def _read(self, thing: object) -> _Node:
        texts, children, parts = [], [], {}
        for item in _contents(thing):
            if isinstance(item, _Part):
                parts[item.name] = item.value
            elif _is_plain(item):
                texts.append(repr(item))
            else:
                texts.append("child")
                children.append(item)
        node = _Node(thing, sha256(repr(texts).encode()).digest(), children, parts)
        return self._nodes.setdefault(id(thing), node)


def _is_plain(thing: object) -> bool:
    return type(thing) in _PLAIN or (type(thing) is tuple and all(map(_is_plain, thing)))


def _contents(thing: Any) -> Iterator[object]:
    yield (kind := type(thing)).__name__
    if _is_plain(thing):
        yield thing
    elif kind in (list, tuple):
        yield from thing
    elif kind in (set, frozenset):
        yield from sorted(thing, key=repr)
    elif kind in (dict, MappingProxyType):
        yield from (each for item in list(thing.items()) for each in item)
    elif isinstance(thing, ModuleType):
        yield from _members(thing) if is_followed(thing.__name__) else _package(thing.__name__)
    elif isinstance(thing, FunctionType):
        yield from _of_function(thing)
    elif isinstance(thing, type) and is_followed(thing.__module__):
        yield from (*thing.__bases__, *_members(thing))
    elif isinstance(thing, type):
        yield from (thing.__qualname__, *_package(thing.__module__))
    elif kind is np.ndarray and not thing.dtype.hasobject:
        yield from (str(thing.dtype), thing.shape, sha256(thing.tobytes()).digest())
    elif isinstance(thing, property):
        yield from (thing.fget, thing.fset)
    elif isinstance(thing, cached_property):
        yield thing.func
    elif isinstance(thing, classmethod | staticmethod) or inspect.ismethod(thing):
        yield from (thing.__func__, getattr(thing, "__self__", None))
    elif not is_followed(kind.__module__) and "__wrapped__" in getattr(thing, "__dict__", ()):
        # A cache, or Numba's compiler. What they hold besides changes as they are used.
        yield from (kind, thing.__wrapped__, getattr(thing, "targetoptions", None))
    elif not isinstance(thing, UUID):  # which tells one object from its equal
        yield from _of_instance(thing)


def _members(holder: type | ModuleType) -> Iterator[object]:
    for name, member in sorted(vars(holder).items()):
        if name not in _BOOKKEEPING:
            yield from (name, member)


def _package(module: str) -> Iterator[object]:
    if package := foreign_package(module):
        yield from (package.digest, _Part(package.name, package.version))


def _of_instance(thing: Any) -> Iterator[object]:
    """What a pickle of it would hold, less what it has worked out since it was made."""
    yield (kind := type(thing))
    try:
        reduced = thing.__reduce_ex__(4)
    except Exception:  # such as an open file or a lock, of which only the type is known
        return
    if isinstance(reduced, str):  # compiled code, which goes by its name
        yield from (reduced, *_package(getattr(thing, "__module__", None) or kind.__module__))
        return
    maker, arguments, state, items, pairs = (*reduced, None, None, None)[:5]
    if isinstance(state, dict):
        state = {
            name: value
            for name, value in state.items()
            if not isinstance(inspect.getattr_static(kind, str(name), None), cached_property)
        }
    yield from (maker, arguments, state or None, *(items or ()), *(pairs or ()))


def _of_function(function: FunctionType) -> Iterator[object]:
    module = function.__globals__.get("__name__") or function.__module__ or "__main__"
    captured = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a name that has no value yet
            captured.append(cell.cell_contents)
    if not is_followed(module):  # another's function, which may decorate one of ours
        yield from (function.__qualname__, *_package(module))
        yield from [function.__wrapped__] if hasattr(function, "__wrapped__") else captured
        return
    code = _read_code(function.__code__)
    yield from (code.digest, function.__defaults__, function.__kwdefaults__, *captured)
    yield from (x for item in vars(function).items() if item[0] != "__wrapped__" for x in item)
    if "<" not in (name := function.__code__.co_qualname):  # a lambda's name is not its own
        yield _Part(f"{module}.{name}({', '.join(code.arguments)})", code.digest)
    for first, *attributes in code.names:
        if first in function.__globals__:
            yield from _followed(module, first, function.__globals__[first], attributes)
    for statement in code.imports:
        yield from _imported(function, code, *statement)


def _followed(module: str, name: str, value: object, attributes: list[str]) -> Iterator[object]:
    """A name's value. Of a module that is only asked for one attribute, that attribute's."""
    for attribute in attributes:
        if not (isinstance(value, ModuleType) and is_followed(value.__name__)):
            break
        module, name, value = value.__name__, attribute, getattr(value, attribute, None)
    if name not in _BOOKKEEPING:
        yield value
        if _is_plain(value):
            yield _Part(f"{module}.{name}", sha256(repr(value).encode()).hexdigest()[:16])


def _imported(
    function: FunctionType, code: "_Code", level: int, names: tuple[str, ...], module: str
) -> Iterator[object]:
    """What an import inside a function gives."""
    module = resolve_name("." * level + module, function.__globals__.get("__package__"))
    if not is_followed(module):
        yield from _package(module)
        return
    try:
        found = __import__(module, fromlist=names) if names else import_module(module)
    except ImportError:
        # If the function itself says where to look, what it finds there cannot be known.
        yield uuid4().hex if code.edits_path else "absent"
        return
    for name in names:
        yield from _followed(module, name, getattr(found, name, None), [])
    if not names:
        yield from (found, sys.modules[module.partition(".")[0]])


class _Code(NamedTuple):
    """A function's steps; each global name that it reads, with the attributes that it takes from
    that in a row; and the level, the names and the module of each import in it."""

    digest: str
    arguments: tuple[str, ...]
    names: list[list[str]]
    imports: list[tuple[int, tuple[str, ...], str]]
    edits_path: bool


@cache
def _read_code(code: CodeType) -> _Code:
    steps = [x for x in dis.get_instructions(code) if x.opname not in _IDLE_STEPS]
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    told: list[object] = [arguments, code.co_exceptiontable]
    names: list[list[str]] = []
    imports: list[tuple[int, tuple[str, ...], str]] = []
    chain: list[str] = []
    for place, step in enumerate(steps):
        value = step.argval
        if isinstance(value, CodeType):
            inner = _read_code(value)
            value, names, imports = inner.digest, names + inner.names, imports + inner.imports
        elif step.opname == "STORE_NAME" and value in _BOOKKEEPING:
            told.pop()  # the docstring or the line number of a class inside it
        elif step.opname == "IMPORT_NAME":
            imports.append((steps[place - 2].argval, steps[place - 1].argval or (), value))
        elif value == "import_module" and (module := _next_text(steps[place + 1 : place + 3])):
            imports.append((0, (), module))
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            names.append(chain := [value])
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(value)
        else:
            chain = []
        is_set = isinstance(value, frozenset)
        told.append((step.opname, sorted(map(repr, value)) if is_set else value))
    edits_path = "sys" in code.co_names and "path" in code.co_names
    digest = sha256(repr(told).encode()).hexdigest()[:16]
    return _Code(digest, arguments, names, imports, edits_path)


def _next_text(steps: list[dis.Instruction]) -> str:
    texts = (x.argval for x in steps if x.opname == "LOAD_CONST" and isinstance(x.argval, str))
    return next((each for each in texts if not each.startswith(".")), "")
