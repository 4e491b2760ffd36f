"""The ellipse (2 cos u, sin u): a closed curve whose curvature varies, as Wang's model allows.

On a plane curve the chord is shorter than the arc s by κ² s³ / 24. So, along the arc,

    ∫ exp(-|x - y|² / t) g(y) ds = √(πt) (g + t g″/4 + t κ² g/16 + O(t²)).

On a product of curves the terms in κ² add.
"""

from typing import NamedTuple

import numpy as np

from manifolds.analysis.common import Array

LONG, SHORT = 2.0, 1.0


class Nodes(NamedTuple):
    """Points (N, 2) with their shares of the arc length, and at each the relative term κ²/16, the
    test function g = 2 + cos u, and g″ along the arc."""

    points: Array
    lengths: Array
    curvature_term: Array
    g: Array
    laplacian: Array


def position(u: Array) -> Array:
    return np.hstack([LONG * np.cos(u), SHORT * np.sin(u)])


def nodes(t: float) -> Nodes:
    """They are at most √t / 2 apart, at which the trapezoid rule is exact to rounding."""
    count = 4 * int(np.ceil(np.pi * LONG / np.sqrt(t)))
    u = 2 * np.pi * np.arange(count) / count
    speed = np.hypot(LONG * np.sin(u), SHORT * np.cos(u))
    curvature = LONG * SHORT / speed**3
    # g is 2 + x / LONG, and a coordinate's second derivative is the curvature times the normal's.
    laplacian = -curvature * SHORT * np.cos(u) / speed / LONG
    lengths = speed * 2 * np.pi / count
    return Nodes(position(u[:, None]), lengths, curvature**2 / 16, 2 + np.cos(u), laplacian)
