"""Any experiment's machinery: sweep, store, rate plots and report."""

from manifolds.study.plots import plot_rate
from manifolds.study.script import Slope, Value, run_experiment
from manifolds.study.store import load_run

__all__ = ["Slope", "Value", "load_run", "plot_rate", "run_experiment"]
