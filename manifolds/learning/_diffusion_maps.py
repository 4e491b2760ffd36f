"""Wang's Algorithm S1 (arXiv 2211.00460), as a scikit-learn transformer.

With a given bandwidth it is the papers' estimator. A variant with another kernel or solver
overrides `_methods`, and one with another normalisation `_normalisation`.
"""

from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from manifolds._common import (
    Array,
    check_between,
    check_choice,
    check_count,
    check_positive,
    quietly,
    warn,
)
from manifolds._kernels import KernelLike, as_kernel
from manifolds.learning._augmenting import Augment, Seed, ViewMaker
from manifolds.learning._bandwidth import choose_bandwidth, warn_of_masses
from manifolds.learning._corrected.estimate import Estimate, OnCells, best_estimate
from manifolds.learning._corrected.intervals import intervals
from manifolds.learning._corrected.modes import ModeSettings
from manifolds.learning._diagnosis import Diagnosis, diagnosis_of
from manifolds.learning._dimension import filled_dimension
from manifolds.learning._fits import CorrectedFit, Fit, PapersFit
from manifolds.learning._health import warn_of_fading
from manifolds.learning._heat import heat_kernel_rows
from manifolds.learning._kernel.gaussian import check_size
from manifolds.learning._kernel.given_weights import KernelSigns, as_weights
from manifolds.learning._kernel.precomputed import among
from manifolds.learning._laplacian import apply_laplacian
from manifolds.learning._layout import check_layout
from manifolds.learning._normalisation import ByDensity, Normalisation
from manifolds.learning._pipeline import SolveSettings, solve
from manifolds.learning._progress import showing_progress
from manifolds.learning._scale import Scale
from manifolds.learning._solvers.choice import (
    SOLVERS,
    for_masses,
    gaussian_methods,
    precomputed_method,
    profiled_methods,
)
from manifolds.learning._solvers.interface import Method
from manifolds.learning._views import Views, check_components, named_part
from manifolds.learning._weighting import Weighting


class _Input(NamedTuple):
    """X and its weights, read. `views` are those of the fit's samples, and `unused` the rows of no
    weight as queries, if there are any. A precomputed W has a `method` and `signs` instead."""

    weighting: Weighting
    unused: ArrayLike | Views | None
    views: Views | None = None
    method: Method | None = None
    signs: KernelSigns | None = None


