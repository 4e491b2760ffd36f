"""Wang's Algorithms 1 and S1 (arXiv 2211.00460), as scikit-learn transformers."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from manifolds._common import (
    Array,
    ManifoldWarning,
    check_between,
    check_choice,
    check_count,
    check_positive,
)
from manifolds.learning.bandwidth import neighbour_bandwidth
from manifolds.learning.kernel import check_size, integrated_kernel
from manifolds.learning.solver import walk_eigenpairs
from manifolds.learning.views import as_views

_EPS = float(np.finfo(float).eps)
_BLOCK = 2048  # queries whose kernel rows are held at once


class DiffusionMaps(TransformerMixin, BaseEstimator):
    """Eigenpairs of P, the row-normalised W / (q qᵀ)^α, for the integrated kernel W and q = W 1.

    This is Wang's Algorithm S1 and, with one view, the estimator of Dunson, Wu and Wu.

    Parameters
    ----------
    n_components : the number N of coordinates, the constant not counted.
    bandwidth : t in exp(-|x - y|² / t), or "auto" to take it from distances to neighbours.
    alpha : from 0 to 1; only 1 removes the sampling density from the limit.
    diffusion_time : coordinate k is weighted by exp(-diffusion_time · μₖ).
    self_loops : False drops the diagonal of W, which drags eigenvalues down at small t.
    solver : "auto" or "dense". Both hold W, and solve to rounding error.
    tol : the relative accuracy wanted. A mode that rounding leaves less accurate is reported.

    Attributes
    ----------
    eigenvalues_ : (N + 1,), μ = 4 (1 - eigenvalue of P) / t, which estimates -Δ; 0 first.
    embedding_ : (m, N), the weighted eigenvectors v. Σ πᵢ vᵢ² = 1 for P's stationary π.
    bandwidth_ : the t that was used.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        bandwidth: float | str = "auto",
        alpha: float = 1.0,
        diffusion_time: float = 0.0,
        self_loops: bool = True,
        solver: str = "auto",
        tol: float = 1e-4,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.alpha = alpha
        self.diffusion_time = diffusion_time
        self.self_loops = self_loops
        self.solver = solver
        self.tol = tol

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit to views (m, n, D), or to points (m, D) as one view each."""
        views = as_views(X, "X")
        self._check_parameters(views)
        m, n, _ = views.shape
        t = neighbour_bandwidth(views) if self.bandwidth == "auto" else float(self.bandwidth)
        weights = integrated_kernel(views, t)
        own = weights.diagonal().copy()
        np.fill_diagonal(weights, 0.0)
        to_others = weights.sum(axis=1)  # summed without the diagonal, which could swamp it
        self._check_graph(to_others, t)
        if self.self_loops:
            np.fill_diagonal(weights, own)
        balance = (to_others + weights.diagonal()) ** -float(self.alpha)
        walk, vectors = walk_eigenpairs(weights, balance, self.n_components)

        self.bandwidth_ = t
        self.n_features_in_ = views.shape[2]
        self.eigenvalues_ = np.concatenate([[0.0], 4 * (1 - walk) / t])
        self.embedding_ = vectors * np.exp(-self.diffusion_time * self.eigenvalues_[1:])
        self._views, self._balance, self._vectors = views.copy(), balance, vectors
        resolved = np.abs(walk) > self._resolution
        self._extension = np.divide(self.embedding_, walk, out=0 * vectors, where=resolved)
        between_views = np.maximum(n * own - 1, 0) / (n - 1) if n > 1 else own
        linked = to_others > self._resolution
        self._volume_ratio = float(np.mean(between_views[linked] * (m - 1) / to_others[linked]))
        self._warn_of_spectrum(walk)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Nyström's extension, v(x) = Σⱼ P(x, j) vⱼ / (eigenvalue of P), weighted as `embedding_`.

        X is (m', n', D) for any n', or (m', D). On the training data it returns `embedding_`,
        unless `self_loops` is False: a query always has its weight to an equal sample.
        """
        check_is_fitted(self)
        views = as_views(X, "X")
        if views.shape[2] != self.n_features_in_:
            raise ValueError(
                f"X has {views.shape[2]} features, but {type(self).__name__} "
                f"is expecting {self.n_features_in_} features as input"
            )
        out = np.zeros((len(views), self._extension.shape[1]))
        outside = 0
        for start in range(0, len(views), _BLOCK):
            block = slice(start, start + _BLOCK)
            weights = integrated_kernel(views[block], self.bandwidth_, others=self._views)
            outside += int(np.sum(weights.sum(axis=1) < self._resolution))
            weights *= self._balance
            total = weights.sum(axis=1, keepdims=True)
            np.divide(weights @ self._extension, total, out=out[block], where=total > 0)
        if outside:
            _warn(
                f"{outside} of {len(views)} queries lie outside the data at bandwidth="
                f"{self.bandwidth_:g}; their coordinates mean nothing, and are 0 where no weight "
                "reaches them"
            )
        return out

    def eigenfunctions(self, dim: int) -> Array:
        """v / √volume, (m, N + 1) with the constant first: normalised in L² as DWW require.

        `dim` is d_s. The volume is (πt)^(dim/2) · mean(sᵢ / qᵢ), where qᵢ is the mean weight of
        sample i to the others, and sᵢ that between its own distinct views (1 for one view).
        """
        check_is_fitted(self)
        volume = (np.pi * self.bandwidth_) ** (check_count("dim", dim) / 2) * self._volume_ratio
        if self._volume_ratio < self._resolution:
            raise ValueError(
                f"the volume cannot be estimated: at bandwidth={self.bandwidth_:g} no sample has "
                "two views in reach of each other; use more views or a larger bandwidth"
            )
        return np.column_stack([np.ones(len(self._vectors)), self._vectors]) / np.sqrt(volume)

    def heat_kernel(
        self, time: float, dim: int, *, n_modes: int | None = None, rows: ArrayLike | None = None
    ) -> Array:
        """Σₖ exp(-μₖ time) φₖ φₖᵀ, (m, m): equation (11) of Dunson, Wu and Wu.

        The sum runs over the first `n_modes` of `eigenfunctions(dim)`, by default all N + 1.
        `rows`, as indices or a mask, selects rows of the result.
        """
        functions = self.eigenfunctions(dim)
        if n_modes is not None:
            check_between("n_modes", check_count("n_modes", n_modes), 1, functions.shape[1])
        functions = functions[:, :n_modes]
        decay = np.exp(-check_positive("time", time) * self.eigenvalues_[:n_modes])
        chosen = functions if rows is None else functions[_indices(rows, len(functions))]
        return (chosen * decay) @ functions.T

    @property
    def _resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * _EPS / self.tol

    def _check_parameters(self, views: Array) -> None:
        m = len(views)
        if check_count("n_components", self.n_components) >= m:
            raise ValueError(
                f"n_components={self.n_components} must be less than the number of samples, "
                f"m={m} (n_samples={m})"
            )
        check_size(m, m)
        if isinstance(self.bandwidth, str):
            if self.bandwidth != "auto":
                raise ValueError(f"bandwidth must be 'auto' or a number, got {self.bandwidth!r}")
        else:
            check_positive("bandwidth", self.bandwidth)
        check_between("alpha", self.alpha, 0, 1)
        check_between("diffusion_time", self.diffusion_time, 0)
        check_between("tol", self.tol, 1e-10, 1)
        check_choice("solver", self.solver, ("auto", "dense"))
        if not isinstance(self.self_loops, bool | np.bool_):
            raise ValueError(f"self_loops must be True or False, got {self.self_loops!r}")
        if np.all(views == views[0]):
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")

    def _check_graph(self, to_others: Array, t: float) -> None:
        m = len(to_others)
        if to_others.min() > (m - 1) * (1 - self._resolution):
            raise ValueError(f"the kernel is flat at bandwidth={t:g}; use a smaller one")
        if np.median(to_others) < self._resolution:
            raise ValueError(
                f"bandwidth={t:g} connects nothing to most of the {m} samples; use a larger one"
            )
        if not self.self_loops and (isolated := np.sum(to_others < self._resolution)):
            raise ValueError(
                f"bandwidth={t:g} leaves {isolated} of {m} samples with no neighbour; "
                "use a larger one, or self_loops=True"
            )

    def _warn_of_spectrum(self, walk: Array) -> None:
        if cuts := int(np.sum(1 - walk < self._resolution)):
            _warn(
                f"the graph falls into {'at least ' * (cuts == len(walk))}{cuts + 1} components at "
                f"bandwidth={self.bandwidth_:g}; use a larger one, or fit each component alone"
            )
        if lost := int(np.sum(walk < self._resolution)):
            _warn(
                f"the last {lost} of {len(walk)} modes are not resolved at bandwidth="
                f"{self.bandwidth_:g}: their eigenvalue of P is negative or lost in rounding; "
                "use fewer components or a smaller bandwidth"
            )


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
        solver: str = "auto",
        tol: float = 1e-4,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.self_loops = self_loops
        self.solver = solver
        self.tol = tol


def _indices(rows: ArrayLike, m: int) -> np.ndarray:
    try:
        return np.arange(m)[rows].reshape(-1)  # type: ignore[index]
    except IndexError as error:
        raise ValueError(f"rows must be indices or a mask of the {m} samples: {error}") from None


def _warn(message: str) -> None:
    warnings.warn(message, ManifoldWarning, stacklevel=4)
