"""Whether data that was read back has the types that its annotations promise."""

from collections.abc import Mapping, Sequence
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

_CELL = str | int | float
_hints = cache(get_type_hints)


def check_shape(value: object, kind: Any, name: str) -> None:
    """Raise a TypeError that names the first part of `value` that is no `kind`.

    In stored data `Any` is a cell of a row, so text or a number.
    """
    if kind is Any and isinstance(value, _CELL):  # a journal has millions
        return None
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin in (UnionType, Union):
        kind = next((each for each in arguments if _is_a(value, each)), arguments[0])
        return check_shape(value, kind, name)
    if not _is_a(value, kind):
        raise TypeError(f"{name} cannot be {value!r:.40}")
    parts: list[tuple[object, Any, str]] = []
    if hasattr(kind, "__dataclass_fields__"):
        parts = [(each, _hints(kind)[key], key) for key, each in vars(value).items()]
    elif isinstance(value, Mapping) and is_typeddict(kind):
        if absent := kind.__required_keys__ - value.keys():
            raise TypeError(f"{name} lacks {min(absent)}")
        parts = [(value[key], each, key) for key, each in _hints(kind).items() if key in value]
    elif isinstance(value, Mapping):
        parts = [(each, arguments[1], key) for key, each in value.items()]
    elif isinstance(value, list):
        parts = [(each, arguments[0], f"an item of {name}") for each in value]
    for part in parts:
        check_shape(*part)


def _is_a(value: object, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    plain = {Any: _CELL, float: int | float, Sequence: list}
    return isinstance(value, dict if is_typeddict(kind) else plain.get(origin, origin))
