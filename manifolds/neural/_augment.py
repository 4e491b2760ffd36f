"""Random views of a whole batch of images (B, C, H, W) in [0, 1], made on its device."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import affine_grid, grid_sample

from manifolds._common import check_between, check_count

_LUMA = (0.299, 0.587, 0.114)  # ITU-R BT.601


@dataclass(frozen=True)
class RandomCrop:
    """An `augment` that rotates, enlarges and crops each image of a batch (B, C, H, W) in [0, 1].

    The three steps are one bilinear resampling, and what comes in from outside is black.

    Parameters
    ----------
    degrees : float, default 10.0
        The largest rotation.
    margin : int, optional
        An image is enlarged by 1 to so many pixels, and cropped to its first size. The default is a
        seventh of the height, which on MNIST is Wang's 29 to 32 pixels.

    Examples
    --------
    >>> import torch
    >>> from manifolds.neural import RandomCrop
    >>> RandomCrop(degrees=5)(torch.rand(8, 1, 28, 28)).shape
    torch.Size([8, 1, 28, 28])
    """

    degrees: float = 10.0
    margin: int | None = None

    def __post_init__(self) -> None:
        check_between("degrees", self.degrees, 0, 180)
        if self.margin is not None:
            check_count("margin", self.margin)

    def __call__(self, images: Tensor) -> Tensor:
        _check_images(images, self)
        count, _, height, width = images.shape
        margin = self.margin or max(1, round(height / 7))
        added = torch.randint(1, margin + 1, (count, 1), device=images.device)
        offset = (_uniform(images, count, 2) * (added + 1)).floor()
        angle = math.radians(self.degrees) * (2 * _uniform(images, count) - 1)
        # `affine_grid` maps the output to the input, each spanning -1 to 1 along x and along y.
        sides = images.new_tensor([width, height])
        zoom = torch.diag_embed(sides / (sides + added))
        shift = (2 * offset - added) / (sides + added)
        cos, sin, aspect = angle.cos(), angle.sin(), height / width
        turn = torch.stack([cos, -sin * aspect, sin / aspect, cos], dim=1).view(count, 2, 2)
        matrix = turn @ torch.cat([zoom, shift[:, :, None]], dim=2)
        grid = affine_grid(matrix, list(images.shape), align_corners=False)
        return grid_sample(images, grid, align_corners=False)


@dataclass(frozen=True)
class ColourJitter:
    """An `augment` that changes the colours of each RGB image of a batch (B, 3, H, W) in [0, 1].

    Parameters
    ----------
    brightness, contrast, saturation : float, default 0.4
        Each is scaled by a factor of 1 ± its setting, which is at most 1.
    hue : float, default 0.1
        Colours turn about the grey axis by up to this share of a full turn, which is at most ½.

    Examples
    --------
    >>> import torch
    >>> from manifolds.neural import ColourJitter
    >>> ColourJitter(hue=0.2)(torch.rand(8, 3, 32, 32)).shape
    torch.Size([8, 3, 32, 32])
    """

    brightness: float = 0.4
    contrast: float = 0.4
    saturation: float = 0.4
    hue: float = 0.1

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_between(name, value, 0, 0.5 if name == "hue" else 1)

    def __call__(self, images: Tensor) -> Tensor:
        _check_images(images, self)
        if images.shape[1] != 3:
            raise ValueError(f"ColourJitter needs 3 channels, got {images.shape[1]}")

        def draw(extent: float) -> Tensor:
            return extent * (2 * _uniform(images, len(images), 1, 1) - 1)

        # Each change is affine in a pixel's colour, so they are composed, and the pixels read once.
        light, contrast = 1 + draw(self.brightness), draw(self.contrast)
        saturation, angle = draw(self.saturation), draw(2 * math.pi * self.hue)
        same, luma = torch.eye(3).to(images), images.new_tensor(_LUMA)
        axis = torch.full_like(same, 1 / 3)
        across = (same.roll(1, dims=0) - same.roll(-1, dims=0)) / math.sqrt(3)  # axis × colour
        turn = axis + angle.cos() * (same - axis) + angle.sin() * across
        matrix = light * (1 + contrast) * turn @ (same + saturation * (same - luma))
        pixels = images.flatten(2)
        # Contrast moves a colour away from the mean grey, which the two later changes leave alone.
        offset = -light * contrast * (pixels.mean(dim=2) @ luma)[:, None, None]
        return torch.baddbmm(offset, matrix, pixels).clamp_(0, 1).view(images.shape)


def _uniform(like: Tensor, *shape: int) -> Tensor:
    return torch.rand(shape, dtype=like.dtype, device=like.device)


def _check_images(images: Tensor, user: object) -> None:
    if images.ndim == 4 and images.shape[3] in (1, 3) and images.shape[1] > 4:
        raise ValueError(
            f"images of shape {tuple(images.shape[1:])} must have their channels first: pass "
            "X.transpose(0, 3, 1, 2)"
        )
    if images.ndim != 4:
        raise ValueError(
            f"{type(user).__name__} takes images of shape (m, channels, height, width), got "
            f"samples of shape {tuple(images.shape[1:])}; for grey ones pass X[:, None]"
        )
