"""Algorithm 2 of Wang (arXiv 2211.00460): as printed, as its author coded it, and on a graph.

A loss takes the encoder and two batches of B views, whose rows pair up.
"""

import math

import torch
from torch import Tensor, nn

_GAPS_KEPT = 3.0  # times the mean gap, at which a mode keeps two thirds of its mean square
# The best λ₂ on MNIST's validation split. With no floor, dropping a mode would lower the mean gap
# and so drop the next, wherever gaps grow fast, as on a curve.
_LEAST_WEIGHT = 0.3


class Printed(nn.Module):
    """Equation (7): Σ W‖Z′ − Z″∘π‖² + λ₁ Σ‖Z′ − Z″‖² + λ₂ Σₖ≤ₗ (Z′ᵀZ″ − I)ₖₗ², over a batch.

    Z is the encoder's output over √B, so that outputs have a mean square of 1 at any batch size.
    """

    def __init__(
        self, bandwidth: float, kernel_weight: float, invariance: float, orthogonality: float
    ) -> None:
        super().__init__()
        self.bandwidth, self.weights = bandwidth, (kernel_weight, invariance, orthogonality)

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        orders = [torch.randperm(len(first), device=first.device) for _ in range(2)]
        terms = self.terms(first, second, *encode(encoder, first, second), *orders)
        return terms.new_tensor(self.weights) @ terms

    def terms(
        self, x1: Tensor, x2: Tensor, z1: Tensor, z2: Tensor, pi1: Tensor, pi2: Tensor
    ) -> Tensor:
        """The kernel, invariance and orthogonality terms, for the permutations π₁ and π₂."""
        z1, z2 = z1 / math.sqrt(len(z1)), z2 / math.sqrt(len(z2))
        kernel, invariance, gram = _sums(x1, x2, z1, z2, pi1, pi2, self.bandwidth)
        return torch.stack([kernel, invariance, gram.triu().square().sum()])


class Author(Printed):
    """The author's public code: a mean where the paper has a sum, also over the pixels in W, but
    not inside the Gram matrix; all N² entries of that count, and Z is the output itself."""

    def terms(
        self, x1: Tensor, x2: Tensor, z1: Tensor, z2: Tensor, pi1: Tensor, pi2: Tensor
    ) -> Tensor:
        kernel, invariance, gram = _sums(x1, x2, z1, z2, pi1, pi2, self.bandwidth * x1[0].numel())
        return torch.stack([kernel / z1.numel(), invariance / z1.numel(), gram.square().mean()])


class OnGraph(nn.Module):
    """E‖z′ − z″‖² + λ₂ ‖E z zᵀ − I‖², for pairs that were drawn in proportion to their weight.

    The square of the Gram matrix is estimated from distinct rows, which has no bias; the printed
    one is too large by a fourth moment over B. At the least loss the outputs span eigenvectors of
    the pairs' random walk, each with the mean square 1 − gap / λ₂, or 0, where a gap is 1 minus an
    eigenvalue. Gaps are small among digits and large among photographs, so with "auto" λ₂ follows
    the mean gap of the batch's own outputs.
    """

    def __init__(self, orthogonality: float | str) -> None:
        super().__init__()
        self.orthogonality = orthogonality

    def forward(self, encoder: nn.Module, first: Tensor, second: Tensor) -> Tensor:
        z1, z2 = encode(encoder, first, second)
        count, width = z1.shape
        every_pair = (z1.T @ z1 * (z2.T @ z2)).sum()  # Σᵢⱼ (z′ᵢ · z″ⱼ)², with no B × B matrix
        squared = (every_pair - (z1 * z2).sum(dim=1).square().sum()) / (count * (count - 1))
        trace = (z1.square().sum() + z2.square().sum()) / (2 * count)
        apart = (z1 - z2).square().sum() / count
        return apart + self._weight(z1.detach(), z2.detach()) * (squared - 2 * trace + width)

    def _weight(self, z1: Tensor, z2: Tensor) -> Tensor | float:
        if not isinstance(self.orthogonality, str):
            return self.orthogonality
        variance = (z1.var(dim=0) + z2.var(dim=0)).sum()
        gap = (z1 - z2).var(dim=0).sum() / variance.clamp(min=torch.finfo(z1.dtype).tiny)
        return (_GAPS_KEPT * gap).clamp(min=_LEAST_WEIGHT)


def encode(encoder: nn.Module, first: Tensor, second: Tensor) -> tuple[Tensor, Tensor]:
    """Both batches in one pass."""
    return encoder(torch.cat([first, second])).split(len(first))


def _sums(
    x1: Tensor, x2: Tensor, z1: Tensor, z2: Tensor, pi1: Tensor, pi2: Tensor, t: float
) -> tuple[Tensor, Tensor, Tensor]:
    def squares(a: Tensor, b: Tensor) -> Tensor:
        return (a - b).square().flatten(1).sum(dim=1)

    there = (-squares(x1, x2[pi1]) / t).exp() @ squares(z1, z2[pi1])
    back = (-squares(x1[pi2], x2) / t).exp() @ squares(z1[pi2], z2)
    identity = torch.eye(z1.shape[1], dtype=z1.dtype, device=z1.device)
    return (there + back) / 2, squares(z1, z2).sum(), z1.T @ z2 - identity
