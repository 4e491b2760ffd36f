"""Pairs of samples, drawn in proportion to their weight in a graph."""

import numpy as np
import torch
from torch import Tensor

from manifolds.learning import integrated_kernel
from manifolds.neural._samples import Samples

_VIEWS, _AXES, _SHORTLIST = 8, 40, 64  # chosen by the purity of the graph on MNIST's training set
_POOL = 60_000  # neighbours are sought among this many at most, which keeps the cost linear
_BLOCK = 250
MAX_STORED = 10_000  # samples whose whole W is held


class Edges:
    """Undirected edges (2, E), with their weights."""

    def __init__(self, ends: Tensor, weights: Tensor) -> None:
        self.ends, self.cumulative = ends, weights.double().cumsum(dim=0)

    def draw(self, count: int, share: float) -> tuple[np.ndarray, np.ndarray]:
        """`count` pairs. A `share` of them are edges, and the rest join an edge's end to itself."""
        spots = self.cumulative[-1] * torch.rand(count, dtype=torch.float64)
        chosen, side = torch.searchsorted(self.cumulative, spots), torch.randint(2, (count,))
        rows, partners = self.ends[side, chosen], self.ends[1 - side, chosen]
        return rows.numpy(), torch.where(torch.rand(count) < share, partners, rows).numpy()


def kernel_edges(views: np.ndarray, t: float) -> Edges:
    """The integrated kernel of stored views (m, n, D), less its diagonal and what is negligible."""
    if len(views) > MAX_STORED:
        raise ValueError(
            f"recipe='graph' holds W for at most {MAX_STORED:,} samples of stored views, got "
            f"{len(views):,}; DiffusionMaps fits more"
        )
    weights = integrated_kernel(views, bandwidth=t)
    np.fill_diagonal(weights, 0)
    if not weights.any():
        raise ValueError(f"at bandwidth={t:g} no two samples are in reach; use a larger one")
    ends = np.nonzero(np.triu(weights > 1e-6 * weights.max()))
    return Edges(torch.from_numpy(np.array(ends, np.int32)), torch.from_numpy(weights[ends]))


def neighbour_edges(samples: Samples, count: int) -> Edges:
    """Each sample joins the `count` others whose views come closest to one of its own. These are
    its heaviest entries of W as t → 0, and each gets the weight 1."""
    order, edges = torch.randperm(len(samples)), []
    head = samples.plain(order[:2000].numpy()).flatten(1)
    # On the processor, since PyTorch 2.10 has no QR factorisation for Apple's GPU.
    axes = torch.pca_lowrank(head.cpu(), min(_AXES, *head.shape), niter=4)[2].to(head.device)
    centre = head.mean(dim=0)

    def projected(rows: Tensor) -> Tensor:
        plain = samples.plain(rows.numpy())
        views = [plain, *(samples.view(plain) for _ in range(_VIEWS - 1))]
        return (torch.stack(views, dim=1).flatten(2) - centre) @ axes

    for pool in order.tensor_split(-(-len(order) // _POOL)):
        views = torch.cat([projected(rows) for rows in pool.split(_BLOCK)])
        blocks = torch.arange(len(pool), device=views.device).split(_BLOCK)
        nearest = torch.cat([_nearest(views, rows, count) for rows in blocks]).cpu()
        edges.append(torch.stack([pool.repeat_interleave(count), pool[nearest].flatten()]))
    ends = torch.cat(edges, dim=1)
    return Edges(ends, torch.ones(ends.shape[1]))


def _nearest(views: Tensor, rows: Tensor, count: int) -> Tensor:
    """Among a shortlist by the first view, by the closest of all pairs of views (m, n, ·)."""
    distances = torch.cdist(views[rows, 0], views[:, 0]).scatter_(1, rows[:, None], torch.inf)
    length = min(max(_SHORTLIST, 2 * count), len(views) - 1)
    shortlist = distances.topk(length, largest=False).indices
    pairs = torch.cdist(views[rows], views[shortlist].flatten(1, 2)).amin(dim=1)
    closest = pairs.view(len(rows), length, -1).amin(dim=2)
    return shortlist.gather(1, closest.topk(count, largest=False).indices)