class DiffusionMaps(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The eigenvalues and the modes of the Laplacian of the manifold that the samples lie on.

    With the automatic bandwidth it gives our best estimate of them. With a given one it is Wang's
    Algorithm S1 and, for one view, the estimator of Dunson, Wu and Wu: the eigenpairs of P, the
    row-normalised W / (q qᵀ)^α, for the integrated kernel W and q = W 1.

    Parameters
    ----------
    n_components : int, default 2
        The number N of coordinates, the constant not counted.
    bandwidth : float or "auto", default "auto"
        t in exp(-|x - y|² / t). With `debias` each place has a scale of its own, and a given t
        only chooses between dimensions that show at different scales, as a coil's and its tube's.
    alpha : float, default 1.0
        From 0 to 1. Only 1 removes the sampling density from the limit.
    diffusion_time : float, default 0.0
        Coordinate k is weighted by exp(-diffusion_time · μₖ). It is a time, in the squared units
        of X; one step of the walk takes t / 4.
    self_loops : bool, default True
        False drops the diagonal of W, which drags the papers' eigenvalues down at small t.
    debias : bool or "auto", default "auto"
        True gives our best estimate, and False the papers'. "auto" is True unless a bandwidth is
        given. Ours lets heat flow between Voronoi cells on the tangent planes; where the samples
        show no manifold of up to four dimensions, it takes a walk to the nearest neighbours.
    solver : {"auto", "dense", "sparse", "low-rank"}, default "auto"
        "dense" holds W and is exact. "sparse" suits a narrow kernel and "low-rank" a wide one.
        "auto" picks by estimated time and memory, and moves on if one misses `tol`. With `debias`
        the matrix is always sparse, and only "dense" on cells solves it in another way.
    tol : float, default 1e-4
        The relative accuracy of the eigenvalues. A solver that cannot meet it warns.
    affinity : {"gaussian", "precomputed"}, default "gaussian"
        "precomputed" fits to W itself, dense or sparse. `bandwidth` must then be the t of that W,
        which sets the scale of the eigenvalues and of the volume.
    kernel : str, callable or Kernel, default "gaussian"
        The profile η in η(|x - y| / √t): also "indicator", "epanechnikov" or a function; see
        `manifolds.Kernel`. Any but the Gaussian needs a bandwidth, and gives the papers' estimator
        with the scale that its moments ask. One that ends takes the sparse solver.
    dim : int, optional
        The dimension that all the views fill, on which the scale of such a kernel depends. By
        default it is estimated, with a warning if no manifold of up to four dimensions shows.
    augment : callable, optional
        `augment(X, rng)` gives one random view of each sample, with a NumPy generator. X then holds
        samples of any shape, such as images, and so do queries. It is passed as a copy, in floats.
    n_views : int, optional
        How many views `augment` makes of each sample; by default 8.
    random_state : int, Generator or None, default 0
        Seeds that generator. A fitted estimator gives the same result for the same array.
    verbose : bool, default False
        Show a progress bar on the standard error stream.

    Attributes
    ----------
    eigenvalues_ : ndarray (N + 1,)
        Estimates μ of those of -Δ, of which the first is 0. The papers' are
        4 (1 - eigenvalue of P) / t, or for another kernel 2 ∫η / σ in place of the 4.
    embedding_ : ndarray (m, N)
        The weighted eigenvectors v. Before weighting, Σ πᵢ vᵢ² = 1 for the stationary law π.
    stationary_ : ndarray (m,)
        That π: the weights, summing to 1, under which the modes are orthonormal.
    bandwidth_ : float
        The t that was used. Where each place has its own, the typical one.
    solver_ : str
        The solver that was used.
    dimension_ : int
        The dimension of the signal factor, estimated when it is read.

    Examples
    --------
    The unit circle has the eigenvalues 0, 1, 1, 4, 4, …

    >>> from manifolds import Circle
    >>> from manifolds.learning import DiffusionMaps
    >>> points = Circle().sample(1000, rng=0).views
    >>> DiffusionMaps(4).fit(points).eigenvalues_.round(2)
    array([0., 1., 1., 4., 4.])
    """

    # For a subclass whose own arguments leave these out.
    kernel: KernelLike = "gaussian"
    dim: int | None = None
    augment: Augment | None = None
    n_views: int | None = None
    verbose = False

    def __init__(
        self,
        n_components: int = 2,
        *,
        bandwidth: float | str = "auto",
        alpha: float = 1.0,
        diffusion_time: float = 0.0,
        self_loops: bool = True,
        debias: bool | str = "auto",
        solver: str = "auto",
        tol: float = 1e-4,
        affinity: str = "gaussian",
        kernel: KernelLike = "gaussian",
        dim: int | None = None,
        augment: Augment | None = None,
        n_views: int | None = None,
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.alpha = alpha
        self.diffusion_time = diffusion_time
        self.self_loops = self_loops
        self.debias = debias
        self.solver = solver
        self.tol = tol
        self.affinity = affinity
        self.kernel = kernel
        self.dim = dim
        self.augment = augment
        self.n_views = n_views
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        n_views: int | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Find the leading modes of the walk on the samples.

        Parameters
        ----------
        X : array (m, n, D) or (m, D), a list of m arrays (nᵢ, D), or W (m, m)
            The views of m samples, where points (m, D) count as one view each; or the weights, if
            they are precomputed. With `augment`, the samples themselves.
        y : ignored
            It is there for scikit-learn's pipelines.
        n_views : int, optional
            If a precomputed W is an `integrated_kernel` of several views, their number. The volume
            needs it.
        sample_weight : array (m,), optional
            The mass w of each row, in any unit: q = W w, and a step to row j is wⱼ times as likely.
            So integers act as repeated rows. A row of weight 0 takes no part, and is placed as by
            `transform`. Without the diagonal of W, unequal weights must be whole numbers. For α = 1
            our best estimate depends on no density, and so on no positive weight.

        Returns
        -------
        DiffusionMaps
            This estimator, fitted.

        Examples
        --------
        >>> from manifolds import get_manifold
        >>> from manifolds.learning import DiffusionMaps
        >>> views = get_manifold("flat-torus").sample(300, n_views=4, rng=0).views
        >>> DiffusionMaps(2, bandwidth=0.2).fit(views).eigenvalues_.round()
        array([0., 1., 1.])
        """
        self._check_parameters(n_views)
        named, maker = named_part(X, "X"), ViewMaker.of(self)
        with showing_progress(self.verbose, type(self).__name__):
            given = self._read(X, sample_weight, n_views, maker)
            fit = self._corrected_fit(given) if self._is_corrected else self._papers_fit(given)
        weighting, decay = given.weighting, np.exp(-self.diffusion_time * fit.eigenvalues)
        warn_of_fading(fit.eigenvalues[fit.pieces - 1 :], self.diffusion_time, fit.bandwidth)
        vectors = weighting.at_rows(fit.vectors)
        if given.unused is not None:
            vectors[weighting.unused] = fit.at(given.unused, "rows of weight 0")

        validate_data(self, named, skip_check_array=True, ensure_2d=False)  # for the names
        self.n_features_in_ = (
            len(vectors) if fit.views is None else maker.columns(fit.views.features)
        )
        self.bandwidth_, self.solver_ = fit.bandwidth, fit.solver
        self.eigenvalues_ = np.concatenate([[0.0], fit.eigenvalues])
        self.embedding_ = vectors * decay
        self.stationary_ = weighting.at_rows(fit.stationary) * weighting.shares
        self._fit: Fit = fit
        self._maker = maker
        self._decay, self._weighting, self._vectors = decay, weighting, vectors
        self._n_features_out = self.n_components
        return self

    def fit_transform(
        self,
        X: ArrayLike,
        y: object = None,
        *,
        n_views: int | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Array:
        """Fit, and give the coordinates of the samples.

        Parameters
        ----------
        X, y, n_views, sample_weight
            As in `fit`.

        Returns
        -------
        ndarray (m, N)
            A copy of `embedding_`.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> points = Circle().sample(500, rng=0).views
        >>> DiffusionMaps(2, bandwidth=0.05).fit_transform(points).shape
        (500, 2)
        """
        return self.fit(X, n_views=n_views, **_if_given(sample_weight)).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Place new samples.

        The papers' estimator takes Nyström's extension, v(x) = Σⱼ P(x, j) vⱼ / (eigenvalue of P).
        With `debias` the modes are interpolated between the nearest fitted samples.

        Parameters
        ----------
        X : array or list, as in `fit`
            With any numbers of views. If W was precomputed, the weights (m', m) to the fitted
            samples.

        Returns
        -------
        ndarray (m', N)
            Weighted as `embedding_`. On the training data it is `embedding_`, unless `self_loops`
            is False without `debias`: a query always has its weight to an equal sample.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> points = Circle().sample(500, rng=0).views
        >>> model = DiffusionMaps(4, bandwidth=0.05).fit(points)
        >>> model.transform([[1.0, 0.0], [0.0, 1.0]]).shape
        (2, 4)
        """
        check_is_fitted(self)
        return self._extended(X) * self._decay

    @property
    def dimension_(self) -> int:
        """The signal factor's dimension.

        Returns
        -------
        int
            The nearest whole number, with a warning if the measured one is far from it.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> points = Circle().sample(500, rng=0).views
        >>> DiffusionMaps(bandwidth=0.05).fit(points).dimension_
        1
        """
        check_is_fitted(self)
        if np.isnan(found := self._fit.dimension):
            raise AttributeError(
                "dimension_ needs the views, and some within reach of each other; pass dim instead"
            )
        whole = max(round(found), 1)
        if abs(found - whole) > 0.4:
            warn(f"the dimension measures {found:.2f} at bandwidth={self.bandwidth_:g}; pass dim")
        return whole

    def eigenfunctions(self, dim: int | None = None, *, volume: float | None = None) -> Array:
        """The modes at the samples, v / √volume: normalised in L², as DWW require.

        Parameters
        ----------
        dim : int, optional
            The dimension of the signal factor; by default `dimension_`.
        volume : float, optional
            With `debias`, by default that of the cells. Otherwise (πt)^(dim/2) · mean(sᵢ / qᵢ),
            where qᵢ is the mean weight of sample i to the others, and sᵢ that between its own
            distinct views. With unequal `sample_weight` both means are weighted, and qᵢ takes in
            sample i too. For a precomputed W that holds only if W is the Gaussian kernel, and there
            is a warning if W does not look like it.

        Returns
        -------
        ndarray (m, N + 1)
            A column for each of `eigenvalues_`, so the constant first.

        Examples
        --------
        The constant is 1 / √(2π) on the unit circle.

        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> points = Circle().sample(500, rng=0).views
        >>> model = DiffusionMaps(4, bandwidth=0.05).fit(points)
        >>> print(model.eigenfunctions()[0, 0].round(1))
        0.4
        """
        check_is_fitted(self)
        if volume is None:
            self._fit.check_volume()
            volume = self._fit.volume(self._given_or_found(dim))
        else:
            volume = check_positive("volume", volume)
        return np.column_stack([np.ones(len(self._vectors)), self._vectors]) / np.sqrt(volume)

    def heat_kernel(
        self,
        time: float,
        dim: int | None = None,
        *,
        n_modes: int | None = None,
        rows: ArrayLike | None = None,
        volume: float | None = None,
        X: ArrayLike | None = None,
        Y: ArrayLike | None = None,
    ) -> Array:
        """Σₖ exp(-μₖ time) φₖ(x) φₖ(y): equation (11) of Dunson, Wu and Wu.

        Parameters
        ----------
        time : float
            If it is too short for so few modes, a warning says about how many it needs.
        dim, volume : optional
            As in `eigenfunctions`.
        n_modes : int, optional
            The sum runs over so many of the first modes; by default all N + 1.
        rows : array of indices or a mask, optional
            The rows to compute; by default all.
        X, Y : array or list, optional
            New samples, as for `transform`: X for the rows and Y for the columns. Each is by
            default the fitted samples.

        Returns
        -------
        ndarray (rows, columns)
            The estimate of the heat kernel.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> points = Circle().sample(500, rng=0).views
        >>> model = DiffusionMaps(4, bandwidth=0.05).fit(points)
        >>> model.heat_kernel(1.0, rows=[0, 1]).shape
        (2, 500)
        >>> model.heat_kernel(1.0, X=[[1.0, 0.0]], Y=[[1.0, 0.0], [-1.0, 0.0]]).round(1)
        array([[0.3, 0. ]])
        """
        check_is_fitted(self)
        dim = self._given_or_found(dim)
        given = {} if volume is None else {"volume": volume}  # a subclass may take `dim` alone
        functions = self.eigenfunctions(dim, **given)
        ends = [functions if x is None else self._modes_at(x) * functions[0, 0] for x in (X, Y)]
        return heat_kernel_rows(self.eigenvalues_, ends[0], ends[1], time, dim, n_modes, rows)

    def eigenvalue_intervals(self, level: float = 0.95) -> Array:
        """An interval for each of the manifold's own eigenvalues, which counts noise and bias.

        They lie about our best estimate, and come from six more fits: five without a fifth of the
        samples each, and one with the boundary moved. So for the papers' estimator they need not
        contain `eigenvalues_`. Where the samples show no manifold, they run from 0 to infinity.

        Parameters
        ----------
        level : float, default 0.95
            The chance that one interval holds its eigenvalue, from 0.5 to 0.999. For α < 1 that
            eigenvalue is of the weighted operator.

        Returns
        -------
        ndarray (N + 1, 2)
            The lower and the upper end. The first row is 0, 0.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> model = DiffusionMaps(4).fit(Circle().sample(1000, rng=0).views)
        >>> low, high = model.eigenvalue_intervals()[3]
        >>> print(3.99 < low < 4 < high < 4.01)
        True
        """
        check_is_fitted(self)
        level = check_between("level", level, 0.5, 0.999)
        fit = self._fit
        if fit.views is None:
            raise ValueError(
                "the intervals need fits to parts of the sample, and so the views, not W"
            )
        if self._weighting.masses and self.alpha < 1:
            raise ValueError(
                "for alpha < 1 the intervals need the number of independent points, and unequal "
                "sample_weight does not say whether a row is one point or many; fit to new "
                "samples, or to resampled rows, and take the spread of eigenvalues_"
            )
        if isinstance(fit, CorrectedFit):
            estimate = fit.estimate
        else:
            estimate = self._best_estimate(fit.views, self._weighting, len(fit.eigenvalues), None)
        return np.vstack([np.zeros(2), intervals(estimate, level)])

    def laplacian(
        self, X: ArrayLike, values: ArrayLike, *, sample_weight: ArrayLike | None = None
    ) -> Array:
        """The graph Laplacian 4 (I - P) / t, applied to functions on the samples.

        It is the papers' operator, and needs no fit. With `debias` it has no diagonal. The
        automatic bandwidth is that of `debias=False`, since a value at one point needs a wide
        kernel.

        Parameters
        ----------
        X : array or list
            The samples, as for `fit`.
        values : array of shape (m,) or (m, k)
            Each function at those samples.
        sample_weight : array (m,), optional
            As in `fit`. A row of weight 0 has a step of the walk from it, but none to it.

        Returns
        -------
        ndarray
            Of the shape of `values`. It estimates -Δ, or for α < 1 the weighted operator.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds.learning import DiffusionMaps
        >>> angles = np.linspace(0, 2 * np.pi, 200, endpoint=False)
        >>> X = np.column_stack([np.cos(angles), np.sin(angles)])
        >>> print(DiffusionMaps(bandwidth=0.01).laplacian(X, np.cos(2 * angles))[0].round(1))
        4.0
        """
        self._check_parameters(None)
        given = self._read(X, sample_weight, None, ViewMaker.of(self))
        loops = self.self_loops and not self._is_corrected
        methods, normalisation = self._methods_for(given, loops), self._normalisation()
        factor = self._scale(given, methods).factor
        return apply_laplacian(
            methods, normalisation, loops, factor, values, given.weighting, given.unused
        )

    def diagnose(self) -> Diagnosis:
        """Look for signs that the fit describes the sample's accidents, and not its shape.

        With `debias` it takes the fits of `eigenvalue_intervals`. The papers' estimator is fitted
        at half and at twice the bandwidth instead, unless W was precomputed.

        Returns
        -------
        Diagnosis
            The pieces, the spikes, the coordinates that only repeat earlier ones, the dimension,
            how far the eigenvalues are settled, and what to try next. Print it, or call its `plot`.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import DiffusionMaps
        >>> print(DiffusionMaps().fit(Circle().sample(500, rng=0).views).diagnose())
        Pieces      1
        ...
        None of these signs speaks against the fit.
        """
        check_is_fitted(self)
        fit, weighting = self._fit, self._weighting
        signs: dict[str, Any] = {"dimension": fit.dimension}
        if isinstance(fit, PapersFit):
            t = fit.bandwidth
            # A row with a mass may be one point or any number, so its neighbours are unknown.
            if fit.views and not weighting.masses:
                signs["neighbours"] = fit.neighbours
            signs["bandwidths"] = t * np.array([0.5, 1, 2])
            signs["spectra"] = np.array(
                [self._refitted(t / 2), fit.eigenvalues, self._refitted(2 * t)]
            )
        else:
            signs["outliers"] = weighting.rows[fit.estimate.outliers]
            signs["intervals"] = intervals(fit.estimate, 0.95)
            signs["shows_manifold"] = isinstance(fit.estimate, OnCells)
        return diagnosis_of(fit.vectors, fit.stationary, weighting.rows, fit.pieces, **signs)

    def _refitted(self, t: float) -> Array:
        """The papers' eigenvalues after the first at another bandwidth, or NaN."""
        if views := self._fit.views:
            other = copy(self)
            other.bandwidth, other.n_components, other.debias = t, len(self._decay), False
            with suppress(ValueError), quietly():
                masses = _if_given(self._weighting.masses)
                return other.fit(views, **masses).eigenvalues_[1:]  # type: ignore[arg-type]
        return np.nan * self._decay

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = not self._precomputed
        tags.input_tags.pairwise = tags.input_tags.sparse = self._precomputed
        tags.input_tags.positive_only = self._precomputed
        return tags

    @property
    def _precomputed(self) -> bool:
        return self.affinity == "precomputed"

    @property
    def _is_corrected(self) -> bool:
        return self.bandwidth == "auto" if self.debias == "auto" else bool(self.debias)

    def _extended(self, X: ArrayLike | Views) -> Array:
        """The unweighted eigenvectors at new samples."""
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        if self._fit.views is None:
            return self._fit.at(X, "queries")
        return self._placed(self._maker.for_query(X, self, self._fit.views.features))

    def _placed(self, queries: Views) -> Array:
        return self._fit.at(queries, "queries")

    def _modes_at(self, X: ArrayLike | Views) -> Array:
        """The same after the constant 1."""
        return np.pad(self._extended(X), ((0, 0), (1, 0)), constant_values=1)

    def _given_or_found(self, dim: int | None) -> int:
        if dim is None and self._fit.views is None:
            raise ValueError("a precomputed W does not show its dimension; pass dim")
        return self.dimension_ if dim is None else check_count("dim", dim)

    def _corrected_fit(self, given: _Input) -> CorrectedFit:
        if given.views is None:
            raise ValueError("debias=True needs the places of the points, and so the views, not W")
        t = None if isinstance(self.bandwidth, str) else float(self.bandwidth)
        estimate = self._best_estimate(given.views, given.weighting, self.n_components, t)
        estimate.warn_of_doubts()
        is_dense = self.solver == "dense" and isinstance(estimate, OnCells)
        solver = "dense" if is_dense else "sparse"
        return CorrectedFit(estimate, given.views, t or estimate.bandwidth, solver)

    def _best_estimate(
        self, views: Views, weighting: Weighting, count: int, t: float | None
    ) -> Estimate:
        settings = ModeSettings(count, self.alpha, self.solver == "dense", self.tol)
        return best_estimate(
            views, weighting.masses.values if weighting.masses else 1.0, t, settings
        )

    def _papers_fit(self, given: _Input) -> PapersFit:
        methods = self._methods_for(given, self.self_loops)
        settings = SolveSettings(
            self.n_components,
            self._normalisation(),
            self.self_loops,
            not self.self_loops and "self_loops" in self.get_params(),
            self.tol,
            given.weighting,
            self._scale(given, methods),
        )
        return PapersFit(solve(methods, settings), settings, given.views, given.signs)

    def _scale(self, given: _Input, methods: list[Method]) -> Scale:
        kernel, t = as_kernel(self.kernel), methods[0].kernel.bandwidth
        if kernel.factorises or given.views is None:
            return Scale(kernel, t)
        step = np.sqrt(t * kernel.moment(1, 2) / kernel.moment(1))
        # On a line, the indicator ends at √3 times its typical step.
        return Scale(kernel, t, filled_dimension(given.views.points, np.sqrt(3) * step, self.dim))

    def _normalisation(self) -> Normalisation:
        return ByDensity(self.alpha)

    def _methods(self, views: Views) -> list[Method]:
        """The kernels to try in turn, each with its solver."""
        if not (kernel := as_kernel(self.kernel)).factorises:
            return profiled_methods(views, float(self.bandwidth), kernel, self.solver)
        t = self.bandwidth
        t = choose_bandwidth(views, self.alpha, self.n_components) if isinstance(t, str) else t
        return gaussian_methods(views, float(t), self.solver, self.tol)

    def _methods_for(self, given: _Input, has_loops: bool) -> list[Method]:
        if given.views is None:
            assert given.method
            return [given.method]
        methods = self._methods(given.views)
        if masses := given.weighting.masses:
            methods = for_masses(methods, masses, has_loops)
            if self.bandwidth == "auto":
                warn_of_masses(given.views, masses, methods[0].kernel.bandwidth)
        return methods

    def _read(
        self, X: ArrayLike, sample_weight: ArrayLike | None, n_views: int | None, maker: ViewMaker
    ) -> _Input:
        if self._precomputed:
            return self._read_precomputed(X, sample_weight, n_views)
        given = maker.for_fit(X, "X")
        weighting = Weighting.of(sample_weight, len(given), given)
        views = given.take(weighting.rows)  # a copy
        check_layout(views)
        check_components(self.n_components, m := len(views))
        if self.solver == "dense":
            check_size(m, m)
        if views.all_equal():
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        unused = given.take(weighting.unused) if len(weighting.unused) else None
        return _Input(weighting, unused, views)

    def _read_precomputed(
        self, X: ArrayLike, sample_weight: ArrayLike | None, n_views: int | None
    ) -> _Input:
        weights = as_weights(X)  # first, as the advice below is wrong for distances
        if self.bandwidth == "auto":
            raise ValueError(
                "with affinity='precomputed', give bandwidth=t, as in exp(-|x - y|² / t). If W has "
                "none, bandwidth=4 makes the eigenvalues those of I - P"
            )
        weighting = Weighting.of(sample_weight, weights.shape[0], None)
        check_components(self.n_components, len(rows := weighting.rows))
        method = precomputed_method(X, weights, float(self.bandwidth), self.solver, n_views, rows)
        unused = weights[weighting.unused] if len(weighting.unused) else None
        signs = KernelSigns.of(among(weights, rows), n_views, weighting.masses)
        return _Input(weighting, unused, method=method, signs=signs)

    def _check_parameters(self, n_views: int | None) -> None:
        check_count("n_components", self.n_components)
        check_choice("affinity", self.affinity, ("gaussian", "precomputed"))
        if isinstance(self.bandwidth, str):
            if self.bandwidth != "auto":
                raise ValueError(f"bandwidth must be 'auto' or a number, got {self.bandwidth!r}")
        else:
            check_positive("bandwidth", self.bandwidth)
        check_between("alpha", self.alpha, 0, 1)
        check_between("diffusion_time", self.diffusion_time, 0)
        check_between("tol", self.tol, 1e-10, 1)
        check_choice("solver", self.solver, SOLVERS)
        if not isinstance(self.self_loops, bool | np.bool_):
            raise ValueError(f"self_loops must be True or False, got {self.self_loops!r}")
        if not isinstance(self.debias, bool | np.bool_) and str(self.debias) != "auto":
            raise ValueError(f"debias must be True or False, or 'auto', got {self.debias!r}")
        if not (kernel := as_kernel(self.kernel)).factorises:
            self._refuse_what_needs_the_gaussian(kernel.name)
        if self.augment is not None and self._precomputed:
            raise ValueError(
                "augment needs the samples, and a precomputed W has only their weights"
            )
        if n_views is not None and check_count("n_views", n_views) and not self._precomputed:
            raise ValueError(
                "in fit, n_views goes with affinity='precomputed'; X itself has the views. For "
                "those of augment, give it to the estimator"
            )

    def _refuse_what_needs_the_gaussian(self, name: str) -> None:
        for is_asked, what, remedy in (
            (self.bandwidth == "auto", "the automatic bandwidth", "give a bandwidth"),
            (self._is_corrected, "debias=True", "leave that out"),
            (self.solver == "low-rank", "solver='low-rank'", "use another solver"),
            (self._precomputed, "the scale of a precomputed W", "give the points"),
        ):
            if is_asked:
                raise ValueError(
                    f"{what} rests on the Gaussian, and does not go with the kernel {name}; "
                    f"{remedy}"
                )


def _if_given(sample_weight: object) -> dict[str, Any]:
    """As a keyword. A subclass whose `fit` takes no weights still serves where there are none."""
    return {} if sample_weight is None else {"sample_weight": sample_weight}
