"""One test function for the graph Laplacian, on a unit circle or sphere with density
f ∝ 1 + a z.

The function is g = z + z²/2, where z is the height. Its limit has a closed form:

    -(1/w) div(w ∇g) = -Δg + (2 - 2α) · drift,    drift = -∇log f · ∇g
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from manifolds import Circle, Manifold, Sphere
from manifolds.analysis.common import Array, Cases
from manifolds.convergence import ExactOperator
from manifolds.study import Case

ALPHAS = {0.0: "α = 0", 0.5: "α = ½", 1.0: "α = 1"}


class Terms(NamedTuple):
    """g, |∇g|², -Δg and the drift, at some points."""

    g: Array
    steepness: Array
    laplacian: Array
    drift: Array

    def limit(self, alpha: float) -> Array:
        return self.laplacian + (2 - 2 * alpha) * self.drift


def has_terms(space: Manifold) -> bool:
    """Whether its signal factor is a unit circle or the unit sphere."""
    factor, *others = space.factors
    is_round = isinstance(factor, Circle | Sphere) and factor.radius == 1
    return is_round and not others and space.signal_dim <= 2


def circle_products(cases: Cases) -> list[Case]:
    """Those with a nuisance whose signal factor is a unit circle."""
    return [
        x for x in cases if has_terms(x.manifold) and x.manifold.dim > 1 == x.manifold.signal_dim
    ]


def terms_at(space: Manifold, signal: Array) -> Terms:
    (factor,) = space.factors
    assert isinstance(factor, Circle | Sphere)
    z = np.cos(signal[:, 0]) if isinstance(factor, Circle) else signal[:, -1]
    across = 1 - z**2  # |∇z|²
    drift = -factor.tilt / (1 + factor.tilt * z) * across * (1 + z)
    return Terms(z + z**2 / 2, across * (1 + z) ** 2, factor.dim * z * (1 + z) - across, drift)


_exact_operator = lru_cache(maxsize=12)(ExactOperator)


def exact_laplacian(space: Manifold, signal: Array, t: float, alpha: float) -> Array:
    walk = _exact_operator(space, t, 1, alpha=alpha)
    mean = walk.step(signal, terms_at(space, walk.nodes).g[:, None])[:, 0]
    return 4 * (terms_at(space, signal).g - mean) / t


def predicted_noise(space: Manifold, m: int, t: float, alpha: float) -> float:
    """To first order, and with no fitted constant.

    The error at x is ∇g · ∇ of the sampling noise in the density, smoothed by the kernel. At
    the frequency where P has the eigenvalue p, that smoothing is p (1 - αp): the density
    estimate takes part of the noise away again. Its square integrates to three Gaussians.
    """
    points, volumes = space.quadrature(32)
    energy, power = volumes @ terms_at(space, points).steepness, space.dim / 2 + 1
    kept = 1 - 2 * alpha * (2 / 3) ** power + alpha**2 * (1 / 2) ** power
    return float(np.sqrt(4 * energy * kept / (m * t * (2 * np.pi * t) ** (space.dim / 2))))
