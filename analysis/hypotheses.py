"""What the papers assume, and where a manifold lies outside it.

A claim that is measured there tests an extension of the theorem. It can neither confirm nor refute
what the paper prints, and it says so. Each hypothesis takes the point of a sweep, and gives words
on how it is broken there, or none. The report states it by the first line of its docstring.
"""

from functools import cache

import numpy as np
from scipy.spatial import ConvexHull

from manifolds import Manifold, Noisy, Product, Sphere, Torus, get_manifold
from manifolds.analysis.common import EQUAL, Row, has_nuisance


def no_boundary(point: Row) -> str:
    """A smooth manifold with no boundary.

    DWW's Assumption 1, and Wang's equation (1) for both factors.
    """
    if not (space := _seen_at(point)).whole.is_smooth:
        return "a mesh has creases, so it is not smooth, and the bias may be of order ε"
    if space.has_boundary:
        return "there is a boundary, so the limit is Neumann's and the bias is of order ε"
    return "the fibre has a boundary" if space.whole.has_boundary else ""


def isometric_product(point: Row) -> str:
    """An isometric product of signal and nuisance.

    Wang's equation (1).
    """
    if not isinstance(_seen_at(point), Torus):
        return ""
    return "the torus in R³ is a warped product, so the limit is weighted by the fibre's length"


def single_view(point: Row) -> str:
    """One view of each sample.

    DWW sample points, not views.
    """
    return "several views are averaged, in Wang's kernel" if has_nuisance(_seen_at(point)) else ""


def uniform_fibre(point: Row) -> str:
    """Views that are uniform on each fibre.

    Wang's Theorem 1 and Assumption 2(1).
    """
    if not isinstance(space := _seen_at(point), Product) or is_uniform(space.nuisance.whole):
        return ""
    return "ψ is not uniform on the fibre, though independent of φ, which Wang's section 6 allows"


def uniform_density(point: Row) -> str:
    """A uniform density.

    DWW's Theorem 4.
    """
    if is_uniform(_seen_at(point).whole):
        return ""
    return "the density is uneven, so the limit of α = 0 is a weighted Laplacian"


def simple_eigenvalues(point: Row) -> str:
    """Simple eigenvalues.

    DWW's Theorem 2, whose authors remark that eigenprojections extend it, and the gap of Wang's
    Assumption 2(4). A trial that names no number of modes has the constant and two more.
    """
    values = _seen_at(point).eigenvalues(point.get("modes", 3) + 1, point.get("alpha", 1.0))
    if np.all(np.diff(values) > EQUAL * values[1:]):
        return ""
    return "eigenvalues repeat, so eigenvectors are compared by eigenspace"


def positive_ricci(point: Row) -> str:
    """Positive Ricci curvature.

    Wang's Assumption 1(5), on the whole manifold.
    """
    return next(filter(None, map(_curvature, _seen_at(point).whole.factors)), "")


DWW_POINTWISE = (no_boundary, single_view, isometric_product)
DWW_SPECTRAL = (*DWW_POINTWISE, simple_eigenvalues)
WANG_MODEL = (no_boundary, isometric_product, uniform_fibre)


def why_outside(space: Manifold) -> str:
    """Of both papers' model, or nothing. The torus is no product either, but is Wang's example."""
    if isinstance(space, Noisy):
        return "noise takes its views off the manifold, which neither paper allows"
    if has_nuisance(space) and not isinstance(space, Product | Torus):
        return "it need not be an isometric product with an independent nuisance, as Wang assumes"
    return ""


def bias_order(space: Manifold) -> int:
    """The power of ε in the bias."""
    return 1 if space.has_boundary or not space.whole.is_smooth else 2


def is_uniform(space: Manifold) -> bool:
    density = space.density(space.sample(50, rng=0).signal)
    return bool(np.ptp(density) < EQUAL * density.max())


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


def _seen_at(point: Row) -> Manifold:
    """One view has no nuisance."""
    space = get_manifold(point["manifold"])
    return space.whole if point.get("n") == 1 else space


@cache
def _curvature(factor: Manifold) -> str:
    """By Hadamard's theorem, a closed surface in R³ that is curved positively is convex."""
    if factor.dim == 1:
        return "the Ricci curvature is flat in some direction, not positive"
    if isinstance(factor, Sphere):
        return ""
    points = factor.sample(400, rng=0).views[:, 0]
    if (factor.dim, points.shape[1]) != (2, 3) or factor.has_boundary or not factor.is_smooth:
        return "the Ricci curvature is not known to be positive"
    is_convex = len(ConvexHull(points).vertices) == len(points)
    return "" if is_convex else "the Ricci curvature is negative in places, not positive"
