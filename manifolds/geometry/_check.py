"""The contract of a manifold, checked from its embedding and its sampler alone."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from manifolds._common import Array, check_between, check_count
from manifolds.geometry._base import SMALL_STEP, Manifold
from manifolds.geometry._closed_form import ClosedForm
from manifolds.geometry._noisy import Noisy
from manifolds.geometry._overlap import overlap
from manifolds.geometry._parametric import fibred
from manifolds.geometry._product import Product, WholeProduct

MAX_DIM, _MAX_NODES = 4, 150_000
_DRAWS, _STANDARD_ERRORS = 20_000, 5.0  # a right sampler fails once in about 10⁴ manifolds
_STEP_ERROR = 1e-6  # what the differences can resolve
_ROUGH = 5e-3  # the least tolerance on a mesh, whose eigenfunctions are finite elements
_COORDINATES, _FACTORS = 6, 3


class _Integrals(NamedTuple):
    """Under w · dvol: the products of some functions, the modes first, and of their gradients."""

    points: Array
    volumes: Array
    weights: Array
    mass: Array
    stiffness: Array


def check_manifold(manifold: Manifold, count: int = 12, tolerance: float = 1e-4) -> None:
    """Test a manifold's formulas against its embedding and its sampler.

    The embedding must be one to one, and the sampler follow the density. The eigenfunctions must be
    orthonormal, satisfy their equation and its boundary condition, and leave out no lower mode. The
    heat kernel must have mass 1, be a semigroup and damp each mode. All this is checked for α = 1
    and, if the density matters, for α = 0.

    Parameters
    ----------
    manifold : Manifold
        A nuisance factor is checked through `whole`, or on its own above four dimensions or beside
        a `Mesh`. Of a `Noisy` one, the clean manifold is checked, and the size of the noise.
    count : int, default 12
        The number of modes to check.
    tolerance : float, default 1e-4
        The relative error that is allowed. A `Mesh` is allowed at least 0.005.

    Returns
    -------
    None
        If all is well.

    Raises
    ------
    AssertionError
        It names each promise that the manifold breaks.

    Examples
    --------
    >>> from manifolds import Circle, check_manifold
    >>> check_manifold(Circle(tilt=0.5))
    """
    if not isinstance(manifold, Manifold):
        raise TypeError(f"manifold must be a manifold, such as Circle(); got {manifold!r}")
    check_count("count", count, least=3)
    check_between("tolerance", tolerance, 1e-10, 0.1)
    noisy = manifold if isinstance(manifold, Noisy) else None
    manifold = noisy.manifold if noisy else manifold
    parts = {"": manifold}
    if isinstance(manifold, Product) and (manifold.dim > MAX_DIM or not manifold.whole.is_smooth):
        parts["nuisance factor: "] = manifold.nuisance
    elif manifold.signal_dim < manifold.dim:
        parts["whole manifold: "] = manifold.whole
    if (dim := max(each.signal_dim for each in parts.values())) > MAX_DIM:
        raise ValueError(f"the check sums over a grid in up to {MAX_DIM} dimensions, not {dim}")
    faults = [*_cover_faults(manifold)] or [*_view_faults(manifold)]
    for name, part in parts.items():
        allowed = tolerance if part.is_smooth else max(tolerance, _ROUGH)
        faults = faults or [name + fault for fault in _faults(part, count, allowed)]
    if faults := faults or ([*_noise_faults(noisy)] if noisy else []):
        raise AssertionError("\n- ".join([f"{noisy or manifold} breaks its contract:", *faults]))


def _faults(space: Manifold, count: int, tolerance: float) -> Iterator[str]:
    for alpha in (1.0, 0.0):
        values = space.eigenvalues(count, alpha)
        at = "" if alpha == 1 else "at α = 0, "
        if values[0] != 0 or values[1] <= 0 or not np.all(np.diff(values) >= 0):
            yield f"{at}the eigenvalues must ascend from a single 0, and are {values.round(6)}"
            return
        integrals = _settled_integrals(space, count, alpha, tolerance)
        faults = [*_spectral_faults(values, integrals, tolerance)]
        faults = faults or [*_heat_faults(space, values, integrals, alpha, tolerance)]
        if alpha == 1:
            faults += _sampler_faults(space, integrals, count, tolerance)
        yield from (at + fault for fault in faults)
        if faults or not np.ptp(space._weight(integrals.points, 0.0)):
            return


def _cover_faults(manifold: Manifold) -> Iterator[str]:
    """`Parametric` refuses such a formula itself. A `ClosedForm` may glue its faces."""
    if isinstance(manifold, ClosedForm) and (
        found := overlap(manifold._patch, np.full((manifold.dim, 2), 1e-3))
    ):
        yield f"the position of {manifold} {found}"
    elif isinstance(manifold, Product | WholeProduct):
        for factor in vars(manifold).values():
            yield from _cover_faults(factor)


def _view_faults(manifold: Manifold) -> Iterator[str]:
    sample = manifold.sample(7, n_views=3, rng=0)
    for view in range(3):
        points = manifold.whole.embed(np.hstack([sample.signal, sample.nuisance[:, view]]))
        if np.abs(sample.views[:, view] - points).max() > 1e-9 * np.abs(points).max():
            yield "the sampler's views are not the embedding of its signal and nuisance"
            return
    if not np.array_equal(manifold.sample(7, n_views=3, rng=0).views, sample.views):
        yield "the sampler gives different points for the same rng"


def _noise_faults(noisy: Noisy) -> Iterator[str]:
    """In units of each view's sigma, the noise has the mean square 1."""
    m = 2 + _DRAWS // noisy._coordinates
    clean, noise = (each.sample(m, 2, rng=0).views for each in (noisy.manifold, noisy))
    noise[..., : clean.shape[2]] -= clean
    sigmas = noisy._deviations(clean.reshape(2 * m, -1))
    seen = sigmas > 1e-9 * np.abs(clean).max()  # or rounding would hide it
    squares = (noise.reshape(2 * m, -1)[seen] / sigmas[seen, None]) ** 2
    if seen.any() and abs(squares.mean() - 1) > _STANDARD_ERRORS * np.sqrt(2 / squares.size):
        yield f"the noise is {np.sqrt(squares.mean()):.3g} times as large as sigma says"


