"""The sections of the image-methods experiment."""

from dataclasses import replace
from itertools import pairwise, product

from analysis.images.models import PLAIN, REFERENCES
from analysis.sections.image_sizes import smaller
from analysis.sections.laws import repeated
from analysis.theory.printed import TABLE_S1
from analysis.trials.image_methods import (
    ABLATION,
    AUTHOR,
    BASELINES,
    BATCH,
    CLASSIFIERS,
    METHODS,
    OURS,
    PRINTED_HIS_ENCODER,
    PRINTED_OUR_ENCODER,
    SIMCLR_ON_GRAPH,
    STEPS,
    comparison_trial,
    headline_trial,
    search_trial,
)
from manifolds.study._plan import (
    Claim,
    Curve,
    Panel,
    Row,
    Section,
    Series,
    Settings,
)

# The figure, and the paper's unlabelled images and labels.
PAPER = {
    "stl-10": ("Figure 7", 100_000, (1000, 3000, 5000)),
    "imagenet32": ("Figure S3", 1_281_167, (1000, 4000, 16_000, 64_000)),
    "mnist": ("Figure 6", 60_000, (200, 400, 800, 1600)),
}
PRINTED = TABLE_S1[40]
# What each of the steps from the author's recipe to ours brings in.
PARTS = {
    PRINTED_HIS_ENCODER: "the loss as printed, with our training settings",
    PRINTED_OUR_ENCODER: "our encoder",
    OURS: "our loss, on pairs from a neighbour graph",
}
_MIDPOINT = (
    "The measure is the error over the midpoint of the printed error and that of raw pixels on "
    "the same images."
)
TARGET, SECONDS = 0.035, 300.0  # ours
LEARNING_RATES = (0.003, 0.01)
GRIDS = {
    OURS: ("orthogonality", (0.15, 0.3, 0.6, 1.2)),
    ABLATION: ("orthogonality", (0.05, 0.15, 0.45, 1.35)),
    "as printed": ("orthogonality", (0.1, 0.3, 1.0, 3.0)),
    "Barlow Twins": ("orthogonality", (0.004, 0.02, 0.1, 0.5)),
    **dict.fromkeys(("SimCLR", "MoCo", "NNCLR"), ("temperature", (0.1, 0.25, 0.6, 1.5))),
}


