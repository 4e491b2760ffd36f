"""What the data allows the methods on images, and the search for their settings within that."""

from itertools import product

from manifolds.analysis.common import Row, Settings
from manifolds.analysis.images.models import REFERENCES
from manifolds.analysis.trials.image_methods import (
    ABLATION,
    OURS,
    PRINTED,
    search_trial,
    unlabelled_pool,
    usable,
)
from manifolds.experiments.wang.images._sizes import announce, at_most
from manifolds.study import Key, Section, Series, Sweep

LEARNING_RATES = (0.003, 0.01)
GRIDS = {
    OURS: ("orthogonality", (0.15, 0.3, 0.6, 1.2)),
    ABLATION: ("orthogonality", (0.05, 0.15, 0.45, 1.35)),
    PRINTED: ("orthogonality", (0.1, 0.3, 1.0, 3.0)),
    "Barlow Twins": ("orthogonality", (0.004, 0.02, 0.1, 0.5)),
    **dict.fromkeys(("SimCLR", "MoCo", "NNCLR"), ("temperature", (0.1, 0.25, 0.6, 1.5))),
}
# Photographs need more weight on orthogonality, or the outputs collapse.
COLOUR_GRIDS = GRIDS | {
    OURS: ("orthogonality", (0.6, 1.2, 2.4, 4.8)),
    ABLATION: ("orthogonality", (0.15, 0.45, 1.35, 4.0)),
    PRINTED: ("orthogonality", (0.3, 1.0, 3.0, 10.0)),
    **dict.fromkeys(("SimCLR", "MoCo", "NNCLR"), ("temperature", (0.05, 0.1, 0.25, 0.6))),
}
KEYS = {
    "unlabelled": Key("unlabelled images", 20, 2_000_000),
    "repeats": Key("seeds", 2, 100),
    "search": Key("instead, tune each method on validation with so many seeds", 0, 100),
}


def allowed_images(settings: Settings) -> tuple[Row, int]:
    """Those of every trial, and how many have a label."""
    announce(data := settings["data"])
    loaded, on = data.load(), "validation" if settings["search"] else "test"
    unlabelled = at_most("unlabelled", settings["unlabelled"], unlabelled_pool(loaded, on))
    return {"data": data, "unlabelled": unlabelled}, usable(len(loaded.train), on)


def search_of(settings: Settings, budget: Row, labels: list[int]) -> Section:
    """It runs only when asked for, and then in place of the results."""
    budget = budget | {"labels": labels[0]}
    grids = GRIDS if budget["data"].load().shape[0] == 1 else COLOUR_GRIDS
    tried: list[tuple[Row, str, str]] = [
        ({"method": method, key: value, "learning_rate": rate}, f"{key}={value:g}", f"{rate:g}")
        for method, (key, values) in grids.items()
        for value, rate in product(values, LEARNING_RATES)
    ]
    tried += [({"method": method}, "", "") for method in REFERENCES]
    table: list[Row] = [
        {"method": where["method"], "setting": setting, "learning rate": rate}
        | {"error": Series(where, "labels", "error")}
        | {"probe's error": Series(where, "labels", "probe_error")}
        for where, setting, rate in tried
    ]
    statement = (
        f"The errors of k-NN and of the linear probe, with {budget['labels']} labels, on the last "
        "sixth of the training images, which no training sees. Each method gets eight settings, "
        f"and {budget['epochs']} epochs for each. The test images are not read."
    )
    points = [budget | where for where, _, _ in tried]
    varied = "method", "orthogonality", "temperature", "learning_rate"
    sweep = Sweep("search", search_trial, points, settings["search"], same_sample=varied)
    title = "Tuning on validation"
    return Section("search", title, "Not in the paper", statement, sweep, table=table)
