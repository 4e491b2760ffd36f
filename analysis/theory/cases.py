"""The four manifolds of the study, and the setting of each sweep on them.

A theorem's bandwidth schedule hides a constant, which is fixed here by giving t at m = ANCHOR.
For spectra it keeps ε² λ_K = t λ_K / 4 under 1/4, so that the bias has its leading order. Wherever
the spiral is to be recovered t is at most 2 there, since its turns short-circuit above t ≈ 4.
"""

from dataclasses import dataclass
from typing import NamedTuple

from manifolds import Manifold, Product, get_manifold

ANCHOR = 2000
# Eigenvalues within 15% count as one eigenspace. Those of the torus come in near pairs, such as
# 0.1613 and 0.1621, whose separate eigenfunctions no feasible m resolves.
GAP = 0.15


class Fit(NamedTuple):
    """A bandwidth, a number of views, and a number of modes that ends an eigenspace."""

    t: float
    n: int
    modes: int


@dataclass(frozen=True)
class Case:
    signal: Fit
    """For the signal factor's spectrum."""
    whole: Fit
    """For the whole manifold's spectrum, from one view."""
    sampling: Fit
    """For the sampling law. With α = 1 its m^(-1/2) term is of order t λ_K, so t λ_K is near 1
    or more; at a small t the 1/m term would lead at these sizes."""
    heat: Fit
    heat_time: float
    prototype_heat_error: float
    """The relative sup error at `heat`, as an independent NumPy prototype measured it."""
    bias_from: float
    """The least of the bandwidths, doubling from here, at which the exact operator is solved."""

    @property
    def main(self) -> Fit:
        """For the signal factor, be it the whole manifold or not."""
        return self.signal

    @property
    def wide(self) -> Fit:
        return self.signal._replace(n=3)

    @property
    def bias(self) -> tuple[float, ...]:
        return tuple(self.bias_from * 2**step for step in range(4))


CASES = {
    "torus": Case(
        signal=Fit(4.0, 8, 5),
        whole=Fit(8.0, 1, 5),
        sampling=Fit(8.0, 3, 5),
        heat=Fit(2.0, 8, 9),
        heat_time=25.0,
        prototype_heat_error=0.03,
        bias_from=0.25,
    ),
    "swiss-roll-1": Case(
        signal=Fit(2.0, 8, 5),
        whole=Fit(2.0, 1, 5),
        sampling=Fit(32.0, 3, 5),
        heat=Fit(2.0, 3, 9),
        heat_time=200.0,
        prototype_heat_error=0.04,
        bias_from=0.0625,
    ),
    "swiss-roll-2": Case(
        signal=Fit(1.0, 8, 3),
        whole=Fit(2.0, 1, 5),
        sampling=Fit(2.0, 6, 5),
        heat=Fit(0.125, 8, 9),
        heat_time=2.5,
        prototype_heat_error=0.09,
        bias_from=0.002,
    ),
    "sphere-circle": Case(
        signal=Fit(0.15, 8, 9),
        whole=Fit(0.4, 1, 6),
        sampling=Fit(0.4, 3, 4),
        heat=Fit(0.1, 8, 25),
        heat_time=0.5,
        prototype_heat_error=0.14,
        bias_from=0.05,
    ),
}
# Manifolds of the later experiments, whose bandwidths are set by hand there.
ROUND = ("circle", "sphere", "sphere-3", "flat-torus", "nonuniform-fibre")


def has_boundary(manifold: str, *, one_view: bool = False) -> bool:
    space = get_manifold(manifold)
    return (space.whole if one_view else space).has_boundary


def signal_factor(space: Manifold) -> Manifold:
    return space.signal if isinstance(space, Product) else space


def significant(value: float, digits: int) -> float:
    """Settings are rounded, so that they print briefly and key the same trial on every machine."""
    return float(f"{value:.{digits}g}")
