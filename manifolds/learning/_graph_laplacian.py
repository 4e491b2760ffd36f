"""The unnormalised Laplacians of Calder and García Trillos (arXiv 1910.13476)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from manifolds._common import Array, check_count, check_positive, warn
from manifolds._kernels import Kernel, KernelLike, as_kernel
from manifolds.learning._constants import BLOCK, DOUBLE_ROUNDING
from manifolds.learning._diagnosis import Diagnosis, diagnosis_of
from manifolds.learning._dimension import filled_dimension
from manifolds.learning._kernel.sparse import MAX_ENTRIES, Near, among_samples, to_samples
from manifolds.learning._kernel.threads import in_threads, threads_kept
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._solvers.sparse import SparseSolver
from manifolds.learning._solvers.symmetric import CUT
from manifolds.learning._spectrum import usual_signs
from manifolds.learning._views import Views, as_views, check_components, check_features, named_part

_TOL = 1e-4  # of a residual, as in `DiffusionMaps`


class GraphLaplacian(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """The lowest modes of D - W, for the ε-graph or the k-NN graph, scaled to their limit.

    For m samples of the density ρ in d dimensions, ω the volume of the unit ball, and σ the
    kernel's second moment along one axis:

    ======= ================================== =========================
    Graph   Scaled matrix                      Its limit
    ======= ================================== =========================
    ε       2 (D - W) / (σ m r^(d+2))          -(1/ρ) div(ρ² ∇·)
    k-NN    2 (D - W) (m ω / k)^(1+2/d) / σ m  -(1/ρ) div(ρ^(1-2/d) ∇·)
    ======= ================================== =========================

    So under a uniform density an eigenvalue λ of the manifold shows as λ / volume in the first, and
    as λ · volume^(2/d) in the second.

    Parameters
    ----------
    n_components : int, default 2
        The number N of coordinates, the constant not counted.
    radius : float, optional
        r of the ε-graph, whose weights are η(|x - y| / r).
    n_neighbors : int, optional
        k of the k-NN graph, which counts the point itself. There r is the larger of the two points'
        distances to their k-th neighbours, so the indicator joins them if either lists the other.
        With neither this nor a radius, k is m^(4/(d+4)), as far as 150 million weights allow.
    kernel : str, callable or Kernel, default "indicator"
        The profile η; see `manifolds.Kernel`.
    dim : int, optional
        d. By default it is estimated, with a warning if no manifold of up to four dimensions shows.

    Attributes
    ----------
    eigenvalues_ : ndarray (N + 1,)
        Of the scaled matrix. The first is 0.
    embedding_ : ndarray (m, N)
        The eigenvectors, each with the mean square 1.
    dimension_ : int
        The d that was used.
    n_neighbors_ : int or None
        The k that was used, or None for the ε-graph.

    Examples
    --------
    The unit circle has the length 2π, and the eigenvalues 0, 1, 1, 4, 4, …

    >>> import numpy as np
    >>> from manifolds import Circle
    >>> from manifolds.learning import GraphLaplacian
    >>> points = Circle().sample(2000, rng=0).views
    >>> (GraphLaplacian(4, radius=0.2).fit(points).eigenvalues_ * 2 * np.pi).round()
    array([0., 1., 1., 4., 4.])
    """

    def __init__(
        self,
        n_components: int = 2,
        radius: float | None = None,
        n_neighbors: int | None = None,
        kernel: KernelLike = "indicator",
        dim: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.radius = radius
        self.n_neighbors = n_neighbors
        self.kernel = kernel
        self.dim = dim

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Find the lowest modes of the graph on the samples.

        Parameters
        ----------
        X : array (m, D) or (m, 1, D)
            The points. Neighbours are sought with trees, which suit few coordinates.
        y : ignored
            It is there for scikit-learn's pipelines.

        Returns
        -------
        GraphLaplacian
            This estimator, fitted.

        Examples
        --------
        >>> from manifolds import Sphere
        >>> from manifolds.learning import GraphLaplacian
        >>> model = GraphLaplacian(3).fit(Sphere().sample(1000, rng=0).views)
        >>> model.dimension_, model.n_neighbors_
        (2, 100)
        """
        count, kernel = check_count("n_components", self.n_components), as_kernel(self.kernel)
        if self.radius is not None and self.n_neighbors is not None:
            raise ValueError(
                "give radius for the ε-graph or n_neighbors for the k-NN graph, not both"
            )
        views = Views.single(_points(X).copy())
        check_components(count, m := len(views))
        if views.all_equal():
            raise ValueError(f"all {m} samples in X are equal, so there is nothing to embed")
        graph = _Graph(views, kernel, self.radius, self.n_neighbors, self.dim)

        with threads_kept():
            weights = among_samples(views, graph.near(views.points, graph.radii))
            degrees = weights @ np.ones(m)
            if not (most := degrees.max()):
                raise ValueError(f"{graph.setting} joins none of the {m} samples; use a larger one")
            # With these loops every row sums to `most`, so the walk is I - (D - W) / most.
            weights.set_diagonal(most - degrees)
            walk = Walk(weights, ByDensity(0), self_loops=True)
            values, vectors = SparseSolver(_TOL).eigenpairs(walk, count)
        self._pieces = weights.count_pieces(0) if 1 - values[0] < CUT else 1
        if self._pieces > 1:
            warn(
                f"the graph falls into {self._pieces} components at {graph.setting}; use a larger "
                "one, or fit each component alone"
            )

        validate_data(self, named_part(X, "X"), skip_check_array=True, ensure_2d=False)
        self.n_features_in_, self._n_features_out = views.features, count
        self._graph, self._unscaled = graph, most * (1 - values)
        self.eigenvalues_ = np.r_[0.0, graph.scale * self._unscaled]
        self.embedding_ = vectors * usual_signs(vectors)
        self.dimension_, self.n_neighbors_ = graph.dim, graph.k
        return self

    def fit_transform(self, X: ArrayLike, y: object = None) -> Array:
        """Fit, and give the coordinates of the samples.

        Parameters
        ----------
        X, y
            As in `fit`.

        Returns
        -------
        ndarray (m, N)
            A copy of `embedding_`.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import GraphLaplacian
        >>> GraphLaplacian(n_neighbors=30).fit_transform(Circle().sample(300, rng=0).views).shape
        (300, 2)
        """
        return self.fit(X).embedding_.copy()

    def transform(self, X: ArrayLike) -> Array:
        """Place new points, by solving the eigenvalue equation in the row that each would have.

        Parameters
        ----------
        X : array, as in `fit`
            The points.

        Returns
        -------
        ndarray (m', N)
            On the training data it is `embedding_`.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import GraphLaplacian
        >>> model = GraphLaplacian(radius=0.3).fit(Circle().sample(300, rng=0).views)
        >>> model.transform([[1.0, 0.0]]).shape
        (1, 2)
        """
        check_is_fitted(self)
        validate_data(self, named_part(X, "X"), reset=False, skip_check_array=True, ensure_2d=False)
        queries, graph, parts = Views.single(_points(X)), self._graph, []
        check_features(self, queries.features, self.n_features_in_)
        loads = np.c_[np.ones(len(graph.views)), self.embedding_]
        for _, some in queries.chunks(len(graph.views)):
            near = graph.near(some.points, graph.radii_at(some.points))
            parts.append(to_samples(some, graph.views, near) @ loads)
        degrees, sums = np.hsplit(np.vstack(parts), [1])
        rests = degrees - self._unscaled
        # With fewer neighbours than an eigenvalue, that row has no useful solution.
        is_solved = rests > _TOL * degrees
        distances, nearest = graph.tree.query(queries.points)
        if outside := int(np.sum(~is_solved.all(axis=1) & (distances > 0))):
            warn(
                f"{outside} of {len(queries)} queries have few neighbours at {graph.setting}, as "
                "outside the data; they get coordinates of their nearest sample"
            )
        return np.divide(sums, rests, out=self.embedding_[nearest], where=is_solved)

    def diagnose(self) -> Diagnosis:
        """Look for signs that the fit describes the sample's accidents, and not its shape.

        Returns
        -------
        Diagnosis
            The pieces, the spikes, and the coordinates that only repeat earlier ones.

        Examples
        --------
        >>> from manifolds import Circle
        >>> from manifolds.learning import GraphLaplacian
        >>> GraphLaplacian().fit(Circle().sample(500, rng=0).views).diagnose().advice
        []
        """
        check_is_fitted(self)
        m, signs = len(self.embedding_), {"dimension": self.dimension_}
        return diagnosis_of(self.embedding_, np.full(m, 1 / m), np.arange(m), self._pieces, **signs)


