"""Signs that training has failed, though its numbers stayed finite."""

import numpy as np

from manifolds._common import Array, warn

# Of an output's size: a direction with a hundredth of the variance that it should have. Empirical:
# the noise of training leaves a collapsed encoder a spread of about 0.03.
_FAINT = 0.1
_GROWTH = 10.0
# Steps before outputs can be held to a size: batch normalisation's averages lag by 0.9 a step.
SETTLED = 50


def directions(outputs: Array, size: float) -> int:
    """In how many the outputs (m, N) vary. They are held to `size`, the root mean square that the
    loss asks of one, or to their own if that is more."""
    spreads = np.linalg.svd(outputs - outputs.mean(axis=0), compute_uv=False) / len(outputs) ** 0.5
    return int(np.sum(spreads > _FAINT * max(size, np.sqrt(np.mean(outputs**2)))))


def warn_of_training(losses: list[float], found: int, possible: int) -> None:
    """`found` is the number of `directions`, of a `possible` number."""
    if losses and losses[-1] > _GROWTH * abs(losses[0]):
        warn(
            f"training diverged: the loss rose from {losses[0]:.3g} to {losses[-1]:.3g}; lower "
            "learning_rate"
        )
    elif losses and 4 * found < possible:
        warn(
            f"the encoder has collapsed: its outputs vary in {found} of {possible} directions; "
            "raise orthogonality, or lower learning_rate"
        )
