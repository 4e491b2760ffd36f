"""How every inner loop is compiled."""

from typing import Any

from numba import njit


def compiled(**options: Any) -> Any:
    """`numba.njit` that releases the GIL, and keeps its code on disk where it can."""

    def decorate(function: Any) -> Any:
        try:
            return njit(function, nogil=True, cache=True, **options)
        except RuntimeError:  # neither the package nor the home folder can be written
            return njit(function, nogil=True, **options)

    return decorate
