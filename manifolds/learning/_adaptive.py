"""Diffusion maps on a neighbour graph with local scales, as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from manifolds._common import Array, check_count, warn
from manifolds.learning._kernel.nearest import EXACT_UP_TO, TREE_UP_TO, Metric
from manifolds.learning._kernel.neighbours import (
    NeighbourKernel,
    Points,
    with_zero_diagonal,
)
from manifolds.learning._kernel.strips import SparseWeights
from manifolds.learning._kernel.tiles import tree_order
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._progress import showing_progress
from manifolds.learning._solvers.sparse import SparseSolver
from manifolds.learning._spectrum import signs
from manifolds.learning._views import as_views, check_components, check_features, named_part

_TOL = 1e-3  # of a residual; an eigenvalue errs by about its square


class AdaptiveDiffusionMaps(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The slowest modes of a walk to each sample's nearest neighbours, at any distance.

    It suits data in many dimensions, with outliers, or with a density that varies widely, where one
    bandwidth lets single samples take over the modes. For a density f in d dimensions, its limit is
    -(1/f) div(f^(1 - 2/d) ∇·) up to a constant (Calder and García Trillos, arXiv 1910.13476). That
    is the Laplace-Beltrami operator only where f is uniform.

    Parameters
    ----------
    n_components : int, default 2
        The number N of coordinates, the constant not counted.
    n_neighbors : int, default 15
        Of each sample, besides itself; at most all. With n views, each view has n times as many.
    metric : str or callable, default "euclidean"
        Any that `sklearn.neighbors.NearestNeighbors` takes, or a function of two rows. With
        "precomputed", X holds distances. If it is sparse, only its stored entries are neighbours.
        Past 10,000 rows of over 15 coordinates, Euclidean neighbours are sought along principal
        axes first, if that finds 98% of those of 200 rows.
    verbose : bool, default False
        Show a progress bar on the standard error stream.

    Attributes
    ----------
    eigenvalues_ : ndarray (N + 1,)
        1 - eigenvalue of the walk, so those of the limit up to a constant. The first is 0.
    embedding_ : ndarray (m, N)
        The eigenvectors after one step to each sample's own neighbours, as `transform` gives them.
    stationary_ : ndarray (m,)
        The walk's stationary law, under which the coordinates are orthonormal and have mean 0.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> from manifolds.learning import AdaptiveDiffusionMaps
    >>> AdaptiveDiffusionMaps(10, metric="cosine").fit_transform(load_digits().data).shape
    (1797, 10)
    """

    def __init__(
        self,
        n_components: int = 2,
        n_neighbors: int = 15,
        metric: Metric = "euclidean",
        *,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.verbose = verbose

    def fit(self, X: ArrayLike, y: object = None, **refused: object) -> Self:
        """Find the leading modes of the walk on the samples.

        Parameters
        ----------
        X : array (m, D) or (m, n, D), sparse matrix (m, D), or a list of m arrays (nᵢ, D)
            The samples or their views. With metric="precomputed", the distances (m, m).
        y : ignored
            It is there for scikit-learn's pipelines.
        **refused
            Any other argument is an error. That for `sample_weight` says what to use instead.

        Returns
        -------
        AdaptiveDiffusionMaps
            This estimator, fitted.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import AdaptiveDiffusionMaps
        >>> points = Circle().sample(2000, rng=0).views
        >>> values = AdaptiveDiffusionMaps(4, n_neighbors=100).fit(points).eigenvalues_
        >>> (values / values[1:3].mean()).round()
        array([0., 1., 1., 4., 4.])
        """
        _refuse(refused)
        count = check_count("n_components", self.n_components)
        check_count("n_neighbors", self.n_neighbors)
        points = self._points(X)
        check_components(count, m := len(points.counts))
        if self.metric == "precomputed":
            points = points._replace(rows=with_zero_diagonal(points.rows))
        elif not (points.rows.max(axis=0) != points.rows.min(axis=0)).sum():
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        with showing_progress(self.verbose, type(self).__name__):
            # The index keeps its rows, and the user's may change, so it gets a copy.
            order = self._order(points)
            points = points._replace(
                rows=points.rows.copy() if order is None else points.rows[order]
            )
            kernel = NeighbourKernel.on(points, self.n_neighbors, self.metric)
            outward = kernel.weights(points)
            walk = Walk(SparseWeights.of((outward + outward.T).tocsr()), ByDensity(0), True)
            if (pieces := walk.weights.count_pieces(0)) > 1:
                warn(
                    f"the graph falls into {pieces} components with "
                    f"n_neighbors={self.n_neighbors}; use more, or fit each component alone"
                )
            values, vectors = SparseSolver(_TOL).eigenpairs(walk, count)
        # A new sample knows its neighbours, but not whose neighbour it is. So the fitted ones are
        # placed by the same step, and the modes are made orthonormal again after it.
        placed = _step(outward, vectors)
        centre = walk.stationary @ placed
        placed -= centre
        turn = walk.whitener(placed)
        turn *= signs(placed @ turn)
        places = slice(None) if order is None else np.argsort(order)

        validate_data(self, named_part(X, "X"), skip_check_array=True, ensure_2d=False)
        self.n_features_in_, self._n_features_out = points.rows.shape[1], count
        self.eigenvalues_, self.stationary_ = np.r_[0.0, 1 - values], walk.stationary[places]
        self.embedding_ = placed[places] @ turn
        self._kernel, self._before_step = kernel, (vectors - centre) @ turn
        return self

    def fit_transform(self, X: ArrayLike, y: object = None, **refused: object) -> Array:
        """Fit, and give the coordinates of the samples.

        Parameters
        ----------
        X, y, **refused
            As in `fit`.

        Returns
        -------
        ndarray (m, N)
            A copy of `embedding_`.

        Examples
        --------
        >>> from manifolds import get_manifold
        >>> from manifolds.learning import AdaptiveDiffusionMaps
        >>> views = get_manifold("flat-torus").sample(300, n_views=4, rng=0).views
        >>> AdaptiveDiffusionMaps().fit_transform(views).shape
        (300, 2)
        """
        return self.fit(X, **refused).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Place new samples by a weighted mean over their nearest fitted ones.

        Parameters
        ----------
        X : array, sparse matrix or list, as in `fit`
            With metric="precomputed", the distances (m', m) to the fitted samples.

        Returns
        -------
        ndarray (m', N)
            On the training data it is `embedding_`. For sparse distances that takes each sample's
            0 to itself as a stored entry, as `KNeighborsTransformer` gives it.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import AdaptiveDiffusionMaps
        >>> model = AdaptiveDiffusionMaps(4).fit(Circle().sample(500, rng=0).views)
        >>> model.transform([[1.0, 0.0], [0.0, 1.0]]).shape
        (2, 4)
        """
        check_is_fitted(self)
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        queries = self._points(X)
        check_features(self, queries.rows.shape[1], self.n_features_in_)
        return _step(self._kernel.weights(queries), self._before_step)

    def __sklearn_tags__(self) -> Tags:
        tags, precomputed = super().__sklearn_tags__(), self.metric == "precomputed"
        tags.input_tags.sparse, tags.input_tags.three_d_array = True, not precomputed
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        return tags

    def _order(self, points: Points) -> np.ndarray | None:
        """Many points of few coordinates are taken along a tree, so that neighbours lie close in
        memory too."""
        (rows, counts), is_plain = points, self.metric == "euclidean"
        if is_plain and isinstance(rows, np.ndarray) and len(rows) == len(counts) > EXACT_UP_TO:
            return tree_order(rows) if rows.shape[1] <= TREE_UP_TO else None
        return None

    def _points(self, X: ArrayLike) -> Points:
        if sparse.issparse(X):
            rows = sparse.csr_array(check_array(X, "csr", dtype=np.float64, input_name="X"))
            points = Points(rows, np.ones(rows.shape[0], int))
        else:
            views = as_views(X, "X")
            points = Points(views.points, views.counts)
        if self.metric == "precomputed" and points.rows.min() < 0:
            raise ValueError(
                "Negative values in data: with metric='precomputed', X holds distances"
            )
        return points


def _refuse(arguments: dict[str, object]) -> None:
    """`fit` does not name `sample_weight`, as scikit-learn would take that for support."""
    if arguments.pop("sample_weight", None) is not None:
        raise TypeError(
            "AdaptiveDiffusionMaps takes no sample_weight: n_neighbors counts rows, and a mass has "
            "no unit in rows. Use DiffusionMaps, or draw the rows in proportion to their weights"
        )
    if arguments:
        raise TypeError(f"fit() got an unexpected keyword argument {next(iter(arguments))!r}")


def _step(weights: sparse.csr_array, values: Array) -> Array:
    totals = weights.sum(axis=1)
    if not totals.all():
        raise ValueError(f"row {totals.argmin()} of the distances stores no neighbour")
    return weights @ values / totals[:, None]
