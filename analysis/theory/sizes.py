"""How far a measured mean may lie from a predicted one.

Each tolerance is computed from theory and the repeats, never from the rows that it judges.

A sweep of predictions has a row for each setting. Its column `x` has the mean of x. A measured mean
must lie within `x_tolerance` of `x_claimed`, which is that mean or, for a ceiling, 0. Where theory
gives less than both sides, the row has a `reason`. `predicted` is 1 if it has any size at all.
"""

import math
from collections.abc import Mapping

from scipy.special import stdtrit

from manifolds.analysis.common import Array, Row, significant
from manifolds.analysis.theory.ceilings import FEWEST_NEIGHBOURS

SHARE = 0.1  # of a prediction, within which a measurement is held if the repeats allow it
LOOSEST = 0.5  # a larger share, or a larger ceiling on a relative error, would claim nearly nothing
# The expansion is in powers of 1 / √neighbours. It is drawn from 3 neighbours, and holds a size
# from both sides where that root is 4. Theory gives the order; the cut-offs are calibrated.
FEWEST_DRAWN, FEWEST_HELD = 3, 16
TOO_FEW = "a sample has too few neighbours for the expansion"


def chance_allowance(draws: Array, repeats: int, per_repeat: int = 1) -> float:
    """Room for the 95% interval of a mean of `repeats`, and for that mean to stray by 2½ standard
    errors. The prediction strays too, being the mean of the `draws`, which come in pairs."""
    deviation = float(draws.std())
    measured = deviation / math.sqrt(repeats * per_repeat)
    stray = math.hypot(measured, deviation / math.sqrt(len(draws) / 2))
    return float(stdtrit(repeats - 1, 0.975) * measured + 2.5 * stray)


def predicted_row(
    errors: Mapping[str, Array],
    neighbours: float,
    repeats: int,
    *,
    per_repeat: int = 1,
    lacking: float = 2.0,
) -> Row:
    """For the draws of each error. With no `repeats` to judge, it has only their means.

    The expansion is `lacking` a share of so much over the neighbours: 1 from the diagonal, and 1
    from the density.
    """
    row: Row = {"predicted": 1}
    for name, draws in errors.items():
        row[name] = mean = significant(float(draws.mean()), 4)
        if not repeats or neighbours < FEWEST_NEIGHBOURS:
            continue
        chance = chance_allowance(draws, repeats, per_repeat) / abs(mean)
        rest = lacking / neighbours
        share = significant(max(SHARE, chance + rest), 2)
        ceiling = significant(abs(mean) * (1 + chance + 2 * rest), 2)
        if share <= LOOSEST and neighbours >= FEWEST_HELD:
            row |= {f"{name}_claimed": mean, f"{name}_tolerance": share * abs(mean)}
        elif ceiling <= LOOSEST:
            row |= {f"{name}_claimed": 0.0, f"{name}_tolerance": ceiling}
    return row | ({"reason": TOO_FEW} if neighbours < FEWEST_HELD else {})
