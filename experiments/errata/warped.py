"""The torus in R³ is no isometric product, so its signal has a weighted spectrum."""

from analysis.common import Names, Settings
from analysis.trials.errata import formula_trial
from experiments.errata._notes import OUT_OF_SCOPE, mean_of, one_point
from manifolds import get_manifold
from manifolds.study import Claim, Result, Section

SUBJECT = "The torus is a warped product"


def note(settings: Settings, manifolds: Names) -> Section:
    title, place = f"Scope. {SUBJECT}", "Wang equation (1) and section 1.3"
    statement = (
        "The theorems assume an isometric product. Wang uses the torus in R³ as an example, "
        "and prints no spectrum for it. Its fibre has the length 2π (10 + 5 cos φ), which "
        "weights the limit and splits the circle's pairs of eigenvalues. The measure is "
        "μ₂ / μ₁, which would be 1 on a circle."
    )
    m, spectrum = settings["samples"], get_manifold("torus").eigenvalues(3)
    sweep = one_point("warped", formula_trial, "torus", settings["repeats"], m=m, n=4, t=2.0)
    claims = [
        Claim(
            f"{title}: the signal has the weighted circle's spectrum",
            mean_of("split"),
            predicted=round(spectrum[2] / spectrum[1], 3),
            tolerance=0.05,
            note=OUT_OF_SCOPE,
            manifold="torus",
        )
    ]
    return Section("warped", title, place, statement, sweep, claims=claims)


RESULT = Result(
    f"Scope 1. {SUBJECT}",
    "Wang's torus is no isometric product: the fibre's length weights the limit.",
    parts=[note],
    manifolds=["torus"],
)
