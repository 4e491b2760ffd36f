"""Wang's Algorithms 1 and S1 (arXiv 2211.00460), as scikit-learn transformers."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from manifolds._common import (
    MAX_SAMPLES,
    Array,
    check_between,
    check_choice,
    check_count,
    check_positive,
    warn,
)
from manifolds.learning._bandwidth import choose_bandwidth
from manifolds.learning._fitting import Task, of_views, of_weights
from manifolds.learning._given_weights import KernelSigns, as_weights, flatness
from manifolds.learning._graphs import SOLVERS
from manifolds.learning._health import warn_of_fading, warn_of_spectrum, warn_of_truncation
from manifolds.learning._kernel import check_size
from manifolds.learning._pieces import count_pieces
from manifolds.learning._solver import CUT
from manifolds.learning._views import Views, as_views, named_part
from manifolds.learning._volume import dimension
from manifolds.learning._weights import Weights


class DiffusionMaps(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Eigenpairs of P, the row-normalised W / (q qᵀ)^α, for the integrated kernel W and q = W 1.

    This is Wang's Algorithm S1 and, with one view, the estimator of Dunson, Wu and Wu.

    Parameters
    ----------
    n_components : the number N of coordinates, the constant not counted.
    bandwidth : t in exp(-|x - y|² / t), or "auto" for that at which the N eigenvalues seem to
        err least.
    alpha : from 0 to 1; only 1 removes the sampling density from the limit.
    diffusion_time : coordinate k is weighted by exp(-diffusion_time · μₖ). It is a time, in the
        squared units of X; one step of the walk takes t / 4.
    self_loops : False drops the diagonal of W, which drags eigenvalues down at small t.
    debias : drop the diagonal, take μ = -4 log(eigenvalue of P) / t, and extrapolate the modes and
        the volume from t and 2t to 0.
    solver : "dense" holds W and is exact. "sparse" suits a narrow kernel and "low-rank" a wide one.
        "auto" picks by estimated time and memory, and moves on if one misses `tol`.
    tol : the relative accuracy of the eigenvalues. A solver that cannot meet it warns.
    affinity : "gaussian", or "precomputed" to fit to W itself, dense or sparse. `bandwidth` must
        then be the t of that W, which sets the scale of the eigenvalues and of the volume.

    Attributes
    ----------
    eigenvalues_ : (N + 1,), μ = 4 (1 - eigenvalue of P) / t, which estimates -Δ; 0 first.
    embedding_ : (m, N), the weighted eigenvectors v. Σ πᵢ vᵢ² = 1 for P's stationary π.
    bandwidth_, solver_ : those that were used.
    dimension_ : d_s, estimated when it is read.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        bandwidth: float | str = "auto",
        alpha: float = 1.0,
        diffusion_time: float = 0.0,
        self_loops: bool = True,
        debias: bool = False,
        solver: str = "auto",
        tol: float = 1e-4,
        affinity: str = "gaussian",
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

    def fit(self, X: ArrayLike, y: object = None, *, n_views: int | None = None) -> Self:
        """Fit to views (m, n, D), to points (m, D) as one view each, to a list of m arrays (nᵢ, D),
        or to a precomputed W.

        If that W is an `integrated_kernel` of several views, its volume needs their `n_views`.
        """
        self._check_parameters()
        if n_views is not None and check_count("n_views", n_views) and not self._precomputed:
            raise ValueError("n_views goes with affinity='precomputed'; X itself has the views")
        named = named_part(X, "X")
        if self._precomputed:
            views, weights = None, self._given_weights(X)
            signs: KernelSigns | None = KernelSigns.of(weights, n_views)
            self._flattest = float(flatness(weights, is_fitted=True).max())
            task, self._unit = self._task(float(self.bandwidth)), float(weights.max())
            counts = None if n_views is None else np.full(weights.shape[0], n_views)
            modes = of_weights(weights, self._unit, counts, task)
        else:
            views, signs = as_views(X, "X").take(slice(None)), None  # a copy
            task, self._unit = self._task(self._bandwidth(views)), 1.0
            modes = of_views(views, task, self.solver)

        validate_data(self, named, skip_check_array=True, ensure_2d=False)  # for the names
        self.n_features_in_ = len(modes.vectors) if views is None else views.features
        self.bandwidth_, self.eigenvalues_ = task.t, np.concatenate([[0.0], modes.eigenvalues])
        decay = np.exp(-self.diffusion_time * modes.eigenvalues)
        self.embedding_ = modes.vectors * decay
        self._modes, self._views, self._n_features_out = modes, views, task.count
        self.solver_, self._resolution = modes.method.solver, task.resolution
        self._sums = modes.sums(views, decay)
        self._dimension: float | None = None
        self._signs = signs

        def pieces() -> int:  # W is built again, since a solver may overwrite it
            again = as_weights(X) if views is None else modes.method.weights(views, task.t)
            return count_pieces(again, max(CUT, task.resolution) * self._unit)

        warn_of_spectrum(modes.of_walk, task.t, task.resolution, pieces)
        joined = 1 - modes.of_walk >= task.resolution
        warn_of_fading(modes.eigenvalues[joined], self.diffusion_time, task.t)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None, *, n_views: int | None = None) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X, n_views=n_views).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Nyström's extension, v(x) = Σⱼ P(x, j) vⱼ / (eigenvalue of P), weighted as `embedding_`.

        X is as for `fit`, with any numbers of views; if W was precomputed, it is the weights
        (m', m). On the training data it returns `embedding_`, unless `self_loops` is False without
        `debias`: a query always has its weight to an equal sample.
        """
        check_is_fitted(self)
        sums = self._sums_from(X)
        out = np.divide(sums[:, 2:], sums[:, 1:2], out=0 * sums[:, 2:], where=sums[:, 1:2] > 0)
        if outside := int(np.sum(sums[:, 0] < self._resolution * self._unit)):
            warn(
                f"{outside} of {len(out)} queries lie outside the data at bandwidth="
                f"{self.bandwidth_:g}; their coordinates mean nothing, and are 0 where no weight "
                "reaches them"
            )
        return out

    @property
    def dimension_(self) -> int:
        """d_s, from how the kernel's mass grows with t. It warns if that is far from whole."""
        check_is_fitted(self)
        if self._dimension is None:
            self._dimension = dimension(self._views, self.bandwidth_) if self._views else np.nan
        if np.isnan(found := self._dimension):
            raise AttributeError(
                "dimension_ needs the views, and some within reach of each other; pass dim instead"
            )
        whole = max(round(found), 1)
        if abs(found - whole) > 0.4:
            warn(f"the dimension measures {found:.2f} at bandwidth={self.bandwidth_:g}; pass dim")
        return whole

    def eigenfunctions(self, dim: int | None = None, *, volume: float | None = None) -> Array:
        """v / √volume, (m, N + 1) with the constant first: normalised in L² as DWW require.

        `dim` is d_s, by default `dimension_`. Unless it is given, the `volume` is (πt)^(dim/2) ·
        mean(sᵢ / qᵢ), where qᵢ is the mean weight of sample i to the others, and sᵢ that between
        its own distinct views. For a precomputed W that holds only if W is the Gaussian kernel,
        and there is a warning if W does not look like it.
        """
        check_is_fitted(self)
        vectors = self._modes.vectors
        volume = self._volume(dim) if volume is None else check_positive("volume", volume)
        return np.column_stack([np.ones(len(vectors)), vectors]) / np.sqrt(volume)

    def heat_kernel(
        self,
        time: float,
        dim: int | None = None,
        *,
        n_modes: int | None = None,
        rows: ArrayLike | None = None,
        volume: float | None = None,
    ) -> Array:
        """Σₖ exp(-μₖ time) φₖ φₖᵀ, (m, m): equation (11) of Dunson, Wu and Wu.

        The sum runs over the first `n_modes` of `eigenfunctions(dim, volume=volume)`, by default
        all N + 1. If the time is too short for so few, a warning says about how many it needs.
        `rows`, as indices or a mask, selects rows of the result.
        """
        check_is_fitted(self)
        dim = self._given_or_found(dim)
        given = {} if volume is None else {"volume": volume}  # a subclass may take `dim` alone
        functions = self.eigenfunctions(dim, **given)
        if n_modes is not None:
            check_between("n_modes", check_count("n_modes", n_modes), 1, functions.shape[1])
        functions = functions[:, :n_modes]
        decay = np.exp(-check_positive("time", time) * self.eigenvalues_[:n_modes])
        chosen = functions if rows is None else functions[_indices(rows, len(functions))]
        if (entries := len(chosen) * len(functions)) > MAX_SAMPLES**2:
            raise ValueError(
                f"{len(chosen):,} rows of the heat kernel need {8e-9 * entries:,.1f} GB; choose at "
                f"most {MAX_SAMPLES**2 // len(functions):,} with rows="
            )
        warn_of_truncation(self.eigenvalues_, len(decay), time, dim)
        return (chosen * decay) @ functions.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = not self._precomputed
        tags.input_tags.pairwise = tags.input_tags.sparse = self._precomputed
        tags.input_tags.positive_only = self._precomputed
        return tags

    @property
    def _precomputed(self) -> bool:
        return self.affinity == "precomputed"

    def _given_or_found(self, dim: int | None) -> int:
        if dim is None and self._views is None:
            raise ValueError("a precomputed W does not show its dimension; pass dim")
        return self.dimension_ if dim is None else check_count("dim", dim)

    def _volume(self, dim: int | None) -> float:
        modes = self._modes
        if np.isnan(modes.mass.ratio):
            raise ValueError(
                "the diagonal of W varies, as for several views, so the volume needs their number: "
                "call fit(W, n_views=n)"
            )
        if modes.mass.ratio < self._resolution:
            if self._signs and self._signs.doubt_of_scale:
                raise ValueError(f"{self._signs.doubt(1)}; pass volume=")
            raise ValueError(
                f"the volume cannot be estimated: at bandwidth={self.bandwidth_:g} no sample has "
                "two views in reach of each other; use more views or a larger bandwidth"
            )
        dim = self._given_or_found(dim)
        if self._signs and (doubt := self._signs.doubt(dim)):
            warn(
                f"the volume, {modes.volume(dim):.4g}, may be far off: {doubt}. Pass volume=, or "
                "the Gaussian kernel unscaled and with its diagonal; self_loops=False drops that"
            )
        elif modes.mass.largest_share > 0.2 + 10 / len(modes.vectors):
            warn(
                f"one isolated sample gives {modes.mass.largest_share:.0%} of the volume at "
                f"bandwidth={self.bandwidth_:g}; remove it, or use a larger one or debias=True"
            )
        return modes.volume(dim)

    def _task(self, t: float) -> Task:
        return Task(t, self.n_components, self.alpha, self.self_loops, self.debias, self.tol)

    def _bandwidth(self, views: Views) -> float:
        self._check_samples(m := len(views))
        if self.solver == "dense":
            check_size(m, m)
        if views.all_equal():
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        if not isinstance(self.bandwidth, str):
            return float(self.bandwidth)
        kind = "debiased" if self.debias else "looped" if self.self_loops else "plain"
        return choose_bandwidth(views, self.alpha, self.n_components, kind)

    def _given_weights(self, X: ArrayLike) -> Weights:
        weights = as_weights(X)  # first, as the advice below is wrong for distances
        if self.bandwidth == "auto":
            raise ValueError(
                "with affinity='precomputed', give bandwidth=t, as in exp(-|x - y|² / t). If W has "
                "none, bandwidth=4 makes the eigenvalues those of I - P"
            )
        if self.debias:
            raise ValueError("debias=True needs the kernel at 2t too, and so the views, not W")
        if self.solver == "low-rank":
            raise ValueError("solver='low-rank' needs the views, not W")
        self._check_samples(weights.shape[0])
        if self.solver == "dense" and sparse.issparse(weights):
            check_size(*weights.shape)
            return weights.toarray()
        return sparse.csr_array(weights) if self.solver == "sparse" else weights

    def _sums_from(self, X: ArrayLike) -> Array:
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        if self._views is None:
            weights = as_weights(X, self.n_features_in_)
            if np.median(flatness(weights)) > 3 * self._flattest:
                warn("these rows are far flatter than any of the fitted W; are they distances?")
            return weights @ self._sums.loads
        views = as_views(X, "X")
        if views.features != self.n_features_in_:
            raise ValueError(
                f"X has {views.features} features, but {type(self).__name__} "
                f"is expecting {self.n_features_in_} features as input"
            )
        return self._sums(views)

    def _check_samples(self, m: int) -> None:
        if self.n_components >= m:
            raise ValueError(
                f"n_components={self.n_components} must be less than the number of samples, "
                f"m={m} (n_samples={m})"
            )

    def _check_parameters(self) -> None:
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
        for name in ("self_loops", "debias"):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise ValueError(f"{name} must be True or False, got {value!r}")


class LaplacianEigenmaps(DiffusionMaps):
    """Wang's Algorithm 1, (D - W) v = λ D v: `DiffusionMaps` with α and the diffusion time at 0."""

    alpha = 0.0
    diffusion_time = 0.0

    def __init__(
        self,
        n_components: int = 2,
        *,
        bandwidth: float | str = "auto",
        self_loops: bool = True,
        debias: bool = False,
        solver: str = "auto",
        tol: float = 1e-4,
        affinity: str = "gaussian",
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.self_loops = self_loops
        self.debias = debias
        self.solver = solver
        self.tol = tol
        self.affinity = affinity


def _indices(rows: ArrayLike, m: int) -> np.ndarray:
    try:
        return np.arange(m)[rows].reshape(-1)  # type: ignore[index]
    except IndexError as error:
        raise ValueError(f"rows must be indices or a mask of the {m} samples: {error}") from None
