"""The values that `--set` gives."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from manifolds.study._plan import Key, UsageError


def split_assignments(assignments: Sequence[str]) -> dict[str, str]:
    changes = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise UsageError(f"--set takes KEY=V1,V2, got {assignment!r}")
        if key in changes:
            raise UsageError(f"--set gives {key} twice; list its values once, as {key}=V1,V2")
        changes[key] = text
    return changes


def parse_value(key: str, text: str, default: Any, limits: Key) -> Any:
    """A value like the default. A list of integers is one of sizes, and a slope needs three."""
    many = isinstance(default, tuple)
    kind = type(default[0] if many else default)
    fewest = 3 if many and kind is int else 1
    try:
        values = sorted({_number(word, kind) for word in text.split(",")})
    except (ValueError, ArithmeticError):
        values = []
    counted = len(values) >= fewest if many else len(values) == 1
    if not counted or not all(limits.least <= value <= limits.most for value in values):
        noun = "whole number" if kind is int else "number"
        wanted = f"{fewest} or more different {noun}s" if many else f"one {noun}"
        raise UsageError(
            f"{key} takes {wanted} from {limits.least:g} to {limits.most:g}, got {text!r}"
        )
    return tuple(values) if many else values[0]


def _number(word: str, kind: type) -> Any:
    """A large whole number may be written as 1e12."""
    if kind is not int:
        return kind(word)
    if (value := Decimal(word)) % 1:
        raise ValueError(word)
    return int(value)
