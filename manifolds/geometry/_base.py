"""What every manifold offers, with its arguments checked in one place."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from manifolds._common import (
    Array,
    as_real,
    check_between,
    check_count,
    check_positive,
    check_unmasked,
)
from manifolds.geometry._counting import (
    MAX_VIEWS,
    check_sample_size,
    check_size,
    counting_rule,
    draw_counts,
)
from manifolds.geometry._spectrum import Spectrum

MAX_MODES = 16_384
MAX_TILT = 0.95  # the theorems need a density bounded away from zero
NEGLIGIBLE = 25.0  # a series drops its terms below exp(-25), about 1e-11
SMALL_STEP = 1e-6  # of a finite difference, in coordinates that span about 1


@dataclass(frozen=True)
class Sample:
    """m samples of n views, as `Manifold.sample` draws them.

    Parameters
    ----------
    views : ndarray (m, n, D)
        The points in space, which are all that an estimator sees.
    signal : ndarray (m, p)
        Each sample's point on the signal factor.
    nuisance : ndarray (m, n, q)
        Each view's point on the fibre.

    Examples
    --------
    >>> from manifolds import get_manifold
    >>> sample = get_manifold("torus").sample(100, n_views=3, rng=0)
    >>> sample.views.shape, sample.signal.shape, sample.nuisance.shape
    ((100, 3, 3), (100, 1), (100, 3, 1))
    """

    views: Array
    signal: Array
    nuisance: Array


@dataclass(frozen=True)
class CountedSample:
    """m samples as counts on N nodes, as `Manifold.sample_counts` draws them.

    Parameters
    ----------
    views : ndarray (N, n, D)
        The nodes in space. Their n views stand for unlimited ones.
    signal : ndarray (N, p)
        Each node's point on the signal factor.
    nuisance : ndarray (N, n, q)
        Each view's point on the fibre.
    counts : ndarray (N,)
        How many samples fell on each node. They are positive, and sum to m.

    Examples
    --------
    >>> from manifolds import Circle
    >>> sample = Circle().sample_counts(10**12, bandwidth=0.01, rng=0)
    >>> sample.views.shape, int(sample.counts.sum())
    ((90, 1, 2), 1000000000000)
    """

    views: Array
    signal: Array
    nuisance: Array
    counts: NDArray[np.int64]


class Manifold(ABC):
    """A compact manifold with a sampling density f, and the spectrum of -(1/w) div(w ∇·).

    The weight w = f^(2 - 2α), scaled to mean 1, is that of the graph Laplacian's limit, so
    α = 1 gives Laplace-Beltrami. Boundaries are Neumann. Points are rows of p coordinates, as
    in `Sample.signal`, and every method but the samplers concerns the signal factor alone.

    For one of your own, use `Parametric`, `Mesh`, `ClosedForm` or `Product`. Or subclass this with
    `dim`, `volume`, `draw`, `embed`, `quadrature`, `eigenvalues` and `eigenfunctions`. Add
    `density` and `has_boundary` if it is not uniform or not closed, and `tangents` if a point has
    more than `dim` coordinates. The rest follows, and `check_manifold` tests it all.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import Manifold
    >>> class Segment(Manifold):
    ...     dim, volume, has_boundary = 1, np.pi, True
    ...     def draw(self, m, rng):
    ...         return rng.uniform(0, np.pi, (m, 1))
    ...     def embed(self, points):
    ...         return points
    ...     def quadrature(self, order):
    ...         step = np.pi / order
    ...         return step * (np.arange(order)[:, None] + 0.5), np.full(order, step)
    ...     def eigenvalues(self, count, alpha=1.0):
    ...         return np.arange(count) ** 2.0
    ...     def eigenfunctions(self, points, count, alpha=1.0):
    ...         k = np.arange(count)
    ...         return np.cos(k * points) * np.sqrt(np.where(k, 2, 1) / np.pi)
    >>> Segment().heat_kernel([0.0], [0.0], time=0.1).round(3)
    array([[1.784]])
    """

    @property
    @abstractmethod
    def dim(self) -> int:
        """The dimension of the whole manifold.

        Returns
        -------
        int
            d.

        Examples
        --------
        >>> from manifolds import Circle, Product, Sphere
        >>> Product(Sphere(), Circle()).dim
        3
        """

    @property
    @abstractmethod
    def volume(self) -> float:
        """The Riemannian volume of the signal factor.

        Returns
        -------
        float
            A length for a curve, and an area for a surface.

        Examples
        --------
        >>> from manifolds import Circle
        >>> round(Circle(radius=0.5).volume, 4)
        3.1416
        """

    @property
    def signal_dim(self) -> int:
        """The dimension of the signal factor.

        Returns
        -------
        int
            d_s, which is d where there is no nuisance.

        Examples
        --------
        >>> from manifolds import Circle, Product, Sphere
        >>> Product(Sphere(), Circle()).signal_dim
        2
        """
        return self.dim

    @property
    def has_boundary(self) -> bool:
        """Whether the signal factor has a boundary.

        Returns
        -------
        bool
            For the fibre too, ask `whole`.

        Examples
        --------
        >>> from manifolds import Circle, Interval, Product
        >>> cylinder = Product(Circle(), Interval())
        >>> cylinder.has_boundary, cylinder.whole.has_boundary
        (False, True)
        """
        return False

    @property
    def is_smooth(self) -> bool:
        """Whether the signal factor has no creases, which a mesh has.

        Returns
        -------
        bool
            If not, neither its quadrature nor its reference is exact to many digits.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle().is_smooth
        True
        """
        return True

    @property
    def factors(self) -> tuple["Manifold", ...]:
        """The manifolds whose product is the signal factor.

        Returns
        -------
        tuple of Manifold
            Only itself, if it is no product. For the fibre too, ask `whole`.

        Examples
        --------
        >>> from manifolds import Circle, Product, Sphere
        >>> [each.dim for each in Product(Sphere(), Circle()).whole.factors]
        [2, 1]
        """
        return (self,)

    @property
    def whole(self) -> "Manifold":
        """The same space with no nuisance factor, which is what one view recovers.

        Returns
        -------
        Manifold
            Its points are the signal's columns, and then the nuisance's.

        Examples
        --------
        >>> from manifolds import Circle, Product, Sphere
        >>> Product(Sphere(), Circle()).whole.eigenvalues(6)
        array([0., 1., 1., 2., 2., 2.])
        """
        return self

    def sample(
        self, m: int, n_views: int = 1, rng: int | np.random.Generator | None = None
    ) -> Sample:
        """Draw signals from the density, and for each some independent values of the nuisance.

        Parameters
        ----------
        m : int
            The number of samples.
        n_views : int, default 1
            The views of each. With no nuisance factor they are all equal.
        rng : int or numpy.random.Generator, optional
            A seed, or the generator to draw from.

        Returns
        -------
        Sample
            The views, with the coordinates that gave them.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle().sample(100, rng=0).views.shape
        (100, 1, 2)
        """
        m, n = check_count("m", m), check_count("n_views", n_views)
        rng = np.random.default_rng(rng)
        signal = self._draw(m, rng)
        signals = np.repeat(signal, n, axis=0)
        nuisance = self._draw_nuisance(signals, rng)
        views = self.whole._embed(np.hstack([signals, nuisance]))
        return Sample(views.reshape(m, n, -1), signal, nuisance.reshape(m, n, nuisance.shape[1]))

    def sample_counts(
        self, m: int, bandwidth: float, rng: int | np.random.Generator | None = None
    ) -> CountedSample:
        """Draw how many of m samples fall on each node of a quadrature rule.

        With the counts as its `sample_weight`, the papers' estimator has the same law as on m real
        samples with unlimited views, at a cost that does not depend on m. For one view of each,
        ask `whole`.

        Parameters
        ----------
        m : int
            The number of samples, up to 9e18.
        bandwidth : float
            The t of the fit, or a smaller one. The nodes are about 0.7 √t apart. A t that needs
            over 30,000 nodes, or over 100,000 views in all, is refused.
        rng : int or numpy.random.Generator, optional
            A seed, or the generator to draw from.

        Returns
        -------
        CountedSample
            The nodes on which a sample fell. On a `Product` they all share one view of the fibre,
            since unlimited views multiply every weight by one number, which cancels. On any other
            shape with a nuisance the views are spread evenly. The estimator cannot read the volume
            from those, so give its `eigenfunctions` and `heat_kernel` the true `volume`.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> sample = Circle(tilt=0.5).sample_counts(10**15, bandwidth=0.001, rng=0)
        >>> model = DiffusionMaps(4, bandwidth=0.001)
        >>> model.fit(sample.views, sample_weight=sample.counts).eigenvalues_.round(2)
        array([0., 1., 1., 4., 4.])
        """
        m, t = check_sample_size("m", m), check_positive("bandwidth", bandwidth)
        nodes, chances = self._counting_rule(t)
        nuisance = self._even_nuisance(nodes, t)
        _, n, columns = nuisance.shape
        check_size(len(nodes) * n, t, MAX_VIEWS, "views")
        counts = draw_counts(m, chances, np.random.default_rng(rng))
        signal, nuisance = nodes[counts > 0], nuisance[counts > 0]
        points = [np.repeat(signal, n, axis=0), nuisance.reshape(len(signal) * n, columns)]
        views = self.whole._embed(np.hstack(points)).reshape(len(signal), n, -1)
        return CountedSample(views, signal, nuisance, counts[counts > 0])

    def draw(self, m: int, rng: np.random.Generator) -> Array:
        """Draw signals from the density, with no views.

        Parameters
        ----------
        m : int
            Their number.
        rng : numpy.random.Generator
            The only source of chance.

        Returns
        -------
        ndarray (m, p)
            Independent points, as in `Sample.signal`.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds import Sphere
        >>> Sphere().draw(100, np.random.default_rng(0)).shape
        (100, 3)
        """
        return self._draw(check_count("m", m), np.random.default_rng(rng))

    def eigenvalues(self, count: int, alpha: float = 1.0) -> Array:
        """The first eigenvalues of the signal factor.

        Parameters
        ----------
        count : int
            The number of modes, with the constant; at most 16,384.
        alpha : float, default 1.0
            From 0 to 1: the normalisation whose limit is meant.

        Returns
        -------
        ndarray (count,)
            Ascending from 0, each repeated by its multiplicity.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle().eigenvalues(5)
        array([0., 1., 1., 4., 4.])
        """
        return self._checked_spectrum(count, alpha).values.copy()

    def eigenfunctions(self, points: ArrayLike, count: int, alpha: float = 1.0) -> Array:
        """The first eigenfunctions of the signal factor, at some points.

        Parameters
        ----------
        points : array (m, p)
            On the signal factor, as in `Sample.signal`.
        count : int
            The number of modes, with the constant; at most 16,384.
        alpha : float, default 1.0
            From 0 to 1: the normalisation whose limit is meant.

        Returns
        -------
        ndarray (m, count)
            In the order of `eigenvalues`, and orthonormal under w · dvol.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle().eigenfunctions([0.0], 3).round(3)
        array([[0.399, 0.564, 0.   ]])
        """
        return self._checked_spectrum(count, alpha).functions(self._checked_points(points))

    def heat_kernel(self, x: ArrayLike, y: ArrayLike, time: float, alpha: float = 1.0) -> Array:
        """Σₖ exp(-λₖ time) φₖ(x) φₖ(y), over all the modes.

        Parameters
        ----------
        x, y : array (m, p) and (m', p)
            Points on the signal factor, as in `Sample.signal`.
        time : float
            Positive. One so short that it needs over 16,384 modes is refused.
        alpha : float, default 1.0
            From 0 to 1: the normalisation whose limit is meant.

        Returns
        -------
        ndarray (m, m')
            As a function of y, each row has mass 1 under w · dvol.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle().heat_kernel([0.0], [0.0, 3.14], time=0.5).round(3)
        array([[0.399, 0.006]])
        """
        time, alpha = check_positive("time", time), check_between("alpha", alpha, 0, 1)
        return self._heat_kernel(self._checked_points(x), self._checked_points(y), time, alpha)

    def embed(self, points: ArrayLike) -> Array:
        """An isometric embedding of the signal factor; `whole.embed` gives the views.

        Parameters
        ----------
        points : array (m, p)
            On the signal factor, as in `Sample.signal`.

        Returns
        -------
        ndarray (m, D)
            Their places in space.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle(radius=2.0).embed([0.0])
        array([[2., 0.]])
        """
        return self._embed(self._checked_points(points))

    def density(self, points: ArrayLike) -> Array:
        """The density f from which signals are drawn.

        Parameters
        ----------
        points : array (m, p)
            On the signal factor, as in `Sample.signal`.

        Returns
        -------
        ndarray (m,)
            Per unit of volume, so that it integrates to 1.

        Examples
        --------
        >>> from manifolds import Circle
        >>> Circle(tilt=0.5).density([0.0, 3.1416]).round(3)
        array([0.239, 0.08 ])
        """
        return self._density(self._checked_points(points))

    def quadrature(self, order: int) -> tuple[Array, Array]:
        """A rule for integrals over the signal factor.

        Parameters
        ----------
        order : int
            About the number of nodes along each dimension; at least 2.

        Returns
        -------
        points : ndarray (N, p)
            The nodes.
        weights : ndarray (N,)
            They sum to the volume.

        Examples
        --------
        >>> from manifolds import Circle
        >>> points, weights = Circle(tilt=0.5).quadrature(16)
        >>> print(round(weights @ Circle(tilt=0.5).density(points), 6))
        1.0
        """
        return self._quadrature(check_count("order", order, least=2))

    def tangents(self, points: ArrayLike) -> Array:
        """The directions in which points can move. `check_manifold` takes derivatives along them.

        Parameters
        ----------
        points : array (m, p)
            On the signal factor, as in `Sample.signal`.

        Returns
        -------
        ndarray (m, dₛ, p)
            At each point, independent changes of its coordinates that keep it on the manifold to
            the first order. Each is about as long as the range of a coordinate.

        Examples
        --------
        >>> from manifolds import Sphere
        >>> Sphere().tangents([[0.0, 0.0, 1.0]]).round(3)
        array([[[1., 0., 0.],
                [0., 1., 0.]]])
        """
        points, steps = self._checked_points(points), SMALL_STEP * np.eye(self.signal_dim)
        moves = [self._shifted(points, step) - self._shifted(points, -step) for step in steps]
        return np.stack(moves, axis=1) / (2 * SMALL_STEP)

    # The package's own manifolds override the methods below, which take checked arguments. For any
    # other subclass these turn to the public methods that it overrides.

    @property
    def _columns(self) -> int:
        is_own = self._overrides("draw") or self._overrides("sample")
        return self._draw(1, np.random.default_rng(0)).shape[1] if is_own else self.dim

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        if self._overrides("sample") and not self._overrides("draw"):
            return self.sample(m, 1, rng).signal
        return self._from_subclass("draw", (m, None), m, rng)

    def _embed(self, points: Array) -> Array:
        return self._from_subclass("embed", (len(points), None), points.copy())

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        return Spectrum(
            self._from_subclass("eigenvalues", (count,), count, alpha),
            lambda x: self._from_subclass("eigenfunctions", (len(x), count), x, count, alpha),
        )

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        self._require("quadrature")
        return self.quadrature(order)

    def _draw_nuisance(self, signals: Array, rng: np.random.Generator) -> Array:
        """One value for each of the signals."""
        return np.empty((len(signals), 0))

    def _fibre_rule(self, signals: Array, spacing: float) -> tuple[Array, Array]:
        """Values (F, q) of the nuisance whose views are about `spacing` apart, and the chance
        (m, F) of each, given each of the signals."""
        if self.signal_dim < self.dim:
            raise NotImplementedError(f"the law of the nuisance of {self} is not known")
        return np.empty((1, 0)), np.ones((len(signals), 1))

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        """Nodes that resolve the kernel, and the chance of each."""
        return counting_rule(self, t)

    def _even_nuisance(self, signals: Array, t: float) -> Array:
        """Values (m, n, q) of equal chance, over whose views the kernel has its mean on the fibre,
        up to one factor."""
        if self.signal_dim < self.dim:
            raise NotImplementedError(f"the law of the nuisance of {self} is not known")
        return np.empty((len(signals), 1, 0))

    def _density(self, points: Array) -> Array:
        if self._overrides("density"):
            return self._from_subclass("density", (len(points),), points)
        return np.full(len(points), 1 / self.volume)

    def _weight(self, points: Array, alpha: float) -> Array:
        """The limit operator's w, up to a constant."""
        return (self._density(points) * self.volume) ** (2 - 2 * alpha)

    def _contains(self, points: Array) -> bool:
        return True

    def _shifted(self, points: Array, step: Array) -> Array:
        """Each point moved by a small `step` (d,), in local coordinates that span about 1."""
        if not self._overrides("tangents") and points.shape[1] == self.signal_dim:
            return points + step
        shape = len(points), self.signal_dim, points.shape[1]
        return points + step @ self._from_subclass("tangents", shape, points)

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        spectrum = self._heat_modes(time, alpha)
        return (spectrum.functions(x) * np.exp(-spectrum.values * time)) @ spectrum.functions(y).T

    def _heat_modes(self, time: float, alpha: float) -> Spectrum:
        count = 16
        while (spectrum := cached_spectrum(self, count, alpha)).values[-1] * time < NEGLIGIBLE:
            # Weyl's law, λ ∝ count^(2/d), foresees a hopeless request before it is computed.
            needed = count * (NEGLIGIBLE / (spectrum.values[-1] * time)) ** (self.signal_dim / 2)
            check_heat_modes(needed, time)
            count = min(8 * count, 2 ** int(np.log2(needed) + 1))
        return spectrum

    def _overrides(self, name: str) -> bool:
        return getattr(type(self), name) is not getattr(Manifold, name)

    def _require(self, name: str) -> None:
        if not self._overrides(name):
            raise TypeError(f"{type(self).__name__} must define {name}; see help(Manifold)")

    def _from_subclass(self, name: str, shape: tuple[int | None, ...], *arguments: object) -> Array:
        self._require(name)
        found = as_real(
            f"the values of {type(self).__name__}.{name}", getattr(self, name)(*arguments)
        )
        pairs = zip(shape, found.shape, strict=False)
        if found.ndim != len(shape) or any(wanted not in (None, size) for wanted, size in pairs):
            raise ValueError(
                f"{type(self).__name__}.{name} must return an array of shape "
                f"{str(shape).replace('None', 'any')}, and returned {found.shape}"
            )
        return found

    def _checked_spectrum(self, count: int, alpha: float) -> Spectrum:
        check_between("count", check_count("count", count), 1, MAX_MODES)
        return cached_spectrum(self, int(count), check_between("alpha", alpha, 0, 1))

    def _checked_points(self, points: ArrayLike) -> Array:
        check_unmasked("points", points)
        array = as_real("points", points)
        if array.ndim == 1 and self._columns == 1:
            array = array[:, None]
        if array.ndim != 2 or array.shape[1] != self._columns:
            raise ValueError(
                f"points of {self} must have shape (m, {self._columns}), like `sample.signal`; "
                f"got {array.shape}"
            )
        if not np.isfinite(array).all() or not self._contains(array):
            raise ValueError(f"some points do not lie on {self}; pass them as in `sample.signal`")
        return array


def check_heat_modes(needed: float, time: float) -> None:
    if needed > MAX_MODES:
        raise ValueError(f"time={time:g} is too short: it needs over {MAX_MODES} modes")


@lru_cache(maxsize=128)
def cached_spectrum(manifold: Manifold, count: int, alpha: float) -> Spectrum:
    return manifold._spectrum(count, alpha)
