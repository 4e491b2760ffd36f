"""Does the encoder of Algorithm 2 learn the true eigenfunctions?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang import algorithm_2
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "epochs": 16, "repeats": 2},
    "quick": {"samples": 2000, "epochs": 400, "repeats": 3},
    "full": {"samples": 2000, "epochs": 400, "repeats": 5},
}
KEYS = {
    "samples": Key("the number of samples m", 100, 10_000),
    "epochs": Key("epochs", 1, 100_000),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "neural-manifolds",
    "Algorithm 2 on manifolds",
    __doc__,
    parts=[algorithm_2.learned_modes],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(algorithm_2.MODES),
    why_fixed="its numbers of modes are set by hand",
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
