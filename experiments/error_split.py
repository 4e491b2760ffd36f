"""Where does the error come from, how small can it be made, and how loose are the bounds?"""

from collections.abc import Sequence

from analysis.sections import split
from analysis.sections.scope import under
from analysis.theory.cases import CASES
from analysis.theory.hypotheses import DWW_SPECTRAL, WANG_SPECTRAL
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        under(WANG_SPECTRAL, split.terms(settings, manifolds)),
        under(DWW_SPECTRAL, split.best_bandwidth(settings, manifolds), one_view=True),
        under(DWW_SPECTRAL, split.unnormalised("values", settings, manifolds)),
        under(DWW_SPECTRAL, split.unnormalised("sup", settings, manifolds)),
        under(DWW_SPECTRAL, split.over_index(settings, manifolds)),
        under(DWW_SPECTRAL, split.tail(settings, manifolds)),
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
