"""Settings for a manifold that has none set by hand, from its own spectrum and shape.

Every bandwidth and time is a multiple of 1 / λ for one of its eigenvalues, so its units cancel.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

import numpy as np

from analysis.common import Array
from analysis.theory.ceilings import FEWEST_NEIGHBOURS, crowding, mean_weights, neighbour_count
from analysis.theory.distortion import distortion, sparsest
from analysis.theory.exact import exact_operator
from analysis.theory.hand_settings import (
    ANCHOR,
    CIRCLE_PRODUCTS,
    GAP,
    HAND_SETTINGS,
    FitSettings,
    HandSettings,
    significant,
)
from analysis.theory.mean_walk import Nodes, noise_of, without_idle_fibre
from analysis.theory.model import is_smooth, why_outside
from analysis.theory.outside import steady_neighbours
from manifolds import Manifold, get_manifold
from manifolds._common import OutOfReach
from manifolds.convergence._exact.quadrature import TooManyNodes, resolving_rule
from manifolds.study import notice

MAX_DIM = 4  # the distortion is a sum over a grid
_LIFT, _VOLUME = 0.05, 0.1  # the most distortion that a bandwidth may bring
_FEWEST_MODES, _SEARCHED = 5, 24
_BIAS_NODES = 2500  # of the exact operator, which then takes about a second
_WIDEST = 2.4  # t λ_K, at which P's last eigenvalue is about ½
# Outside the model: the neighbours that a sample is to have, and the least t / σ² under noise.
_ROUGH_NEIGHBOURS, _OVER_NOISE = 100, 16
_DIMMEST = 23  # 2Dσ²/t


class Unsuited(Exception):
    """A manifold has no setting for a sweep. The message says why."""


class DerivedSettings:
    """The attributes of a `HandSettings`, each worked out when it is first needed."""

    def __init__(self, space: Manifold) -> None:
        self.space, self.has_nuisance = space, space.signal_dim < space.dim

    @cached_property
    def signal(self) -> FitSettings:
        if not self.has_nuisance:
            raise Unsuited("it has no nuisance factor, so all its views are equal")
        return self.main

    @cached_property
    def whole(self) -> FitSettings:
        return _balanced(self.space.whole, 1)

    @cached_property
    def main(self) -> FitSettings:
        return _balanced(self.space, 8 if self.has_nuisance else 1)

    @cached_property
    def wide(self) -> FitSettings:
        """For what takes no eigenvalue from a sample's weight with itself."""
        return _widest(self.space, 3 if self.has_nuisance else 1, lambda fit: _LIFT)

    @cached_property
    def sampling(self) -> FitSettings:
        """The widest at which P's last eigenvalue is at least ½. Nuisance modes have under 1/n."""
        for t in _ladder(_WIDEST / self.space.eigenvalues(_modes_of(self.space))[-1]):
            try:
                spectrum = exact_operator(self.space, t, 1.0, _SEARCHED).eigenvalues
            except TooManyNodes as error:
                raise Unsuited(str(error)) from error
            if (modes := _best_modes(spectrum)) and t * spectrum[modes - 1] / 4 <= 0.5:
                return FitSettings(t, 3 if self.has_nuisance else 1, modes)
        raise Unsuited("at no bandwidth do its first eigenvalues have a gap")

    @cached_property
    def bias(self) -> tuple[float, ...]:
        """Up to an eighth of the widest, or as far below it as quadrature allows."""
        if not is_smooth(self.space):
            raise Unsuited("at a mesh's creases the bias passes slowly from order t to order √t")
        affordable: list[float] = []
        for t in _ladder(self.wide.t, 13):
            try:
                resolving_rule(self.space, t, _BIAS_NODES)
            except TooManyNodes:
                break
            affordable.append(t)
        if len(affordable) < 3:
            raise Unsuited(
                f"its exact operator needs over {_BIAS_NODES} nodes at a small bandwidth"
            )
        return tuple(affordable[::-1][:7:2] if len(affordable) > 6 else affordable[::-1])

    @cached_property
    def split(self) -> FitSettings:
        """As `signal`, if the exact operator can be had down to half its bandwidth."""
        try:
            resolving_rule(self.space, self.signal.t / 2)
        except TooManyNodes as error:
            raise Unsuited(str(error)) from error
        return self.signal

    @cached_property
    def rough(self) -> FitSettings:
        """For any manifold, however much its shape or its noise biases the estimate: the narrowest
        that leaves a sample many neighbours and the mean walk few enough nodes."""
        space = self.space
        found: list[FitSettings] = []
        spectrum, (variances, coordinates) = space.eigenvalues(_SEARCHED), noise_of(space)
        # Noise dims every weight by exp(-2Dσ²/t), and unevenly, which a narrower t magnifies.
        narrowest = variances.max() * max(_OVER_NOISE, 2 * coordinates / _DIMMEST)
        if not (modes := _best_modes(spectrum, fewest=3)):
            raise Unsuited(f"its first {_SEARCHED} eigenvalues have no gap of {GAP:.0%}")
        for t in _ladder(_WIDEST / spectrum[modes - 1]):
            fit = FitSettings(t, 4 if self.has_nuisance else 1, modes)
            neighbours = steady_neighbours(space, fit, ANCHOR * mean_weights(t, space)[0])
            if found and neighbours < _ROUGH_NEIGHBOURS:
                break
            try:
                if t < narrowest or neighbours < FEWEST_NEIGHBOURS:
                    cause = "noise swamps" if narrowest else "samples are too sparse for"
                    raise Unsuited(f"its {cause} the widest kernel that keeps its first modes")
                Nodes.of(without_idle_fibre(space), t)
            except (TooManyNodes, NotImplementedError, Unsuited) as error:
                if found:
                    break
                raise Unsuited(str(error)) from error
            found.append(fit)
        return found[-1]

    @property
    def to_compare(self) -> FitSettings:
        """The centre of the bandwidths over which estimators are tuned."""
        try:
            return self.main
        except Unsuited:
            return self.rough

    @property
    def whole_to_compare(self) -> FitSettings:
        return derived(self.space.whole).to_compare

    @property
    def heat(self) -> FitSettings:
        return heat_setting(self.space, self.main, 2.0)[0]

    @property
    def heat_time(self) -> float:
        return heat_setting(self.space, self.main, 2.0)[1]


