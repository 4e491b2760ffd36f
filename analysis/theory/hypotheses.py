"""What the papers assume, and where a manifold lies outside it.

A claim that is measured there tests an extension of the theorem. It can neither confirm nor refute
what the paper prints, and it says so. Each hypothesis takes the point of a sweep, and gives words
on how it is broken there, or none.
"""

from typing import NamedTuple

import numpy as np

from analysis.common import Row
from analysis.theory.model import is_smooth
from manifolds import Manifold, Product, Sphere, get_manifold
from manifolds.convergence._errors import EQUAL
from manifolds.geometry._ellipsoid import Ellipsoid
from manifolds.geometry._product import WholeProduct
from manifolds.geometry._rotations import Rotations
from manifolds.geometry._torus import Torus


class Setup(NamedTuple):
    """What a claim is measured on: the spectrum of the whole of `space` from `one_view`, or else
    that of its signal factor, up to so many `modes` and for this α."""

    space: Manifold
    one_view: bool
    modes: int
    alpha: float

    @classmethod
    def at(cls, point: Row) -> "Setup":
        """A trial that names no number of modes has the constant and two more at least."""
        space, one_view = get_manifold(point["manifold"]), point.get("n") == 1
        return cls(space, one_view, point.get("modes", 3), point.get("alpha", 1.0))

    @property
    def has_views(self) -> bool:
        return not self.one_view and self.space.signal_dim < self.space.dim


def no_boundary(point: Row) -> str:
    """DWW's Assumption 1, and Wang's equation (1) for both factors."""
    setup = Setup.at(point)
    if not is_smooth(setup.space):
        return "a mesh has creases, so it is not smooth, and the bias may be of order ε"
    if not setup.space.whole.has_boundary:
        return ""
    if setup.has_views and not setup.space.has_boundary:
        return "the fibre has a boundary"
    return "there is a boundary, so the limit is Neumann's and the bias is of order ε"


def isometric_product(point: Row) -> str:
    """Wang's equation (1)."""
    setup = Setup.at(point)
    if not (setup.has_views and isinstance(setup.space, Torus)):
        return ""
    return "the torus in R³ is a warped product, so the limit is weighted by the fibre's length"


def single_view(point: Row) -> str:
    """DWW sample points, not views."""
    return "several views are averaged, in Wang's kernel" if Setup.at(point).has_views else ""


def uniform_fibre(point: Row) -> str:
    """Wang's Theorem 1 and Assumption 2(1)."""
    setup = Setup.at(point)
    if not (setup.has_views and isinstance(setup.space, Product)):
        return ""
    if _is_uniform(setup.space.nuisance.whole):
        return ""
    return "ψ is not uniform on the fibre, though independent of φ, which Wang's section 6 allows"


def uniform_density(point: Row) -> str:
    """DWW's Theorem 4."""
    if _is_uniform(Setup.at(point).space.whole):
        return ""
    return "the density is uneven, so the limit of α = 0 is a weighted Laplacian"


def simple_eigenvalues(point: Row) -> str:
    """DWW's Theorem 2, whose authors remark that eigenprojections extend it, and the gap of Wang's
    Assumption 2(4)."""
    setup = Setup.at(point)
    recovered = setup.space.whole if setup.one_view else setup.space
    values = recovered.eigenvalues(setup.modes + 1, setup.alpha)
    if np.all(np.diff(values) > EQUAL * values[1:]):
        return ""
    return "eigenvalues repeat, so eigenvectors are compared by eigenspace"


def positive_ricci(point: Row) -> str:
    """Wang's Assumption 1(5), on the whole manifold."""
    factors = _factors(get_manifold(point["manifold"]))
    if any(each.dim == 1 for each in factors):
        return "the Ricci curvature is flat in some direction, not positive"
    if any(isinstance(each, Torus) for each in factors):
        return "the Ricci curvature is negative in places, not positive"
    if all(isinstance(each, Sphere | Ellipsoid | Rotations) for each in factors):
        return ""
    return "the Ricci curvature is not known to be positive"


DWW_POINTWISE = (no_boundary, single_view, isometric_product)
DWW_SPECTRAL = (*DWW_POINTWISE, simple_eigenvalues)
WANG_MODEL = (no_boundary, isometric_product, uniform_fibre)


def _is_uniform(space: Manifold) -> bool:
    density = space.density(space.sample(50, rng=0).signal)
    return bool(np.ptp(density) < EQUAL * density.max())


def _factors(space: Manifold) -> list[Manifold]:
    if isinstance(space, Product):
        return [*_factors(space.signal), *_factors(space.nuisance)]
    if isinstance(space, WholeProduct):
        return [*_factors(space.first), *_factors(space.second)]
    return [space]
