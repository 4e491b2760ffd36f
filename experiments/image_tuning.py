"""How do the settings of Algorithm 2 move its error on images?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang.images import settings
from manifolds.study import Experiment, Key

PRESETS: dict[str, Row] = {
    "smoke": {"table_images": 100, "images": (60, 80, 100), "view_images": 100}
    | {"epochs": 1, "stops": (1, 2, 3), "shrink": 1, "filters": 8, "seeds": 1},
    "quick": {"table_images": 1200, "images": (300, 600, 1200), "view_images": 1200}
    | {"epochs": 25, "stops": (12, 25, 50), "shrink": 1, "filters": 16, "seeds": 1},
    "full": {"table_images": 3000, "images": (750, 1500, 3000), "view_images": 5000}
    | {"epochs": 25, "stops": (12, 25, 50), "shrink": 2, "filters": 40, "seeds": 1},
}
KEYS = {
    "table_images": Key("images in the tables", 60, 2_000_000),
    "images": Key("numbers of images in Figures S1 and S4, left", 60, 2_000_000),
    "view_images": Key("images in Figure S4, right", 60, 2_000_000),
    "epochs": Key("epochs", 1, 1000),
    "stops": Key("epochs in Table S2", 1, 1000),
    "shrink": Key("a divisor of each side of an image", 1, 12),
    "filters": Key("filters of the encoder", 1, 512),
    "seeds": Key("trainings of each cell", 1, 100),
}

EXPERIMENT = Experiment(
    "image-tuning",
    "Settings on images",
    __doc__,
    parts=[settings.tables_and_figures],
    presets=PRESETS,
    keys=KEYS,
    manifolds=(),
    why_fixed="it reads images",
    reads_images=True,
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
