"""Weights under which a random sample sums like a regular grid.

For α = 1 the balance w = 1 / q is a rule of quadrature, and W w would be constant if it were exact.
What it leaves of the sample's unevenness is most of the eigenvalues' noise. Each further division
of w by W w multiplies a ripple of the density by 1 - a, for the kernel's Fourier transform a.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.learning._normalisation import Walk

DIVISIONS = 5  # each costs a product with W, and leaves more of the diagonal to account for
_OUTLIER, _CORNER = 0.15, 0.35  # W (1 / q) is 1 inside, 0.69 at an edge and 0.48 at a corner
_HEAVIEST = 3.0  # times its first weight: an edge needs less, and a stray sample far more
_SETTLED = 0.5  # of the variance of log W w; on a clean surface a tenth is left


class Crowding(NamedTuple):
    """The median sample's weight to the others, in units of its own; and the dimension in which a
    Gaussian's weights would be as small as they typically are. Views and noise raise that."""

    neighbours: float
    dimension: float

    @classmethod
    def of(cls, walk: Walk, typical_weight: float) -> "Crowding":
        """For a walk with no diagonal. In d dimensions Σ W² / Σ W is 2^(-d/2)."""
        if masses := walk.masses:
            own = float(np.average(walk.own, weights=masses.values))
            others = walk.density(walk.loops_with(0.0)) / masses.point
            halves = 0.5 + np.array([-0.25, 0.25]) / masses.counts.sum()
            median = others[masses.at_shares(others, halves)].mean()
        else:
            own, median = float(np.mean(walk.own)), np.median(walk.to_others)
        typical = np.clip(typical_weight / own, 1e-300, 1)
        return cls(float(median) / own, -2 * float(np.log2(typical)))

    @property
    def is_dense(self) -> bool:
        """`diagonal_share` is an expansion in d / q. Below this empirical bound its error
        outweighed the noise that even weights removed, on S² and S³."""
        return self.neighbours > 3 * self.dimension + 2

    @property
    def diagonal_share(self) -> float:
        """How much of its weight with itself a sample must keep in a walk that is made even.

        A grid needs all of it and a random sample none. After k divisions the ripples that are left
        slow the walk by E (1 - a)^(2k - 1) (1 + a) / q, where -log a has the law Γ(d/2 + 1), and
        dropping that share of the diagonal makes up for it. The term in d / q is empirical: it
        fits the next order on flat tori and on Swiss rolls.
        """
        power, shape = 2 * DIVISIONS - 1, self.dimension / 2 + 1
        dropped = sum(
            comb(power, j) * (-1) ** j * ((1 + j) ** -shape + (2 + j) ** -shape)
            for j in range(power + 1)
        )
        return (1 - dropped) * max(1 - 1.2 * self.dimension / self.neighbours, 0.25)


def made_even(walk: Walk, share: float) -> bool:
    """`even_out` the walk, if that helps; or else leave it as it was. It does not help where all
    the weights of a sample have a factor of its own, from noise or from the places of its views."""
    loops, balance, before = walk.loops, walk.balance, walk.reached
    even_out(walk, share)
    inside = before > _CORNER
    masses = walk.masses.values[inside] if walk.masses else None
    spreads = [_variance(np.log(each[inside]), masses) for each in (before, walk.reached)]
    if spreads[1] <= _SETTLED * spreads[0] + 1e-8:
        return True
    walk.rebalance(loops, balance)
    return False


def even_out(walk: Walk, share: float) -> None:
    """Refine a walk with α = 1, keeping that `share` of the diagonal. An outlier is left light and
    with no weight to itself, or it would become a part that the walk seldom leaves."""
    inside = np.clip((walk.reached - _OUTLIER) / (_CORNER - _OUTLIER), 0, 1)
    loops = np.maximum(walk.loops, walk.loops_with(share * inside * walk.own))
    density = walk.density(np.maximum(loops, walk.loops_with(share * walk.own)))
    walk.rebalance(loops, walk.mass / density)
    most = _HEAVIEST * walk.balance
    for _ in range(DIVISIONS - 1):
        walk.rebalance(loops, np.minimum(walk.balance / walk.reached**inside, most))


def _variance(values: Array, masses: Array | None) -> float:
    return float(np.average((values - np.average(values, weights=masses)) ** 2, weights=masses))
