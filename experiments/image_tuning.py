"""How do the settings of Algorithm 2 move its error on images?"""

from collections.abc import Sequence

from analysis.sections.image_sizes import WHY_FIXED, announce, at_most, within
from analysis.sections.image_tuning import Tuning
from experiments.command import main
from manifolds.study._plan import Experiment, Key, Row, Section, Settings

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
_LEAST_SIDE = 12  # after shrinking; with less a crop would shift by too large a share


def plan(settings: Settings, manifolds: Sequence[str]) -> list[Section]:
    announce(settings["data"])
    images = settings["data"].load()
    allowed: Row = {"images": within("images", settings["images"], len(images.train))}
    allowed["shrink"] = at_most(
        "shrink", settings["shrink"], min(images.shape[1:]) // _LEAST_SIDE or 1
    )
    for key in "table_images", "view_images":
        allowed[key] = at_most(key, settings[key], len(images.train))
    each = Tuning({**settings, **allowed})
    tables = each.table_s1(), each.table_s2(), each.table_s3()
    return [
        *tables,
        each.figure_s1(),
        each.figure_s2(),
        each.figure_s4_left(),
        each.figure_s4_right(),
    ]


EXPERIMENT = Experiment(
    "image-tuning",
    "Settings on images",
    __doc__,
    plan,
    PRESETS,
    KEYS,
    (),
    WHY_FIXED,
    extra="neural",
)

if __name__ == "__main__":
    main(EXPERIMENT.name)
