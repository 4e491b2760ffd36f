"""A manifold whose spectrum is solved for, and refined until it has settled."""

from abc import abstractmethod
from dataclasses import replace
from functools import lru_cache
from uuid import uuid4

import numpy as np
from scipy.special import gamma

from manifolds._common import Array
from manifolds.geometry._base import NEGLIGIBLE, Manifold, cached_spectrum, check_heat_modes
from manifolds.geometry._spectrum import Spectrum

_STEPS = 12  # modes are solved in multiples of this, so that nearby counts share one solve


class Solved(Manifold):
    _negligible = NEGLIGIBLE
    """The heat kernel leaves out the modes with λ · time above this."""

    def __init__(self) -> None:
        self._identity = uuid4()  # which a copy keeps, so that a worker solves only once

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solved) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @abstractmethod
    def _solve(self, count: int, alpha: float, time: float) -> Spectrum:
        """With a `time`, a mode need only be as accurate as the heat kernel then shows."""

    def _distinct_alpha(self, alpha: float) -> float:
        """One α for all that have the same limit. Under a uniform density every α has."""
        return 1.0

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        solved = _rounded_up(count), self._distinct_alpha(alpha)
        if solved == (count, alpha):
            return self._solve(count, alpha, 0.0)
        more = cached_spectrum(self, *solved)
        return replace(
            more, values=more.values[:count], functions=lambda u: more.functions(u)[:, :count]
        )

    def _heat_modes(self, time: float, alpha: float) -> Spectrum:
        """Times within a factor √2 share a solve."""
        time = 2 ** (np.floor(2 * np.log2(time)) / 2)
        return _damped_modes(self, float(time), self._distinct_alpha(alpha))


def weyl_count(space: Manifold, eigenvalue: float) -> float:
    """About how many modes lie under an eigenvalue."""
    half = space.signal_dim / 2
    return float(space.volume * (eigenvalue / (4 * np.pi)) ** half / gamma(half + 1))


@lru_cache(maxsize=16)
def _damped_modes(space: Solved, time: float, alpha: float) -> Spectrum:
    top = space._negligible / time
    count = weyl_count(space, top)
    while True:
        check_heat_modes(count, time)
        spectrum = space._solve(_rounded_up(int(1.1 * count) + 4), alpha, time)
        if spectrum.values[-1] >= top:
            return spectrum
        # A boundary or a thin direction adds modes to those of Weyl's law.
        count = len(spectrum.values) * (top / spectrum.values[-1]) ** (space.signal_dim / 2)


def _rounded_up(count: int) -> int:
    return -(-count // _STEPS) * _STEPS


def relative_change(before: Array, after: Array, time: float) -> float:
    """The largest among ascending eigenvalues, the first being 0. Where λ · time exceeds 1, a
    change counts for as much as it moves exp(-λ · time)."""
    decay = np.maximum(after[1:] * time, 1)
    weights = np.maximum(decay * np.exp(1 - decay), 1e-300)  # not 0, as a change may be infinite
    return float(np.max(np.abs(before[1:] / after[1:] - 1) * weights, initial=0))
