"""Does k-NN keep the signal's rate when the representation has to be estimated?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.command import main
from experiments.wang import theorem_4
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {
        "labels": 1350,
        "samples": 300,
        "floor_m": (250, 350, 500),
        "floor_n": (3, 4, 5),
        "repeats": 2,
    },
    "quick": {
        "labels": 5400,
        "samples": 2000,
        "floor_m": (250, 500, 1000),
        "floor_n": (3, 6, 12),
        "repeats": 5,
    },
    "full": {
        "labels": 16_200,
        "samples": 4000,
        "floor_m": (250, 500, 1000, 2000),
        "floor_n": (3, 6, 12, 24),
        "repeats": 10,
    },
}
KEYS = {
    "labels": Key("the largest s; three more are each a third of the last", 1350, 200_000),
    "samples": Key("the m from which the representation is learned", 100, MAX_SAMPLES),
    "floor_m": Key("numbers of samples for the floor", 100, MAX_SAMPLES),
    "floor_n": Key("numbers of views for the floor", 2, 1000),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "learned-knn",
    "k-NN on a learned representation",
    __doc__,
    parts=[theorem_4.in_labels, theorem_4.from_real_views, theorem_4.floor],
    presets=PRESETS,
    keys=KEYS,
    manifolds=theorem_4.NAMED,
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
