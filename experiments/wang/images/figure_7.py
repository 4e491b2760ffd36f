"""Wang (arXiv 2211.00460), Figures 7 and S3: five methods on photographs.

His section 5.3 gives no numbers, so these are our readings of its words. They were fixed before the
comparison was trained or tuned; only the control with the wrong statement came after short runs on
validation. Other photographs can show whether his findings carry over, and cannot refute them.
"""

from dataclasses import replace
from functools import partial

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.datasets import DataSet
from manifolds.analysis.images.models import OUTPUTS, REFERENCES
from manifolds.analysis.trials.image_methods import (
    ABLATION,
    BASELINES,
    BATCH,
    IN_COLOUR,
    OURS,
    PRINTED,
    PRINTED_ABLATION,
    comparison_trial,
)
from manifolds.experiments.wang.images._budget import allowed_images, search_of
from manifolds.experiments.wang.images._comparison import COMPARISON_KEYS, panels_and_table
from manifolds.experiments.wang.images._sizes import scaled, smaller
from manifolds.study import Claim, Key, Result, Section, Series, Sweep, notice

ALIKE = 1.0, 0.05  # a method's error over the mean of the five, and its tolerance
SLIGHTLY_WORSE = 1.05, 0.05  # over the mean of the three contrastive methods
MUCH_BETTER = 0.0, 0.9  # the five's error over that of k-NN
BETTER, HELPS = (0.0, 1.0), (0.0, 0.95)
FIVE, CONTRASTIVE = {"compared": "by Wang"}, {"loss": "contrastive"}
KNN, PROBE, TUNED = ({"classifier": x} for x in ("k-NN", "linear probe", "fine-tuning"))

# The figure, and the paper's unlabelled images and labels.
PAPER = {
    "stl-10": ("Figure 7", 100_000, (1000, 3000, 5000)),
    "imagenet32": ("Figure S3", 1_281_167, (1000, 4000, 16_000, 64_000)),
}
_JUDGED = {"unlabelled": 20_000, "epochs": 30, "tuning_steps": 1000, "repeats": 3}  # at least
_FULL: Row = _JUDGED | {"labels": (1000, 3000, 5000), "filters": 32, "resnet": 0, "search": 0}
_NNCLR = (
    "NNCLR puts a view's nearest neighbour in its place, and with so small an encoder that is "
    "mostly of another class. Ours also has no projection head. So this need not speak for Wang's."
)
_ABOUT = {
    "cifar-10": "JPEG copies of a part of CIFAR-10, by Krizhevsky, Nair and Hinton. They are other "
    "photographs than Wang's, and a third as wide as those of STL-10",
    "stl-10": "STL-10",
    "imagenet32": "ImageNet32",
}


def figure_7(settings: Settings, cases: Cases) -> list[Section]:
    if settings["search"] or not (allowed := _allowed(settings)):
        return []
    budget, labels = allowed
    data, title = budget["data"], "Methods on photographs"
    figure, unlabelled, their_labels = PAPER.get(data, PAPER["stl-10"])
    is_judged = data in ("cifar-10", "stl-10") and labels == list(their_labels)
    is_judged &= all((dict(settings) | budget)[key] >= least for key, least in _JUDGED.items())
    ratio = partial(_ratio, data, is_judged)
    common = budget | {"sizes": " ".join(map(str, labels))}
    common["tuning_steps"] = settings["tuning_steps"]
    methods = (*IN_COLOUR, *REFERENCES)
    points = [common | {"method": method} | _groups(method) for method in methods]
    shared = "method", *FIVE, *CONTRASTIVE
    sweep = Sweep("comparison", comparison_trial, points, settings["repeats"], same_sample=shared)

    # In the paper's order. The ablations would crowd its figure, and have a section of their own.
    classifiers = [x["classifier"] for x in (TUNED, KNN, PROBE)]
    shown = [x for x in methods if x not in (ABLATION, PRINTED_ABLATION)]
    panels, _ = panels_and_table(shown, classifiers, labels, "linear", data == "imagenet32")
    _, table = panels_and_table(methods, classifiers, labels, "linear", data == "imagenet32")
    claims = [
        ratio(
            f"{title}: {method} over the five's mean, by {by['classifier']}",
            method,
            by,
            FIVE,
            ALIKE,
        )
        for by in (PROBE, TUNED)
        for method in (PRINTED, *BASELINES)
    ]
    claims = [replace(x, note=_NNCLR) if x.series.where["method"] == "NNCLR" else x for x in claims]
    for method in PRINTED, "Barlow Twins":
        name = f"{title}: {method} over the mean of SimCLR, MoCo and NNCLR, by k-NN"
        claims.append(ratio(name, method, KNN, CONTRASTIVE, SLIGHTLY_WORSE))
    for by in PROBE, TUNED:
        name = f"{title}: {by['classifier']} over k-NN, for the five"
        claims.append(ratio(name, FIVE, by, FIVE | KNN, MUCH_BETTER))
    name = f"{title}: the untrained encoder over the five's mean, by linear probe"
    claims.append(ratio(name, "untrained", PROBE, FIVE, ALIKE, "A control: it has not learned."))
    name = f"{title}: linear probe over k-NN, if they were alike"
    claims.append(ratio(name, FIVE, PROBE, FIVE | KNN, ALIKE, "A control: the wrong statement."))
    encoder = f"a network of three layers, with {budget['filters']} filters in the first"
    statement = (
        f"{_described(data)} Every method trains {encoder if budget['filters'] else 'ResNet-20'}, "
        f"with {OUTPUTS} outputs, from the same weights and with the same crops and colour jitter, "
        f"on {budget['unlabelled']:,} images for {budget['epochs']} epochs of batches of {BATCH}. "
        "Each had the best of eight settings in a short run on CIFAR-10's training images. Wang's "
        "five are his loss as printed and the four baselines. A claim is a ratio of test errors, "
        "each a mean over the numbers of labels. No number of his is claimed to be reproduced."
    ) + smaller(unlabelled=(budget["unlabelled"], unlabelled), labels=(labels, their_labels))
    source = f"Wang {figure}, and section 5.3"
    comparison = Section("comparison", title, source, statement, sweep, panels, claims)
    comparison = replace(comparison, table=table, one_legend=True)
    return [comparison, _kernel_term(sweep, labels, ratio), _learning(sweep, ratio)]


