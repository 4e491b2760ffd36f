"""The torus in R³ is no isometric product, so its signal has a weighted spectrum.

Its metric is 25 dφ² + ρ² dψ², with ρ = 10 + 5 cos φ, so on functions of φ the Laplacian is
(ρ g′)′ / 25ρ. That splits the circle's eigenvalue 0.04 into 0.0391 and 0.0449.
"""

from manifolds.analysis.cases import TORUS
from manifolds.analysis.common import Cases, Settings
from manifolds.experiments.errata._notes import OUT_OF_SCOPE, formulas_on, note
from manifolds.study import Claim, Section, Series

STATEMENT = r"""
The fibres of the torus have the radius \(\rho = 10 + 5 \cos φ\), and an isometric product would
need a constant one. On functions of \(φ\) its Laplacian is
\[ \frac{(\rho g')'}{25 \rho}, \]
which splits each pair of the circle's eigenvalues.
"""
SUBJECT = "The torus is a warped product"


def scope(settings: Settings, cases: Cases) -> Section:
    title, place = f"Scope. {SUBJECT}", "Wang equation (1) and section 1.3"
    statement = (
        "The theorems assume an isometric product. Wang uses the torus in R³ as an example, "
        "and prints no spectrum for it. Its fibre has the length 2π (10 + 5 cos φ), which "
        "weights the limit and splits the circle's pairs of eigenvalues. The measure is "
        "μ₂ / μ₁, which would be 1 on a circle."
    )
    sweep, (_, first, second) = formulas_on(TORUS, t=2.0)(settings), TORUS.manifold.eigenvalues(3)
    name = f"{title}: the signal has the weighted circle's spectrum"
    series = Series({"manifold": TORUS}, "repeat", "split")
    claim = Claim(name, series, round(second / first, 3), tolerance=0.05, outside=OUT_OF_SCOPE)
    return Section("scope", title, place, statement, sweep, claims=[claim])


RESULT = note(
    f"Scope 1. {SUBJECT}",
    "Wang's torus is no isometric product: the fibre's length weights the limit.",
    "torus",
    scope,
    latex=STATEMENT,
)
