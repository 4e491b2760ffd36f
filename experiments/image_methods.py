"""On images, does Algorithm 2 match the paper, and can it beat four baselines?"""

from analysis.common import Row
from experiments.command import main
from experiments.wang.images import figure_6, table_s1
from experiments.wang.images._budget import search
from manifolds.study import Experiment, Key

_SMALL: Row = {"labels": (200, 400, 800, 1600), "filters": 16, "search": 0}
PRESETS: dict[str, Row] = {
    "smoke": _SMALL
    | {"unlabelled": 200, "labels": (50, 100, 200), "epochs": 1, "tuning_steps": 1}
    | {"author_epochs": 1, "our_epochs": 1, "repeats": 2},
    "quick": _SMALL
    | {"unlabelled": 1200, "epochs": 6, "tuning_steps": 50}
    | {"author_epochs": 12, "our_epochs": 12, "repeats": 3},
    "full": _SMALL
    | {"unlabelled": 10_000, "epochs": 6, "tuning_steps": 150}
    | {"author_epochs": 50, "our_epochs": 12, "repeats": 3},
}
KEYS = {
    "unlabelled": Key("unlabelled images", 20, 2_000_000),
    "labels": Key("numbers of labelled images", 10, 100_000),
    "epochs": Key("epochs of each method in the comparison", 1, 1000),
    "tuning_steps": Key("steps of fine-tuning, rounded up to whole epochs", 1, 1_000_000),
    "filters": Key("filters of the comparison's encoder, on grey images", 1, 512),
    "author_epochs": Key("epochs of the author's recipe in the headline", 1, 1000),
    "our_epochs": Key("epochs of the other trained methods there", 1, 1000),
    "repeats": Key("seeds", 2, 100),
    "search": Key("instead of all that, tune each method on validation with so many seeds", 0, 100),
}

EXPERIMENT = Experiment(
    "image-methods",
    "Methods on images",
    __doc__,
    parts=[table_s1.headline, figure_6.equal_budget, search],
    presets=PRESETS,
    keys=KEYS,
    manifolds=(),
    why_fixed="it reads images",
    reads_images=True,
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
