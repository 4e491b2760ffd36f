"""The walk with unlimited samples. It shares no code with the estimators or the references."""

import math
from functools import cached_property

import numpy as np

from manifolds._common import Array, check_between, check_count, check_positive
from manifolds._kernels import KernelLike, as_kernel, walk_factor
from manifolds.convergence._exact.quadrature import MAX_NODES, TooManyNodes, resolving_rule
from manifolds.convergence._exact.smoothed import Smoothed, needs_gaussian
from manifolds.convergence._exact.walk import Walk
from manifolds.convergence._exact.weights import CLOSENESS, MeanWeights
from manifolds.geometry._base import Manifold
from manifolds.geometry._noisy import without_noise
from manifolds.geometry._parametric import fibred

MAX_VIEWS = 20_000  # over all the fibres of a quadrature


class ExactOperator:
    """What `DiffusionMaps` tends to at a fixed bandwidth, as samples and views grow in number.

    It splits an error in two: the bias, from the manifold's spectrum to this one, and the sampling
    error, from this one to the estimate. Making it only places the nodes of a quadrature. The
    eigenproblem is solved when an answer is first asked for.

    Parameters
    ----------
    manifold : Manifold
        Any, be it noisy or no product. For one view of one with a nuisance, give its `whole`.
    bandwidth : float
        t in exp(-|x - y|² / t). One so narrow that the signal needs over 6,000 nodes, or all the
        fibres together over 20,000, raises `OutOfReach`.
    count : int
        The number of modes, the first of which is constant.
    alpha : float, default 1
        As in `DiffusionMaps`.
    n_views : int, optional
        Of each sample. It matters only under noise, and to `view_shift`.
    signals : ndarray of shape (m, columns), optional
        Keep these samples, and let only their views grow in number.
    kernel : str, callable or Kernel, default "gaussian"
        As in `DiffusionMaps`. Any other needs one view of a closed, smooth manifold with no noise,
        and eight moments. It is integrated through those, which serves the lowest modes at a t so
        narrow that they settle; a wider one raises `OutOfReach`.

    Attributes
    ----------
    nodes, mass : ndarray
        The signals on which the walk moves, and the chance of each.
    size : int
        The number of points whose pairs are summed, on which the cost depends.
    eigenvalues : ndarray of shape (count,)
        On the scale of the manifold's Laplacian, with 0 first.
    vectors : ndarray of shape (nodes, count)
        The modes at the nodes. Each has the mean square 1 under `stationary`.
    stationary : ndarray of shape (nodes,)
        The share of its time that the walk spends at each node.
    reached : float
        The share of all samples that lie within a sample's reach, as a harmonic mean.
    volume : float
        What the kernel's estimate of the signal factor's volume tends to.
    view_shift : ndarray of shape (count,)
        The share by which `n_views` views move each eigenvalue, as t tends to 0. It is 0 on a
        product, and is not included in `eigenvalues`.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.convergence import ExactOperator
    >>> ExactOperator(Circle(), bandwidth=0.4, count=3).eigenvalues.round(3)
    array([0.   , 1.066, 1.066])
    """

    def __init__(
        self,
        manifold: Manifold,
        bandwidth: float,
        count: int,
        *,
        alpha: float = 1.0,
        n_views: int | None = None,
        signals: Array | None = None,
        kernel: KernelLike = "gaussian",
    ) -> None:
        if not isinstance(manifold, Manifold):
            raise TypeError(f"manifold must be a manifold, such as Circle(); got {manifold!r}")
        self._space, self._count = without_noise(manifold), check_count("count", count)
        self._t = check_positive("bandwidth", bandwidth)
        self._alpha = check_between("alpha", alpha, 0, 1)
        self._n_views = None if n_views is None else check_count("n_views", n_views)
        self._kernel = as_kernel(kernel)
        smoothed = None if self._kernel.factorises else Smoothed(self._kernel, manifold, self._t)
        self._weights = MeanWeights(manifold, self._t, self._n_views or math.inf, smoothed)
        if smoothed and signals is not None:
            raise needs_gaussian(self._kernel, "the operator on given signals")
        if smoothed:
            self.nodes, mass = smoothed.rule(MAX_NODES, change=1e-4)
        elif signals is None:
            self.nodes, mass = _nodes(self._space, self._t)
        else:
            self.nodes, mass = np.asarray(signals, float), np.ones(len(signals))
        self.mass = mass / mass.sum()
        self.size = len(self.nodes) * self._weights.fibre_size(self.nodes)
        if len(self.nodes) > MAX_NODES or self.size > MAX_VIEWS:
            raise TooManyNodes(self._t, MAX_NODES if len(self.nodes) > MAX_NODES else MAX_VIEWS)
        check_between("count", count, 1, len(self.nodes))

    def step(self, points: Array, values: Array) -> Array:
        """Average functions over one step of the walk.

        Parameters
        ----------
        points : ndarray of shape (m, columns)
            The signals from which it starts.
        values : ndarray of shape (nodes, functions)
            The functions at `nodes`.

        Returns
        -------
        ndarray of shape (m, functions)
            P applied to each.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds import Circle
        >>> from manifolds.convergence import ExactOperator
        >>> exact = ExactOperator(Circle(), 0.4, 3)
        >>> exact.step(np.zeros((1, 1)), np.cos(exact.nodes)).round(3)
        array([[0.893]])
        """
        steps = self._weights(points, self.nodes) * self._walk.reach
        return steps @ values / steps.sum(axis=1, keepdims=True)

    def eigenvectors(self, points: Array) -> Array:
        """The modes at any signals.

        Parameters
        ----------
        points : ndarray of shape (m, columns)
            As in a sample's `signal`.

        Returns
        -------
        ndarray of shape (m, count)
            Scaled as `vectors` are.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import ExactOperator
        >>> ExactOperator(Circle(), 0.4, 3).eigenvectors(Circle().sample(5, rng=0).signal).shape
        (5, 3)
        """
        values, vectors = self._pairs
        return self.step(points, vectors / values)

    @cached_property
    def eigenvalues(self) -> Array:
        return np.r_[
            0.0, walk_factor(self._kernel, self._space.dim) * (1 - self._pairs[0][1:]) / self._t
        ]

    @cached_property
    def vectors(self) -> Array:
        return self._pairs[1]

    @cached_property
    def stationary(self) -> Array:
        return self._walk.stationary

    @cached_property
    def reached(self) -> float:
        return 1 / float(self.stationary @ self._own_share)

    @cached_property
    def volume(self) -> float:
        dim = self._space.signal_dim
        return float(self._t ** (dim / 2) * self._kernel.moment(dim) * self.mass @ self._own_share)

    @cached_property
    def view_shift(self) -> Array:
        if self._n_views in (None, 1) or not (shape := fibred(self._space)):
            return np.zeros(self._count)
        few, all_ = (
            x.eigenvalues(self._count)[1:] for x in (shape.with_views(self._n_views), shape)
        )
        return np.r_[0.0, few / all_ - 1]

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self._weights(self.nodes, self.nodes), self.mass, self._alpha)

    @cached_property
    def _pairs(self) -> tuple[Array, Array]:
        return self._walk.leading(self._count)

    @property
    def _own_share(self) -> Array:
        return (self._walk.kernel.diagonal() if self._kernel.factorises else 1) / self._walk.q


def _nodes(space: Manifold, t: float) -> tuple[Array, Array]:
    """A shape with a nuisance of its own promises an even spacing, and its pairs are dear, so its
    rule is not refined."""
    if not fibred(space):
        return resolving_rule(space, t)
    order = int(CLOSENESS * space.volume ** (1 / space.signal_dim) / math.sqrt(t)) + 6
    if order**space.signal_dim > 4 * MAX_NODES:
        raise TooManyNodes(t, MAX_NODES)
    nodes, volumes = space.quadrature(order)
    return nodes, volumes * space.density(nodes)
