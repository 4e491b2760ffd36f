"""Does k-NN keep the signal's rate when the representation has to be estimated?"""

from collections.abc import Sequence

from analysis.sections import learned
from analysis.sections.scope import under
from analysis.theory.hypotheses import WANG_LEARNED_KNN
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        under(WANG_LEARNED_KNN, learned.rates(settings, manifolds)),
        under(WANG_LEARNED_KNN, learned.floor(settings, manifolds)),
    ]


EXPERIMENT = Experiment(
    "learned-knn",
    "k-NN on a learned representation",
    __doc__,
    plan,
    learned.PRESETS,
    learned.KEYS,
    list(learned.BANDWIDTHS),
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
