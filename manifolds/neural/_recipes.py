"""What a named recipe does: its loss, and how its pairs of views are drawn."""

from collections.abc import Callable, Iterator

from torch import Tensor, nn

from manifolds.neural._baselines import NNCLR, BarlowTwins, MoCo, SimCLR
from manifolds.neural._graph import kernel_edges, neighbour_edges
from manifolds.neural._losses import Author, OnGraph, Printed
from manifolds.neural._samples import Samples
from manifolds.neural._settings import Settings


def loss_of(recipe: str, settings: Settings, m: int) -> nn.Module:
    if recipe in ("printed", "author"):
        names = "bandwidth", "kernel_weight", "invariance", "orthogonality"
        return (Printed if recipe == "printed" else Author)(*(settings[name] for name in names))
    if recipe in ("graph", "barlow-twins"):
        return (OnGraph if recipe == "graph" else BarlowTwins)(settings["orthogonality"])
    if recipe == "simclr":
        return SimCLR(settings["temperature"])
    # A queue as long as the data would hold each sample's own earlier views.
    memory = min(4096, max(settings["batch_size"], m // 4))
    return (MoCo if recipe == "moco" else NNCLR)(settings["temperature"], memory)


def output_size(recipe: str, settings: Settings) -> float:
    """The root mean square that the loss asks of an output; 0 if it is blind to their scale."""
    return {"printed": 1.0, "graph": 1.0, "author": settings["batch_size"] ** -0.5}.get(recipe, 0.0)


def pairs_of(
    recipe: str, settings: Settings, samples: Samples
) -> Callable[[], Iterator[tuple[Tensor, Tensor]]]:
    """Gives an epoch's batches of paired views."""
    size, edges, share = settings["batch_size"], None, 0.0
    if recipe == "graph" and settings["kernel_weight"]:
        share = settings["kernel_weight"] / (settings["kernel_weight"] + settings["invariance"])
    elif recipe != "graph" and "n_neighbors" in settings:
        share = 1.0
    if share and settings["epochs"]:
        if samples.augment is None:
            edges = kernel_edges(samples.points(), settings["bandwidth"])
        else:
            edges = neighbour_edges(samples, settings["n_neighbors"])

    def epoch() -> Iterator[tuple[Tensor, Tensor]]:
        for rows in samples.batches(size):
            first, second = (rows, rows) if edges is None else edges.draw(size, share)
            yield samples.pairs(first, second, first_plain=recipe == "author")

    return epoch
