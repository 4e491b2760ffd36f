"""A study as data: what to run, what is predicted and what to draw.

All of it but the trial functions is stored with a run, so that a report needs no trial and no
result's code.
"""

from manifolds.study._plan.case import Case
from manifolds.study._plan.claims import Claim, Series
from manifolds.study._plan.errors import LeftOut, UsageError, notice
from manifolds.study._plan.panels import Curve, Panel
from manifolds.study._plan.rate_claims import Rate
from manifolds.study._plan.result import Key, Part, Result, Settings, natural_order
from manifolds.study._plan.section import Section
from manifolds.study._plan.sweep import Row, Sweep, agrees

__all__ = [
    "Case",
    "Claim",
    "Curve",
    "Key",
    "LeftOut",
    "Panel",
    "Part",
    "Rate",
    "Result",
    "Row",
    "Section",
    "Series",
    "Settings",
    "Sweep",
    "UsageError",
    "agrees",
    "natural_order",
    "notice",
]
