"""Dunson, Wu and Wu (arXiv 1912.05680), Proposition 4: eigenvectors extend to functions.

One step of the walk from any point, divided by the eigenvalue of P, extends an eigenvector to an
eigenfunction of the sampled operator. That is Nyström's extension, which Wang's section 4 names
too. It is held to the sampling law that the eigenvectors obey on the samples.
"""

from dataclasses import replace

from analysis.common import Names, Settings
from analysis.compared import Compared
from analysis.theory.derived import settings_for
from analysis.theory.hypotheses import DWW_SPECTRAL
from experiments.beyond import sampling_law
from manifolds.study import Claim, Rate, Result, Section

COLUMNS = {"new_l2": "new", "single_l2": "new, 1 view"}


def out_of_sample(settings: Settings, manifolds: Names) -> Section:
    m, title = max(settings["sampling_m"]), "Out of sample"
    both = sampling_law.compared(settings, manifolds)
    chosen = sampling_law.manifolds_of(both)
    rates = [
        _rate(both, column, settings, each)
        for each in chosen
        for column in COLUMNS
        if settings_for(each).sampling.n > 1 or column != "single_l2"
    ]
    statement = (
        "Nyström's extension takes one step of the walk from a new point, and divides by the "
        "eigenvalue of P. Against the exact operator at the same t, it converges like m^(−1/2), as "
        "the eigenvectors do on the samples, and with an error of the same size. So it does from "
        f"a single view of the new point. {sampling_law.SIZES} {sampling_law.CONDITIONS} Errors "
        "are in L²."
    )
    source, as_in_sample = "DWW Proposition 4; Wang section 4", {"new_l2": "l2"}
    section = both.section("rate", title, source, statement, rates, as_in_sample)
    for each in chosen:
        ratio = both.series({"manifold": each, "m": m}, "m", "new_over_l2")
        name = f"{title}: error on new samples over that on the samples"
        section.claims.append(Claim(name, ratio, predicted=1.0, tolerance=0.25))
    return section


def _rate(both: Compared, column: str, settings: Settings, manifold: str) -> Rate:
    inside = sampling_law.rate(both, settings, manifold, column.rpartition("_")[2])
    return replace(inside, label=COLUMNS[column], series=replace(inside.series, y=column))


RESULT = Result(
    "DWW, Proposition 4",
    "Nyström's extension carries the eigenvectors to new points, and is as accurate there.",
    parts=[out_of_sample],
    hypotheses=DWW_SPECTRAL,
)
