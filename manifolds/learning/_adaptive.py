"""Diffusion maps on a neighbour graph with local scales, as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from manifolds._common import Array, check_count, warn
from manifolds.learning._augmenting import Augment, Seed, ViewMaker
from manifolds.learning._constants import NEIGHBOURS
from manifolds.learning._copies import Rows, first_copies
from manifolds.learning._diagnosis import Diagnosis, diagnosis_of
from manifolds.learning._kernel.nearest import EXACT_UP_TO, TREE_UP_TO, Metric
from manifolds.learning._kernel.tiles import tree_order
from manifolds.learning._layout import check_layout
from manifolds.learning._neighbour_walk import NeighbourWalk, Points
from manifolds.learning._progress import showing_progress
from manifolds.learning._views import Views, as_views, check_components, check_features, named_part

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
        Of each sample, besides itself and its copies, and with all that tie for the last place.
        With n views, each view has n times as many.
    metric : str or callable, default "euclidean"
        Any that `sklearn.neighbors.NearestNeighbors` takes, or a function of two rows. With
        "precomputed", X holds distances. If it is sparse, only its stored entries are neighbours.
        Past 10,000 rows of over 15 coordinates, Euclidean neighbours are sought along principal
        axes first, if that finds 98% of those of 128 rows.
    augment, n_views, random_state
        As in `DiffusionMaps`: a function that makes random views, their number and their seed.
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
        n_neighbors: int = NEIGHBOURS,
        metric: Metric = "euclidean",
        *,
        augment: Augment | None = None,
        n_views: int | None = None,
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.augment = augment
        self.n_views = n_views
        self.random_state = random_state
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
        if (maker := ViewMaker.of(self)).augment and self.metric == "precomputed":
            raise ValueError("augment needs the samples, and X holds only their distances")
        points = self._points(maker.for_fit(X, "X") if maker.augment else X)
        if isinstance(points.rows, np.ndarray):
            check_layout(Views(*points))
        check_components(count, m := len(points.counts))
        if self.metric == "precomputed":
            points = points._replace(rows=_with_zero_diagonal(points.rows))
        firsts, samples, copies = np.unique(
            self._firsts(points), return_inverse=True, return_counts=True
        )
        if len(firsts) == 1:
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        check_components(count, len(firsts), "distinct samples")
        with showing_progress(self.verbose, type(self).__name__):
            order = self._order(points, firsts)
            self._columns, samples = firsts, np.argsort(order)[samples]
            # The index keeps its rows, and the user's may change, so it gets a copy.
            distinct = self._among_fitted(points.take(firsts[order]))
            walk = NeighbourWalk(distinct, count, self.n_neighbors, self.metric, _TOL)
        if walk.pieces > 1:
            warn(
                f"the graph falls into {walk.pieces} components with "
                f"n_neighbors={self.n_neighbors}; use more, or fit each component alone"
            )

        validate_data(self, named_part(X, "X"), skip_check_array=True, ensure_2d=False)
        self._maker, self._features = maker, points.rows.shape[1]
        self.n_features_in_, self._n_features_out = maker.columns(self._features), count
        self.eigenvalues_, self.embedding_ = np.r_[0.0, walk.speeds], walk.vectors[samples]
        self.stationary_ = (walk.stationary / copies[order])[samples]
        self._walk, self._rows = walk, firsts[order]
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
        maker = self._maker
        queries = self._points(maker.for_query(X, self, self._features) if maker.augment else X)
        check_features(self, queries.rows.shape[1], self._features)
        return self._walk.at(self._among_fitted(queries))

    def diagnose(self) -> Diagnosis:
        """Look for signs that the fit describes the sample's accidents, and not its shape.

        Returns
        -------
        Diagnosis
            The pieces, the spikes, and the coordinates that only repeat earlier ones.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import AdaptiveDiffusionMaps
        >>> AdaptiveDiffusionMaps(3).fit(Circle().sample(500, rng=0).views).diagnose().repeats
        array([False, False,  True])
        """
        check_is_fitted(self)
        walk = self._walk
        return diagnosis_of(walk.vectors, walk.stationary, self._rows, walk.pieces)

    def __sklearn_tags__(self) -> Tags:
        tags, precomputed = super().__sklearn_tags__(), self.metric == "precomputed"
        tags.input_tags.sparse, tags.input_tags.three_d_array = True, not precomputed
        tags.input_tags.pairwise = tags.input_tags.positive_only = precomputed
        return tags

    def _firsts(self, points: Points) -> np.ndarray:
        """For each sample, the first that it is a copy of."""
        if self.metric == "precomputed" and sparse.issparse(points.rows):
            return np.arange(len(points.counts))  # the graph has chosen its neighbours already
        firsts = first_copies(points.rows)
        if len(firsts) == len(points.counts):
            return firsts
        # Samples are copies if their views are, in any order.
        marks = np.random.default_rng(0).integers(2**63, size=len(firsts), dtype=np.uint64)[firsts]
        sums = np.add.reduceat(marks, np.cumsum(points.counts) - points.counts)
        _, first, copies = np.unique(sums, return_index=True, return_inverse=True)
        return first[copies]

    def _order(self, points: Points, samples: np.ndarray) -> np.ndarray:
        """Of those `samples`. Many points of few coordinates are taken along a tree, so that
        neighbours lie close in memory too."""
        (rows, counts), is_plain = points, self.metric == "euclidean"
        is_plain = is_plain and isinstance(rows, np.ndarray) and rows.shape[1] <= TREE_UP_TO
        if is_plain and rows.shape[0] == len(counts) > EXACT_UP_TO:
            return tree_order(rows[samples])
        return np.arange(len(samples))

    def _among_fitted(self, points: Points) -> Points:
        """Precomputed distances, without the columns of copies."""
        if self.metric == "precomputed" and len(self._columns) < points.rows.shape[1]:
            return points._replace(rows=points.rows[:, self._columns])
        return points

    def _points(self, X: ArrayLike | Views) -> Points:
        if sparse.issparse(X):
            rows = sparse.csr_array(check_array(X, "csr", dtype=float, copy=True, input_name="X"))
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


def _with_zero_diagonal(distances: Rows) -> Rows:
    """Precomputed distances among the fitted samples, once they are checked. A neighbour graph may
    or may not store each sample's to itself."""
    if distances.shape[0] != distances.shape[1]:
        raise ValueError(
            f"with metric='precomputed', X must be distances of shape (m, m); got {distances.shape}"
        )
    if distances.diagonal().max() > 1e-3 * distances.max():
        raise ValueError(
            "with metric='precomputed', X must hold distances, with 0 on its diagonal; for "
            "similarities, use DiffusionMaps(affinity='precomputed')"
        )
    if isinstance(distances, np.ndarray):
        return distances
    stored, own = distances.tocoo(), np.arange(distances.shape[0])
    places = np.r_[own, stored.row], np.r_[own, stored.col]
    return sparse.csr_array((np.r_[0.0 * own, stored.data], places), distances.shape)
