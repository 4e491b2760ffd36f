"""Does k-NN on the representation learn at the rate of the signal's dimension?"""

from collections.abc import Sequence
from dataclasses import replace

from analysis.sections.laws import Law, among, law_section, tapered
from analysis.theory.cases import CASES
from analysis.theory.hypotheses import WANG_KNN
from analysis.theory.knn import LIPSCHITZ, flat_risk, risk_ceiling, seen_by
from analysis.trials.knn import REPRESENTATIONS, knn_trial
from experiments.command import main
from manifolds import get_manifold
from manifolds.study._plan import Experiment, Key, Row, Section, Series, Settings, Sweep

FLAT_TORI = ["flat-torus", "flat-torus-3-1", "flat-torus-3-2", "flat-torus-5-1", "flat-torus-5-2"]
NAMED = [*CASES, *FLAT_TORI]
PRESETS: dict[str, Row] = {
    "smoke": {"s": (100, 200, 400), "repeats": 2},
    "quick": {"s": (250, 1000, 4000, 16_000), "repeats": 4},
    "full": {"s": (1000, 2000, 4000, 8000, 16_000, 32_000), "repeats": 16},
}
KEYS = {
    "s": Key("numbers of labelled points", 50, 200_000),
    "repeats": Key("repeats at the largest s; smaller ones get more", 2, 1000),
}
STATEMENTS = {
    "named": "With s labels, the excess risk of k-NN falls like s^(−1/(2+d)) on the raw points, "
    "and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. The rate "
    "is a worst case, so the risk shown is that of the hardest of the Lipschitz functions "
    "½ + sin(jθ) / 2j, with the best k for each representation. Its size is predicted by the same "
    "problem in flat space. Θ₁ and Θ₂ find nearly the same neighbours, so their curves overlap. "
    "A boundary touches a vanishing share of the neighbourhoods, and a warp changes distances by a "
    "bounded factor, so neither changes the exponents.",
    "flat": "The same on products of unit circles. In flat-torus-5-2, d = 5 and dₛ = 2; in "
    "flat-torus, d = 2 and dₛ = 1. The raw rate follows d, and the representations' dₛ alone.",
    "own": "With s labels, the excess risk of k-NN falls at least like s^(−1/(2+d)) on the raw "
    "points, and like s^(−1/(2+dₛ)) on Θ₁ and Θ₂, which are built from the true eigenfunctions. "
    "The risk is that of the hardest of the functions ½ + sin(jθ) / 2j, for a phase θ along the "
    "signal factor, with the best k. A thin direction makes it fall faster at these sizes.",
}


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    points: list[Row] = [{"manifold": each, "s": s} for each in manifolds for s in settings["s"]]
    sweep = Sweep("risk", points, tapered(settings["repeats"], points, "s"), trial=knn_trial)
    sections = []
    for name, title, group in (
        ("named", "Risk on the named manifolds", CASES),
        ("flat", "Risk on flat tori", FLAT_TORI),
        ("own", "Risk", [each for each in manifolds if each not in NAMED]),
    ):
        chosen = among(manifolds, group)
        laws = [law(each, on, max(settings["s"])) for each in chosen for on in REPRESENTATIONS]
        if laws:
            about = title, "Wang Theorem 2", STATEMENTS[name]
            ylabel = "worst-case excess risk"
            sections.append(law_section(name, *about, sweep, laws, ylabel, WANG_KNN))
    return sections


def law(manifold: str, representation: str, s: int) -> Law:
    space = get_manifold(manifold)
    risk, _ = flat_risk(space, representation, s)
    sharp = Law(
        representation,
        Series({"manifold": manifold, "representation": representation}, "s", "risk"),
        "sharp",
        LIPSCHITZ.exponent(seen_by(space, representation)[0]),
        tolerance=0.04,
        end={"s": s},
        size=risk,
        size_tolerance=risk / 4,  # the flat model ignores curvature, density and boundary
    )
    if manifold in NAMED:
        return sharp
    ceiling = risk_ceiling(space, representation, s)
    return replace(sharp.as_bound(), size=0.0, size_tolerance=ceiling)


EXPERIMENT = Experiment("knn-risk", "k-NN risk", __doc__, plan, PRESETS, KEYS, NAMED)

if __name__ == "__main__":
    main(EXPERIMENT.name)
