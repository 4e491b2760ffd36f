"""Estimate against truth: errors, their predicted sizes, slopes and verdicts."""

from manifolds.convergence._errors import (
    eigenspace_error,
    eigenspaces,
    eigenvalue_error,
    heat_kernel_error,
)
from manifolds.convergence._exact.operator import ExactOperator
from manifolds.convergence._influence import Influence
from manifolds.convergence._measure import measure_errors
from manifolds.convergence._rates import RateComparison, RateFit, compare_rates, fit_rate
from manifolds.convergence._verdicts import assert_rate

__all__ = [
    "ExactOperator",
    "Influence",
    "RateComparison",
    "RateFit",
    "assert_rate",
    "compare_rates",
    "eigenspace_error",
    "eigenspaces",
    "eigenvalue_error",
    "fit_rate",
    "heat_kernel_error",
    "measure_errors",
]
