"""Does the automatic bandwidth come close to the best one?"""

from analysis.common import Row
from experiments.beyond import bandwidth
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"scale": 0.3, "repeats": 2, "draws": 2},
    "quick": {"scale": 0.7, "repeats": 4, "draws": 4},
    "full": {"scale": 2.5, "repeats": 10, "draws": 10},
}
KEYS = {
    "scale": Key("a factor on each manifold's number of samples", 0.2, 10),
    "repeats": Key("repeats against the grid", 2, 1000),
    "draws": Key("repeats on the sphere of 4,000 points", 2, 1000),
}

EXPERIMENT = Experiment(
    "bandwidth",
    "Bandwidth",
    __doc__,
    parts=[bandwidth.against_a_grid, bandwidth.on_the_sphere],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(bandwidth.SIZES),
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
