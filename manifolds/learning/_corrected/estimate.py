"""From views to our best estimate: on cells if they show a manifold, and else by a walk."""

from math import pi

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from manifolds._common import Array, warn
from manifolds.learning._constants import FALL, NEIGHBOURS
from manifolds.learning._corrected.cells import Cells
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.interpolation import Interpolation
from manifolds.learning._corrected.modes import ModeSettings, modes_of
from manifolds.learning._corrected.shape import Shape, shape_of
from manifolds.learning._kernel.threads import threads_kept
from manifolds.learning._neighbour_walk import NeighbourWalk, Points
from manifolds.learning._progress import report
from manifolds.learning._spectrum import Standardised, rates
from manifolds.learning._views import Views, check_components
from manifolds.learning._volume import between_views


class OnCells:
    """The estimate for a `shape` that shows a manifold.

    `eigenvalues` follow 0. `vectors` and `stationary` are at the samples, and `outliers` lists
    those that lie off the manifold. `bandwidth` is the t of the typical weights by which a tangent
    plane is fitted.
    """

    def __init__(
        self,
        views: Views,
        shares: sparse.csr_array,
        shape: Shape,
        cells: Cells,
        settings: ModeSettings,
    ) -> None:
        self.shape, self.settings, modes = shape, settings, modes_of(cells, settings)
        self.eigenvalues, self.pieces = modes.eigenvalues, modes.pieces
        self.bandwidth = float(np.median(cells.radii) ** 2 / FALL)
        self.noise, self.square_step = cells.noise, cells.square_step
        self._interpolation = Interpolation(cells, modes.values)
        cloud, used = cells.cloud, np.flatnonzero(cells.volumes)
        self.stationary = shares[:, cloud.labels] @ modes.stationary
        surveyed = shares[:, shape.cloud.labels].sum(axis=1) > 0
        self.outliers = np.flatnonzero(surveyed & (self.stationary == 0))

        vectors = np.empty((len(views), settings.count))
        vectors[cloud.owners[used]] = modes.values[used]
        exact = np.bincount(cloud.owners[used], minlength=len(views)) * (not cells.noise)
        if len(rest := np.flatnonzero(exact < views.counts)):
            vectors[rest] = self._placed(views.take(rest))[0]
        self._standardised = Standardised.of(vectors, self.stationary)
        self.vectors = self._standardised(vectors)
        self.dimension, self.volume = _of_the_signal(cells, self.bandwidth, modes.pieces)

    def warn_of_doubts(self) -> None:
        _warn_of_pieces(self.pieces)
        if self.shape.may_be_folded:
            warn(
                "the samples seem to lie as far apart as the folds of their manifold. If some "
                "folds were joined, the eigenvalues are far too high; only more samples can tell"
            )

    def at(self, queries: Views, name: str) -> Array:
        vectors, outside = self._placed(queries)
        if outside:
            warn(
                f"{outside} of {len(queries)} {name} lie outside the data; each gets the "
                "coordinates of its nearest part"
            )
        return self._standardised(vectors)

    def _placed(self, queries: Views) -> tuple[Array, int]:
        queries = Views.single(queries.means) if self.shape.views_coincide else queries
        denoising, averaging = self.shape.denoising, queries.averaging
        points = denoising(queries.points) if denoising else queries.points
        values, is_outside = self._interpolation(points)
        return averaging @ values, int(np.sum(averaging @ ~is_outside == 0))


