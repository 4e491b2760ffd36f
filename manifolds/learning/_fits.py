"""What an estimator keeps of a fit: the papers' or the corrected one, with the same members."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, warn
from manifolds.learning._constants import FALL
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.estimate import Estimate, OnCells
from manifolds.learning._corrected.shape import shape_of
from manifolds.learning._extension import NystromExtension
from manifolds.learning._kernel.given_weights import KernelSigns
from manifolds.learning._pipeline import Solution, SolveSettings
from manifolds.learning._views import Views, as_views, spread_over
from manifolds.learning._volume import dimension, rough_volume


class PapersFit:
    """The `eigenvalues` after 0, and the `vectors` and the `stationary` law at the samples. The
    modes show so many `pieces` of the graph. A precomputed W has `signs` in place of `views`."""

    def __init__(
        self,
        solution: Solution,
        settings: SolveSettings,
        views: Views | None,
        signs: KernelSigns | None,
    ) -> None:
        kernel, spectrum = solution.method.kernel, solution.spectrum
        self.views, self.bandwidth = views, kernel.bandwidth
        self.solver = solution.method.solver.name
        self.eigenvalues, self.vectors = spectrum.eigenvalues, spectrum.vectors
        self.stationary = solution.stationary
        self.pieces = 1 + int(np.sum(1 - spectrum.walk_eigenvalues < settings.resolution))
        least = settings.resolution * solution.unit
        self._extension = NystromExtension(kernel, solution.balance, spectrum.before_step, least)
        self._volume = replace(solution.volume, signs=signs)
        self._masses, self._scale = settings.weighting.masses, settings.scale
        self._to_others, self._own = solution.to_others, solution.own

    @property
    def neighbours(self) -> Array:
        """For up to 1,000 samples, the weight to all others over that with itself."""
        some = spread_over(len(self._own), 1000)
        return self._to_others[some] / self._own[some]

    def at(self, queries: ArrayLike | Views, name: str) -> Array:
        """The modes at new samples, which a warning calls by that `name`."""
        return self._extension(queries, name)

    @cached_property
    def dimension(self) -> float:
        """Of the signal, at the scale of the kernel, or NaN."""
        if self.views is None:
            return np.nan
        shown, t = 0, self._scale.as_gaussian
        if len(self.views) == len(self.views.points):  # a boundary would lower the kernel's slope
            shown = (
                self._scale.dim or shape_of(Cloud.of(self.views)[0], np.sqrt(FALL * t)).dimension
            )
        return shown or dimension(self.views, t, self._masses)

    def check_volume(self) -> None:
        """Refuse what no dimension would mend."""
        self._volume.check_known()

    def volume(self, dim: int) -> float:
        return self._volume.in_dimension(dim)


@dataclass
class CorrectedFit:
    """The same for our best `estimate` from these `views`."""

    estimate: Estimate
    views: Views
    bandwidth: float
    solver: str

    def __post_init__(self) -> None:
        found = self.estimate
        self.eigenvalues, self.vectors = found.eigenvalues, found.vectors
        self.stationary, self.pieces = found.stationary, found.pieces
        self.dimension = found.dimension

    def at(self, queries: ArrayLike | Views, name: str) -> Array:
        return self.estimate.at(as_views(queries, "X"), name)

    def check_volume(self) -> None:
        """One can always be given."""

    def volume(self, dim: int) -> float:
        if isinstance(self.estimate, OnCells) and dim == self.dimension:
            return self.estimate.volume
        found = rough_volume(Cloud.of(self.views)[0].by_samples()[0], self.estimate.bandwidth, dim)
        warn(
            f"the samples show no manifold of dimension {dim}, so the volume, {found:.4g}, may be "
            "far off; pass volume="
        )
        return found


Fit = PapersFit | CorrectedFit