def settings_for(manifold: str) -> HandSettings | DerivedSettings:
    return HAND_SETTINGS.get(manifold) or derived(get_manifold(manifold))


@cache
def derived(space: Manifold) -> DerivedSettings:
    return DerivedSettings(space)


def signal_fit(manifold: str) -> FitSettings:
    """For the signal factor's spectrum, on the products of circles too."""
    return CIRCLE_PRODUCTS.get(manifold) or settings_for(manifold).signal


def suited(title: str, manifolds: Sequence[str], setting: str, m: int | None = None) -> list[str]:
    """Those that have a setting and, given m, enough neighbours at it. The rest get a notice."""
    kept = []
    for each in manifolds:
        try:
            known = settings_for(each)
            fit = getattr(known, setting)
            if m and isinstance(known, DerivedSettings):
                _check_neighbours(known.space, fit, m)
            kept.append(each)
        except (Unsuited, OutOfReach) as reason:
            leave_out(title, each, str(reason))
    return kept


def suited_to_bounds(
    title: str, manifolds: Sequence[str], setting: str, sizes: Sequence[int]
) -> list[str]:
    """A schedule passes through its setting at m = ANCHOR, and ends at the largest size."""
    return suited(title, manifolds, setting, max(ANCHOR, *sizes))


def suited_to_sampling(manifolds: Sequence[str], sizes: Sequence[int]) -> list[str]:
    """With no diagonal in W, every sample needs neighbours: about five at the smallest m."""
    return suited("Sampling law", manifolds, "sampling", 2 * min(sizes))


def splittable(title: str, manifolds: Sequence[str]) -> list[str]:
    """Those whose error can be split in three: they have views, and an exact operator."""
    return suited(title, suited(title, manifolds, "signal", ANCHOR), "split")


