"""The baseline that Dunson, Wu and Wu argue against: a Gaussian in geodesic distance."""

import numpy as np

from analysis.common import Array
from analysis.theory.hand_settings import signal_factor
from manifolds import Circle, Manifold, Sphere
from manifolds.geometry._swiss_roll import Spiral, arc_length


def geodesic_gaussian(space: Manifold, x: Array, y: Array, time: float) -> Array:
    """(4π time)^(-d/2) exp(-distance² / (4 time)) on the signal factor, from the true distances."""
    spread = 4 * time
    return np.exp(-(_distances(space, x, y) ** 2) / spread) / (np.pi * spread) ** (
        space.signal_dim / 2
    )


def _distances(space: Manifold, x: Array, y: Array) -> Array:
    factor = signal_factor(space)
    if isinstance(factor, Sphere):
        return factor.radius * np.arccos(np.clip(x @ y.T, -1, 1))
    if isinstance(factor, Circle):
        return factor.radius * np.arccos(np.cos(x - y.T))
    return np.abs(arc_length(x) - arc_length(y).T if isinstance(factor, Spiral) else x - y.T)
