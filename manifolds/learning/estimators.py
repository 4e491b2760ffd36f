"""Wang's Algorithms 1 and S1 (arXiv 2211.00460), as scikit-learn transformers."""

import warnings
from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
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
from manifolds.learning.weights import Weights, as_weights, with_diagonal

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
    affinity : "gaussian", or "precomputed" to fit to W itself, dense or sparse. `bandwidth` must
        then be the t of that W, which sets the scale of the eigenvalues and of the volume.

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
        affinity: str = "gaussian",
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.alpha = alpha
        self.diffusion_time = diffusion_time
        self.self_loops = self_loops
        self.solver = solver
        self.tol = tol
        self.affinity = affinity

    def fit(self, X: ArrayLike, y: object = None, *, n_views: int | None = None) -> Self:
        """Fit to views (m, n, D), to points (m, D) as one view each, or to a precomputed W.

        If that W is an `integrated_kernel` of several views, its volume needs their `n_views`.
        """
        self._check_parameters()
        if n_views is not None and check_count("n_views", n_views) and not self._precomputed:
            raise ValueError("n_views goes with affinity='precomputed'; X itself has the views")
        views = None if self._precomputed else as_views(X, "X")
        weights, t = self._given_weights(X) if views is None else self._weights(views)
        m, own = weights.shape[0], weights.diagonal().copy()
        unit = float(weights.max()) if views is None else 1.0  # what a full weight is
        weights = with_diagonal(weights, 0 * own)
        to_others = weights.sum(axis=1)  # summed without the diagonal, which could swamp it
        if self.self_loops:
            weights = with_diagonal(weights, own)
        self._check_graph(to_others / unit, weights.diagonal() / unit, t)
        balance = (to_others + weights.diagonal()) ** -float(self.alpha)
        walk, vectors = walk_eigenpairs(weights, balance, self.n_components)

        self.bandwidth_ = t
        self.n_features_in_ = m if views is None else views.shape[2]
        self._views, self._unit = None if views is None else views.copy(), unit
        self.eigenvalues_ = np.concatenate([[0.0], 4 * (1 - walk) / t])
        self.embedding_ = vectors * np.exp(-self.diffusion_time * self.eigenvalues_[1:])
        self._balance, self._vectors = balance, vectors
        resolved = np.abs(walk) > self._resolution
        self._extension = np.divide(self.embedding_, walk, out=0 * vectors, where=resolved)
        linked = to_others > self._resolution * self._unit
        between_views = _between_views(own, n_views if views is None else views.shape[1])[linked]
        self._volume_ratio = float(np.mean(between_views * (m - 1) / to_others[linked]))
        self._warn_of_spectrum(walk)
        return self

    def fit_transform(self, X: ArrayLike, y: object = None, *, n_views: int | None = None) -> Array:
        """Fit, and return `embedding_`."""
        return self.fit(X, n_views=n_views).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Nyström's extension, v(x) = Σⱼ P(x, j) vⱼ / (eigenvalue of P), weighted as `embedding_`.

        X is (m', n', D) for any n', or (m', D); if W was precomputed, it is the weights (m', m).
        On the training data it returns `embedding_`, unless `self_loops` is False: a query always
        has its weight to an equal sample.
        """
        check_is_fitted(self)
        parts, outside = [], 0
        for weights in self._weights_to_samples(X):
            outside += int(np.sum(weights.sum(axis=1) < self._resolution * self._unit))
            total = (weights @ self._balance)[:, None]
            steps = weights @ (self._balance[:, None] * self._extension)
            parts.append(np.divide(steps, total, out=0 * steps, where=total > 0))
        out = np.concatenate(parts)
        if outside:
            _warn(
                f"{outside} of {len(out)} queries lie outside the data at bandwidth="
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
        if np.isnan(self._volume_ratio):
            raise ValueError(
                "the diagonal of W varies, as for several views, so the volume needs their number: "
                "call fit(W, n_views=n)"
            )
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

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = self._precomputed
        return tags

    @property
    def _precomputed(self) -> bool:
        return self.affinity == "precomputed"

    @property
    def _resolution(self) -> float:
        """The least number that keeps `tol` relative accuracy beside a weight of 1."""
        return 10 * _EPS / self.tol

    def _weights(self, views: Array) -> tuple[Weights, float]:
        m = len(views)
        self._check_samples(m)
        check_size(m, m)
        if np.all(views == views[0]):
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        t = neighbour_bandwidth(views) if self.bandwidth == "auto" else float(self.bandwidth)
        return integrated_kernel(views, t), t

    def _given_weights(self, X: ArrayLike) -> tuple[Weights, float]:
        if self.bandwidth == "auto":
            raise ValueError(
                "with affinity='precomputed', give bandwidth=t, as in exp(-|x - y|² / t). If W has "
                "none, bandwidth=4 makes the eigenvalues those of I - P"
            )
        weights = as_weights(X)
        self._check_samples(weights.shape[0])
        return weights, float(self.bandwidth)

    def _weights_to_samples(self, X: ArrayLike) -> Iterator[Weights]:
        if self._views is None:
            yield as_weights(X, self.n_features_in_)
            return
        views = as_views(X, "X")
        if views.shape[2] != self.n_features_in_:
            raise ValueError(
                f"X has {views.shape[2]} features, but {type(self).__name__} "
                f"is expecting {self.n_features_in_} features as input"
            )
        for start in range(0, len(views), _BLOCK):
            block = views[start : start + _BLOCK]
            yield integrated_kernel(block, self.bandwidth_, others=self._views)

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
        check_choice("solver", self.solver, ("auto", "dense"))
        if not isinstance(self.self_loops, bool | np.bool_):
            raise ValueError(f"self_loops must be True or False, got {self.self_loops!r}")

    def _check_graph(self, to_others: Array, own: Array, t: float) -> None:
        m = len(to_others)
        if to_others.min() > (m - 1) * (1 - self._resolution):
            raise ValueError(f"the kernel is flat at bandwidth={t:g}; use a smaller one")
        if np.median(to_others) < self._resolution:
            raise ValueError(
                f"bandwidth={t:g} connects nothing to most of the {m} samples; use a larger one"
            )
        if isolated := np.sum(to_others + own < self._resolution):
            raise ValueError(
                f"bandwidth={t:g} leaves {isolated} of {m} samples with no neighbour; "
                "use a larger one" + ", or self_loops=True" * (not self.self_loops)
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
        affinity: str = "gaussian",
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.self_loops = self_loops
        self.solver = solver
        self.tol = tol
        self.affinity = affinity


def _between_views(own: Array, n: int | None) -> Array:
    """The mean weight between a sample's distinct views, from W's diagonal. It is NaN if that
    takes an unknown n, and a diagonal that was dropped counts as 1."""
    if n is not None and n > 1:
        return np.maximum(n * own - 1, 0) / (n - 1)
    if n is None and np.ptp(own) > 1e-6 * own.max():
        return np.full(len(own), np.nan)
    return np.where(own > 0, own, 1.0)


def _indices(rows: ArrayLike, m: int) -> np.ndarray:
    try:
        return np.arange(m)[rows].reshape(-1)  # type: ignore[index]
    except IndexError as error:
        raise ValueError(f"rows must be indices or a mask of the {m} samples: {error}") from None


def _warn(message: str) -> None:
    warnings.warn(message, ManifoldWarning, stacklevel=4)
