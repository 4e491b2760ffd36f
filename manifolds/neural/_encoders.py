"""The networks: a perceptron for points, and for images Wang's two and a quick one."""

import torch
from llvmlite.binding import get_host_cpu_features
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from manifolds._common import check_count

# Without these instructions PyTorch emulates bfloat16, which is slower than single precision.
_HAS_BFLOAT16 = get_host_cpu_features().get("avx512bf16", False)


def conv_net(
    shape: tuple[int, ...],
    n_components: int,
    *,
    blocks: int = 2,
    filters: int = 40,
    hidden: int = 0,
) -> nn.Module:
    """Wang's encoder for images: blocks of 3 × 3 convolution, ReLU and 2 × 2 pooling, and then a
    dense layer. It pads only a map under 4 pixels a side.

    Parameters
    ----------
    shape : (int, int, int)
        The channels, the height and the width of an image.
    n_components : int
        The number of outputs.
    blocks : int, default 2
        The number of blocks.
    filters : int, default 40
        The channels of each.
    hidden : int, default 0
        Units that make it ours: a dense layer more, and batch normalisation before each ReLU.

    Returns
    -------
    torch.nn.Module
        Untrained, for the `encoder` of `NeuralEigenmaps`.

    Examples
    --------
    >>> import torch
    >>> from manifolds.neural import conv_net
    >>> conv_net((1, 28, 28), n_components=40)(torch.rand(8, 1, 28, 28)).shape
    torch.Size([8, 40])
    """
    channels, height, width = shape
    layers: list[nn.Module] = []
    check_count("hidden", hidden, least=0)
    for _ in range(check_count("blocks", blocks)):
        small = min(height, width) < 4
        layers += [nn.Conv2d(channels, check_count("filters", filters), 3, padding=int(small))]
        # Pooling commutes with the ReLU, which after it has a quarter of the work.
        layers += [nn.MaxPool2d(2, ceil_mode=small)]
        layers += [nn.BatchNorm2d(filters), nn.ReLU()] if hidden else [nn.ReLU()]
        channels = filters
        height, width = ((side + 1 if small else side - 2) // 2 for side in (height, width))
    features = channels * height * width
    layers.append(nn.Flatten())
    if hidden:
        layers += [nn.Linear(features, hidden), nn.BatchNorm1d(hidden), nn.ReLU()]
    layers.append(nn.Linear(hidden or features, check_count("n_components", n_components)))
    for layer in layers:
        if not hidden and isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None:
            nn.init.xavier_uniform_(layer.weight)
            nn.init.zeros_(layer.bias)
    return _channels_last(nn.Sequential(*layers))


def resnet20(n_components: int, channels: int = 3) -> nn.Module:
    """The ResNet-20 of He, Zhang, Ren and Sun (arXiv 1512.03385), for images of any size.

    Parameters
    ----------
    n_components : int
        The number of outputs.
    channels : int, default 3
        Those of an image.

    Returns
    -------
    torch.nn.Module
        Untrained, for the `encoder` of `NeuralEigenmaps`.

    Examples
    --------
    >>> import torch
    >>> from manifolds.neural import resnet20
    >>> resnet20(n_components=10)(torch.rand(2, 3, 32, 32)).shape
    torch.Size([2, 10])
    """
    widths = [16] * 4 + [32] * 3 + [64] * 3
    network = nn.Sequential(
        _convolution(channels, 16),
        nn.ReLU(),
        *map(_Residual, widths, widths[1:]),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(64, n_components),
    )
    return _channels_last(network)


def strided_net(n_components: int, channels: int = 3, *, filters: int = 32) -> nn.Module:
    """A quick encoder for small photographs: three convolutions that each halve the image, a mean
    over what is left, and a dense layer. On a CPU it trains far faster than `resnet20`.

    Where the CPU has bfloat16, the convolutions train in it. The weights, the last layer and
    `transform` keep single precision.

    Parameters
    ----------
    n_components : int
        The number of outputs.
    channels : int, default 3
        Those of an image.
    filters : int, default 32
        The channels of the first convolution. Each later one has twice as many.

    Returns
    -------
    torch.nn.Module
        Untrained, for the `encoder` of `NeuralEigenmaps`.

    Examples
    --------
    >>> import torch
    >>> from manifolds.neural import strided_net
    >>> strided_net(n_components=10)(torch.rand(2, 3, 32, 32)).shape
    torch.Size([2, 10])
    """
    widths = [channels, *(check_count("filters", filters) * 2**level for level in range(3))]
    layers = (
        layer
        for inputs, outputs, size in zip(widths, widths[1:], (4, 3, 3), strict=False)
        for layer in (_convolution(inputs, outputs, 2, size), nn.ReLU(inplace=True))
    )
    last = nn.Linear(widths[-1], check_count("n_components", n_components))
    trunk = _LowPrecision(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())
    return _channels_last(nn.Sequential(trunk, last))


class _LowPrecision(nn.Sequential):
    def forward(self, images: Tensor) -> Tensor:
        is_learning = self.training or torch.is_grad_enabled()
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16 and is_learning):
            return super().forward(images).to(images.dtype)


class Perceptron(nn.Module):
    """Three hidden layers on points that are centred and scaled to a mean square of 1."""

    centre: Tensor
    spread: Tensor

    def __init__(self, points: Tensor, n_components: int, width: int = 64) -> None:
        super().__init__()
        points = points.flatten(1)
        self.register_buffer("centre", points.mean(dim=0))
        self.register_buffer("spread", (points - self.centre).square().mean().sqrt())
        layers = [nn.Linear(inputs, width) for inputs in (points.shape[1], width, width)]
        for layer in layers:
            nn.init.kaiming_normal_(layer.weight)
        hidden = (each for layer in layers for each in (layer, nn.SiLU()))
        self.layers = nn.Sequential(*hidden, nn.Linear(width, n_components))

    def forward(self, points: Tensor) -> Tensor:
        return self.layers((points.flatten(1) - self.centre) / self.spread)


class _Residual(nn.Module):
    """Where it widens, it halves the image, and its shortcut is padded with zeros."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.added, self.stride = outputs - inputs, outputs // inputs
        first, second = _convolution(inputs, outputs, self.stride), _convolution(outputs, outputs)
        self.layers = nn.Sequential(first, nn.ReLU(), second)

    def forward(self, images: Tensor) -> Tensor:
        shortcut = pad(images[:, :, :: self.stride, :: self.stride], (0, 0, 0, 0, 0, self.added))
        return relu(self.layers(images) + shortcut)


def _convolution(inputs: int, outputs: int, stride: int = 1, size: int = 3) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, padding=1, bias=False)
    nn.init.kaiming_normal_(layer.weight)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs))


def _channels_last(network: nn.Module) -> nn.Module:
    """Pooling on the CPU is vectorised only in this layout."""
    return network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
