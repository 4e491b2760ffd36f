"""The Swiss rolls have a boundary, at which the bias is of order ε and not ε²."""

from analysis.common import Names, Settings
from experiments.beyond import bias_law
from experiments.errata._notes import OUT_OF_SCOPE
from manifolds.study import Claim, Result, Section, Series

SUBJECT = "The Swiss rolls have a boundary"


def note(settings: Settings, manifolds: Names) -> Section:
    title, place = f"Scope. {SUBJECT}", "Wang equation (1) and section 5.1"
    statement = (
        "The theorems assume no boundary, and Wang claims no rate for the rolls. At an end the "
        "kernel is cut, so the bias is of order ε and not ε². The measure is the power of ε in "
        "the bias of the eigenvalues, for α = 1."
    )
    sweep = bias_law.sweep(["swiss-roll-2"])
    claims = [
        Claim(
            f"{title}: the bias is of order ε",
            Series({}, "epsilon", "values"),
            predicted=1.0,
            tolerance=0.15,
            kind="sharp",
            note=OUT_OF_SCOPE,
            manifold="swiss-roll-2",
        )
    ]
    return Section("boundary", title, place, statement, sweep, claims=claims)


RESULT = Result(
    f"Scope 2. {SUBJECT}",
    "At the ends of a Swiss roll, the bias is of order ε and not ε².",
    parts=[note],
    manifolds=["swiss-roll-2"],
)
