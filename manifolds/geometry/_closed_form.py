"""A manifold whose eigenfunctions are known, in any dimension."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, as_real
from manifolds.geometry._box import Box
from manifolds.geometry._charted import Charted
from manifolds.geometry._patch import Patch
from manifolds.geometry._spectrum import Spectrum

MAX_DIM = 4  # the volume is a sum over a grid


class ClosedForm(Charted):
    """A manifold whose eigenfunctions you know. Subclass it with `bounds`, `position` and `level`.

    The metric, the volume, a uniform sampler and the heat kernel follow, and `check_manifold` tests
    the formulas. The box must cover the manifold once, and its faces may be glued in any way. Set
    `has_boundary = True` if some are not glued; the eigenfunctions must then be Neumann's.

    Attributes
    ----------
    bounds : sequence of (float, float)
        (low, high) for each of up to four parameters.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import ClosedForm
    >>> class Segment(ClosedForm):
    ...     bounds, has_boundary = [(0, np.pi)], True
    ...     def position(self, u):
    ...         return u
    ...     def level(self, k, u):
    ...         return k**2, np.cos(k * u) * np.sqrt((2 if k else 1) / np.pi)
    >>> Segment().eigenvalues(4)
    array([0., 1., 4., 9.])
    """

    bounds: Sequence[tuple[float, float]]
    """(low, high) for each parameter."""

    @abstractmethod
    def position(self, u: Array) -> ArrayLike:
        """The embedding.

        Parameters
        ----------
        u : ndarray (m, d)
            Parameters within `bounds`.

        Returns
        -------
        array (m, D)
            Their points in space.

        Examples
        --------
        The volume follows from it.

        >>> import numpy as np
        >>> from manifolds import ClosedForm
        >>> class Segment(ClosedForm):
        ...     bounds, has_boundary = [(0, np.pi)], True
        ...     def position(self, u):
        ...         return u
        ...     def level(self, k, u):
        ...         return k**2, np.cos(k * u) * np.sqrt((2 if k else 1) / np.pi)
        >>> round(Segment().volume, 4)
        3.1416
        """

    @abstractmethod
    def level(self, k: int, u: Array) -> tuple[float, ArrayLike]:
        """One eigenspace of -Δ.

        Parameters
        ----------
        k : int
            Its place among the distinct eigenvalues, counted from 0.
        u : ndarray (m, d)
            Parameters within `bounds`.

        Returns
        -------
        eigenvalue : float
            That of the eigenspace.
        functions : array (m, multiplicity)
            An orthonormal basis of it, at `u`.

        Examples
        --------
        >>> import numpy as np
        >>> from manifolds import ClosedForm
        >>> class Segment(ClosedForm):
        ...     bounds, has_boundary = [(0, np.pi)], True
        ...     def position(self, u):
        ...         return u
        ...     def level(self, k, u):
        ...         return k**2, np.cos(k * u) * np.sqrt((2 if k else 1) / np.pi)
        >>> Segment().eigenfunctions([0.0], 2).round(3)
        array([[0.564, 0.798]])
        """

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    @cached_property
    def _patch(self) -> Patch:  # type: ignore[override]
        patch = Patch(self.position, Box.checked(getattr(self, "bounds", None), None), "position")
        if patch.dim > MAX_DIM:
            raise ValueError(f"bounds may have {MAX_DIM} sides, and has {patch.dim}; use Product")
        return patch

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        values: list[float] = []
        probes, levels = self._patch.box.rule([2] * self.dim)[0], 0
        while len(values) < count:
            value, columns = self._level(levels, probes)
            values, levels = values + [value] * columns.shape[1], levels + 1

        def functions(u: Array) -> Array:
            return np.hstack([self._level(k, u)[1] for k in range(levels)])[:, :count]

        return Spectrum(np.array(values[:count]), functions)

    def _level(self, k: int, u: Array) -> tuple[float, Array]:
        value, functions = self.level(k, u.copy())
        columns = as_real(f"the functions of level({k}, u)", functions)
        if columns.ndim != 2 or len(columns) != len(u) or not columns.shape[1]:
            raise ValueError(
                f"level({k}, u) must return functions of shape (m, multiplicity); for u of shape "
                f"{u.shape} it returned {columns.shape}"
            )
        return float(value), columns
