"""Do the eigenvectors, extended to new points, converge as fast as on the samples?"""

from collections.abc import Sequence
from dataclasses import replace

from analysis.sections import spectral
from analysis.sections.laws import Law, law_section
from analysis.sections.scope import under
from analysis.theory.cases import CASES
from analysis.theory.derived import case_of
from analysis.theory.hypotheses import DWW_SPECTRAL
from experiments.command import main
from manifolds.study._plan import Claim, Experiment, Section, Series, Settings

COLUMNS = {
    "l2": "in sample",
    "new_l2": "new",
    "new_sup": "new, sup",
    "single_l2": "new, 1 view",
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    m, title = max(settings["sampling_m"]), "Out of sample"
    manifolds = spectral.for_sampling(settings, manifolds)
    section = law_section(
        "rate",
        title,
        "DWW Proposition 4; Wang section 4",
        "Nyström's extension takes one step of the walk from a new point, and divides by the "
        "eigenvalue of P. Against the exact operator at the same t, it converges like m^(−1/2), as "
        "the eigenvectors do on the samples, and with an error of the same size. So it does from "
        f"a single view of the new point. {spectral.SAMPLING_CONDITIONS} Errors are in L² unless "
        "marked.",
        spectral.sampling_sweep(settings, manifolds),
        [
            law(column, settings, each)
            for each in manifolds
            for column in COLUMNS
            if case_of(each).sampling.n > 1 or column != "single_l2"
        ],
    )
    for each in manifolds:
        ratio = Series({"manifold": each, "m": m}, "m", "new_over_l2")
        name = f"{title}: error on new samples over that on the samples"
        section.claims.append(Claim(name, each, "value", 1.0, 0.25, ratio))
    return [under(DWW_SPECTRAL, section)]


def law(column: str, settings: Settings, manifold: str) -> Law:
    """One view of n meets n times fewer others, so it is allowed √n times the error."""
    inside = spectral.sampling_law(column.rpartition("_")[2], settings, manifold)
    allowed = case_of(manifold).sampling.n ** 0.5 if column.startswith("single") else 1
    series = replace(inside.series, y=column)
    return replace(
        inside,
        label=COLUMNS[column],
        series=series,
        size_tolerance=inside.size_tolerance and allowed * inside.size_tolerance,
    )


KEYS = {name: key for name, key in spectral.KEYS.items() if name.startswith("sampling")}
EXPERIMENT = Experiment(
    "nystrom", "Nyström's extension", __doc__, plan, spectral.PRESETS, KEYS, list(CASES)
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
