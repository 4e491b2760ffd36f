"""Wang's four examples, and the settings at which real samples of any case are fitted.

A case may give each setting by hand, under the name of its function here. Otherwise it is derived
from the manifold. Every derived bandwidth and time is a multiple of 1 / λ, so its units cancel.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.common import GAP, Array, Cases, Fit, has_nuisance, significant
from manifolds.analysis.hypotheses import why_outside
from manifolds.analysis.theory.ceilings import FEWEST_NEIGHBOURS, crowding, neighbour_count
from manifolds.analysis.theory.distortion import distortion, sparsest
from manifolds.convergence import ExactOperator
from manifolds.study import Case, notice

# For a spectrum, t λ / 4 is under ¼ for the last mode, so that the bias has its leading order. The
# turns of the spiral short-circuit above t ≈ 4.
TORUS = Case(
    "torus",
    signal_fit=Fit(t=4.0, n=8, modes=5),
    whole_fit=Fit(t=8.0, n=1, modes=5),
    wide_fit=Fit(t=12.0, n=3, modes=5),
    heat_fit=(Fit(t=2.0, n=8, modes=9), 25.0),
)
ROLL_1 = Case(
    "swiss-roll-1",
    signal_fit=Fit(t=2.0, n=8, modes=5),
    whole_fit=Fit(t=2.0, n=1, modes=5),
    wide_fit=Fit(t=32.0, n=3, modes=5),
    heat_fit=(Fit(t=2.0, n=3, modes=9), 200.0),
)
ROLL_2 = Case(
    "swiss-roll-2",
    signal_fit=Fit(t=1.0, n=8, modes=3),
    whole_fit=Fit(t=2.0, n=1, modes=5),
    wide_fit=Fit(t=4.0, n=4, modes=3),
    heat_fit=(Fit(t=0.5, n=8, modes=5), 5.0),
)
SPHERE_CIRCLE = Case(
    "sphere-circle",
    signal_fit=Fit(t=0.15, n=8, modes=9),
    whole_fit=Fit(t=0.4, n=1, modes=6),
    wide_fit=Fit(t=0.8, n=3, modes=4),
    heat_fit=(Fit(t=0.1, n=8, modes=25), 0.5),
)
EXAMPLES = (TORUS, ROLL_1, ROLL_2, SPHERE_CIRCLE)
FLAT_TORUS, UNEVEN_FIBRE = (
    Case(name, signal_fit=Fit(t=0.2, n=8, modes=5), whole_fit=Fit(t=0.2, n=1, modes=5))
    for name in ("flat-torus", "nonuniform-fibre")
)

TYPICAL_SIZE = 2000  # the number of samples that a derived setting is meant for
SEARCHED = 24  # modes, among which a gap is looked for
WIDEST_STEP = 2.4  # t λ, at which the eigenvalue of P is about ½
_MAX_DIM = 4  # the distortion is a sum over a grid
_LIFT, _VOLUME = 0.05, 0.1  # the most distortion that a bandwidth may bring
_T = TypeVar("_T")


def setting(derive: Callable[[Manifold], _T]) -> Callable[[Case], _T]:
    """A case's own, or else what is derived. That raises `OutOfReach` if nothing suits."""
    derived = cache(derive)
    return lambda case: case.settings.get(derive.__name__) or derived(case.manifold)


@setting
def signal_fit(space: Manifold) -> Fit:
    """For the spectrum of the signal factor, be that the whole manifold or not."""
    return resolving_fit(space, 8 if has_nuisance(space) else 1)


@setting
def whole_fit(space: Manifold) -> Fit:
    """For the whole manifold's spectrum, from one view."""
    return resolving_fit(space.whole, 1)


