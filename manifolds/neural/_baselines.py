"""Four self-supervised losses, on the encoder's own output with no projection head."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from manifolds.neural._losses import encode


class SimCLR(nn.Module):
    """Each of 2B views must pick its partner from the others (Chen et al., arXiv 2002.05709)."""

    def __init__(self, temperature: float) -> None:
        super().__init__()
        self.temperature = temperature

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        z = normalize(torch.cat(encode(encoder, first, second)))
        logits = (z @ z.T / self.temperature).fill_diagonal_(-torch.inf)
        return cross_entropy(logits, _places(z).roll(len(first)))


class BarlowTwins(nn.Module):
    """Σₖ (1 − Cₖₖ)² + λ Σₖ≠ₗ Cₖₗ², for the correlation C between the two batches' outputs
    (Zbontar et al., arXiv 2103.03230)."""

    def __init__(self, orthogonality: float) -> None:
        super().__init__()
        self.orthogonality = orthogonality

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        z1, z2 = (normalize(z - z.mean(dim=0), dim=0) for z in encode(encoder, first, second))
        correlation = z1.T @ z2
        own = correlation.diagonal()
        others = correlation.square().sum() - own.square().sum()
        return (1 - own).square().sum() + self.orthogonality * others


class MoCo(nn.Module):
    """A view must pick its partner from a queue of earlier keys. Keys come from a moving average
    of the encoder (He et al., arXiv 1911.05722). Each view is once the query and once the key, so
    that as many pass back through the encoder as in the other losses."""

    def __init__(self, temperature: float, memory: int, momentum: float = 0.99) -> None:
        super().__init__()
        self.temperature, self.momentum, self.queue = temperature, momentum, _Queue(memory)
        self.follower: nn.Module | None = None

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        if self.follower is None:
            self.follower = deepcopy(encoder)
        with torch.no_grad():
            for old, new in zip(self.follower.parameters(), encoder.parameters(), strict=True):
                old.lerp_(new, 1 - self.momentum)
            keys = normalize(self.follower(torch.cat([second, first])))
        queries = normalize(encoder(torch.cat([first, second])))
        partner = (queries * keys).sum(dim=1, keepdim=True)
        logits = torch.cat([partner, queries @ self.queue.swap(keys[: len(first)]).T], dim=1)
        return -(logits / self.temperature).log_softmax(dim=1)[:, 0].mean()


class NNCLR(nn.Module):
    """A view's nearest neighbour in a queue of earlier outputs stands in for it, and must be
    matched with its partner among the batch, both ways (Dwibedi et al., arXiv 2104.14548)."""

    def __init__(self, temperature: float, memory: int) -> None:
        super().__init__()
        self.temperature, self.queue = temperature, _Queue(memory)

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        z1, z2 = map(normalize, encode(encoder, first, second))
        support, losses = self.queue.swap(z1), []
        for z, partners in (z1, z2), (z2, z1):
            stand_ins = support[(z @ support.T).argmax(dim=1)] if len(support) else z.detach()
            logits = stand_ins @ partners.T / self.temperature
            losses += [cross_entropy(each, _places(z)) for each in (logits, logits.T)]
        return torch.stack(losses).mean()


class _Queue:
    """The latest `size` rows."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.rows: Tensor | None = None

    def swap(self, new: Tensor) -> Tensor:
        """Its rows, as they were before it took in the new ones."""
        old = new.detach()[:0] if self.rows is None else self.rows
        self.rows = torch.cat([new.detach(), old])[: self.size]
        return old


def _places(rows: Tensor) -> Tensor:
    return torch.arange(len(rows), device=rows.device)
