"""The walk on a grid of fibre nodes by signal nodes, with all its eigenpairs.

An expansion in the sampling noise needs the modes that vary along a fibre too.

A sample of n views is a mean of n points in the kernel's feature space. One point, drawn towards
the fibre's mean by the factor 1 / √n, has the same mean and covariance there, so it stands for the
sample on the grid. That is exact for one view, for unlimited views, and for the signal's modes.
Where all points of a fibre are alike, it is also exact for every term of the second order.

On any other fibre the second order is off by a term in 1/n².
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from manifolds._common import Array
from manifolds._kernels import Kernel, walk_factor
from manifolds.convergence._exact.quadrature import TooManyNodes, gaussian, resolving_rule
from manifolds.convergence._exact.smoothed import Smoothed
from manifolds.convergence._exact.walk import Walk
from manifolds.geometry._base import Manifold
from manifolds.geometry._circle import Circle
from manifolds.geometry._noisy import Noisy
from manifolds.geometry._product import WholeProduct
from manifolds.geometry._torus import MAJOR, MINOR, WholeTorus

MAX_FACTOR_NODES, MAX_GRID_NODES = 2500, 60_000
_Rule = Callable[[Manifold], tuple[Array, Array]]


@dataclass(frozen=True)
class Grid:
    """Each array over the nodes is flat, with the signal's index changing fastest.

    A mode is a column l of `fibre_modes` times a column of `signal_modes[l]`. On a product the
    signal's modes are the same for every l, and are held once.
    """

    t: float
    alpha: float
    points: Array
    """In the coordinates of the whole manifold."""
    mass: Array
    q: Array
    """The kernel's mean, which estimates the density."""
    rate: Array
    """The mean of the kernel times q^(-α), by which a row of P is divided."""
    own: Array
    """A sample's weight with itself."""
    fibre_stationary: Array
    signal_stationary: Array
    fibre_modes: Array
    signal_modes: Array
    values: Array
    """The eigenvalue of P of each mode."""
    kernel: Callable[[Array], Array]
    """From samples (m, n, coordinates of the whole manifold) to their weights (m, nodes)."""
    factor: float = 4.0
    """c for which c (I - P) / t tends to the Laplacian."""

    @cached_property
    def stationary(self) -> Array:
        return _outer(self.fibre_stationary, self.signal_stationary)

    @cached_property
    def balance(self) -> Array:
        return self.q**-self.alpha

    @cached_property
    def _analysis(self) -> tuple[Array, Array]:
        signal = self.signal_modes.swapaxes(1, 2) * self.signal_stationary
        return self.fibre_modes.T * self.fibre_stationary, signal

    def coefficients(self, functions: Array) -> Array:
        """Of functions (nodes, ...) in the modes."""
        fibre, signal = (each.astype(functions.dtype, copy=False) for each in self._analysis)
        mixed = fibre @ functions.reshape(len(fibre), -1)
        return (signal @ mixed.reshape(len(fibre), signal.shape[1], -1)).reshape(functions.shape)

    def combined(self, coefficients: Array) -> Array:
        """The functions that have these coefficients."""
        modes = self.fibre_modes, self.signal_modes
        fibre, signal = (each.astype(coefficients.dtype, copy=False) for each in modes)
        mixed = signal @ coefficients.reshape(len(fibre), signal.shape[1], -1)
        return (fibre @ mixed.reshape(len(fibre), -1)).reshape(coefficients.shape)

    def step(self, functions: Array) -> Array:
        """P applied to functions (nodes, ...)."""
        values = self.values.astype(functions.dtype).reshape(-1, *[1] * (functions.ndim - 1))
        return self.combined(self.coefficients(functions) * values)


def grid_of(
    manifold: Manifold, t: float, alpha: float, n_views: float, change: float, profile: Kernel
) -> Grid:
    """`n_views` may be infinite."""
    whole, rule = manifold.whole, partial(_rule, t=t, change=change)
    spread = n_views**-0.5 if manifold.signal_dim < manifold.dim else 1.0
    if isinstance(manifold, Noisy):
        raise ValueError(f"the exact operator of {manifold} is not known; pass the clean manifold")
    if not profile.factorises:
        return _of_whole(manifold if spread < 1 else whole, profile, t, alpha, change)
    if spread < 1 and not isinstance(whole, WholeTorus | WholeProduct):
        raise ValueError(
            f"for several views the exact operator needs a Product, which {manifold} is not"
        )
    if isinstance(whole, WholeTorus):
        return _of_torus(whole, rule, t, alpha, spread)
    if isinstance(whole, WholeProduct):
        return _of_product(whole.first, whole.second, rule, t, alpha, spread)
    return _of_product(whole, None, rule, t, alpha, spread)


