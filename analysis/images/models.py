"""What the image trials share: the encoders, the augmentation and the plain references.

PyTorch is imported inside functions, so that the experiments can be listed without it.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.decomposition import PCA

from analysis.images.datasets import DataSet
from manifolds._common import Array
from manifolds.study._plan import LeftOut, Row, UsageError

if TYPE_CHECKING:
    from manifolds.neural import NeuralEigenmaps
    from manifolds.neural._samples import Augment

OUTPUTS = 40
PLAIN = ("raw pixels", "PCA")  # with no encoder
REFERENCES = (*PLAIN, "untrained")
WHY_FIXED = "it reads images"


@contextmanager
def trial_seed(rng: np.random.Generator) -> Iterator[int]:
    """Puts PyTorch on one thread, as every trial is, and seeds the encoders that are made."""
    from manifolds.neural._training import CPU, one_thread, seeded

    with one_thread(), seeded(seed := int(rng.integers(2**63)), CPU):
        yield seed


def augmentation(channels: int, degrees: float = 10.0) -> "Augment":
    """Wang's: for grey images a turn and a crop, and for colour a crop and a jitter."""
    from manifolds.neural import ColourJitter, RandomCrop

    if channels == 1:
        return RandomCrop(degrees)
    return lambda batch: ColourJitter()(RandomCrop(0)(batch))


def image_model(
    shape: tuple[int, ...], seed: int, network: Row | None, degrees: float = 10.0, **settings: Any
) -> "NeuralEigenmaps":
    """`network` holds the arguments of `conv_net`; with None the encoder is a ResNet-20."""
    from manifolds.neural import NeuralEigenmaps, conv_net, resnet20

    if network is None:
        encoder = resnet20(OUTPUTS)
    else:
        encoder = conv_net(shape, **{"n_components": OUTPUTS} | network)
    augment = augmentation(shape[0], degrees)
    return NeuralEigenmaps(encoder=encoder, augment=augment, seed=seed, **settings)


def plain_representation(method: str, unlabelled: np.ndarray) -> Callable[[np.ndarray], Array]:
    """ "raw pixels", or "PCA" with as many axes as the encoders have outputs."""

    def pixels(images: np.ndarray) -> Array:
        return images.reshape(len(images), -1) / np.float32(255)

    if method == "raw pixels":
        return pixels
    some = pixels(unlabelled[:10_000])
    axes = PCA(min(OUTPUTS, *some.shape), random_state=0).fit(some)
    return lambda images: axes.transform(pixels(images))


def notice(text: str) -> None:
    warnings.warn(text, LeftOut, stacklevel=2)


def announce(data: DataSet) -> None:
    if data == "digits":
        notice(
            "With no --data this uses scikit-learn's 1,797 digits of 8 × 8 pixels, not MNIST, so "
            "its errors are not comparable with the paper's."
        )


def at_most(key: str, wanted: int, available: int) -> int:
    if wanted > available:
        notice(f"The data allows {key}={available}, not {wanted}.")
    return min(wanted, available)


def within(key: str, wanted: Sequence[int], available: int, fewest: int = 1) -> list[int]:
    """Those of the sizes that the data allows."""
    sizes = [each for each in wanted if each <= available]
    if len(sizes) < fewest:
        raise UsageError(
            f"the data allows {key} up to {available}; ask for fewer with --set {key}="
        )
    if len(sizes) < len(wanted):
        notice(f"The data allows {key} up to {available} only.")
    return sizes


def smaller(**pairs: tuple[object, object]) -> str:
    """A sentence on each setting whose pair, ours and the paper's, differs."""

    def words(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)

    changes = [
        f"{key}={words(ours)} (paper: {words(theirs)})"
        for key, (ours, theirs) in pairs.items()
        if words(ours) != words(theirs)
    ]
    return f" Unlike the paper, {'; '.join(changes)}; --set changes these." * bool(changes)
