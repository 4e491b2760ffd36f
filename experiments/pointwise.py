"""Does the graph Laplacian, applied to a function, converge to the stated operator?"""

from collections.abc import Sequence

from analysis import pointwise
from experiments.command import main
from manifolds.study.plan import Experiment, Section, Settings


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    return [
        pointwise.limit(settings, manifolds),
        pointwise.density(settings, manifolds),
        pointwise.bounds(settings, manifolds),
        pointwise.bias(manifolds),
        pointwise.noise(settings, manifolds),
    ]


EXPERIMENT = Experiment(
    "pointwise",
    "Pointwise convergence",
    __doc__,
    plan,
    pointwise.PRESETS,
    pointwise.KEYS,
    [*pointwise.ONE_VIEW, *pointwise.PRODUCTS],
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
