"""Where does the error come from, how small can it be made, and how loose are the bounds?"""

from collections.abc import Sequence

from analysis.sections import split
from analysis.theory.cases import CASES
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        split.terms(settings, manifolds),
        split.best_bandwidth(settings, manifolds),
        split.unnormalised("values", settings, manifolds),
        split.unnormalised("sup", settings, manifolds),
        split.over_index(settings, manifolds),
        split.tail(settings, manifolds),
    ]


EXPERIMENT = Experiment(
    "error-split",
    "The parts of the error",
    __doc__,
    plan,
    split.PRESETS,
    split.KEYS,
    [*CASES, *split.SPHERES],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
