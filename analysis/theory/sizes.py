"""How far a measured mean may lie from a predicted one. Nothing here has seen a measurement.

A sweep of predictions has a row for each setting. Its column `x` has the mean of x, and
`x_tolerance` what is allowed. Where theory gives no size, the row has only its `reason`.
"""

import math

from scipy.special import stdtrit

from analysis.common import Array, Row
from analysis.theory.hand_settings import significant

SHARE = 0.1  # of a prediction, within which a measurement is held if the repeats allow it
WIDEST = 0.5  # a larger share, or a larger ceiling on a relative error, would claim next to nothing


def chance_allowance(draws: Array, repeats: int, per_repeat: int = 1) -> float:
    """Room for the 95% interval of a mean of `repeats`, and for that mean to stray by 2½ standard
    errors. The prediction strays too, being the mean of the `draws`, which come in pairs."""
    deviation = float(draws.std())
    measured = deviation / math.sqrt(repeats * per_repeat)
    stray = math.hypot(measured, deviation / math.sqrt(len(draws) / 2))
    return float(stdtrit(repeats - 1, 0.975) * measured + 2.5 * stray)


def size_columns(
    name: str, draws: Array, repeats: int, *, per_repeat: int = 1, left_out: float = 0.0
) -> Row:
    """The mean of the draws and, if any `repeats` are to be judged, its tolerance. `left_out` is
    the relative size of the first order that the expansion lacks."""
    row = {name: significant(float(draws.mean()), 4)}
    if repeats:
        size = abs(row[name])
        share = max(SHARE, chance_allowance(draws, repeats, per_repeat) / size + left_out)
        if share <= WIDEST:
            row[f"{name}_tolerance"] = significant(share, 2) * size
    return row
