"""On images, how do Algorithms 1 and 2 compare in error and in time?"""

from analysis.common import MAX_SAMPLES, Row
from experiments.command import main
from experiments.wang.images import figure_5
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"images": (100, 150, 200), "stops": (1, 2, 3), "filters": 8, "repeats": 2},
    "quick": {"images": (250, 500, 1000), "stops": (3, 6, 12), "filters": 16, "repeats": 3},
    "full": figure_5.PAPER | {"stops": (12, 25, 50), "filters": 16, "repeats": 3},
}
KEYS = {
    "images": Key("numbers of images", 100, MAX_SAMPLES),
    "stops": Key("epochs of Algorithm 2", 1, 1000),
    "filters": Key("filters of its encoder", 1, 512),
    "repeats": Key("repeats", 2, 100),
}

EXPERIMENT = Experiment(
    "image-cost",
    "Cost on images",
    __doc__,
    parts=[figure_5.error_and_time],
    presets=PRESETS,
    keys=KEYS,
    manifolds=(),
    why_fixed="it reads images",
    reads_images=True,
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
