"""From the modes at the samples to their values at new points."""

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, warn
from manifolds.learning._kernel.interface import Kernel, Weights
from manifolds.learning._views import Views


class NystromExtension:
    """v(x) = Σⱼ P(x, j) · before_stepⱼ, for each column of `before_step` (m, N).

    A query whose weights sum to less than `least` lies outside the data.
    """

    def __init__(
        self, kernel: Kernel[Weights], balance: Array, before_step: Array, least: float
    ) -> None:
        # The three weighted sums that each query needs: its total weight, that weight after
        # balancing, and the balanced weights times each mode.
        loads = np.empty((len(balance), 2 + before_step.shape[1]))
        loads[:, 0], loads[:, 1] = 1, balance
        np.multiply(before_step, balance[:, None], out=loads[:, 2:])
        self._sums = kernel.sums_at_queries(loads)
        self._bandwidth, self._least = kernel.bandwidth, least

    def __call__(self, queries: ArrayLike | Views, name: str = "queries") -> Array:
        sums = self._sums(queries)
        total, balanced, modes = sums[:, 0], sums[:, 1:2], sums[:, 2:]
        if outside := int(np.sum(total < self._least)):
            warn(
                f"{outside} of {len(sums)} {name} lie outside the data at bandwidth="
                f"{self._bandwidth:g}; their coordinates mean nothing, and are 0 where no weight "
                "reaches them"
            )
        return np.divide(modes, balanced, out=0 * modes, where=balanced > 0)
