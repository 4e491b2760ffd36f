"""The exact operator of a setting, and whether an expansion about it applies."""

from functools import lru_cache

from analysis.theory.ceilings import neighbour_count
from analysis.theory.hand_settings import FitSettings
from analysis.theory.sizes import FEWEST_DRAWN, TOO_FEW
from manifolds import Manifold
from manifolds.convergence._exact.grid import grid_of
from manifolds.convergence._exact.modes import Modes
from manifolds.convergence._exact.quadrature import TooManyNodes


@lru_cache(maxsize=24)
def exact_modes(space: Manifold, t: float, n: int, count: int) -> Modes:
    """For α = 1."""
    return Modes(grid_of(space, t, 1.0, n), count)


def neighbours(modes: Modes, m: int) -> float:
    """A sample's weight to all others over that with itself, as a harmonic mean."""
    grid = modes.grid
    return m / float(grid.stationary @ (grid.own / grid.q))


def why_no_expansion(space: Manifold, fit: FitSettings, m: int) -> str:
    """Or nothing, if there is one."""
    if neighbour_count(fit, m, space) < FEWEST_DRAWN / 2:  # which spares a large grid
        return TOO_FEW
    try:
        modes = exact_modes(space, fit.t, fit.n, fit.modes)
    except TooManyNodes:
        return "the exact operator needs too many nodes at this bandwidth"
    except ValueError:
        return "one step of the walk wipes out a mode at this bandwidth"
    return TOO_FEW if neighbours(modes, m) < FEWEST_DRAWN else ""
