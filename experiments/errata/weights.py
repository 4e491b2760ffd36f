"""Wang (arXiv 2211.00460), Algorithm S1: its weights have the wrong eigenvalue."""

import numpy as np

from analysis.common import Names, Settings
from analysis.theory import printed
from experiments.errata._notes import Reading, mean_of, misprint, on_flat_torus
from manifolds.study import Result, Section

TITLE = "Misprint 4. The weights of diffusion coordinates"


def readings(settings: Settings, manifolds: Names) -> Section:
    decay = round(np.exp(-3 * printed.TIME), 3)
    return misprint(
        "weights",
        TITLE,
        place="Wang Algorithm S1, step 4 and its output",
        reason=(
            "Section 3.1 says that the algorithm recovers Θ₂, which weights a coordinate by "
            "exp(−lλ) for the Laplacian's λ. The algorithm puts the eigenvalue of P there, which "
            "falls as that rises. The measure is the weight of the circle's second level over "
            "that of its first, at l = 0.1."
        ),
        sweep=on_flat_torus(settings),
        tolerance=0.05,
        as_printed=Reading("with the eigenvalue of P", decay, mean_of("printed_weights")),
        corrected=Reading("with the eigenvalue of the Laplacian", decay, mean_of("weights")),
    )


RESULT = Result(
    TITLE,
    "Wang's Algorithm S1 must weight a coordinate by the Laplacian's eigenvalue, not by that of P.",
    parts=[readings],
    manifolds=["flat-torus"],
)
