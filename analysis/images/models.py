"""What the image trials share: the encoders, the augmentation and the plain references.

PyTorch is imported inside functions, so that the experiments can be listed without it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.decomposition import PCA

from manifolds.analysis.common import Array, Row

if TYPE_CHECKING:
    from manifolds.neural import NeuralEigenmaps

OUTPUTS = 40
PLAIN = ("raw pixels", "PCA")  # with no encoder
REFERENCES = (*PLAIN, "untrained")


@contextmanager
def trial_seed(rng: np.random.Generator) -> Iterator[int]:
    """Puts PyTorch on one thread, as every trial is, and seeds the encoders that are made."""
    from manifolds.neural import reproducible

    with reproducible(seed := int(rng.integers(2**63))):
        yield seed


def augmentation(channels: int, degrees: float = 10.0) -> Callable[[Any], Any]:
    """Wang's: for grey images a turn and a crop, and for colour a crop and a jitter."""
    from manifolds.neural import ColourJitter, RandomCrop

    if channels == 1:
        return RandomCrop(degrees)
    return lambda batch: ColourJitter()(RandomCrop(0)(batch))


def image_model(
    shape: tuple[int, ...], seed: int, network: Row, degrees: float = 10.0, **settings: Any
) -> "NeuralEigenmaps":
    """`network` holds the name of the encoder's function as its "kind", and its arguments."""
    from manifolds import neural

    arguments: Row = {"n_components": OUTPUTS} | network
    if (kind := arguments.pop("kind", "conv_net")) == "conv_net":
        arguments["shape"] = shape
    encoder = getattr(neural, kind)(**arguments)
    augment = augmentation(shape[0], degrees)
    return neural.NeuralEigenmaps(encoder=encoder, augment=augment, seed=seed, **settings)


def plain_representation(method: str, unlabelled: np.ndarray) -> Callable[[np.ndarray], Array]:
    """Raw pixels, or PCA with as many axes as the encoders have outputs."""

    def pixels(images: np.ndarray) -> Array:
        return images.reshape(len(images), -1) / np.float32(255)

    if method == "raw pixels":
        return pixels
    some = pixels(unlabelled[:10_000])
    axes = PCA(min(OUTPUTS, *some.shape), random_state=0).fit(some)
    return lambda images: axes.transform(pixels(images))