def _trial_functions(space: Manifold, count: int, alpha: float) -> Callable[[Array], Array]:
    """The modes, and then products of modes and coordinates, which lie near any missing one."""
    cloud = space.embed(space.sample(200, rng=0).signal)
    centre = cloud.mean(axis=0)
    _, spreads, axes = np.linalg.svd(cloud - centre, full_matrices=False)
    # The coordinates of one view of a fibre may jump where the signal's ends are glued.
    used = 0 if fibred(space) else _COORDINATES
    projection = axes[:used].T * np.sqrt(len(cloud)) / spreads[0]

    def functions(points: Array) -> Array:
        modes = space.eigenfunctions(points, count, alpha)
        coordinates = (space.embed(points) - centre) @ projection
        low = modes[:, 1 : 1 + _FACTORS] * np.sqrt(space.volume)
        pairs = (low, modes[:, 1:]), (coordinates, modes[:, : 1 + _FACTORS])
        return np.hstack([modes, *(a[:, [k]] * b for a, b in pairs for k in range(a.shape[1]))])

    return functions


def _settled_integrals(space: Manifold, count: int, alpha: float, tolerance: float) -> _Integrals:
    functions = _trial_functions(space, count, alpha)
    order, most = {1: (48, 4000), 2: (20, _MAX_NODES)}.get(space.signal_dim, (10, _MAX_NODES))
    if not space.is_smooth:  # gradients jump at every edge, so each face needs nodes of its own
        return _integrals(space, functions, int((_MAX_NODES / 2) ** (1 / space.signal_dim)), alpha)
    fine = _integrals(space, functions, order, alpha)
    while len(fine.points) * 1.4**space.signal_dim < most:
        order = round(1.4 * order)
        coarse, fine = fine, _integrals(space, functions, order, alpha)
        if np.abs(fine.mass - coarse.mass).max() < tolerance / 10 * np.abs(fine.mass).max():
            break
    return fine


