"""Wang (arXiv 2211.00460), Algorithm S1: its weights have the wrong eigenvalue."""

import numpy as np

from manifolds.analysis.theory import printed
from manifolds.experiments.errata._notes import (
    Reading,
    formulas_on,
    misprint,
)

STATEMENT = r"""
A diffusion coordinate at the time \(l\) has the weight \(e^{-l \mu}\), for the Laplacian's
eigenvalue \(\mu\). The algorithm puts the eigenvalue of \(P\) there, which is \(1 - t \mu / 4\). So
its weight is proportional to
\[ e^{+l t \mu / 4}, \]
which grows with the roughness of a mode.
"""
_DECAY = round(np.exp(-3 * printed.TIME), 3)

RESULT = misprint(
    "Misprint 4. The weights of diffusion coordinates",
    "Wang's Algorithm S1 must weight a coordinate by the Laplacian's eigenvalue, not by that of P.",
    latex=STATEMENT,
    place="Wang Algorithm S1, step 4 and its output",
    reason=(
        "Section 3.1 says that the algorithm recovers Θ₂, which weights a coordinate by "
        "exp(−lλ) for the Laplacian's λ. The algorithm puts the eigenvalue of P there, which "
        "falls as that rises. The measure is the weight of the circle's second level over "
        "that of its first, at l = 0.1."
    ),
    trials=formulas_on("flat-torus"),
    tolerance=0.05,
    as_printed=Reading("with the eigenvalue of P", _DECAY, "printed_weights"),
    corrected=Reading("with the eigenvalue of the Laplacian", _DECAY, "weights"),
)
