"""Does the graph Laplacian, applied to a function, converge to the stated operator?"""

from collections.abc import Sequence

from analysis.sections import pointwise
from analysis.sections.own_operator import own_operator
from analysis.sections.scope import under
from analysis.theory.hypotheses import WANG_MODEL
from experiments.command import main
from manifolds.study._plan import Experiment, Section, Settings

NAMED = [*pointwise.ONE_VIEW, *pointwise.PRODUCTS]


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    named = [each for each in manifolds if each in NAMED]
    return [
        pointwise.limit(settings, named),
        pointwise.density(settings, named),
        pointwise.bounds(settings, named),
        pointwise.bias(named),
        pointwise.noise(settings, named),
        under(
            WANG_MODEL, own_operator(settings, [each for each in manifolds if each not in NAMED])
        ),
    ]


EXPERIMENT = Experiment(
    "pointwise",
    "Pointwise convergence",
    __doc__,
    plan,
    pointwise.PRESETS,
    pointwise.KEYS,
    NAMED,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
