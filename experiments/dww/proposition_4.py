"""Dunson, Wu and Wu (arXiv 1912.05680), Proposition 4: eigenvectors extend to functions.

One step of the walk from any point, divided by the eigenvalue of P, extends an eigenvector to an
eigenfunction of the sampled operator. That is Nyström's extension, which Wang's section 4 names
too. It is held to the sampling law that the eigenvectors obey on the samples.
"""

from dataclasses import replace

from analysis.common import Names, Settings
from analysis.theory.derived import settings_for, suited_to_sampling
from analysis.theory.hypotheses import DWW_SPECTRAL
from experiments.beyond import sampling_law
from manifolds.study import Claim, Rate, Result, Section, Series

COLUMNS = {"l2": "in sample", "new_l2": "new", "new_sup": "new, sup", "single_l2": "new, 1 view"}


def out_of_sample(settings: Settings, manifolds: Names) -> Section:
    m, title = max(settings["sampling_m"]), "Out of sample"
    chosen = suited_to_sampling(manifolds, settings["sampling_m"])
    rates = [
        _rate(column, settings, each)
        for each in chosen
        for column in COLUMNS
        if settings_for(each).sampling.n > 1 or column != "single_l2"
    ]
    statement = (
        "Nyström's extension takes one step of the walk from a new point, and divides by the "
        "eigenvalue of P. Against the exact operator at the same t, it converges like m^(−1/2), as "
        "the eigenvectors do on the samples, and with an error of the same size. So it does from "
        f"a single view of the new point. {sampling_law.CONDITIONS} Errors are in L² unless "
        "marked."
    )
    source, sweep = "DWW Proposition 4; Wang section 4", sampling_law.sweep(settings, chosen)
    section = Section.of_rates("rate", title, source, statement, sweep, rates)
    for each in chosen:
        ratio = Series({"manifold": each, "m": m}, "m", "new_over_l2")
        name = f"{title}: error on new samples over that on the samples"
        section.claims.append(Claim(name, ratio, predicted=1.0, tolerance=0.25))
    return section


def _rate(column: str, settings: Settings, manifold: str) -> Rate:
    """One view of n meets n times fewer others, so it is allowed √n times the error."""
    inside = sampling_law.rate(column.rpartition("_")[2], settings, manifold)
    allowed = settings_for(manifold).sampling.n ** 0.5 if column.startswith("single") else 1
    series = replace(inside.series, y=column)
    return replace(
        inside,
        label=COLUMNS[column],
        series=series,
        size_tolerance=inside.size_tolerance and allowed * inside.size_tolerance,
    )


RESULT = Result(
    "DWW, Proposition 4",
    "Nyström's extension carries the eigenvectors to new points, and is as accurate there.",
    parts=[out_of_sample],
    hypotheses=DWW_SPECTRAL,
)
