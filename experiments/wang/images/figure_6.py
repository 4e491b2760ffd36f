"""Wang (arXiv 2211.00460), Figure 6: Algorithm 2 beside four self-supervised baselines.

On STL-10 and ImageNet32 the same section draws Figures 7 and S3.
"""

from dataclasses import replace
from itertools import product

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.models import PLAIN, REFERENCES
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
from manifolds.experiments.wang.images._budget import KEYS, allowed_budget, search
from manifolds.experiments.wang.images._sizes import smaller
from manifolds.study import Claim, Curve, Key, Panel, Result, Section, Series, Sweep

# The figure, and the paper's unlabelled images and labels.
PAPER = {
    "stl-10": ("Figure 7", 100_000, (1000, 3000, 5000)),
    "imagenet32": ("Figure S3", 1_281_167, (1000, 4000, 16_000, 64_000)),
    "mnist": ("Figure 6", 60_000, (200, 400, 800, 1600)),
}
_COMMON: Row = {"labels": (200, 400, 800, 1600), "filters": 16, "search": 0}


def figure_6(settings: Settings, cases: Cases) -> list[Section]:
    if settings["search"]:
        return []
    budget, labels = allowed_budget(settings)
    title, data, methods = "Methods at equal budget", budget["data"], (*METHODS, *REFERENCES)
    figure, unlabelled, their_labels = PAPER.get(data, PAPER["mnist"])
    common = budget | {"sizes": " ".join(map(str, labels))}
    common["tuning_steps"] = settings["tuning_steps"]
    panels, claims = [], []
    table: list[Row] = []
    for classifier in CLASSIFIERS:
        top5 = data == "imagenet32" and classifier != "k-NN"
        y, ylabel = ("top5", "top-5 accuracy") if top5 else ("error", "test error")
        curves = []
        for method in methods:
            if classifier == "fine-tuning" and method in PLAIN:
                continue
            where = {"method": method, "classifier": classifier}
            curves.append(
                Curve(method, Series(where, "labels", y), fit=False, guide=method in REFERENCES)
            )
            cells = {f"{s} labels": Series(where | {"labels": s}, "labels", y) for s in labels}
            table.append(
                {"classifier": f"{classifier}, top-5" if top5 else classifier, "method": method}
                | cells
            )
        panels.append(
            Panel(classifier, "", "labels", ylabel, curves, "linear" if top5 else "log-log")
        )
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
        unlabelled=(budget["unlabelled"], unlabelled),
        labels=(labels, their_labels),
        **{"epochs": (budget["epochs"], 50), "filters": (budget["filters"], 40)}
        if figure == "Figure 6"
        else {},
    )
    points = [common | {"method": method} for method in methods]
    sweep = Sweep(
        "comparison", comparison_trial, points, settings["repeats"], same_sample=["method"]
    )
    section = Section("comparison", title, f"Wang {figure}", statement, sweep, panels, claims)
    return [replace(section, columns=3, table=table, one_legend=True)]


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
    keys={
        **KEYS,
        "labels": Key("numbers of labelled images", 10, 100_000),
        "epochs": Key("epochs of each method", 1, 1000),
        "tuning_steps": Key("steps of fine-tuning, rounded up to whole epochs", 1, 1_000_000),
        "filters": Key("filters of the encoder, on grey images", 1, 512),
    },
)
