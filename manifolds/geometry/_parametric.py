"""A manifold that is known only by the formula for its embedding."""

from collections.abc import Sequence
from copy import copy

from manifolds._common import check_choice, check_count
from manifolds.geometry._base import Manifold
from manifolds.geometry._box import Box
from manifolds.geometry._fibred import Fibred
from manifolds.geometry._forwarding import Forwarding
from manifolds.geometry._patch import Formula, Patch
from manifolds.geometry._shape import Shape

MAX_PARAMETERS = 3


class Parametric(Forwarding):
    """The image of a box of up to three parameters. Its points are the parameters.

    The spectrum is a Galerkin solve, refined until it converges; see `accuracy`.

    Parameters
    ----------
    embed : callable
        Maps parameters (k, d) to points (k, D). It must be smooth, and one to one inside the box.
    bounds : sequence of (float, float)
        (low, high) for each parameter.
    periodic : sequence of bool, optional
        For each parameter, whether its ends meet. They may meet with a twist, as on a Möbius strip,
        which is found from `embed`. So is an end that shrinks to a curve or a point, or is glued to
        itself. Any other end is a Neumann boundary.
    density : callable, optional
        Maps parameters to smooth, positive numbers (k,), in proportion to the samples per unit of
        volume. By default it is uniform. It may tie a nuisance to the signal.
    nuisance : int, default 0
        So many of the last parameters are drawn anew for each view, given the others. The points
        and the spectrum are then those of the others, the signal, as many views recover it. The
        shape need be no product. If it is none, the signal has no isometric embedding, and the
        method `embed` gives the view in the middle of each fibre.
    density_per : {"volume", "parameters"}, default "volume"
        With "parameters" the density is that of the parameters themselves, as a simulation would
        draw them. By default they are then uniform in the box.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import Parametric
    >>> def ellipse(u):
    ...     return np.hstack([np.cos(u), 0.7 * np.sin(u)])
    >>> oval = Parametric(ellipse, bounds=[(0, 2 * np.pi)], periodic=[True])
    >>> oval.eigenvalues(3).round(3)
    array([0.   , 1.363, 1.363])

    A sphere whose views share their latitude has the zonal harmonics alone:

    >>> def sphere(u):
    ...     a, b = u.T
    ...     return np.column_stack([np.sin(a) * np.cos(b), np.sin(a) * np.sin(b), np.cos(a)])
    >>> bounds = [(0, np.pi), (0, 2 * np.pi)]
    >>> Parametric(sphere, bounds, [False, True], nuisance=1).eigenvalues(4).round(6)
    array([ 0.,  2.,  6., 12.])
    """

    def __init__(
        self,
        embed: Formula,
        bounds: Sequence[tuple[float, float]],
        periodic: Sequence[bool] | None = None,
        density: Formula | None = None,
        nuisance: int = 0,
        density_per: str = "volume",
    ) -> None:
        if not callable(embed) or not (density is None or callable(density)):
            raise TypeError("embed and density must be functions of the parameters (k, d)")
        check_choice("density_per", density_per, ("volume", "parameters"))
        box = Box.checked(bounds, periodic)
        if box.dim > MAX_PARAMETERS:
            raise ValueError(
                f"Parametric takes up to {MAX_PARAMETERS} parameters, and bounds has {box.dim} "
                "sides; build more dimensions with Product, or from known formulas with ClosedForm"
            )
        if check_count("nuisance", nuisance, least=0) >= box.dim:
            raise ValueError(f"nuisance={nuisance} leaves none of {box.dim} parameters as signal")
        shape = Shape(Patch(embed, box, "embed"), density, density_per == "parameters")
        self._name = getattr(embed, "__name__", "embed")
        self._space: Manifold = Fibred(shape, nuisance) if nuisance else shape

    def __repr__(self) -> str:
        nuisance = self.dim - self.signal_dim
        return f"Parametric({self._name}{f', nuisance={nuisance}' if nuisance else ''})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Parametric) and self._space == other._space

    def __hash__(self) -> int:
        return hash(self._space)

    @property
    def whole(self) -> Manifold:
        if self.signal_dim == self.dim:
            return self
        whole = copy(self)
        whole._space = self._space.whole
        return whole

    @property
    def _inner(self) -> Manifold:
        return self._space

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
            refuses above 1e-6; in three dimensions these are 2e-6 and 5e-5. Eigenfunctions have
            about its square root.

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


def fibred(space: Manifold) -> Fibred | None:
    """What serves a `Parametric` with a nuisance."""
    inner = space._inner if isinstance(space, Parametric) else space
    return inner if isinstance(inner, Fibred) else None
