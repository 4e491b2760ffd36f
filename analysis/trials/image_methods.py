"""Self-supervised methods on images: trained without labels, then scored on held-out images."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from manifolds.analysis.common import Array, Row
from manifolds.analysis.images.datasets import DataSet, Images
from manifolds.analysis.images.downstream import knn_scores, linear_probe, scored
from manifolds.analysis.images.models import (
    OUTPUTS,
    PLAIN,
    image_model,
    plain_representation,
    trial_seed,
)
from manifolds.analysis.theory.printed import TABLE_S1

OURS, ABLATION = "graph (ours)", "ours, no kernel term"
AUTHOR, SIMCLR_ON_GRAPH = "author's recipe", "SimCLR, our pairs"
PRINTED_HIS_ENCODER, PRINTED_OUR_ENCODER = "printed loss, his encoder", "printed loss, our encoder"
PRINTED, PRINTED_ABLATION = "as printed", "printed, no kernel term"
BASELINES = ("SimCLR", "Barlow Twins", "MoCo", "NNCLR")
# In a comparison each has the best settings of its search, which but for λ₂ of ours are defaults.
METHODS: dict[str, Row] = {
    OURS: {"recipe": "graph", "orthogonality": 0.3},
    ABLATION: {"recipe": "graph", "kernel_weight": 0.0, "orthogonality": 0.45},
    PRINTED: {"recipe": "printed"},
    AUTHOR: {"recipe": "author", "bandwidth": 0.001, "invariance": 1.0},  # Figure 6's
    **{name: {"recipe": name.lower().replace(" ", "-")} for name in BASELINES},
    SIMCLR_ON_GRAPH: {"recipe": "simclr", "n_neighbors": 5},
}
# Likewise on colour images. The printed loss keeps its settings when it loses its kernel term.
IN_COLOUR: dict[str, Row] = {
    **{name: METHODS[name] for name in (PRINTED, *BASELINES)},
    PRINTED_ABLATION: METHODS[PRINTED] | {"kernel_weight": 0.0},
    OURS: METHODS[OURS] | {"orthogonality": 1.2},
    ABLATION: METHODS[ABLATION] | {"learning_rate": 0.003},
}
# The trained methods of the headline: from the author's recipe to ours, a part at a time.
STEPS: dict[str, Row] = {
    AUTHOR: {"recipe": "author"},
    PRINTED_HIS_ENCODER: {"recipe": "printed"},
    PRINTED_OUR_ENCODER: {"recipe": "printed"},
    ABLATION: METHODS[ABLATION],
    OURS: {"recipe": "graph"},
}
BATCH, HIDDEN = 100, 256
CLASSIFIERS = ("k-NN", "linear probe", "fine-tuning")


@dataclass(frozen=True)
class Draw:
    """The images of one trial. `known` begins as `unlabelled` does, if they share a source."""

    unlabelled: np.ndarray
    known: np.ndarray
    labels: np.ndarray
    queries: np.ndarray
    truth: np.ndarray


def draw(rng: np.random.Generator, data: DataSet, unlabelled: int, labels: int, on: str) -> Draw:
    """`on` "validation", the last sixth of the training images is held out, and the test images
    are not read."""
    images = data.load()
    kept = usable(len(images.train), on)
    order = rng.permutation(kept)
    shared = images.unlabelled is images.train
    others = order if shared else rng.permutation(unlabelled_pool(images, on))
    held_out = images.train[kept:], images.train_labels[kept:]
    return Draw(
        images.unlabelled[others[:unlabelled]],
        images.train[order[:labels]],
        images.train_labels[order[:labels]],
        *(held_out if on == "validation" else (images.test, images.test_labels)),
    )


def usable(count: int, on: str) -> int:
    return count - count // 6 if on == "validation" else count


def unlabelled_pool(images: Images, on: str) -> int:
    """How many of the first unlabelled images may be used. The last may be those held out."""
    return len(images.unlabelled) - len(images.train) + usable(len(images.train), on)


def comparison_trial(
    rng: np.random.Generator,
    data: DataSet,
    method: str,
    unlabelled: int,
    sizes: str,
    epochs: int,
    filters: int,
    tuning_steps: int,
    **groups: str,
) -> list[Row]:
    """A row for each classifier and each number of `labels` in `sizes`. The frozen classifiers are
    averaged over the disjoint sets of labels that fit in the largest. `groups` only mark rows."""
    from manifolds.neural import fine_tuned_scores

    counts, rows = [int(word) for word in sizes.split()], []
    images = draw(rng, data, unlabelled, max(counts), "test")
    with trial_seed(rng) as seed:
        embed, model = _learned(method, images, seed, epochs, filters)
        known, queries = embed(images.known), embed(images.queries)
        for count in counts:
            probed, head = _probed(known, queries, images, count)
            found = {"k-NN": _voted(known, queries, images, count), "linear probe": probed}
            if model is not None:  # from the last of those probes
                part = _parts(len(known), count)[-1]
                labels = images.labels[part]
                codes = np.unique(labels, return_inverse=True)[1]
                task = images.known[part], codes, images.queries, tuning_steps
                found["fine-tuning"] = [
                    scored(fine_tuned_scores(model, head, *task), labels, images.truth)
                ]
            rows += [{"labels": count, "classifier": k} | _mean(v) for k, v in found.items()]
    return rows


def search_trial(
    rng: np.random.Generator,
    data: DataSet,
    method: str,
    unlabelled: int,
    labels: int,
    epochs: int,
    filters: int,
    **changes: float,
) -> list[Row]:
    """The errors of k-NN and of the linear probe on the validation split, over eight sets of labels
    if there are as many."""
    images = draw(rng, data, unlabelled, 8 * labels, "validation")
    with trial_seed(rng) as seed:
        embed, _ = _learned(method, images, seed, epochs, filters, **changes)
        task = embed(images.known), embed(images.queries), images, labels
    return [_mean(_voted(*task)) | {"probe_error": _mean(_probed(*task)[0])["error"]}]


def headline_trial(
    rng: np.random.Generator,
    data: DataSet,
    method: str,
    unlabelled: int,
    labels: int,
    epochs: int = 0,
) -> list[Row]:
    """One of `STEPS` or a reference, and k-NN on its outputs as they are.

    `seconds` is the time of training on one core. `over_midpoint` is the error over the mean of
    the printed one and that of raw pixels on the same images: under 1, it is nearer the printed.
    """
    from manifolds.neural import NeuralEigenmaps, RandomCrop, conv_net

    images = draw(rng, data, unlabelled, labels, "test")

    def error_of(embed: Callable[[np.ndarray], Array]) -> float:
        scores = knn_scores(embed(images.known), images.labels, embed(images.queries))
        return scored(scores, images.labels, images.truth)["error"]

    with trial_seed(rng) as seed:
        start = time.process_time()
        if method in PLAIN:
            embed = plain_representation(method, images.unlabelled)
        else:
            settings = STEPS.get(method, STEPS[AUTHOR])  # the untrained encoder is his
            if method == PRINTED_HIS_ENCODER:
                settings = settings | {"encoder": conv_net(images.known.shape[1:], OUTPUTS)}
            model = NeuralEigenmaps(augment=RandomCrop(), epochs=epochs, seed=seed, **settings)
            embed = model.fit(images.unlabelled).transform
        seconds = time.process_time() - start
        error, raw = error_of(embed), error_of(plain_representation("raw pixels", images.known))
    midpoint = (TABLE_S1[OUTPUTS] + raw) / 2
    return [{"error": error, "over_midpoint": error / midpoint, "seconds": seconds}]


def _learned(
    method: str, images: Draw, seed: int, epochs: int, filters: int, **changes: float
) -> tuple[Callable[[np.ndarray], Array], Any]:
    """The representation, and its model if it has one. All start from the same weights. In colour,
    no `filters` stand for ResNet-20."""
    if method in PLAIN:
        return plain_representation(method, images.unlabelled), None
    shape = images.known.shape[1:]
    network: Row = {"filters": filters, "hidden": HIDDEN}
    if shape[0] != 1:
        network = {"kind": "strided_net", "filters": filters} if filters else {"kind": "resnet20"}
    trained = METHODS if shape[0] == 1 else IN_COLOUR
    settings = {"epochs": epochs} | trained[method] if method in trained else {"epochs": 0}
    model = image_model(shape, seed, network, batch_size=BATCH, **settings | changes)
    return model.fit(images.unlabelled).transform, model


def _voted(known: Array, queries: Array, images: Draw, count: int) -> list[Row]:
    """On outputs of unit length, as three of the baselines learn only directions."""
    known, queries, labels = normalize(known), normalize(queries), images.labels
    return [
        scored(knn_scores(known[part], labels[part], queries), labels[part], images.truth)
        for part in _parts(len(known), count)
    ]


def _probed(
    known: Array, queries: Array, images: Draw, count: int
) -> tuple[list[Row], tuple[Array, Array]]:
    """With the weights and the biases of the last probe."""
    rows = []
    for part in _parts(len(known), count):
        weights, biases = linear_probe(known[part], images.labels[part])
        rows.append(scored(queries @ weights.T + biases, images.labels[part], images.truth))
    return rows, (weights, biases)


def _parts(total: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, total - size + 1, size)]


def _mean(rows: list[Row]) -> Row:
    return {name: np.mean([row[name] for row in rows]) for name in rows[0]}
