"""Wang (arXiv 2211.00460), Table S1: the error of Algorithm 2 on MNIST, with 40 outputs.

From the author's recipe to ours, one part is changed at a time.
"""

from itertools import pairwise

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.images.models import PLAIN, REFERENCES
from manifolds.analysis.theory.printed import TABLE_S1
from manifolds.analysis.trials.image_methods import (
    ABLATION,
    AUTHOR,
    OURS,
    PRINTED_HIS_ENCODER,
    PRINTED_OUR_ENCODER,
    STEPS,
    headline_trial,
)
from manifolds.experiments.wang.images._budget import KEYS, allowed_images
from manifolds.experiments.wang.images._sizes import smaller
from manifolds.study import Claim, Key, Result, Section, Series, Sweep, notice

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


def headline(settings: Settings, cases: Cases) -> list[Section]:
    images, labelled = allowed_images(settings)
    if settings["search"] or settings["data"].load().shape[0] != 1:
        notice("It is left out of a search, and takes grey images only.")
        return []
    base: Row = images | {"labels": min(2000, labelled, images["unlabelled"])}
    title, data = "The paper's error, and ours", base["data"]
    epochs = dict.fromkeys(STEPS, settings["our_epochs"]) | {AUTHOR: settings["author_epochs"]}
    points = [base | {"method": x} for x in REFERENCES]
    points += [base | {"method": x, "epochs": count} for x, count in epochs.items()]

    def series(method: str, y: str = "error", over: str = "") -> Series:
        return Series({"method": method}, "labels", y, {"method": over} if over else None)

    comparable = (data, base["unlabelled"], epochs[AUTHOR]) == ("mnist", 10_000, 50)
    nearer = "nearer the printed error than raw pixels'"
    control = "A control: it must be out of reach with no learning."
    claims = []
    for words, measured, ceiling, note in (
        (f"{AUTHOR}, {nearer}", series(AUTHOR, "over_midpoint"), 1.0, _MIDPOINT),
        (
            f"{PRINTED_HIS_ENCODER}, {nearer}",
            series(PRINTED_HIS_ENCODER, "over_midpoint"),
            1.0,
            _MIDPOINT,
        ),
        (f"raw pixels, {nearer}", series("raw pixels", "over_midpoint"), 1.0, control),
        ("our error", series(OURS), TARGET, ""),
        ("our seconds of training", series(OURS, "seconds"), SECONDS, ""),
        ("error of raw pixels", series("raw pixels"), TARGET, control),
    ):
        name, expected = f"{title}: {words}", "fails" if note == control else "holds"
        claims.append(
            Claim(name, measured, 0.0, ceiling, note=note, expected=expected, manifold=data)
            if comparable
            else Claim.measurement(name, measured, manifold=data)
        )
    ratios = {f"error of the {AUTHOR} over that of {x}": (AUTHOR, x) for x in PLAIN}
    for before, after in pairwise([AUTHOR, *PARTS]):
        ratios[f"factor in the error from {PARTS[after]}"] = after, before
    ratios["our error over that with no kernel term"] = OURS, ABLATION
    claims += [
        Claim.measurement(f"{title}: {name}", series(method, over=other), manifold=data)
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
    sweep = Sweep(
        "headline",
        headline_trial,
        points,
        settings["repeats"],
        same_sample=["method", "epochs"],
        slow=True,  # the author's recipe takes ten minutes a seed
    )
    source = "Wang Table S1"
    return [Section("headline", title, source, statement, sweep, claims=claims, table=table)]


RESULT = Result(
    "Wang, Table S1",
    "On MNIST with 2,000 labels, k-NN on the outputs of Algorithm 2 has an error of 0.080.",
    parts=[headline],
    why_fixed="it reads images",
    takes="data",
    extra="neural",
    presets={
        "smoke": {
            "unlabelled": 200,
            "author_epochs": 1,
            "our_epochs": 1,
            "repeats": 2,
            "search": 0,
        },
        "quick": {
            "unlabelled": 1200,
            "author_epochs": 12,
            "our_epochs": 12,
            "repeats": 3,
            "search": 0,
        },
        "full": {
            "unlabelled": 10_000,
            "author_epochs": 50,
            "our_epochs": 12,
            "repeats": 3,
            "search": 0,
        },
    },
    keys={
        **KEYS,
        "author_epochs": Key("epochs of the author's recipe", 1, 1000),
        "our_epochs": Key("epochs of the other trained methods", 1, 1000),
    },
)
