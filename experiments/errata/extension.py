"""Dunson, Wu and Wu (arXiv 1912.05680), Proposition 4: the divisor of Nyström's extension."""

from analysis.common import Names, Settings
from analysis.trials.errata import formula_trial
from experiments.errata._notes import FLAT, Reading, mean_of, misprint, one_point
from manifolds.study import Result, Section

TITLE = "Misprint 6. The divisor of Nyström's extension"


def readings(settings: Settings, manifolds: Names) -> Section:
    m = settings["samples"]
    return misprint(
        "extension",
        TITLE,
        place="DWW Proposition 4, part 2",
        reason=(
            "A typo, which its proof and equation (77) do not share. The extension must return "
            "each eigenvector on the samples, so it divides by the eigenvalue of A, our P. The "
            "measure is the relative miss."
        ),
        sweep=one_point(
            "one-view", formula_trial, "circle", settings["repeats"], m=m, n=1, t=FLAT.t
        ),
        tolerance=1e-9,
        as_printed=Reading("divide by the eigenvalue of I − A", 0.0, mean_of("printed_extension")),
        corrected=Reading("divide by that of A", 0.0, mean_of("extension")),
    )


RESULT = Result(
    TITLE,
    "DWW's Proposition 4 must divide by the eigenvalue of A, not by that of I − A.",
    parts=[readings],
    manifolds=["circle"],
)
