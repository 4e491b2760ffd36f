"""At a fixed bandwidth, the sampling error has exactly the order m^(-1/2).

The estimate is a smooth function of means, so this is the central limit theorem. It sharpens
Proposition 3 of Dunson, Wu and Wu (arXiv 1912.05680). Errors are taken against the exact operator
at the same t, which leaves no bias. The samples are real, so the law also tests the samplers.
"""

from manifolds.analysis import sampling
from manifolds.analysis.cases import EXAMPLES
from manifolds.analysis.common import ERROR_NAMES, Cases, Settings
from manifolds.analysis.hypotheses import DWW_SPECTRAL
from manifolds.analysis.sampling import sampled, sampling_rate
from manifolds.study import Result, Section

SAMPLING_POWER = -0.5  # of m


def sampling_law(settings: Settings, cases: Cases) -> Section:
    title = "Sampling law"
    both, fits = sampled(title, settings, cases)
    rates = [
        sampling_rate(both, settings, case, ERROR_NAMES[error], error, SAMPLING_POWER)
        for case in fits
        for error in ("values", "l2", "heat")
    ]
    statement = (
        "The eigenvalues and the eigenspaces approach those of the exact operator like m^(−1/2). "
        "So does the heat kernel of those modes, at τ = 1 / μ₁ and among 100 samples. "
        + sampling.METHOD
    )
    return both.section("sampling", title, "DWW Proposition 3, sharpened", statement, rates)


RESULT = Result(
    "Sampling law",
    "Eigenvalues, eigenspaces and the heat kernel approach the exact operator's like m^(−1/2).",
    parts=[sampling_law],
    hypotheses=DWW_SPECTRAL,
    caveat="at a wide t, with no diagonal in W",
    manifolds=EXAMPLES,
    presets=sampling.PRESETS,
    keys=sampling.KEYS,
)