@setting
def wide_fit(space: Manifold) -> Fit:
    """For the sampling error, whose term in m^(-1/2) is of order t λ. It is the widest at which the
    last eigenvalue of P is at least ½. Nuisance modes have under 1/n."""
    for t in ladder(WIDEST_STEP / space.eigenvalues(_modes_of(space))[-1]):
        spectrum = ExactOperator(space, t, SEARCHED).eigenvalues
        if (modes := best_modes(spectrum)) and t * spectrum[modes - 1] / 4 <= 0.5:
            return Fit(t, 3 if has_nuisance(space) else 1, modes)
    raise OutOfReach("at no bandwidth do its first eigenvalues have a gap")


@setting
def heat_fit(space: Manifold) -> tuple[Fit, float]:
    """With the time τ at which the first modes lead, and every mode that has λτ < 5."""
    fit, spectrum = signal_fit(Case("", space)), space.eigenvalues(SEARCHED)
    time = significant(2 / spectrum[fit.modes - 1], 2)
    if spectrum[-1] * time < 5:  # more modes cost a solved reference dearly
        spectrum = space.eigenvalues(64)
    return fit._replace(modes=int(np.sum(spectrum * time < 5))), time


def suited(title: str, cases: Cases, wanted: Callable[[Case], _T]) -> dict[Case, _T]:
    """Those that have what is `wanted`, each with it. The rest get a notice."""
    found = {}
    for case in cases:
        try:
            found[case] = wanted(case)
        except OutOfReach as reason:
            notice(f"“{title}” leaves out {case}: {reason}.")
    return found


def within_model(case: Case) -> Manifold:
    if reason := why_outside(case.manifold):
        raise OutOfReach(reason)
    return case.manifold


def with_views(case: Case) -> Manifold:
    """If Wang's model covers it."""
    if not has_nuisance(space := within_model(case)):
        raise OutOfReach("it has no nuisance factor, so all its views are equal")
    return space


def connected(case: Case, fit: Fit, m: int) -> Fit:
    """If every one of m samples has enough neighbours at it."""
    space = case.manifold.whole if fit.n == 1 else case.manifold
    if (found := neighbour_count(fit, m, space) * sparsest(space)) < FEWEST_NEIGHBOURS:
        raise OutOfReach(
            f"its shape allows only t = {fit.t:g}, at which {FEWEST_NEIGHBOURS} neighbours for "
            f"every sample need {math.ceil(FEWEST_NEIGHBOURS / found)} times as many samples"
        )
    return fit


def resolving_fit(space: Manifold, n: int) -> Fit:
    """From t λ = 1 down, until curvature, folds and boundaries matter little."""
    modes = _modes_of(space)
    for t in ladder(1 / space.eigenvalues(modes)[-1]):
        if neighbour_count(fit := Fit(t, n, modes), TYPICAL_SIZE, space) < 0.5:
            break
        found = distortion(space, t, modes)
        if found.lift <= _LIFT and max(found.volume, found.blur) <= _VOLUME:
            return fit
    raise OutOfReach(f"no bandwidth both resolves its shape and joins {TYPICAL_SIZE} samples")


def _modes_of(space: Manifold) -> int:
    if reason := why_outside(space):
        raise OutOfReach(reason)
    if space.signal_dim > _MAX_DIM:
        raise OutOfReach(
            f"settings are derived up to {_MAX_DIM} dimensions, not {space.signal_dim}"
        )
    if not (modes := best_modes(space.eigenvalues(SEARCHED))):
        raise OutOfReach(f"its first {SEARCHED} eigenvalues have no gap of {GAP:.0%}")
    return modes


def best_modes(spectrum: Array, fewest: int = 5) -> int:
    """Few, and ending at wide gaps; 0 if there is no gap."""
    ends = np.flatnonzero(np.diff(spectrum) > GAP * spectrum[1:]) + 1
    counts = ends[ends >= fewest].tolist()
    return min(counts, key=lambda count: round(count * crowding(spectrum, count), 4), default=0)


def ladder(top: float, steps: int = 48) -> Iterator[float]:
    """Down by factors of √2. The nudge keeps a round number off the edge of its rounding."""
    return (significant(1.0001 * top * 0.5 ** (step / 2), 3) for step in range(steps))
