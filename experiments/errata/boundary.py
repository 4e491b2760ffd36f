"""The Swiss rolls have a boundary, at which the bias is of order ε and not ε².

`analysis/theory/bias_constants.py` derives its constant.
"""

from manifolds.analysis.cases import ROLL_2
from manifolds.analysis.common import Cases, Settings
from manifolds.experiments.beyond import bias_law
from manifolds.experiments.errata._notes import OUT_OF_SCOPE, note
from manifolds.study import Claim, Section, Series

STATEMENT = r"""
Both papers assume no boundary. On an interval of length \(L\), and for \(α = 1\), each eigenvalue
moves by the share
\[ -4 \delta ε / L, \qquad \delta = 0.727. \]
"""
SUBJECT = "The Swiss rolls have a boundary"


def scope(settings: Settings, cases: Cases) -> Section:
    title, place = f"Scope. {SUBJECT}", "Wang equation (1) and section 5.1"
    statement = (
        "The theorems assume no boundary, and Wang claims no rate for the rolls. At an end the "
        "kernel is cut, so the bias is of order ε and not ε². The measure is the power of ε in "
        "the bias of the eigenvalues, for α = 1."
    )
    sweep = bias_law.bias({}, bias_law.CASES[2:3]).sweep
    name, series = (
        f"{title}: the bias is of order ε",
        Series({"manifold": ROLL_2}, "epsilon", "values"),
    )
    claim = Claim(name, series, predicted=1.0, tolerance=0.15, kind="sharp", outside=OUT_OF_SCOPE)
    return Section("scope", title, place, statement, sweep, claims=[claim])


RESULT = note(
    f"Scope 2. {SUBJECT}",
    "At the ends of a Swiss roll, the bias is of order ε and not ε².",
    ROLL_2,
    scope,
    latex=STATEMENT,
)
