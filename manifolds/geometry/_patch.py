"""A formula from a box of parameters into R^D, and the metric that it induces."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import dct

from manifolds._common import Array, as_real
from manifolds.geometry._box import Box, shown

Formula = Callable[[Array], ArrayLike]

MAX_DEGREE = 1024  # of the polynomials that must resolve a formula along one side
_DETAIL = 1e-4  # finer detail than this moves an eigenvalue by about its square
_LINES, _CHUNK = 16, 4096
# A derivative is that of the polynomial through nine points, a five-thousandth of a side apart.
_STENCIL, _STEP = np.arange(-4.0, 5.0), 2e-4
_SLOPES = np.polynomial.polynomial.polyder(np.linalg.inv(np.vander(_STENCIL, increasing=True)))


@dataclass(frozen=True, eq=False)
class Patch:
    """The formula is only ever called inside the box, its faces included. Messages call it by
    its `name`."""

    formula: Formula
    box: Box
    name: str

    @property
    def dim(self) -> int:
        return self.box.dim

    def positions(self, u: Array) -> Array:
        """(k, D)."""
        x = as_real(f"the values of {self.name}", self.formula(u.copy()))
        if x.ndim != 2 or len(x) != len(u) or x.shape[1] < self.dim:
            raise ValueError(
                f"{self.name} must map parameters (k, {self.dim}) to points (k, D) with "
                f"D ≥ {self.dim}; for {u.shape} it returned {x.shape}"
            )
        if not (finite := np.isfinite(x).all(axis=1)).all():
            raise ValueError(f"{self.name} is not finite at {shown(u[~finite][0])}")
        return x

    def tangents(self, u: Array) -> Array:
        """The derivative along each side, (k, d, D)."""
        return np.stack([self._tangent(u, side) for side in range(self.dim)], axis=1)

    def metric(self, u: Array) -> Array:
        """(k, d, d)."""
        if len(u) > _CHUNK:
            return np.concatenate([self.metric(each) for each in np.array_split(u, 2)])
        tangents = self.tangents(u)
        return tangents @ tangents.swapaxes(1, 2)

    def area(self, u: Array) -> Array:
        """The volume element (k,)."""
        return np.sqrt(np.maximum(np.linalg.det(self.metric(u)), 0))

    def speeds(self, u: Array) -> Array:
        """The length of the derivative along each side, (k, d)."""
        return np.sqrt(self.metric(u).diagonal(axis1=1, axis2=2))

    def degrees(self, function: Callable[[Array], Array], name: str) -> np.ndarray:
        """For each side, the degree of the polynomials that resolve a function along it."""
        lines = self.box.at(np.random.default_rng(0).random((_LINES, 1, self.dim)))
        return np.array([self._degree(function, name, lines, side) for side in range(self.dim)])

    def _degree(
        self, function: Callable[[Array], Array], name: str, lines: Array, side: int
    ) -> int:
        for count in 2 ** np.arange(6, np.log2(MAX_DEGREE) + 2, dtype=int):
            u = np.repeat(lines[: _LINES if self.dim > 1 else 1], count, axis=1)
            share = np.sin(np.pi * (np.arange(count) + 0.5) / (2 * count)) ** 2  # Chebyshev's nodes
            u[..., side] = self.box.low[side] + self.box.span[side] * share
            values = function(u.reshape(-1, self.dim)).reshape(len(u), count, -1)
            sizes = np.abs(dct(values, axis=1)).max(axis=(0, 2))
            degree = int(np.flatnonzero(sizes >= _DETAIL * sizes.max())[-1])
            if degree < count / 2:
                return degree
        raise ValueError(
            f"{name} is not smooth along side {side}: polynomials of degree {MAX_DEGREE} do not "
            "resolve it. Look for a jump, a cusp, a square root that reaches 0 (use an angle "
            "there), or rounding to float32"
        )

    def _tangent(self, u: Array, side: int) -> Array:
        low, high, step = self.box.low[side], self.box.high[side], _STEP * self.box.span[side]
        centre = np.clip(u[:, side], low + 4 * step, high - 4 * step)
        weights = np.polynomial.polynomial.polyval((u[:, side] - centre) / step, _SLOPES)
        moved = np.repeat(u[None], len(_STENCIL), axis=0)
        moved[..., side] = np.clip(centre + step * _STENCIL[:, None], low, high)
        x = self.positions(moved.reshape(-1, self.dim)).reshape(len(_STENCIL), len(u), -1)
        return np.einsum("sk,skx->kx", weights, x - x[4]) / step
