"""How fast does the error grow when an assumption of the papers is broken?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.beyond import assumptions
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"samples": 300, "repeats": 2},
    "quick": {"samples": 1000, "repeats": 5},
    "full": {"samples": 2000, "repeats": 16},
}
KEYS = {
    "samples": Key("the number of samples m", 100, MAX_SAMPLES),
    "repeats": Key("repeats", 2, 1000),
}

EXPERIMENT = Experiment(
    "assumptions",
    "Assumptions",
    __doc__,
    parts=[assumptions.violations],
    presets=PRESETS,
    keys=KEYS,
    manifolds=["flat-torus"],
    why_fixed="it deforms the flat torus",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