def _of_product(
    signal: Manifold, fibre: Manifold | None, rule: _Rule, t: float, alpha: float, spread: float
) -> Grid:
    """The kernel is the product of the factors' kernels, and so is all that follows from it."""
    nodes, mass = rule(signal)
    fibre_nodes, fibre_mass = rule(fibre) if fibre else (np.empty((1, 0)), np.ones(1))
    points = _paired(nodes, fibre_nodes, t)
    embed = fibre.embed if fibre else partial(np.pad, pad_width=((0, 0), (0, 1)))
    x, y, drawn_in = signal.embed(nodes), embed(fibre_nodes), _drawn_in(fibre_mass, spread)
    fibre_kernel = drawn_in @ gaussian(y, y, t) @ drawn_in.T
    along, across = Walk(gaussian(x, x, t), mass, alpha), Walk(fibre_kernel, fibre_mass, alpha)
    (values, modes), (fibre_values, fibre_modes) = (x.all_modes(x.kernel) for x in (along, across))

    def kernel(samples: Array) -> Array:
        (m, n, _), split = samples.shape, nodes.shape[1]
        views = gaussian(embed(samples.reshape(m * n, -1)[:, split:]), y, t)
        over_fibre = views.reshape(m, n, -1).mean(axis=1) @ drawn_in.T
        over_signal = gaussian(signal.embed(samples[:, 0, :split]), x, t)
        return (over_fibre[:, :, None] * over_signal[:, None]).reshape(m, -1)

    return Grid(
        t,
        alpha,
        points,
        mass=_outer(fibre_mass, mass),
        q=_outer(across.q, along.q),
        rate=_outer(across.rate, along.rate),
        own=np.repeat(fibre_kernel.diagonal(), len(x)),
        fibre_stationary=across.stationary,
        signal_stationary=along.stationary,
        fibre_modes=fibre_modes,
        signal_modes=modes[None],
        values=_outer(fibre_values, values),
        kernel=kernel,
    )


def _of_whole(space: Manifold, profile: Kernel, t: float, alpha: float, change: float) -> Grid:
    """Another kernel than the Gaussian does not factorise, so the whole manifold is the signal."""
    smoothed = Smoothed(profile, space, t)
    nodes, mass = smoothed.rule(MAX_FACTOR_NODES, max(change, 1e-4))
    x, mass, one = space.embed(nodes), mass / mass.sum(), np.ones(1)
    walk = Walk(smoothed(x, x), mass, alpha)
    values, modes = walk.all_modes(walk.kernel)
    return Grid(
        t,
        alpha,
        nodes,
        mass=mass,
        q=walk.q,
        rate=walk.rate,
        own=np.ones(len(x)),
        fibre_stationary=one,
        signal_stationary=walk.stationary,
        fibre_modes=one[:, None],
        signal_modes=modes[None],
        values=values,
        kernel=lambda samples: smoothed(space.embed(samples[:, 0]), x),
        factor=walk_factor(profile, space.dim),
    )


def _of_torus(whole: WholeTorus, rule: _Rule, t: float, alpha: float, spread: float) -> Grid:
    """It is no product, but it can be turned, so each Fourier mode of ψ has a walk in φ."""
    (phi, mass), (psi, fibre_mass) = rule(Circle(MINOR)), rule(Circle(MAJOR + MINOR))
    points, size = _paired(phi, psi, t), len(psi)
    nodes, drawn_in = whole.embed(points), _drawn_in(fibre_mass, spread)
    orders = np.r_[0 : size // 2 + 1, 1 : (size + 1) // 2]
    waves = np.cos(psi * orders - np.pi / 2 * (np.arange(size) > size // 2))
    from_meridian = gaussian(nodes, nodes[: len(phi)], t).reshape(size, len(phi), -1)
    by_order = np.tensordot(np.cos(psi * orders).T / size, from_meridian, 1)
    by_order[1:] *= spread**2
    along = Walk(by_order[0], mass, alpha)
    values, modes = along.all_modes(by_order)
    between = by_order[0].diagonal() if spread < 1 else np.ones(len(phi))

    def kernel(samples: Array) -> Array:
        views = (gaussian(whole.embed(view), nodes, t) for view in samples.swapaxes(0, 1))
        mean = sum(views, np.zeros(())).reshape(len(samples), size, -1) / samples.shape[1]
        return (drawn_in @ mean).reshape(len(samples), -1)

    return Grid(
        t,
        alpha,
        points,
        mass=_outer(fibre_mass, mass),
        q=np.tile(along.q, size),
        rate=np.tile(along.rate, size),
        own=np.tile(spread**2 + (1 - spread**2) * between, size),
        fibre_stationary=fibre_mass,
        signal_stationary=along.stationary,
        fibre_modes=waves / np.sqrt(fibre_mass @ waves**2),
        signal_modes=modes,
        values=values.ravel(),
        kernel=kernel,
    )


def _outer(on_fibre: Array, on_signal: Array) -> Array:
    return np.multiply.outer(on_fibre, on_signal).ravel()


def _rule(factor: Manifold, t: float, change: float) -> tuple[Array, Array]:
    nodes, mass = resolving_rule(factor, t, MAX_FACTOR_NODES, change=change, fewest=12)
    return nodes, mass / mass.sum()


def _paired(signal: Array, fibre: Array, t: float) -> Array:
    if len(signal) * len(fibre) > MAX_GRID_NODES:
        raise TooManyNodes(t, MAX_GRID_NODES)
    return np.hstack([np.tile(signal, (len(fibre), 1)), np.repeat(fibre, len(signal), axis=0)])


def _drawn_in(mass: Array, spread: float) -> Array:
    """The matrix that takes a function on the fibre towards its mean."""
    return spread * np.eye(len(mass)) + (1 - spread) * mass
