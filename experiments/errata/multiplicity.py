"""On a circle or a sphere eigenvalues repeat, and only an eigenspace has a limit."""

from analysis.common import Names, Settings
from analysis.theory.total_error import total_ceiling
from experiments.errata._notes import FLAT, OUT_OF_SCOPE, mean_of, on_flat_torus
from manifolds.study import Claim, Result, Section

SUBJECT = "Eigenvalues repeat"


def note(settings: Settings, manifolds: Names) -> Section:
    title, place = f"Scope. {SUBJECT}", "DWW Theorem 2; Wang Assumption 2(4)"
    statement = (
        "DWW assume simple eigenvalues, and remark that eigenprojections extend their proof. Wang "
        "assumes a gap. On a circle or a sphere neither holds, and only an eigenspace has a limit. "
        "The measure is the relative sup error."
    )
    sweep, manifold = on_flat_torus(settings), "flat-torus"
    ceiling = round(min(total_ceiling("sup", manifold, FLAT, settings["samples"]), 0.5), 2)
    claims = [
        Claim(
            f"{title}: each eigenspace converges",
            mean_of("by_space"),
            predicted=0.0,
            tolerance=ceiling,
            note=f"{OUT_OF_SCOPE} A ceiling serves to tell it from single eigenvectors.",
            manifold=manifold,
        ),
        Claim.measurement(
            f"{title}: the error of single eigenvectors", mean_of("by_vector"), manifold=manifold
        ),
    ]
    return Section("multiplicity", title, place, statement, sweep, claims=claims)


RESULT = Result(
    f"Scope 3. {SUBJECT}",
    "Where eigenvalues repeat, only eigenspaces converge, and single eigenvectors do not.",
    parts=[note],
    manifolds=["flat-torus"],
)
