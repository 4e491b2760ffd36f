"""One file for each result, in its paper's folder; the scripts that list them; and the command."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from manifolds.experiments.catalogue import get_results

__all__ = ["get_results"]


def __getattr__(name: str) -> object:
    """It is imported when first used, so that `--help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from manifolds.experiments.catalogue import get_results

    return get_results
