"""The author's recipe on images, scored as in his paper: by k-NN within the unlabelled images."""

import time
from typing import Any

import numpy as np
from sklearn.base import clone

from manifolds.analysis.common import Row
from manifolds.analysis.images.datasets import DataSet
from manifolds.analysis.images.downstream import knn_error
from manifolds.analysis.images.models import (
    OUTPUTS,
    PLAIN,
    augmentation,
    image_model,
    plain_representation,
    trial_seed,
)
from manifolds.learning import LaplacianEigenmaps

FIGURE_5: Row = {"bandwidth": 0.2, "invariance": 0.0, "orthogonality": 500.0, "batch_size": 20}
ALGORITHM_1, ALGORITHM_2 = "Algorithm 1", "Algorithm 2"


def cost_trial(
    rng: np.random.Generator,
    data: DataSet,
    method: str,
    images: int,
    filters: int,
    views: int = 0,
    stops: str = "0",
) -> list[Row]:
    """Four fifths of the images vote on the rest. `seconds` is the time of the fit on one core,
    for Algorithm 2 up to each number of `epochs` in `stops`."""
    pixels, labels = _drawn(rng, data, images)
    known = images * 4 // 5
    with trial_seed(rng) as seed:
        if method == ALGORITHM_1:
            stack, t = _views(pixels, views), FIGURE_5["bandwidth"] * pixels[0].size
            solver = LaplacianEigenmaps(OUTPUTS, bandwidth=t, solver="dense")
            clone(solver).fit(stack[: 2 * OUTPUTS])  # so that nothing is loaded on the clock
            start = time.process_time()
            points, seconds = solver.fit_transform(stack), time.process_time() - start
            return [{"error": knn_error(points, labels, known), "seconds": seconds}]
        model = image_model(pixels.shape[1:], seed, {"filters": filters}, recipe="author")
        if method == ALGORITHM_2:
            clone(model).set_params(epochs=1, learning_rate=1e-9).fit(pixels[: 2 * OUTPUTS])
        return _scored(method, model.set_params(**FIGURE_5), pixels, labels, [known], stops)


def tuning_trial(
    rng: np.random.Generator,
    data: DataSet,
    method: str,
    images: int,
    shrink: int,
    filters: int,
    stops: str = "0",
    outputs: int = OUTPUTS,
    blocks: int = 2,
    degrees: float = 10.0,
    **settings: float,
) -> list[Row]:
    """A row for each number of `epochs` in `stops` and of `labels`, up to a fifth of the images.
    Each side of an image is divided by `shrink`. `balance` is the sign of log(λ₂ / λ₁)."""
    pixels, labels = _drawn(rng, data, images)
    pixels = _shrunk(pixels, shrink)
    network = {"n_components": outputs, "blocks": blocks, "filters": filters}
    with trial_seed(rng) as seed:
        model = image_model(pixels.shape[1:], seed, network, degrees, recipe="author", **settings)
        rows = _scored(method, model, pixels, labels, label_counts(images), stops)
    balance = np.sign(settings.get("orthogonality", 0) - settings.get("invariance", 0))
    return [
        row | {"balance": balance, "all_labels": int(row["labels"] == images // 5)} for row in rows
    ]


def label_counts(images: int) -> list[int]:
    return [images // 5 * quarters // 4 for quarters in (1, 2, 3, 4)]


def example_trial(rng: np.random.Generator, data: DataSet) -> list[Row]:
    """A row for each pixel of one image, as it is, cropped, and turned and cropped."""
    pixels, _ = _drawn(rng, data, 1)
    with trial_seed(rng):
        views = [pixels / 255, *(_views(pixels, 1, x).reshape(pixels.shape) for x in (0, 10))]
    return [
        {"view": view, "x": x, "y": -y, "value": round(value, 3)}
        for view, image in enumerate(views)
        for (y, x), value in np.ndenumerate(image[0].mean(axis=0))
    ]


def _scored(
    method: str, model: Any, pixels: np.ndarray, labels: np.ndarray, known: list[int], stops: str
) -> list[Row]:
    """The author's learning rate is constant, so one training passes through the shorter ones."""

    def rows_of(points: np.ndarray, **more: float) -> list[Row]:
        return [{"labels": s, "error": knn_error(points, labels, s), **more} for s in known]

    if method in PLAIN:
        return rows_of(plain_representation(method, pixels)(pixels))
    if method == "untrained":
        return rows_of(model.set_params(epochs=0).fit(pixels).transform(pixels))
    wanted, rows, start = [int(word) for word in stops.split()], [], time.process_time()

    def score(model: Any) -> None:
        nonlocal start
        if len(model.losses_) in wanted:
            seconds = time.process_time() - start
            rows.extend(
                rows_of(model.transform(pixels), epochs=len(model.losses_), seconds=seconds)
            )
            start = time.process_time() - seconds

    model.set_params(epochs=max(wanted)).fit(pixels, callback=score)
    return rows


def _drawn(rng: np.random.Generator, data: DataSet, count: int) -> tuple[np.ndarray, np.ndarray]:
    images = data.load()
    chosen = rng.permutation(len(images.train))[:count]
    return images.train[chosen], images.train_labels[chosen]


def _shrunk(pixels: np.ndarray, by: int) -> np.ndarray:
    m, channels, height, width = pixels.shape
    whole = pixels[:, :, : height - height % by, : width - width % by]
    blocks = whole.reshape(m, channels, height // by, by, width // by, by)
    return blocks.mean(axis=(3, 5), dtype=np.float32).round().astype(np.uint8)


def _views(pixels: np.ndarray, n: int, degrees: float = 10.0) -> np.ndarray:
    from manifolds.neural import augmented_views

    return augmented_views(pixels, augmentation(pixels.shape[1], degrees), n)
