"""State a result, run it and judge it. The built-in results are written in these same names.

A `Result` is tested by `Section`s. Each has a `Sweep` of trials, and `Claim`s and `Panel`s about
`Series` in their rows; a `Rate` gives both at once. It is studied on `Case`s. `run_results` runs
it, and `run_experiment` is a shorter way for one grid.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from manifolds._user_files import Source
from manifolds.study._plan import (
    Case,
    Claim,
    Curve,
    Key,
    Panel,
    Rate,
    Result,
    Section,
    Series,
    Sweep,
    UsageError,
    notice,
)

if TYPE_CHECKING:
    from manifolds.study._report.own_axes import plot_rate, plot_section
    from manifolds.study._report.summary import Report
    from manifolds.study._run.calls import run_results
    from manifolds.study._run.script import Slope, Value, run_experiment
    from manifolds.study._store.loading import load_run

__all__ = [
    "Case",
    "Claim",
    "Curve",
    "Key",
    "Panel",
    "Rate",
    "Report",
    "Result",
    "Section",
    "Series",
    "Slope",
    "Source",
    "Sweep",
    "UsageError",
    "Value",
    "load_run",
    "notice",
    "plot_rate",
    "plot_section",
    "run_experiment",
    "run_results",
]

# Imported when first used, so that a worker starts without pandas and Matplotlib.
_LATE = {
    **dict.fromkeys(("plot_rate", "plot_section"), "_report.own_axes"),
    **dict.fromkeys(("Slope", "Value", "run_experiment"), "_run.script"),
    "Report": "_report.summary",
    "load_run": "_store.loading",
    "run_results": "_run.calls",
}


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return vars(import_module(f"{__name__}.{_LATE[name]}"))[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