class _Graph:
    """Either one. Each point has a radius, and a pair takes the larger of its two."""

    def __init__(
        self, views: Views, kernel: Kernel, radius: float | None, k: int | None, dim: int | None
    ) -> None:
        self.views, self.kernel, m = views, kernel, len(views)
        self._radius = None if radius is None else check_positive("radius", radius)
        if radius is None and k is None:
            dim = filled_dimension(views.points, 0.0, dim)
            # Pairs that only one of their points lists add up to a quarter.
            k = max(2, min(round(m ** (4 / (dim + 4))), int(MAX_ENTRIES / (1.25 * m))))
        self.k = None if k is None else check_count("n_neighbors", k, least=2)
        if self.k and self.k > m:
            raise ValueError(f"n_neighbors={k} must not exceed the number of samples, {m}")
        self.setting = f"n_neighbors={k}" if self.k else f"radius={radius:g}"
        self.tree = KDTree(views.points)
        self.radii = self.radii_at(views.points)
        self.dim = d = filled_dimension(views.points, float(np.median(self.radii)), dim)
        # A k-NN graph's r, where the density is 1.
        r = self._radius or ((self.k or 0) / m / as_kernel("indicator").moment(d)) ** (1 / d)
        self.scale = 2 * d / (kernel.moment(d, 2) * m * r ** (d + 2))

    def radii_at(self, points: Array) -> Array:
        if self._radius:
            return np.full(len(points), self._radius)
        parts = np.array_split(points, 1 + len(points) // BLOCK)
        found = np.concatenate(list(in_threads(lambda x: self.tree.query(x, [self.k])[0], parts)))
        # Rounding must not leave out the k-th neighbour itself, nor must copies give 0 / 0.
        return np.maximum(found[:, 0] * (1 + DOUBLE_ROUNDING), 1e-300)

    def near(self, points: Array, radii: Array) -> Near:
        """From these points, with their `radii`, to the samples."""

        def weights(rows: np.ndarray, columns: np.ndarray) -> Array:
            distances = cdist(points[rows], self.views.points[columns])
            with np.errstate(over="ignore"):
                distances /= np.maximum(radii[rows, None], self.radii[columns])
            return self.kernel(distances)

        reach = self.kernel.reach
        return Near(
            reach * radii, reach * self.radii, weights, 0.0, f"use less than {self.setting}"
        )


def _points(X: ArrayLike) -> Array:
    if len((views := as_views(X, "X")).points) > len(views):
        raise ValueError(
            "GraphLaplacian takes one view of each sample; for several, use DiffusionMaps"
        )
    return views.points
