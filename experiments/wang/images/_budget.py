"""What the data allows the methods on images, and the search for their settings within that."""

from itertools import product

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.models import REFERENCES
from manifolds.analysis.trials.image_methods import ABLATION, OURS, search_trial, usable
from manifolds.experiments.wang.images._sizes import announce, at_most, within
from manifolds.study import Key, Section, Series, Sweep

LEARNING_RATES = (0.003, 0.01)
GRIDS = {
    OURS: ("orthogonality", (0.15, 0.3, 0.6, 1.2)),
    ABLATION: ("orthogonality", (0.05, 0.15, 0.45, 1.35)),
    "as printed": ("orthogonality", (0.1, 0.3, 1.0, 3.0)),
    "Barlow Twins": ("orthogonality", (0.004, 0.02, 0.1, 0.5)),
    **dict.fromkeys(("SimCLR", "MoCo", "NNCLR"), ("temperature", (0.1, 0.25, 0.6, 1.5))),
}
KEYS = {
    "unlabelled": Key("unlabelled images", 20, 2_000_000),
    "repeats": Key("seeds", 2, 100),
    "search": Key("instead, tune each method on validation with so many seeds", 0, 100),
}


def allowed_images(settings: Settings) -> tuple[Row, int]:
    """Those of every trial, and how many have a label."""
    announce(data := settings["data"])
    loaded = data.load()
    labelled = usable(len(loaded.train), "validation" if settings["search"] else "test")
    pool = labelled if loaded.unlabelled is loaded.train else len(loaded.unlabelled)
    unlabelled = at_most("unlabelled", settings["unlabelled"], pool)
    return {"data": data, "unlabelled": unlabelled}, labelled


def allowed_budget(settings: Settings) -> tuple[Row, list[int]]:
    """What every method is trained with, and the numbers of labels."""
    images, labelled = allowed_images(settings)
    budget = images | {"epochs": settings["epochs"], "filters": settings["filters"]}
    return budget, within("labels", settings["labels"], labelled)


def search(settings: Settings, cases: Cases) -> list[Section]:
    """It runs only when asked for, and then in place of the results."""
    if not settings["search"]:
        return []
    budget, labels = allowed_budget(settings)
    budget["labels"] = labels[0]
    points, table = [], []
    for method, (key, values) in GRIDS.items():
        for value, rate in product(values, LEARNING_RATES):
            where = {"method": method, key: value, "learning_rate": rate}
            points.append(budget | where)
            line: Row = {
                "method": method,
                "setting": f"{key}={value:g}",
                "learning rate": f"{rate:g}",
            }
            table.append(line | {"error": Series(where, "labels", "error")})
    points += [budget | {"method": method} for method in REFERENCES]
    table += [
        {"method": x, "setting": "", "learning rate": ""}
        | {"error": Series({"method": x}, "labels", "error")}
        for x in REFERENCES
    ]
    statement = (
        f"The error of k-NN with {budget['labels']} labels on the last sixth of the training "
        "images, which no training sees. Each method gets eight settings, at the budget of the "
        "comparison. The test images are not read."
    )
    varied = "method", "orthogonality", "temperature", "learning_rate"
    sweep = Sweep("search", search_trial, points, settings["search"], same_sample=varied)
    title = "Tuning on validation"
    return [Section("search", title, "Not in the paper", statement, sweep, table=table)]