class ByNeighbours:
    """The same for a `shape` that shows none, as data of many dimensions.

    No volume can be measured there, so the density stays in. The eigenvalues have the scale at
    which the Laplacian of a squared distance is twice the dimension.
    """

    outliers = np.empty(0, int)

    def __init__(
        self, views: Views, shares: sparse.csr_array, shape: Shape, settings: ModeSettings
    ) -> None:
        distinct, order = shape.cloud.by_samples()
        points = Points(distinct.points, distinct.counts)
        self._walk = walk = NeighbourWalk(
            points, settings.count, NEIGHBOURS, "euclidean", settings.tol
        )
        whole = float(np.clip(walk.growth, 1, len(distinct.points)))
        self.bandwidth, self.pieces = 2 * walk.square_step / whole, walk.pieces
        # Among z random neighbours a walk finds detours, which slow it by 2 / z (Kirkpatrick).
        self.eigenvalues = rates(1 - walk.speeds, self.bandwidth) / max(1 - 2 / walk.degree, 1 / 2)
        self.dimension = max(whole - _fibre_dimension(distinct, self.bandwidth), 1.0)
        self.stationary = shares[:, order] @ (distinct.averaging.T @ walk.stationary)

        owners = shape.cloud.owners[order][np.cumsum(distinct.counts) - 1]
        self.vectors, counts = np.empty((len(views), settings.count)), np.zeros(len(views))
        self.vectors[owners], counts[owners] = walk.vectors, distinct.counts
        if len(rest := np.flatnonzero(counts < views.counts)):
            self.vectors[rest] = self.at(views.take(rest), "copies")

    def warn_of_doubts(self) -> None:
        _warn_of_pieces(self.pieces)

    def at(self, queries: Views, name: str) -> Array:
        return self._walk.at(Points(queries.points, queries.counts))


Estimate = OnCells | ByNeighbours


def best_estimate(
    views: Views, masses: Array | float, t: float | None, settings: ModeSettings
) -> Estimate:
    """For samples with these `masses`. If they show different dimensions at different scales, a
    given t chooses between them."""
    if not 1e-60 < (extent := np.ptp(views.points, axis=0).max()) < 1e60:
        raise ValueError(f"X spans {extent:g}, and a volume is a power of a length; rescale it")
    report("survey")
    cloud, shares = Cloud.of(views, masses)
    check_components(settings.count, cloud.n_samples, "distinct samples")
    radius = np.sqrt(FALL * t) if t else 0.0
    shape, on_cells = shape_of(cloud, radius), (views, shares)
    if shape.views_coincide:
        # No cell could part them, and their mean has less noise than any one.
        means, own_shares = Cloud.of(Views.single(views.means), masses)
        shape = shape_of(means, radius)._replace(views_coincide=True)
        on_cells = Views.single(views.means), own_shares
    if shape.dimension:
        with threads_kept():
            cells = Cells.of(shape.cloud, shape.dimension)
            if cells.n_samples > settings.count and cells.is_balanced:
                return OnCells(*on_cells, shape, cells, settings)
    return ByNeighbours(views, shares, shape._replace(cloud=cloud), settings)


def _warn_of_pieces(pieces: int) -> None:
    if pieces > 1:
        warn(
            f"the graph falls into {pieces} components, and the first coordinates only tell them "
            "apart; ask for more, or fit each component alone"
        )


def _of_the_signal(cells: Cells, t: float, pieces: int) -> tuple[float, float]:
    """Its dimension and its volume: those of the whole manifold, less a fibre's.

    On a fibre of the volume V, the mean weight between two views is (πt)^(dimension/2) / V.
    """
    views, order = cells.cloud.by_samples()
    growth = _fibre_dimension(views, t)
    # Between views that no list reaches, the weight grows faster than on any fibre.
    if (fibre := min(round(growth), cells.dimension - 1)) > 0 and growth < cells.dimension + 1:
        # The cells themselves are smaller where two views of a sample happen to meet.
        around = cells.radii[order] ** cells.dimension * (cells.volumes[order] > 0)
        around, inverses = np.add.reduceat(around, np.cumsum(views.counts) - views.counts), []
        for each in (t, 4 * t):
            known = ~np.isnan(between := between_views(views, each))
            inverses.append(
                np.average(between[known], weights=around[known]) / (pi * each) ** (fibre / 2)
            )
        # The ends of a fibre take away a share that grows as √t does.
        inverse = max(2 * inverses[0] - inverses[1], inverses[1] / 2)
        return cells.dimension - fibre, float(cells.volumes.sum() * inverse)
    # A sample's views lie together, or on separate copies of the signal.
    sheets = connected_components(cells.conductances > 0)[0] - np.sum(cells.volumes == 0)
    return cells.dimension, float(cells.volumes.sum()) * pieces / sheets


def _fibre_dimension(views: Views, t: float) -> float:
    """From how the weight between a sample's own views grows from t to 4t."""
    if len(views) == len(views.points):
        return 0.0
    with np.errstate(divide="ignore", invalid="ignore"):
        narrow, wide = (np.nanmean(between_views(views, each)) for each in (t, 4 * t))
        return float(np.nan_to_num(np.log2(wide / narrow), posinf=0))
