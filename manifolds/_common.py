"""What every subpackage uses: the array type, the warning, argument checks and the like."""

import math
import sys
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from numbers import Integral, Real
from pathlib import Path
from types import FrameType

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

Array = NDArray[np.float64]
MAX_SAMPLES = 30_000  # a dense kernel of 7.2 GB
# What each extra installs, and the modules that show it.
EXTRAS = {
    "cluster": ("Dask", "distributed"),
    "mesh": ("libigl and the readers of mesh files", "igl", "plyfile", "tinyobjloader", "trimesh"),
    "neural": ("PyTorch", "torch"),
}
_IS_QUIET = ContextVar("quiet", default=False)


class ManifoldWarning(UserWarning):
    """A result was computed, but there is a reason to distrust it.

    Parameters
    ----------
    message : str
        The reason, and what to change.

    Examples
    --------
    To stop at such a result:

    >>> import warnings
    >>> from manifolds import ManifoldWarning
    >>> from manifolds.learning import DiffusionMaps
    >>> two_pairs = [[0.0], [1.0], [100.0], [101.0]]
    >>> with warnings.catch_warnings(action="error", category=ManifoldWarning):
    ...     DiffusionMaps(1, bandwidth=1.0).fit(two_pairs)
    Traceback (most recent call last):
    manifolds._common.ManifoldWarning: the graph falls into 2 components ...
    """


class OutOfReach(ValueError):
    """A method cannot serve this input, as with too many nodes. Another method or setting may.

    Parameters
    ----------
    message : str
        The limit that was met.

    Examples
    --------
    >>> from manifolds import Noisy, OutOfReach, Circle
    >>> try:
    ...     Noisy(Circle()).sample_counts(10**6, bandwidth=0.1)
    ... except OutOfReach as reason:
    ...     print(reason)
    noise takes the views off every node, so they cannot be counted; use real samples, from `sample`
    """


def warn(message: str) -> None:
    """At the line that called into the subpackage that warns."""
    if _IS_QUIET.get():
        return
    frame, level = sys._getframe(1), 2
    home = _subpackage(frame)
    while frame.f_back and _subpackage(frame) == home:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ManifoldWarning, stacklevel=level)


@contextmanager
def quietly() -> Iterator[None]:
    """Meanwhile `warn` says nothing in this thread. `warnings.catch_warnings` would change the
    filters of all threads, and two of them can leave the wrong ones in place."""
    token = _IS_QUIET.set(True)
    try:
        yield
    finally:
        _IS_QUIET.reset(token)


def _subpackage(frame: FrameType) -> list[str]:
    return frame.f_globals.get("__name__", "").split(".")[:2]


def check_count(name: str, value: object, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, got {name}={value!r}")
    return int(value)


def check_positive(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < math.inf:
        raise ValueError(f"{name} must be a positive, finite number, got {name}={value!r}")
    return float(value)


def check_between(name: str, value: object, low: float, high: float = math.inf) -> float:
    """Accept a finite number from `low` to `high`, both included."""
    if not isinstance(value, Real) or not (math.isfinite(value) and low <= float(value) <= high):
        span = f"from {low:g} to {high:g}" if math.isfinite(high) else f"of at least {low:g}"
        raise ValueError(f"{name} must be a finite number {span}, got {name}={value!r}")
    return float(value)


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {name} {value!r}; choose from {', '.join(choices)}")


def check_unmasked(name: str, data: object) -> None:
    """NumPy drops a mask when it converts an array, and the hidden values would count."""
    parts = data if isinstance(data, list | tuple) else [data]
    if any(isinstance(each, np.ma.MaskedArray) and np.ma.is_masked(each) for each in parts):
        raise ValueError(f"{name} has masked entries; leave them out, or fill them, beforehand")


def as_real(name: str, data: ArrayLike) -> Array:
    """NumPy drops imaginary parts when it converts an array, and the rest would mislead."""
    if np.iscomplexobj(data):
        raise ValueError(
            f"{name} must be real, not complex; give the real and the imaginary part a column each"
        )
    return np.asarray(data, dtype=float)


def require_extra(user: str, extra: str, error: type[Exception]) -> None:
    package, *modules = EXTRAS[extra]
    if not all(map(find_spec, modules)):
        raise error(f"{user} needs {package}: pip install 'manifold-lab[{extra}]'")


def write_file(path: Path, content: str | bytes) -> None:
    """Whole or not at all."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@cache
def thread_pools() -> ThreadpoolController:
    """Those of the libraries loaded so far. Finding them takes milliseconds, so it is done once."""
    return ThreadpoolController()
