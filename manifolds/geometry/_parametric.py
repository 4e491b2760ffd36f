"""A curve or a surface that is known only by the formula for its embedding."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import uuid4

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import cached_spectrum
from manifolds.geometry._box_galerkin import BoxProblem
from manifolds.geometry._charted import Charted
from manifolds.geometry._overlap import overlap
from manifolds.geometry._patch import Formula, Patch, grid, shown
from manifolds.geometry._sides import find_poles
from manifolds.geometry._spectrum import Spectrum

_STEPS = 12  # modes are solved in multiples of this, so that nearby counts share one solve


class Parametric(Charted):
    """A curve or a surface that is the image of a box. Its points are the parameters.

    The spectrum is a Galerkin solve, refined until it converges; see `accuracy`.

    Parameters
    ----------
    embed : callable
        Maps parameters (k, d) to points (k, D), for d of 1 or 2. It must be smooth and one to one.
    bounds : sequence of (float, float)
        (low, high) for each parameter.
    periodic : sequence of bool, optional
        For each parameter, whether its ends meet. Any other end is a Neumann boundary or, where
        `embed` shrinks it to a point, a pole.
    density : callable, optional
        Maps parameters to smooth, positive numbers (k,), in proportion to the samples per unit of
        volume. By default it is uniform.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import Parametric
    >>> def ellipse(u):
    ...     return np.hstack([np.cos(u), 0.7 * np.sin(u)])
    >>> oval = Parametric(ellipse, bounds=[(0, 2 * np.pi)], periodic=[True])
    >>> oval.eigenvalues(3).round(3)
    array([0.   , 1.363, 1.363])
    """

    def __init__(
        self,
        embed: Formula,
        bounds: Sequence[tuple[float, float]],
        periodic: Sequence[bool] | None = None,
        density: Formula | None = None,
    ) -> None:
        if not callable(embed) or not (density is None or callable(density)):
            raise TypeError("embed and density must be functions of the parameters (k, d)")
        self._patch, self._given_density = Patch(embed, bounds, periodic, "embed"), density
        if self.dim > 2:
            raise ValueError(
                f"Parametric takes curves and surfaces, and bounds has {self.dim} sides; build "
                "more dimensions with Product, or from known formulas with ClosedForm"
            )
        self._name = getattr(embed, "__name__", "embed")
        self._poles = find_poles(self._patch)
        self._identity = uuid4()  # which a copy keeps, so that a worker solves only once
        self._unscaled_density(grid([*np.linspace(self._patch.low, self._patch.high, 65).T]))
        self.volume  # noqa: B018 - which refuses a formula that is not smooth
        if found := overlap(self._patch):
            raise ValueError(f"embed {found}; the shape must be covered once, and not cross itself")

    def __repr__(self) -> str:
        return f"Parametric({self._name})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parametric) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def has_boundary(self) -> bool:
        return not (self._poles | self._patch.periodic[:, None]).all()

    def accuracy(self, count: int, alpha: float = 1.0) -> float:
        """How far the solved eigenvalues can be trusted.

        Parameters
        ----------
        count, alpha
            As in `eigenvalues`.

        Returns
        -------
        float
            Their largest relative change in the last refinement. The solve aims at 1e-9, and
            refuses above 1e-6. Eigenfunctions have about its square root.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds import Parametric
        >>> def ellipse(u):
        ...     return np.hstack([np.cos(u), 0.7 * np.sin(u)])
        >>> oval = Parametric(ellipse, bounds=[(0, 2 * np.pi)], periodic=[True])
        >>> print(oval.accuracy(5) < 1e-8)
        True
        """
        return self._checked_spectrum(count, alpha).accuracy

    def _unscaled_density(self, u: Array) -> Array:
        if self._given_density is None:
            return super()._unscaled_density(u)
        values = np.asarray(self._given_density(u.copy()), dtype=float)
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

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        solved = -(-count // _STEPS) * _STEPS, alpha if self._given_density else 1.0
        if solved != (count, alpha):
            more = cached_spectrum(self, *solved)
            return replace(
                more, values=more.values[:count], functions=lambda u: more.functions(u)[:, :count]
            )
        # By Weyl's law, the last mode has at most this wavenumber.
        wavenumber = (np.pi * count / self.volume) ** (1 / self.dim) * self.dim
        degrees = np.maximum(self._degrees, self._density_degrees * (alpha != 1))
        problem = BoxProblem(self._patch, self._poles, lambda u: self._weight(u, alpha))
        return problem.solve(count, wavenumber * self._lengths, degrees)
