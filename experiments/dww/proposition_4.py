"""Dunson, Wu and Wu (arXiv 1912.05680), Proposition 4: eigenvectors extend to functions.

One step of the walk from any point, divided by the eigenvalue of P, extends an eigenvector to an
eigenfunction of the sampled operator. That is Nyström's extension, which Wang's section 4 names
too. It is held to the sampling law that the eigenvectors obey on the samples.
"""

from manifolds.analysis import sampling
from manifolds.analysis.cases import EXAMPLES
from manifolds.analysis.common import Cases, Settings
from manifolds.analysis.hypotheses import DWW_SPECTRAL
from manifolds.analysis.sampling import sampled, sampling_rate
from manifolds.study import Claim, Result, Section

SAMPLING_POWER = -0.5  # of m


def out_of_sample(settings: Settings, cases: Cases) -> Section:
    title = "Out of sample"
    both, fits = sampled(title, settings, cases)
    rates = [
        sampling_rate(both, settings, case, label, column, SAMPLING_POWER)
        for case, fit in fits.items()
        for label, column in (("new", "new_l2"), ("new, 1 view", "single_l2"))[: 1 + (fit.n > 1)]
    ]
    statement = (
        "Nyström's extension takes one step of the walk from a new point, and divides by the "
        "eigenvalue of P. Against the exact operator at the same t, it converges like m^(−1/2), as "
        "the eigenvectors do on the samples, and with an error of the same size. So it does from "
        f"a single view of the new point. Errors are in L². {sampling.METHOD}"
    )
    source, as_in_sample = "DWW Proposition 4; Wang section 4", {"new_l2": "l2"}
    section = both.section("rate", title, source, statement, rates, as_in_sample)
    for case in fits:
        ratio = both.series(
            {"manifold": case, "m": max(settings["sampling_m"])}, "m", "new_over_l2"
        )
        name = f"{title}: error on new samples over that on the samples"
        section.claims.append(Claim(name, ratio, predicted=1.0, tolerance=0.25))
    return section


RESULT = Result(
    "DWW, Proposition 4",
    "Nyström's extension carries the eigenvectors to new points, and is as accurate there.",
    parts=[out_of_sample],
    hypotheses=DWW_SPECTRAL,
    manifolds=EXAMPLES,
    presets=sampling.PRESETS,
    keys=sampling.KEYS,
)
