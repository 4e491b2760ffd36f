"""Does k-NN on the representation learn at the rate of the signal's dimension?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang import theorem_2
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"s": (100, 200, 400), "repeats": 2},
    "quick": {"s": (250, 1000, 4000, 16_000), "repeats": 3},
    "full": {"s": (1000, 2000, 4000, 8000, 16_000, 32_000), "repeats": 10},
}
KEYS = {
    "s": Key("numbers of labelled points", 50, 200_000),
    "repeats": Key("repeats at the largest s; smaller ones get more", 2, 1000),
}

EXPERIMENT = Experiment(
    "knn-risk",
    "k-NN risk",
    __doc__,
    parts=[theorem_2.risk],
    presets=PRESETS,
    keys=KEYS,
    manifolds=theorem_2.NAMED,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