def _kernel_term(sweep: Sweep, labels: list[int], ratio: "partial[Claim]") -> Section:
    title = "The kernel term"
    why = "We expect no help, since neighbours in pixels seldom share a class."
    claims = []
    for by in KNN, PROBE:
        name = f"{title}: the printed loss, with it over without, by {by['classifier']}"
        claims.append(ratio(name, PRINTED, by, {"method": PRINTED_ABLATION}, ALIKE))
        name = f"{title}: our graph, with it over without, by {by['classifier']}"
        claims.append(ratio(name, OURS, by, {"method": ABLATION}, HELPS, why))
    methods = PRINTED, PRINTED_ABLATION, OURS, ABLATION
    panels, _ = panels_and_table(methods, [x["classifier"] for x in (KNN, PROBE)], labels, "linear")
    statement = (
        "The kernel term draws together images that are near in their pixels. Without it, only "
        "two views of one image are drawn together. It helps if it lowers the error by 5%."
    )
    return Section("kernel-term", title, "Not in the paper", statement, sweep, panels, claims)


def _learning(sweep: Sweep, ratio: "partial[Claim]") -> Section:
    title = "The methods learn"
    claims = [
        ratio(f"{title}: {method} over {other}", method, PROBE, {"method": other}, BETTER)
        for other in ("raw pixels", "untrained")
        for method in IN_COLOUR
    ]
    statement = (
        "A comparison means nothing unless each trained encoder errs less under the linear probe "
        "than the pixels do, and than it did before its training."
    )
    return Section("learning", title, "Not in the paper", statement, sweep, claims=claims)


def search(settings: Settings, cases: Cases) -> list[Section]:
    allowed = settings["search"] and _allowed(settings)
    return [search_of(settings, *allowed)] if allowed else []


def _allowed(settings: Settings) -> tuple[Row, list[int]] | None:
    """What every method is trained with, and the numbers of labels. No filters are ResNet-20's."""
    if (data := settings["data"]).load().shape[0] == 1:
        notice("It needs photographs in colour, as from --data with train/CLASS/ and test/CLASS/.")
        return None
    notice(_described(data))
    images, labelled = allowed_images(settings)
    filters = 0 if settings["resnet"] or data in PAPER else settings["filters"]
    budget = images | {"epochs": settings["epochs"], "filters": filters}
    return budget, scaled("labels", settings["labels"], labelled)


def _described(data: DataSet) -> str:
    images = data.load()
    return (
        f"The data are {_ABOUT.get(data, 'your own images, each brought to 32 × 32 pixels')}: "
        f"{len(images.train):,} for training and {len(images.test):,} for testing, in "
        f"{len(set(images.train_labels))} classes."
    )


def _groups(method: str) -> Row:
    """By which a claim picks several methods, to average their rows."""
    is_contrastive = method in BASELINES and method != "Barlow Twins"
    return {
        "compared": FIVE["compared"] if method in (PRINTED, *BASELINES) else "by us",
        "loss": CONTRASTIVE["loss"] if is_contrastive else "other",
    }


def _ratio(
    data: DataSet,
    is_judged: bool,
    name: str,
    of: str | Row,
    by: Row,
    over: Row,
    allowed: tuple[float, float],
    why_it_fails: str = "",
) -> Claim:
    """The error `of` a method or a group, `by` a classifier, `over` that of others, seed by seed.
    All rows have one number of unlabelled images, so against that they are averaged."""
    where = {"method": of} if isinstance(of, str) else of
    series = Series(where | by, "unlabelled", "error", by | over)
    if not is_judged:
        return Claim.measurement(name, series, manifold=data)
    expected = "fails" if why_it_fails else "holds"
    return Claim(name, series, *allowed, note=why_it_fails, expected=expected, manifold=data)


RESULT = Result(
    "Wang, Figure 7",
    "His findings on STL-10 carry over to other photographs: five methods are alike under a linear "
    "probe and fine-tuning, his and Barlow Twins are slightly worse under k-NN, and k-NN is much "
    "the worst classifier.",
    parts=[figure_7, search],
    lead=PROBE,
    caveat="by our reading of his words and at our budget, which is no verdict on his own figure",
    why_fixed="it reads images",
    takes="data",
    extra="neural",
    presets={
        "smoke": _FULL
        | {
            "unlabelled": 200,
            "labels": (50, 100, 200),
            "epochs": 1,
            "tuning_steps": 1,
            "repeats": 2,
        },
        "quick": _FULL
        | {"unlabelled": 2000, "labels": (200, 600, 1000), "epochs": 6, "tuning_steps": 50},
        "full": _FULL,
    },
    keys=COMPARISON_KEYS
    | {"resnet": Key("1 for ResNet-20, which Wang's own data always get", 0, 1)},
)
