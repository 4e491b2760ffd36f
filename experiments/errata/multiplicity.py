"""On a circle or a sphere eigenvalues repeat, and only an eigenspace has a limit."""

from manifolds.analysis.common import Cases, Settings
from manifolds.experiments.errata._notes import OUT_OF_SCOPE, formulas_on, note
from manifolds.study import Claim, Section, Series

SUBJECT = "Eigenvalues repeat"


def scope(settings: Settings, cases: Cases) -> Section:
    title, place = f"Scope. {SUBJECT}", "DWW Theorem 2; Wang Assumption 2(4)"
    statement = (
        "DWW assume simple eigenvalues, and remark that eigenprojections extend their proof. Wang "
        "assumes a gap. On a circle or a sphere neither holds, and only an eigenspace has a limit. "
        "The measure is the relative sup error."
    )
    sweep, where = formulas_on(cases[0])(settings), {"manifold": cases[0]}
    by_space, by_vector = Series(where, "repeat", "by_space"), Series(where, "repeat", "by_vector")
    # An eigenvector is turned within its plane by any angle, so it errs by about 1 at any m.
    claims = [
        Claim(f"{title}: each eigenspace converges", by_space, 0.0, 0.5, outside=OUT_OF_SCOPE),
        Claim.measurement(f"{title}: the error of single eigenvectors", by_vector),
    ]
    return Section("scope", title, place, statement, sweep, claims=claims)


RESULT = note(
    f"Scope 3. {SUBJECT}",
    "Where eigenvalues repeat, only eigenspaces converge, and single eigenvectors do not.",
    "flat-torus",
    scope,
)