def headline(settings: Settings, base: Row) -> Section:
    title, data = "The paper's error, and ours", base["data"]
    epochs = dict.fromkeys(STEPS, settings["our_epochs"]) | {AUTHOR: settings["author_epochs"]}
    points = [base | {"method": x} for x in REFERENCES]
    points += [base | {"method": x, "epochs": count} for x, count in epochs.items()]

    def series(method: str, y: str = "error", over: str = "") -> Series:
        return Series({"method": method}, "labels", y, {"method": over} if over else None)

    comparable = (data, base["unlabelled"], epochs[AUTHOR]) == ("mnist", 10_000, 50)
    nearer = "nearer the printed error than raw pixels'"
    control = "A control: it must be out of reach with no learning."
    targets: list[tuple] = [
        (f"{AUTHOR}, {nearer}", 1.0, series(AUTHOR, "over_midpoint"), _MIDPOINT),
        (
            f"{PRINTED_HIS_ENCODER}, {nearer}",
            *(1.0, series(PRINTED_HIS_ENCODER, "over_midpoint"), _MIDPOINT),
        ),
        (f"raw pixels, {nearer}", 1.0, series("raw pixels", "over_midpoint"), control, "fails"),
        ("our error", TARGET, series(OURS)),
        ("our seconds of training", SECONDS, series(OURS, "seconds")),
        ("error of raw pixels", TARGET, series("raw pixels"), control, "fails"),
    ]
    claims = [
        Claim(f"{title}: {each[0]}", data, "value", 0.0, *each[1:])
        if comparable
        else Claim.measurement(f"{title}: {each[0]}", data, each[2])
        for each in targets
    ]
    ratios = {f"error of the {AUTHOR} over that of {x}": (AUTHOR, x) for x in PLAIN}
    for before, after in pairwise([AUTHOR, *PARTS]):
        ratios[f"factor in the error from {PARTS[after]}"] = after, before
    ratios["our error over that with no kernel term"] = OURS, ABLATION
    claims += [
        Claim.measurement(f"{title}: {name}", data, series(method, over=other))
        for name, (method, other) in ratios.items()
    ]
    table: list[Row] = [
        {"method": method, "error": series(method), "seconds": series(method, "seconds")}
        | {"printed": PRINTED if method == AUTHOR else ""}
        for method in (*REFERENCES, AUTHOR, *PARTS, ABLATION)
    ]
    statement = (
        f"The test error of 3-NN with {base['labels']:,} labels, after training on "
        f"{base['unlabelled']:,} unlabelled images, and the seconds of that on one core. The "
        "author's recipe follows his public code, with his encoder and the settings of his Table "
        "S1; the untrained encoder is his too. The next lines each add one part: "
        f"{'; '.join(PARTS.values())}. A part's factor depends on that order. The last line has "
        "our loss on two views of one image. The printed error "
        "is close to that of raw pixels, so a recipe counts as reproducing it only if it comes "
        "nearer to it than to theirs. The targets are judged on MNIST at the paper's sizes."
    ) + smaller(unlabelled=(base["unlabelled"], 10_000), author_epochs=(epochs[AUTHOR], 50))
    sweep = repeated("headline", points, settings["repeats"], headline_trial, "method", "epochs")
    sweep = replace(sweep, slow=True)  # the author's recipe takes ten minutes a seed
    return Section("headline", title, "Wang Table S1", statement, sweep, [], claims, table=table)


def comparison(settings: Settings, budget: Row, labels: list[int]) -> Section:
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
                Curve(method, Series(where, "labels", y), False, {}, method in REFERENCES)
            )
            cells = {f"{s} labels": Series(where | {"labels": s}, "labels", y) for s in labels}
            table.append({"classifier": classifier + ", top-5" * top5, "method": method} | cells)
        panels.append(
            Panel(classifier, "", "labels", ylabel, curves, "linear" if top5 else "log-log")
        )
    fewest = {"classifier": "k-NN", "labels": labels[0]}
    for method in (*BASELINES, ABLATION):
        name = f"{title}: our k-NN error over that of {method}, at {labels[0]} labels"
        ratio = Series(fewest | {"method": OURS}, "labels", "error", fewest | {"method": method})
        if data == "mnist" and labels[0] == 200 and budget["unlabelled"] >= 10_000:
            claims.append(Claim(name, data, "value", 0.0, 1.0, ratio))
        else:
            claims.append(Claim.measurement(name, data, ratio))
    credits = {
        "our pairs, under SimCLR's loss": (SIMCLR_ON_GRAPH, "SimCLR"),
        "our loss for SimCLR's, on our pairs": (OURS, SIMCLR_ON_GRAPH),
    }
    for (part, (after, before)), s in product(credits.items(), sorted({labels[0], labels[-1]})):
        at = {"classifier": "k-NN", "labels": s}
        ratio = Series(at | {"method": after}, "labels", "error", at | {"method": before})
        name = f"{title}: factor in the k-NN error from {part}, at {s} labels"
        claims.append(Claim.measurement(name, data, ratio))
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
    sweep = repeated("comparison", points, settings["repeats"], comparison_trial, "method")
    about = "comparison", title, f"Wang {figure}", statement, sweep, panels, claims
    return Section(*about, columns=3, table=table, one_legend=True)


def search(budget: Row, repeats: int) -> Section:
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
    sweep = repeated("search", points, repeats, search_trial, *varied)
    return Section(
        "search", "Tuning on validation", "Not in the paper", statement, sweep, [], table=table
    )
