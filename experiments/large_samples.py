"""Do the rates last over decades of m, up to a million samples?"""

from collections.abc import Sequence

from analysis.sections.laws import METHOD, among, law_section, tapered
from analysis.sections.spectral import (
    SAMPLING_CONDITIONS,
    bound_law,
    point,
    root_m_law,
    total_ceiling,
)
from analysis.theory.cases import CASES, Fit
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import far_trial, sampling_trial
from experiments.command import main
from manifolds.study._plan import Experiment, Key, Row, Section, Settings, Sweep

# As for the sampling law, t λ_K is near 1 or more. On the products that also keeps the rank of the
# kernel low. Swiss roll 2 keeps one mode: the next has 0.45 for its eigenvalue of P, too near the
# 1/n of the nuisance modes, a gap that the ceilings leave out.
WIDE = {
    "circle": Fit(0.25, 1, 5),
    "sphere": Fit(0.2, 1, 9),
    "torus": CASES["torus"].sampling,
    "swiss-roll-1": CASES["swiss-roll-1"].sampling,
    "swiss-roll-2": Fit(8.0, 3, 2),
    "sphere-circle": Fit(0.8, 3, 4),
}
# At the start of DWW's schedule, with a time at which the first mode left out has decayed by e⁻⁹.
NARROW = {"circle": (Fit(0.1, 1, 5), 1.0), "sphere": (Fit(0.15, 1, 9), 0.75)}
SCHEDULE = Schedule("dww", 13, lambda each: NARROW[each][0])
POWERS = {"values": 1.5, "sup": 0.5, "heat": 1.0}  # of ε, in DWW's Theorems 2 and 3

PRESETS: dict[str, Row] = {
    "smoke": {"circle_m": (250, 500, 4500), "product_m": (150, 250, 400), "large_repeats": 2},
    "quick": {"circle_m": (500, 3000, 20_000), "product_m": (250, 800, 2500), "large_repeats": 8},
    "full": {
        "circle_m": (1000, 10_000, 100_000, 1_000_000),
        "product_m": (500, 3000, 16_000, 100_000),
        "large_repeats": 8,
    },
}
KEYS = {
    "circle_m": Key("numbers of samples on the circle", 100, 10**7),
    "product_m": Key("numbers of samples on the sphere and the products", 100, 10**6),
    "large_repeats": Key("repeats at the largest m; smaller ones get up to 6 times more", 2, 1000),
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    sizes = {each: settings["circle_m" if each == "circle" else "product_m"] for each in manifolds}
    most, points, repeats = settings["large_repeats"], [], []
    for each in manifolds:
        points += (own := [point(each, m, WIDE[each]) for m in sizes[each]])
        repeats += [min(count, 6 * most) for count in tapered(most, own, "m")]
    round_ones = among(manifolds, NARROW)
    along = [
        point(each, m, SCHEDULE.at(each, m), time=NARROW[each][1])
        for each in round_ones
        for m in sizes[each]
    ]
    return [
        law_section(
            "sampling",
            "Sampling law at large m",
            "DWW Proposition 3, sharpened",
            "The eigenvalues, the eigenspaces and the heat kernel approach those of the exact "
            f"operator like m^(−1/2). {SAMPLING_CONDITIONS} The solver's tolerance is "
            "0.01 / √m at most, about a hundredth of these errors.",
            Sweep("sampling", points, repeats, METHOD, sampling_trial),
            [
                root_m_law(error, each, WIDE[each], max(sizes[each]))
                for each in manifolds
                for error in POWERS
            ],
            hypotheses=DWW_SPECTRAL,
        ),
        law_section(
            "bound",
            "Bounds at large m",
            "DWW Theorems 2 and 3",
            "With ε ∝ (log m / m)^(1/(4d+13)), the errors against the closed form are at most of "
            "order ε^(3/2) for eigenvalues, ε^(1/2) for eigenvectors and ε for the heat kernel. "
            "The errors fall faster, as noise leads at first and the bias is of order ε².",
            Sweep("bound", along, [max(2, most // 2)] * len(along), METHOD, far_trial),
            [
                bound_law(SCHEDULE, error, power, each, m, _ceiling(error, each, m))
                for each in round_ones
                for m in [max(sizes[each])]
                for error, power in POWERS.items()
            ],
            hypotheses=DWW_SPECTRAL,
        ),
    ]


def _ceiling(error: str, manifold: str, m: int) -> float:
    """The heat kernel is held to the ceiling of its modes."""
    return total_ceiling(error.replace("heat", "sup"), manifold, SCHEDULE.at(manifold, m), m)


EXPERIMENT = Experiment(
    "large-samples",
    "Large samples",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    list(WIDE),
    why_fixed="its bandwidths are set to keep the kernel's rank low",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
