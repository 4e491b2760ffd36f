"""Whether a manifold lies within the papers' model, for which there is an exact operator."""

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
