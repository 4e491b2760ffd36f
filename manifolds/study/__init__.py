"""Any experiment's machinery: sweep, store, rate plots and report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from manifolds.study._plots import plot_rate
    from manifolds.study._script import Slope, Value, run_experiment
    from manifolds.study._store import load_run

__all__ = ["Slope", "Value", "load_run", "plot_rate", "run_experiment"]


def __getattr__(name: str) -> Any:
    """Imported when first used, so that a worker starts without pandas and Matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = {"plot_rate": "_plots", "load_run": "_store"}.get(name, "_script")
    return getattr(import_module(f"{__name__}.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
