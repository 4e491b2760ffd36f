"""What is left of an estimate once the first order is taken off, as the second predicts it."""

from typing import NamedTuple

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.draw_errors import gathered
from analysis.theory.expanded import exact_modes, neighbours, why_no_expansion
from analysis.theory.hand_settings import FitSettings, recovered, significant
from analysis.theory.sizes import chance_allowance, predicted_row
from analysis.theory.volume import volume_excess
from manifolds.convergence._exact.draws import WORK, Batch, batches

# The least tolerances: a third of the mistakes that must be caught, 0.3% and 1%.
EIGENVALUE_FLOOR, SCALE_FLOOR = 0.001, 0.003
# A sample's views scatter more than the one point that stands for them on the grid, and the
# expansion misses that in the spread of an eigenvector's remainder. This factor is calibrated
# on simulations, not derived.
_ROUGH = 3


class Controls(NamedTuple):
    """The shares by which the wrong estimators are off."""

    eigenvalue: float
    scale: float


def controls(is_sharp: bool) -> Controls:
    """A manifold with no setting for large samples gets mistakes ten times as large."""
    return Controls(0.003, 0.01) if is_sharp else Controls(0.03, 0.1)


def remainders(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    is_sharp: bool,
    of_repeats: int,
    alpha: float = 1.0,
) -> list[Row]:
    """The prediction for each column of `remainder_trial`, as `sizes.py` describes it."""
    space = recovered(manifold, n)
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m, alpha):
        return [{"reason": reason}]
    exact = exact_modes(space, t, n, modes, alpha)
    drawn = batches(space, exact, n, queries=QUERIES, pairs=512, work=WORK / 6)
    found = gathered(_left(batch, m, exact.eigenvalues) for batch in drawn)
    third_order, wrong = 2 / neighbours(exact, m), controls(is_sharp)
    volume = found.pop("left_volume")
    volume += volume_excess(space, exact, n) / m - volume.mean()
    sized = {"left_values": found.pop("left_values")} | ({"left_volume": volume} if n == 1 else {})
    row = predicted_row(sized, neighbours(exact, m), of_repeats)
    for name, draws in found.items():
        is_scale, mean = name in ("left_norm", "left_scale"), float(draws.mean())
        chance = chance_allowance(draws, of_repeats) * (_ROUGH if is_scale else 1)
        floor = SCALE_FLOOR if is_scale else EIGENVALUE_FLOOR
        tolerance = significant(max(floor, chance + third_order * abs(mean)), 2)
        row |= {f"{name}_claimed": significant(mean, 3), f"{name}_tolerance": tolerance}
        if tolerance + chance < (wrong.scale if is_scale else wrong.eigenvalue):
            row |= {
                f"{name}_wrong_claimed": significant(mean, 3),
                f"{name}_wrong_tolerance": tolerance,
            }
    return [row]


def scale_of(found: Array, predicted: Array) -> Array:
    """The multiple of a predicted matrix that fits best, less 1. Each may be a stack of them."""
    return np.sum(found * predicted, axis=(-2, -1)) / np.sum(predicted**2, axis=(-2, -1)) - 1


def value_columns(left: Array) -> dict[str, Array]:
    """From the relative remainder (..., modes after the constant) of each eigenvalue."""
    each = {f"left_{k + 1}": left[..., k] for k in range(left.shape[-1])}
    return {"left_values": np.sqrt(np.mean(left**2, axis=-1)), "left_mean": left.mean(-1), **each}


def _left(batch: Batch, m: int, exact: Array) -> dict[str, Array]:
    """A real sample's first order has its weight with itself in it, so this one gets that too."""
    own = batch.expansion.of_own_weight(batch.queries.views).times(1 / m)
    linear = batch.linear(m).plus(own)
    before, (after, volume) = batch.expansion.eigenpairs(linear), batch.estimates(m, True)
    kernels = [
        (vectors * np.exp(-values / exact[1])[:, None]) @ vectors.swapaxes(1, 2)
        for values, vectors in (after, before)
    ]
    norms = [np.linalg.norm(each.vectors[..., 1:], axis=(1, 2)) for each in (after, before)]
    return {
        **value_columns((after.eigenvalues - before.eigenvalues)[:, 1:] / exact[1:]),
        "left_norm": norms[0] / norms[1] - 1,
        "left_scale": (1 + scale_of(*kernels)) * linear.volume / volume - 1,
        "left_volume": volume / linear.volume - 1,
    }
