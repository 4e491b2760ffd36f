"""What theory predicts for the eigenvalues of a sample, with no fitted constant."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from manifolds._common import Array, check_between, check_count, check_positive
from manifolds._kernels import KernelLike, as_kernel
from manifolds.convergence._exact.draws import WORK, Batch, batches
from manifolds.convergence._exact.grid import grid_of
from manifolds.convergence._exact.modes import Modes, Placed, coordinates
from manifolds.convergence._exact.smoothed import needs_gaussian
from manifolds.geometry._base import Manifold, Sample

MAX_COUNT = 64  # the influence of a sample is a matrix of this side


class Influence:
    """The influence function ι of the exact operator: how far each sample moves the eigenvalues.

    From m samples, `DiffusionMaps` estimates a simple eigenvalue μ of the `ExactOperator` as
    μ + mean(ι) + O(1/m). All is computed by quadrature, and shares no code with the estimators.

    Parameters
    ----------
    manifold : Manifold
        Built in, or your own. It may not be `Noisy`, and with several views one of your own must be
        a `Product`.
    bandwidth : float
        t in exp(-|x - y|² / t). One so narrow that a factor needs over 2,500 nodes, or the whole
        manifold over 60,000, is refused.
    count : int
        The number of eigenvalues, the first of which is 0. At most 64.
    alpha : float, default 1
        As in `DiffusionMaps`.
    n_views : int, default 1
        Of each sample. One gives the spectrum of the whole manifold.
    tol : float, default 3e-7
        The quadrature is refined until its integrals change by less. An eigenvalue then errs by up
        to three times as much.
    kernel : str, callable or Kernel, default "gaussian"
        As in `ExactOperator`, on up to 2,500 nodes. Any other gives the first order alone, so not
        `remainder` or `simulate`.

    Attributes
    ----------
    eigenvalues : ndarray of shape (count,)
        Of the exact operator. Their distance from the manifold's is the bias.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.convergence import Influence
    >>> Influence(Circle(), bandwidth=0.4, count=3).eigenvalues.round(3)
    array([0.   , 1.066, 1.066])
    """

    def __init__(
        self,
        manifold: Manifold,
        bandwidth: float,
        count: int,
        *,
        alpha: float = 1.0,
        n_views: int = 1,
        tol: float = 3e-7,
        kernel: KernelLike = "gaussian",
    ) -> None:
        if not isinstance(manifold, Manifold):
            raise TypeError(f"manifold must be a manifold, such as Circle(); got {manifold!r}")
        check_between("count", check_count("count", count), 2, MAX_COUNT)
        t, alpha = check_positive("bandwidth", bandwidth), check_between("alpha", alpha, 0, 1)
        self._manifold, self._n_views = manifold, check_count("n_views", n_views)
        self._kernel = as_kernel(kernel)
        grid = grid_of(manifold, t, alpha, self._n_views, check_positive("tol", tol), self._kernel)
        self._modes = Modes(grid, int(count))
        self.eigenvalues = self._modes.eigenvalues

    def __call__(self, sample: Sample) -> Array:
        """ι at each sample.

        Parameters
        ----------
        sample : Sample
            From `manifold.sample`, with `n_views` views.

        Returns
        -------
        ndarray of shape (m, count, count)
            The diagonal has the influence on each simple eigenvalue. The copies of a repeated one
            move by the eigenvalues of the mean of their block.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence
        >>> Influence(Circle(), 0.4, 3)(Circle().sample(500, rng=0)).shape
        (500, 3, 3)
        """
        count, blocks = self._modes.count, self._modes.in_blocks(self._checked(sample))
        return np.concatenate([self._at(block)[:, :count, :count] for block in blocks])

    def predict(self, sample: Sample) -> Array:
        """The eigenvalues that `DiffusionMaps` will find, from where the samples fell.

        Parameters
        ----------
        sample : Sample
            From `manifold.sample`, with `n_views` views.

        Returns
        -------
        ndarray of shape (count,)
            To the first order. `remainder` says how far the estimate lies from it.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence, eigenvalue_error
        >>> from manifolds.learning import DiffusionMaps
        >>> sample, influence = Circle().sample(8000, rng=0), Influence(Circle(), 0.4, 3)
        >>> found = DiffusionMaps(2, bandwidth=0.4).fit(sample.views).eigenvalues_
        >>> eigenvalue_error(found, influence.predict(sample)) < 0.002
        True
        """
        modes, points = self._modes, self._checked(sample)
        mean = sum(self._at(block).sum(axis=0) for block in modes.in_blocks(points)) / len(points)
        return self._moved_by(np.array([mean]))[0]

    def standard_errors(self, m: int) -> Array:
        """√(E ι² / m), the leading term of each eigenvalue's sampling error.

        Parameters
        ----------
        m : int
            The number of samples.

        Returns
        -------
        ndarray of shape (count,)
            For a repeated eigenvalue, the root mean square error of its copies. Two that lie
            closer than their errors scatter more than this.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence
        >>> Influence(Circle(), 0.4, 3).standard_errors(1000).round(3)
        array([0.   , 0.036, 0.036])
        """
        modes, grid = self._modes, self._modes.grid
        products, loads = self._products
        smoothed = grid.step(loads / (grid.mass * grid.balance)[:, None]) * grid.rate[:, None]
        density = (grid.stationary / grid.mass)[:, None]
        at_nodes = density * (products - grid.step(products)) - grid.alpha * smoothed
        squares = grid.mass @ (self._scale.ravel() * at_nodes) ** 2
        equal = np.isclose(1 - modes.values[:, None], 1 - modes.values, rtol=1e-4, atol=0)
        total = equal @ (squares.reshape(equal.shape) * equal).sum(axis=1) / equal.sum(axis=1)
        return np.sqrt(total[: modes.count] / check_count("m", m))

    def remainder(self, m: int, *, self_loops: bool = True) -> tuple[Array, Array]:
        """The estimate less what `predict` gives: a term of order 1/m.

        Parameters
        ----------
        m : int
            The number of samples.
        self_loops : bool, default True
            As in `DiffusionMaps`. The papers keep the diagonal of W, which lowers the mean.

        Returns
        -------
        mean, deviation : ndarray of shape (count,)
            Over samples, to the second order. They are averaged over fixed draws of normal noise,
            and err by a few percent of the deviation.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence
        >>> mean, deviation = Influence(Circle(), 0.4, 3).remainder(1000)
        >>> bool(abs(mean).max() < 0.005 and deviation.max() < 0.01)
        True
        """
        m = check_count("m", m)
        self._check_second_order()
        estimates = [each.estimates(m, self_loops).eigenvalues for each in self._batches]
        walks = np.concatenate([each.first.walk for each in self._batches]) / np.sqrt(m)
        means = -2 * (walks + walks.swapaxes(1, 2)) / self._modes.grid.t  # of ι, in each draw
        left = np.concatenate(estimates) - self._moved_by(means)
        return left.mean(axis=0), left.std(axis=0)

    def neighbours(self, m: int) -> float:
        """A sample's weight to all others, over that with itself.

        The expansion is in powers of one over its root, so it needs many.

        Parameters
        ----------
        m : int
            The number of samples.

        Returns
        -------
        float
            The harmonic mean over the samples.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence
        >>> round(Influence(Circle(), 0.4, 3).neighbours(1000))
        184
        """
        grid = self._modes.grid
        return check_count("m", m) / float(grid.stationary @ (grid.own / grid.q))

    def simulate(
        self,
        m: int,
        draws: int,
        *,
        queries: int = 100,
        query_views: int | None = None,
        self_loops: bool = True,
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Estimates as the expansion gives them, to the second order, from fixed normal noise.

        The mean of any error over them predicts that of `DiffusionMaps`.

        Parameters
        ----------
        m : int
            The number of samples.
        draws : int
            How many are wanted. Where they are dear there are fewer, so that 4,096 take a second.
        queries : int, default 100
            Each batch shows the modes at so many samples of its own.
        query_views : int, optional
            Of each of those; by default `n_views`. With fewer, they stand for `transform`.
        self_loops : bool, default True
            As in `DiffusionMaps`.

        Returns
        -------
        iterator of (eigenvalues, vectors, exact)
            A batch at a time, of the shapes (draws, count), (draws, queries, count) and
            (queries, count). The last holds the exact operator's modes. The second half of a batch
            has the noise of the first, with the other sign.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.convergence import Influence
        >>> values, vectors, exact = next(Influence(Circle(), 0.4, 3).simulate(1000, draws=64))
        >>> values.shape, vectors.shape, exact.shape
        ((8, 3), (8, 100, 3), (100, 3))
        """
        self._check_second_order()
        m, pairs = check_count("m", m), check_count("draws", draws) // 2
        sizes = {"queries": check_count("queries", queries), "pairs": pairs}
        work = WORK * pairs / 2048
        views = self._n_views if query_views is None else check_count("query_views", query_views)
        for batch in batches(self._manifold, self._modes, views, **sizes, work=work):
            exact = batch.expansion.exact.vectors[0, :, : self._modes.count]
            yield *batch.estimates(m, self_loops), exact

    @cached_property
    def _batches(self) -> list[Batch]:
        return batches(self._manifold, self._modes, self._n_views, queries=1, pairs=2048)

    @cached_property
    def _products(self) -> tuple[Array, Array]:
        """For each pair of modes, their product and what the density estimate passes on of it."""
        vectors, grid = self._modes.vectors, self._modes.grid
        products = (vectors[:, :, None] * vectors[:, None]).reshape(len(vectors), -1)
        return products, (grid.stationary / grid.q)[:, None] * (products - grid.step(products))

    @property
    def _scale(self) -> Array:
        p = self._modes.values
        return -self._modes.grid.factor / 2 * (p[:, None] + p) / self._modes.grid.t

    def _check_second_order(self) -> None:
        """It takes in the roughest modes too, of which a kernel's first moments say nothing."""
        if not self._kernel.factorises:
            raise needs_gaussian(self._kernel, "the second order of the sampling error")

    def _moved_by(self, means: Array) -> Array:
        """The eigenvalues, for each of some means of ι."""
        modes = self._modes
        moved = np.diag(modes.grid.factor * (1 - modes.values) / modes.grid.t) + means
        return np.pad(np.linalg.eigvalsh(moved[:, 1:, 1:]), ((0, 0), (1, 0)))[:, : modes.count]

    def _at(self, samples: Placed) -> Array:
        grid, (products, loads) = self._modes.grid, self._products
        reach, vectors = grid.mass * grid.balance, samples.vectors
        own = (vectors[:, :, None] * vectors[:, None]).reshape(len(vectors), -1)
        rough = own * samples.rate[:, None] - samples.kernel @ (reach[:, None] * products)
        direct = rough * samples.balance[:, None] / (reach @ grid.rate)
        total = direct - grid.alpha * (samples.kernel @ loads)
        return self._scale * total.reshape(len(vectors), *self._scale.shape)

    def _checked(self, sample: Sample) -> Array:
        if not isinstance(sample, Sample):
            raise TypeError(
                f"give the Sample that manifold.sample returns, not a {type(sample).__name__}"
            )
        points, manifold = coordinates(sample), self._manifold
        if points.shape[1] != self._n_views and manifold.signal_dim < manifold.dim:
            raise ValueError(
                f"the sample has {points.shape[1]} views, and this influence function is for "
                f"n_views={self._n_views}"
            )
        first = manifold.whole.embed(points[:, 0])  # which refuses points of another shape
        views = sample.views[:, 0]
        if first.shape != views.shape or np.abs(first - views).max() > 1e-6 * np.abs(first).max():
            raise ValueError(f"the sample's views do not lie where {manifold} puts its points")
        return points
