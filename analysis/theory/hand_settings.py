"""The four manifolds of the study, and the setting of each sweep on them.

A theorem's bandwidth schedule hides a constant, which is fixed here by giving t at m = ANCHOR.
For spectra it keeps ε² λ_K = t λ_K / 4 under 1/4, so that the bias has its leading order. Wherever
the spiral is to be recovered t is at most 2 there, since its turns short-circuit above t ≈ 4.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from analysis.common import Row
from manifolds import Manifold, Product, get_manifold

ANCHOR = 2000
# Eigenvalues within 15% count as one eigenspace. Those of the torus come in near pairs, such as
# 0.1613 and 0.1621, whose separate eigenfunctions no feasible m resolves.
GAP = 0.15


class FitSettings(NamedTuple):
    """A bandwidth, a number of views, and a number of modes that ends an eigenspace."""

    t: float
    n: int
    modes: int

    def point(self, manifold: str, m: int, **more: float) -> Row:
        """The settings of a trial with m samples."""
        return {"manifold": manifold, "m": m, **self._asdict(), **more}


@dataclass(frozen=True)
class HandSettings:
    signal: FitSettings
    """For the signal factor's spectrum."""
    whole: FitSettings
    """For the whole manifold's spectrum, from one view."""
    sampling: FitSettings
    """For the sampling law. With α = 1 its m^(-1/2) term is of order t λ_K, so t λ_K is near 1
    or more; at a small t the 1/m term would lead at these sizes. A sample has 16 neighbours or
    more from m = 400."""
    heat: FitSettings
    heat_time: float
    bias_from: float
    """The least of the bandwidths, doubling from here, at which the exact operator is solved."""

    @property
    def main(self) -> FitSettings:
        """For the signal factor, be it the whole manifold or not."""
        return self.signal

    @property
    def to_compare(self) -> FitSettings:
        return self.signal

    @property
    def whole_to_compare(self) -> FitSettings:
        return self.whole

    @property
    def wide(self) -> FitSettings:
        return self.signal._replace(n=3)

    @property
    def bias(self) -> tuple[float, ...]:
        return tuple(self.bias_from * 2**step for step in range(4))


HAND_SETTINGS = {
    "torus": HandSettings(
        signal=FitSettings(t=4.0, n=8, modes=5),
        whole=FitSettings(t=8.0, n=1, modes=5),
        sampling=FitSettings(t=12.0, n=3, modes=5),
        heat=FitSettings(t=2.0, n=8, modes=9),
        heat_time=25.0,
        bias_from=0.25,
    ),
    "swiss-roll-1": HandSettings(
        signal=FitSettings(t=2.0, n=8, modes=5),
        whole=FitSettings(t=2.0, n=1, modes=5),
        sampling=FitSettings(t=32.0, n=3, modes=5),
        heat=FitSettings(t=2.0, n=3, modes=9),
        heat_time=200.0,
        bias_from=0.0625,
    ),
    "swiss-roll-2": HandSettings(
        signal=FitSettings(t=1.0, n=8, modes=3),
        whole=FitSettings(t=2.0, n=1, modes=5),
        sampling=FitSettings(t=4.0, n=4, modes=3),
        # At t = 0.125 a sample has 7 neighbours from m = 2000, too few to predict a size.
        heat=FitSettings(t=0.5, n=8, modes=5),
        heat_time=5.0,
        bias_from=0.002,
    ),
    "sphere-circle": HandSettings(
        signal=FitSettings(t=0.15, n=8, modes=9),
        whole=FitSettings(t=0.4, n=1, modes=6),
        sampling=FitSettings(t=0.8, n=3, modes=4),
        heat=FitSettings(t=0.1, n=8, modes=25),
        heat_time=0.5,
        bias_from=0.05,
    ),
}
# For the signal factor of two products of unit circles; their whole takes the same with one view.
CIRCLE_PRODUCTS = dict.fromkeys(
    ("flat-torus", "nonuniform-fibre"), FitSettings(t=0.2, n=8, modes=5)
)


def recovered(manifold: str, n: float) -> Manifold:
    """What n views recover: one, the whole manifold; more, its signal factor."""
    space = get_manifold(manifold)
    return space.whole if n == 1 else space


def signal_factor(space: Manifold) -> Manifold:
    return space.signal if isinstance(space, Product) else space


def effective_size(m: int) -> float:
    """m / log m, against which the bounds are straight lines."""
    return m / math.log(m)


def significant(value: float, digits: int) -> float:
    """Settings are rounded, so that they print briefly and key the same trial on every machine."""
    return float(f"{value:.{digits}g}")
