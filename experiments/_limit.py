"""The claim and the panel for rows of `towards_the_limit`."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.common import Row
from manifolds.study import Claim, Curve, Panel, Series

LIMIT = "The limit with unlimited samples"
FORMULAS = {"limit": "restricted Laplacian", "product": "product formula"}


def limit_claim(subject: str, where: Row, formula: str) -> Claim:
    """That the extrapolated walk has no error against one of the `FORMULAS`."""
    error = Series(where | {"row": "extrapolated"}, "t", formula)
    name = f"{LIMIT}: {subject}, against the {FORMULAS[formula]}"
    return Claim(name, error, 0.0, replace(error, y="tolerance"))


def limit_panel(title: str, where: Row, formulas: Sequence[str]) -> Panel:
    walk = where | {"row": "walk"}
    curves = [Curve(FORMULAS[x], Series(walk, "at_t", x), fit=x == "limit") for x in formulas]
    return Panel(title, where["manifold"], "bandwidth t", "relative eigenvalue error", curves)
