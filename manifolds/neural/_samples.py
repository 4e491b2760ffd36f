"""Users' arrays as a source of views: stored ones, or those that an augmentation makes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from sklearn.utils import check_array
from torch import Tensor

from manifolds._common import check_unmasked
from manifolds.learning._views import spread_over

Augment = Callable[[Tensor], Tensor]


@dataclass(frozen=True)
class Samples:
    """`data` (m, n, ...) stays where it is, and only a batch goes to the device."""

    data: np.ndarray
    augment: Augment | None
    device: torch.device

    @classmethod
    def read(cls, X: Any, augment: Augment | None, device: torch.device, views: bool) -> "Samples":
        """If it may hold `views`, an array (m, n, D) does. Any other has one of each sample."""
        X = X.detach().cpu().numpy() if isinstance(X, Tensor) else X
        check_unmasked("X", X)
        data = check_array(X, dtype="numeric", allow_nd=True, input_name="X")
        if not data.size:
            raise ValueError(f"X must not be empty, got the shape {data.shape}")
        return cls(data if views and data.ndim == 3 else data[:, None], augment, device)

    def __len__(self) -> int:
        return len(self.data)

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one view."""
        return self.data.shape[2:]

    @property
    def stored(self) -> int:
        """The number of stored views of each sample."""
        return self.data.shape[1]

    def thinned(self, most: int) -> "Samples":
        return replace(self, data=self.data[spread_over(len(self), most)])

    def batches(self, size: int) -> np.ndarray:
        """An epoch's rows, (steps, size). All batches are full, as the printed sums grow with B."""
        return torch.randperm(len(self))[: len(self) // size * size].view(-1, size).numpy()

    def plain(self, rows: Any, views: Any = 0) -> Tensor:
        """Stored views in single precision. Bytes are pixels, and are divided by 255."""
        chosen = torch.from_numpy(np.array(self.data[rows, views], np.float32)).to(self.device)
        return chosen / 255 if self.data.dtype == np.uint8 else chosen

    def points(self) -> np.ndarray:
        """All stored views, as (m, n, D)."""
        return self.plain(slice(None), slice(None)).flatten(2).cpu().double().numpy()

    def pairs(
        self, rows: np.ndarray, partners: np.ndarray, first_plain: bool
    ) -> tuple[Tensor, Tensor]:
        """A random view of each row and of its partner. Stored views of one sample differ."""
        first = torch.randint(self.stored, rows.shape)
        second = (first + torch.randint(1, max(2, self.stored), rows.shape)) % self.stored
        x1, x2 = self.plain(rows, first.numpy()), self.plain(partners, second.numpy())
        return x1 if first_plain else self.view(x1), self.view(x2)

    def view(self, batch: Tensor) -> Tensor:
        if self.augment is None:
            return batch
        out = self.augment(batch)
        if not isinstance(out, Tensor) or out.shape != batch.shape:
            raise ValueError(
                f"augment must return a tensor of its batch's shape, {tuple(batch.shape)}; got "
                f"{tuple(out.shape) if isinstance(out, Tensor) else type(out).__name__}"
            )
        return out
