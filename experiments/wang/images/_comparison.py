"""The figure and the table in which methods are compared, on grey images and on colour."""

from collections.abc import Sequence

from manifolds.analysis.common import Row
from manifolds.analysis.images.models import PLAIN, REFERENCES
from manifolds.experiments.wang.images._budget import KEYS
from manifolds.experiments.wang.images._sizes import FEWEST_LABELS
from manifolds.study import Curve, Key, Panel, Series

COMPARISON_KEYS = {
    **KEYS,
    "labels": Key("numbers of labelled images", FEWEST_LABELS, 100_000),
    "epochs": Key("epochs of each method", 1, 1000),
    "tuning_steps": Key("steps of fine-tuning, rounded up to whole epochs", 1, 1_000_000),
    "filters": Key("filters of the encoder's first layer", 1, 512),
}


def panels_and_table(
    methods: Sequence[str],
    classifiers: Sequence[str],
    labels: list[int],
    kind: str,
    with_top5: bool = False,
) -> tuple[list[Panel], list[Row]]:
    """A panel of that `kind` for each classifier, and a line for each method in it."""
    panels, table = [], []
    for classifier in classifiers:
        top5 = with_top5 and classifier != "k-NN"
        y, ylabel = ("top5", "top-5 accuracy") if top5 else ("error", "test error")
        curves = []
        for method in (x for x in methods if classifier != "fine-tuning" or x not in PLAIN):
            where = {"method": method, "classifier": classifier}
            series = Series(where, "labels", y)
            curves.append(Curve(method, series, fit=False, guide=method in REFERENCES))
            name = f"{classifier}, top-5" if top5 else classifier
            cells = {f"{s} labels": Series(where | {"labels": s}, "labels", y) for s in labels}
            table.append({"classifier": name, "method": method} | cells)
        panels.append(Panel(classifier, "", "labels", ylabel, curves, kind))
    return panels, table
