"""The image of a box under a formula, all of it signal."""

from functools import partial

import numpy as np

from manifolds._common import Array, as_real
from manifolds.geometry._box import grid, shown
from manifolds.geometry._box_galerkin import BoxProblem, Forms
from manifolds.geometry._charted import Charted
from manifolds.geometry._degenerate import check_metric
from manifolds.geometry._overlap import overlap
from manifolds.geometry._patch import Formula, Patch
from manifolds.geometry._seams import check_marked, with_seams
from manifolds.geometry._shear import solve_sheared
from manifolds.geometry._solved import Solved
from manifolds.geometry._spectrum import Spectrum

_EDGE = 1e-6  # of a side, within which a density per parameters is taken from just inside
_RESOLVED = 6.0  # a heat kernel's first basis is for the modes up to this λ · time


class Shape(Charted, Solved):
    """The `density` is per unit of volume or, if `per_parameters`, of the parameters."""

    def __init__(self, patch: Patch, density: Formula | None, per_parameters: bool) -> None:
        super().__init__()
        self._patch = with_seams(patch)
        check_metric(self._patch)
        self._given_density, self._per_parameters = density, per_parameters
        if self.dim == 3:  # the rest is a few millionths of the peak, and would double the modes
            self._negligible = 14.0
        box = self._patch.box
        self._unscaled_density(grid([*np.linspace(box.low, box.high, 65 if box.dim < 3 else 17).T]))
        self.volume  # noqa: B018 - which refuses a formula that is not smooth
        if found := overlap(self._patch, self._margins()):
            raise ValueError(f"embed {found}; the shape must be covered once, and not cross itself")
        check_marked(box)

    @property
    def has_boundary(self) -> bool:
        return self._patch.box.has_boundary

    def density_given(self, u: Array, areas: Array) -> Array:
        """As `density`, for a caller that has the volume element at hand."""
        return self._given(u) / (areas if self._per_parameters else 1) / self._mass_and_peak[0]

    def _margins(self) -> Array:
        """The faces that are joined have equal points on purpose, so the search for others keeps
        off them. It can tell a surface's pole by itself."""
        margins, seams = np.zeros((self.dim, 2)), self._patch.box.seams
        if self.dim == 3 or not all(seam.collapses for seam in seams):
            for seam in seams:
                margins[seam.side, seam.end] = 1e-3
        return margins

    def _unscaled_density(self, u: Array) -> Array:
        if not self._per_parameters:
            return self._given(u)
        box = self._patch.box
        u = np.clip(u, box.low + _EDGE * box.span, box.high - _EDGE * box.span)  # off the poles
        return self._given(u) / self._patch.area(u)

    def _unscaled_chance(self, u: Array) -> Array:
        return self._given(u) if self._per_parameters else super()._unscaled_chance(u)

    def _given(self, u: Array) -> Array:
        if self._given_density is None:
            return np.ones(len(u))
        values = as_real("the values of density", self._given_density(u.copy()))
        if values.shape not in ((len(u),), (len(u), 1)):
            raise ValueError(
                f"density must map parameters (k, {self.dim}) to numbers (k,); for {u.shape} it "
                f"returned {values.shape}"
            )
        values = values.ravel()
        if (bad := ~((values > 0) & np.isfinite(values))).any():
            raise ValueError(
                f"density must be positive and finite; at {shown(u[bad][0])} it is "
                f"{values[bad][0]:g}"
            )
        return values

    def _distinct_alpha(self, alpha: float) -> float:
        return alpha if self._given_density or self._per_parameters else 1.0

    def _forms(self, alpha: float, u: Array) -> Forms:
        metric = self._patch.metric(u)
        weight = np.ones(len(u)) if alpha == 1 else self._weight(u, alpha)
        return Forms(
            np.asarray(np.linalg.inv(metric), float), np.sqrt(np.linalg.det(metric)), weight
        )

    def _solve(self, count: int, alpha: float, time: float) -> Spectrum:
        degrees = np.maximum(self._degrees, self._density_degrees * (alpha != 1))
        if self.dim < 3:  # by Weyl's law, the last mode has at most this wavenumber
            wavenumber = (np.pi * count / self.volume) ** (1 / self.dim) * self.dim
        else:
            # There is no room for a generous start. The modes need fewer terms than the metric.
            wavenumber, degrees = (6 * np.pi**2 * count / self.volume) ** (1 / 3), degrees // 3
        if time:
            wavenumber = min(wavenumber, np.sqrt(_RESOLVED / time))
        problem = BoxProblem(self._patch.box, partial(self._forms, alpha))
        return solve_sheared(problem, count, wavenumber * self._lengths, degrees, time)
