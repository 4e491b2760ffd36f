"""A classifier that starts from a linear probe and trains the encoder too."""

from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from manifolds._common import Array
from manifolds.neural._estimator import NeuralEigenmaps
from manifolds.neural._samples import Samples
from manifolds.neural._training import outputs, seeded, train

_BATCH, _LEARNING_RATE = 50, 1e-3


def fine_tuned_scores(
    model: NeuralEigenmaps,
    head: tuple[Array, Array],
    X: np.ndarray,
    y: np.ndarray,
    queries: np.ndarray,
    steps: int,
) -> Array:
    """Train a copy of the encoder under a last linear layer, on views of labelled samples.

    Parameters
    ----------
    model : NeuralEigenmaps
        A fitted one, which is left as it is.
    head : pair of ndarray
        The first weights (classes, N) and biases of the last layer, as from a linear probe.
    X, y : ndarray
        The samples, and their classes from 0.
    queries : ndarray
        The samples to score.
    steps : int
        It trains for the epochs that make so many, or just over.

    Returns
    -------
    ndarray of shape (queries, classes)
        The highest is the predicted class.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds.neural import NeuralEigenmaps, RandomCrop, fine_tuned_scores
    >>> X = np.random.default_rng(0).integers(256, size=(60, 1, 8, 8), dtype=np.uint8)
    >>> model = NeuralEigenmaps(4, augment=RandomCrop(), recipe="graph", epochs=0).fit(X)
    >>> head = np.zeros((2, 4)), np.zeros(2)
    >>> fine_tuned_scores(model, head, X, np.arange(60) % 2, X[:5], steps=1).shape
    (5, 2)
    """
    device = next(model.encoder_.parameters()).device
    samples, labels = Samples.read(X, model.augment, device, False), torch.tensor(y, device=device)
    size = min(_BATCH, len(samples))
    with seeded(model.seed, device):
        last = nn.Linear(*head[0].shape[::-1])
        last.load_state_dict({"weight": torch.tensor(head[0]), "bias": torch.tensor(head[1])})
        network = nn.Sequential(deepcopy(model.encoder_), last).to(device)

        def losses() -> Iterator[Tensor]:
            network.eval()  # batch normalisation keeps the statistics that the head was fitted to
            for rows in samples.batches(size):
                yield cross_entropy(network(samples.view(samples.plain(rows))), labels[rows])

        each = len(samples) // size
        list(train(network, losses, -(-steps // each), each, _LEARNING_RATE))
    return outputs(network, Samples.read(queries, None, device, False))
