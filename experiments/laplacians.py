"""Do the adaptive and the bistochastic estimator tend to the operators that they are said to?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.beyond import laplacians
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"m": (100, 200, 400), "repeats": 2},
    "quick": {"m": (250, 500, 2000), "repeats": 5},
    "full": {"m": (500, 1000, 2000, 4000), "repeats": 16},
}
KEYS = {"m": Key("numbers of samples", 100, MAX_SAMPLES), "repeats": Key("repeats", 2, 1000)}

EXPERIMENT = Experiment(
    "laplacians",
    "Other Laplacians",
    __doc__,
    parts=[laplacians.limits],
    presets=PRESETS,
    keys=KEYS,
    manifolds=[laplacians.MANIFOLD],
    why_fixed="both limits are known on it",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