def _integrals(
    space: Manifold, functions: Callable[[Array], Array], order: int, alpha: float
) -> _Integrals:
    points, volumes = space.quadrature(order)
    weight = space._weight(points, alpha)
    weights = volumes * weight / np.average(weight, weights=volumes)
    mass = stiffness = np.zeros(())
    for some in np.array_split(np.arange(len(points)), 1 + len(points) // 4096):
        # In an orthonormal frame, which the Cholesky factor of the metric gives.
        frames = np.linalg.cholesky(_metric(space, points[some]))
        gradients = np.linalg.solve(frames, _differences(space, functions, points[some]))
        root = np.sqrt(weights[some])[:, None]
        values = root * functions(points[some])
        gradients = (root[..., None] * gradients).reshape(-1, values.shape[1])
        mass, stiffness = mass + values.T @ values, stiffness + gradients.T @ gradients
    return _Integrals(points, volumes, weights, mass, stiffness)


def _differences(space: Manifold, function: Callable[[Array], Array], points: Array) -> Array:
    """(m, dₛ, values of the function): across a small step along each direction."""
    steps = SMALL_STEP * np.eye(space.signal_dim)
    ends = ([function(space._shifted(points, sign * x)) for sign in (1, -1)] for x in steps)
    return np.stack([ahead - behind for ahead, behind in ends], axis=1)


def _metric(space: Manifold, points: Array) -> Array:
    """In units of that step. Where the shape is no product, a gradient is that of the whole
    manifold, and its square is averaged over the fibre under the square of the density."""
    if not fibred(space):
        tangents = _differences(space, space.embed, points)
        return tangents @ tangents.swapaxes(1, 2)
    whole, cut, inverse, total = space.whole, space.signal_dim, np.zeros(()), np.zeros(())
    nodes, chances = space._fibre_rule(points, whole.volume ** (1 / whole.dim) / 16)
    for node, chance in zip(nodes, chances.T, strict=True):
        views = np.hstack([points, np.tile(node, (len(points), 1))])
        share = (chance * whole.density(views))[:, None, None]
        inverse = inverse + share * np.linalg.inv(_metric(whole, views))[:, :cut, :cut]
        total = total + share
    return np.asarray(np.linalg.inv(inverse / total), float)


def _spectral_faults(values: Array, integrals: _Integrals, tolerance: float) -> Iterator[str]:
    """The equation is tested in its weak form, ∫ ∇φ · ∇g = λ ∫ φ g, which holds Neumann's
    condition too. Rayleigh and Ritz's values then bound the true eigenvalues from above."""
    (*_, mass, stiffness), count, slack = integrals, len(values), max(tolerance, _STEP_ERROR)
    norms = np.sqrt(np.maximum(mass.diagonal(), 1e-12))
    if (wrong := np.flatnonzero(np.abs(norms[:count] - 1) > tolerance)).size:
        yield f"eigenfunction {wrong[0]} is not normalised: its L² norm is {norms[wrong[0]]:.6g}"
    mass, stiffness = (each / np.outer(norms, norms) for each in (mass, stiffness))
    if (pairs := np.argwhere(np.abs(np.triu(mass[:count, :count], 1)) > tolerance)).size:
        j, k = pairs[0]
        yield f"eigenfunctions {j} and {k} are not orthogonal: their cosine is {mass[j, k]:.3g}"
    scales, energies = np.maximum(values, values[1]), stiffness.diagonal()
    residuals = np.abs(stiffness[:, :count] - mass[:, :count] * energies[:count])
    residuals /= np.sqrt(np.outer(np.maximum(energies, values[1]), scales))
    if (wrong := np.flatnonzero(residuals.max(axis=0) > slack)).size:
        yield (
            f"eigenfunction {wrong[0]} does not satisfy its equation or its boundary condition, "
            f"whatever its eigenvalue: the relative residual is {residuals[:, wrong[0]].max():.2g}"
        )
    elif (wrong := np.flatnonzero(np.abs(energies[:count] - values) > slack * scales)).size:
        k = wrong[0]
        yield f"eigenvalue {k} is {values[k]:.6g}, but its eigenfunction's is {energies[k]:.6g}"
    else:
        sizes, axes = np.linalg.eigh(mass)
        basis = axes[:, sizes > 1e-4] / np.sqrt(sizes[sizes > 1e-4])
        bounds = np.linalg.eigvalsh(basis.T @ stiffness @ basis)[:count]
        floors = (values - 0.01 * scales)[: len(bounds)]
        if (wrong := np.flatnonzero(bounds < floors)).size:
            k = wrong[0]
            yield (
                f"an eigenfunction is missing, or a multiplicity too low: eigenvalue {k} is "
                f"{values[k]:.6g}, but {k + 1} independent functions stay under {bounds[k]:.6g}"
            )


def _heat_faults(
    space: Manifold, values: Array, integrals: _Integrals, alpha: float, tolerance: float
) -> Iterator[str]:
    points, weights, time = integrals.points, integrals.weights, 6 / values[-1]
    x = space.sample(3, rng=3).signal
    first, second = (space.heat_kernel(x, points, tau, alpha) for tau in (time, 2 * time))
    modes = [space.eigenfunctions(each, len(values), alpha) for each in (points, x)]
    laws = {
        "does not have mass 1": (first @ weights, np.ones(len(x))),
        "is not a semigroup": (
            first * weights @ second.T,
            space.heat_kernel(x, x, 3 * time, alpha),
        ),
        "does not damp each mode by exp(-λ time)": (
            first * weights @ modes[0],
            modes[1] * np.exp(-time * values),
        ),
    }
    for words, (found, wanted) in laws.items():
        if (miss := np.abs(found - wanted).max() / np.abs(wanted).max()) > max(tolerance, 1e-6):
            yield f"the heat kernel {words}: at time {time:.3g} it is off by a share of {miss:.2g}"


def _sampler_faults(
    space: Manifold, integrals: _Integrals, count: int, tolerance: float
) -> Iterator[str]:
    points, volumes = integrals.points, integrals.volumes
    chances = volumes * space.density(points)
    if abs(volumes.sum() / space.volume - 1) > tolerance:
        yield f"the volume is {space.volume:.6g}, but quadrature gives {volumes.sum():.6g}"
    if abs(chances.sum() - 1) > tolerance:
        yield f"the density integrates to {chances.sum():.6g}"
    functions = _trial_functions(space, count, 1.0)
    drawn, expected = functions(space.sample(_DRAWS, rng=1).signal), chances @ functions(points)
    # The floor keeps a function that is constant from magnifying its rounding.
    errors = np.maximum(drawn.std(axis=0) / np.sqrt(_DRAWS), 1e-3 / np.sqrt(space.volume))
    score = np.max(np.abs(drawn.mean(axis=0) - expected / chances.sum()) / errors)
    if score > _STANDARD_ERRORS:
        yield (
            f"the sampler does not follow the density: over {_DRAWS} draws, the mean of a test "
            f"function is {score:.0f} standard errors off"
        )
