"""Wang (arXiv 2211.00460), Figure 6: Algorithm 2 beside four self-supervised baselines."""

from dataclasses import replace
from itertools import product

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.models import REFERENCES
from manifolds.analysis.trials.image_methods import (
    ABLATION,
    BASELINES,
    BATCH,
    CLASSIFIERS,
    METHODS,
    OURS,
    SIMCLR_ON_GRAPH,
    comparison_trial,
)
from manifolds.experiments.wang.images._budget import allowed_images, search_of
from manifolds.experiments.wang.images._comparison import COMPARISON_KEYS, panels_and_table
from manifolds.experiments.wang.images._sizes import smaller, within
from manifolds.study import Claim, Result, Section, Series, Sweep, notice

THEIR_LABELS = 200, 400, 800, 1600
_COMMON: Row = {"labels": THEIR_LABELS, "filters": 16, "search": 0}


def figure_6(settings: Settings, cases: Cases) -> list[Section]:
    if settings["search"] or not (allowed := _allowed(settings)):
        return []
    budget, labels = allowed
    title, data, methods = "Methods at equal budget", budget["data"], (*METHODS, *REFERENCES)
    common = budget | {"sizes": " ".join(map(str, labels))}
    common["tuning_steps"] = settings["tuning_steps"]
    panels, table = panels_and_table(methods, CLASSIFIERS, labels, "log-log")
    claims = []
    fewest = {"classifier": "k-NN", "labels": labels[0]}
    for method in (*BASELINES, ABLATION):
        name = f"{title}: our k-NN error over that of {method}, at {labels[0]} labels"
        ratio = Series(fewest | {"method": OURS}, "labels", "error", fewest | {"method": method})
        if data == "mnist" and labels[0] == 200 and budget["unlabelled"] >= 10_000:
            claims.append(Claim(name, ratio, predicted=0.0, tolerance=1.0, manifold=data))
        else:
            claims.append(Claim.measurement(name, ratio, manifold=data))
    credits = {
        "our pairs, under SimCLR's loss": (SIMCLR_ON_GRAPH, "SimCLR"),
        "our loss for SimCLR's, on our pairs": (OURS, SIMCLR_ON_GRAPH),
    }
    for (part, (after, before)), s in product(credits.items(), sorted({labels[0], labels[-1]})):
        at = {"classifier": "k-NN", "labels": s}
        ratio = Series(at | {"method": after}, "labels", "error", at | {"method": before})
        name = f"{title}: factor in the k-NN error from {part}, at {s} labels"
        claims.append(Claim.measurement(name, ratio, manifold=data))
    statement = (
        f"Every method trains the same encoder from the same weights, with the same augmentation, "
        f"on {budget['unlabelled']:,} images for {budget['epochs']} epochs of batches of {BATCH}. "
        "Each has the best of eight settings on MNIST's validation split, but for two. SimCLR on "
        "our pairs keeps SimCLR's, and shows what the pairs earn under another loss. The author's "
        "recipe needs thousands of steps, and on a smaller budget it says nothing of the paper. "
        "k-NN sees outputs of unit length, and fine-tuning starts from the linear probe. The "
        "target, judged on MNIST, is that ours errs less at 200 labels than each baseline, as "
        "published: with pairs of views of one image."
    ) + smaller(
        unlabelled=(budget["unlabelled"], 60_000),
        labels=(labels, THEIR_LABELS),
        epochs=(budget["epochs"], 50),
        filters=(budget["filters"], 40),
    )
    points = [common | {"method": method} for method in methods]
    sweep = Sweep(
        "comparison", comparison_trial, points, settings["repeats"], same_sample=["method"]
    )
    section = Section("comparison", title, "Wang Figure 6", statement, sweep, panels, claims)
    return [replace(section, table=table, one_legend=True)]


def search(settings: Settings, cases: Cases) -> list[Section]:
    allowed = settings["search"] and _allowed(settings)
    return [search_of(settings, *allowed)] if allowed else []


def _allowed(settings: Settings) -> tuple[Row, list[int]] | None:
    """What every method is trained with, and the numbers of labels."""
    if settings["data"].load().shape[0] != 1:
        notice("It needs grey images; wang-images-figure-7 compares the methods in colour.")
        return None
    images, labelled = allowed_images(settings)
    budget = images | {"epochs": settings["epochs"], "filters": settings["filters"]}
    return budget, within("labels", settings["labels"], labelled)


RESULT = Result(
    "Wang, Figure 6",
    "With few labels, Algorithm 2 is a match for SimCLR, Barlow Twins, MoCo and NNCLR.",
    parts=[figure_6, search],
    caveat="judged for our loss and pairs, not the printed ones",
    why_fixed="it reads images",
    takes="data",
    extra="neural",
    presets={
        "smoke": _COMMON
        | {
            "unlabelled": 200,
            "labels": (50, 100, 200),
            "epochs": 1,
            "tuning_steps": 1,
            "repeats": 2,
        },
        "quick": _COMMON | {"unlabelled": 1200, "epochs": 6, "tuning_steps": 50, "repeats": 3},
        "full": _COMMON | {"unlabelled": 10_000, "epochs": 6, "tuning_steps": 150, "repeats": 3},
    },
    keys=COMPARISON_KEYS,
)
