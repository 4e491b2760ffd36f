"""Whether a manifold lies within the papers' model, for which there is an exact operator."""

from functools import cache

import numpy as np

from manifolds import Manifold, Noisy, Product
from manifolds.geometry._torus import Torus


def why_outside(space: Manifold) -> str:
    """Or nothing. The torus in R³ is no product either, but its symmetry gives the operator."""
    if isinstance(space, Noisy):
        return "noise takes its views off the manifold, which neither paper allows"
    if space.signal_dim < space.dim and not isinstance(space, Product | Torus):
        return "it need not be an isometric product with an independent nuisance, as Wang assumes"
    return ""


def is_smooth(space: Manifold) -> bool:
    """A mesh has creases, and so has a product with one."""
    return space.whole._is_smooth


def bias_order(space: Manifold) -> int:
    """The power of ε in the bias."""
    return 1 if space.has_boundary or not is_smooth(space) else 2


@cache
def is_homogeneous(space: Manifold) -> bool:
    """Whether all its points look alike to the kernel, as on uniform circles, spheres and their
    products. Its eigenfunctions are then those of the walk at every bandwidth."""
    signal, spectrum = space.sample(32, rng=0).signal, space.eigenvalues(24)
    level = np.isclose(spectrum, spectrum[1], rtol=1e-6)
    nodes, volumes = space.quadrature(8)
    centre = np.average(space.embed(nodes), axis=0, weights=volumes)
    invariants = (
        space.density(signal),
        np.sum(space.eigenfunctions(signal, 24)[:, level] ** 2, axis=1),
        np.sum((space.embed(signal) - centre) ** 2, axis=1),
    )
    return all(np.ptp(each) < 1e-4 * each.max() for each in invariants)
