"""The one training loop, and what runs an encoder outside it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from manifolds.neural._samples import Augment, Samples

CPU = torch.device("cpu")
_VALUES = 200_000  # of the inputs in one pass, few enough that a small network stays in cache


def train(
    network: nn.Module,
    losses: Callable[[], Iterator[Tensor]],
    epochs: int,
    steps: int,
    learning_rate: float,
    decay: bool = True,
    progress: bool = False,
) -> Iterator[float]:
    """Adam, on the `steps` losses that each call of `losses` yields; gives each epoch's mean.

    With `decay` the rate climbs over the first twentieth of the steps, and falls on a cosine.
    """
    optimiser, total = torch.optim.Adam(network.parameters(), learning_rate), max(1, epochs * steps)

    def factor(step: int) -> float:
        warm = min(1, 20 * (step + 1) / total)
        return warm * (1 + math.cos(math.pi * step / total)) / 2 if decay else 1.0

    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, factor)
    with Progress(console=Console(stderr=True), disable=not progress) as bar:
        task = bar.add_task("training", total=total)
        for epoch in range(1, epochs + 1):
            network.train()
            seen = []
            for loss in losses():
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                schedule.step()
                seen.append(loss.detach())
                bar.advance(task)
            mean = torch.stack(seen).mean().item()
            if not (math.isfinite(mean) and all(x.isfinite().all() for x in network.parameters())):
                raise FloatingPointError(
                    f"training diverged: epoch {epoch} has the loss {mean:g} or weights that are "
                    f"not finite; lower learning_rate={learning_rate:g}, or scale the data"
                )
            bar.update(task, description=f"epoch {epoch}, loss {mean:.4g}")
            yield mean


@torch.no_grad()
def outputs(network: nn.Module, samples: Samples, dtype: torch.dtype = torch.float32) -> np.ndarray:
    """(m, N), averaged over each sample's stored views."""
    network.eval()
    size, found = max(1, _VALUES // samples.data[0].size), []
    for start in range(0, len(samples), size):
        views = samples.plain(slice(start, start + size), slice(None)).to(dtype)
        found.append(network(views.flatten(0, 1)).unflatten(0, views.shape[:2]).mean(dim=1).cpu())
    return torch.cat(found).double().numpy()


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed PyTorch's own generators, which users' modules draw from too, and restore them after."""
    others = [] if device.type == "cpu" else range(torch.accelerator.device_count())
    with torch.random.fork_rng(others, device_type=device.type):
        torch.manual_seed(seed)
        yield


@contextmanager
def reproducible(seed: int) -> Iterator[None]:
    """Put PyTorch on one thread and seed it, so that new encoders and views are the same each time.

    Parameters
    ----------
    seed : int
        For PyTorch's own generator.

    Returns
    -------
    context manager
        It restores both at its end.

    Examples
    --------
    >>> from manifolds.neural import conv_net, reproducible
    >>> with reproducible(0):
    ...     encoder = conv_net((1, 8, 8), 4)
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with seeded(seed, CPU):
            yield
    finally:
        torch.set_num_threads(before)


def augmented_views(X: np.ndarray, augment: Augment, n_views: int) -> np.ndarray:
    """Draw views of each image, for the estimators that take arrays.

    Parameters
    ----------
    X : ndarray of shape (m, ...)
        As in `NeuralEigenmaps.fit`.
    augment : callable
        From a batch to one random view of each sample.
    n_views : int
        Of each sample.

    Returns
    -------
    ndarray of shape (m, n_views, D)
        Each view is flattened.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds.neural import RandomCrop, augmented_views
    >>> augmented_views(np.zeros((5, 1, 8, 8), np.uint8), RandomCrop(), 3).shape
    (5, 3, 64)
    """
    samples = Samples.read(X, augment, CPU, views=False)
    views = [samples.view(samples.plain(slice(None))).flatten(1).numpy() for _ in range(n_views)]
    return np.stack(views, axis=1)
