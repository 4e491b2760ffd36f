"""Does the automatic bandwidth come close to the best one, and do the intervals hold the truth?"""

from analysis.common import Row
from experiments.beyond import bandwidth, intervals
from experiments.command import main
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"scale": 0.3, "repeats": 2, "draws": 2, "fits": 1},
    "quick": {"scale": 0.7, "repeats": 4, "draws": 4, "fits": 4},
    "full": {"scale": 2.5, "repeats": 10, "draws": 10, "fits": 6},
}
KEYS = {
    "scale": Key("a factor on each manifold's number of samples", 0.2, 10),
    "repeats": Key("repeats against the grid, and of the intervals", 2, 1000),
    "draws": Key("repeats on the sphere and the roll of 4,000 points", 2, 1000),
    "fits": Key("fits in one repeat of the intervals", 1, 1000),
}

EXPERIMENT = Experiment(
    "bandwidth",
    "Bandwidth",
    __doc__,
    parts=[
        bandwidth.against_a_grid,
        bandwidth.on_the_sphere,
        bandwidth.on_a_roll,
        intervals.coverage,
    ],
    presets=PRESETS,
    keys=KEYS,
    manifolds=list(bandwidth.SIZES),
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