def within_model(title: str, manifolds: Sequence[str]) -> list[str]:
    """For a section that needs no setting. The rest get a notice."""
    reasons = {each: why_outside(get_manifold(each)) for each in manifolds}
    for each in filter(reasons.get, manifolds):
        leave_out(title, each, reasons[each])
    return [each for each in manifolds if not reasons[each]]


def hand_set(manifold: str) -> bool:
    return any(manifold in each for each in (HAND_SETTINGS, CIRCLE_PRODUCTS))


def samples_for_ceiling(manifold: str, space: Manifold, m: int) -> float:
    """The ceilings assume a uniform density, so derived settings take the sparsest part's."""
    return m if hand_set(manifold) else m * sparsest(space)


def leave_out(title: str, manifold: str, reason: str) -> None:
    notice(f"“{title}” leaves out {manifold}: {reason}.")


def heat_setting(space: Manifold, fit: FitSettings, decay: float) -> tuple[FitSettings, float]:
    """The time τ at which the last mode of `fit` has λτ = `decay`, so that those modes lead, and
    the fit with every mode that has λτ < 5."""
    spectrum = space.eigenvalues(_SEARCHED)
    time = significant(decay / spectrum[fit.modes - 1], 2)
    if spectrum[-1] * time < 5:  # more modes cost a solved reference dearly
        spectrum = space.eigenvalues(64)
    return fit._replace(modes=int(np.sum(spectrum * time < 5))), time


def _check_neighbours(space: Manifold, fit: FitSettings, m: int) -> None:
    space = space.whole if fit.n == 1 else space
    found = neighbour_count(fit, m, space) * sparsest(space)
    if found < FEWEST_NEIGHBOURS:
        raise Unsuited(
            f"its shape allows only t = {fit.t:g}, at which {FEWEST_NEIGHBOURS} neighbours for "
            f"every sample need {math.ceil(FEWEST_NEIGHBOURS / found)} times as many samples"
        )


def _balanced(space: Manifold, n: int) -> FitSettings:
    """A sample's weight with itself lowers an eigenvalue by 1 / neighbours. Were the lift as
    large, the two would cancel at some m, and the error of a right estimator would then rise."""
    return _widest(space, n, lambda fit: min(_LIFT, 0.5 / neighbour_count(fit, ANCHOR, space)))


def _widest(space: Manifold, n: int, allowed_lift: Callable[[FitSettings], float]) -> FitSettings:
    """From t λ_K = 1 down, until curvature, folds and boundaries matter little."""
    modes = _modes_of(space)
    for t in _ladder(1 / space.eigenvalues(modes)[-1]):
        fit = FitSettings(t, n, modes)
        if neighbour_count(fit, ANCHOR, space) < 0.5:
            break
        found = distortion(space, t, modes)
        if found.lift <= allowed_lift(fit) and max(found.volume, found.blur) <= _VOLUME:
            return fit
    raise Unsuited(f"no bandwidth both resolves its shape and joins {ANCHOR} samples")


def _modes_of(space: Manifold) -> int:
    """For a setting within the papers' model."""
    if reason := why_outside(space):
        raise Unsuited(reason)
    if space.signal_dim > MAX_DIM:
        raise Unsuited(f"settings are derived up to {MAX_DIM} dimensions, not {space.signal_dim}")
    if not (modes := _best_modes(space.eigenvalues(_SEARCHED))):
        raise Unsuited(f"its first {_SEARCHED} eigenvalues have no gap of {GAP:.0%}")
    return modes


def _best_modes(spectrum: Array, fewest: int = _FEWEST_MODES) -> int:
    """Few, and ending at wide gaps; 0 if there is no gap."""
    ends = np.flatnonzero(np.diff(spectrum) > GAP * spectrum[1:]) + 1
    counts = ends[ends >= fewest].tolist()
    return min(counts, key=lambda count: round(count * crowding(spectrum, count), 4), default=0)


def _ladder(top: float, steps: int = 48) -> Iterator[float]:
    """Down by factors of √2. The nudge keeps a round number off the edge of its rounding."""
    return (significant(1.0001 * top * 0.5 ** (step / 2), 3) for step in range(steps))
