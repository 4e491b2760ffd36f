"""Reference spectra where no formula exists: a spectral Galerkin solve in one variable."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from manifolds._common import Array, thread_pools
from manifolds.geometry._bases import Basis, cosines, gauss_legendre, sines
from manifolds.geometry._spectrum import Spectrum, merge

MAX_BASIS = 2048
TAIL = 1e-10  # the most that the last basis functions may add to a unit eigenfunction


@dataclass(frozen=True)
class SturmLiouville:
    """-(1/(w a)) (w a g')' + V g = λ g, with ' the derivative in arc length ds = speed · du.

    w is the limit operator's weight and a the volume of the cross-section, 1 on a curve.
    Eigenfunctions are orthonormal under w a ds, with w scaled to mean 1. Boundary conditions
    are those of the basis, and Neumann where it imposes none.
    """

    bounds: tuple[float, float]
    speed: Callable[[Array], Array | float]
    weight: Callable[[Array], Array]
    section: Callable[[Array], Array | float] = lambda u: 1.0
    potential: Callable[[Array], Array | float] = lambda u: 0.0

    def solve(self, basis: Basis, count: int) -> Spectrum:
        """The lowest `count` modes, with the basis enlarged until its tail is unused."""
        size = count + count // 2 + 24
        while size <= MAX_BASIS:
            # NumPy and SciPy each bring a BLAS, whose threads fight over small problems.
            with thread_pools().limit(limits=1):
                values, coefficients, tail = self._project(basis, size, count)
            if tail < TAIL:
                return Spectrum(values, _expansion(basis, coefficients))
            size += size // 2
        raise ValueError(
            f"{count} reference modes do not converge within {MAX_BASIS} basis functions; "
            "ask for fewer modes, a longer time or a milder density"
        )

    def solve_periodic(self, count: int) -> Spectrum:
        """The same on bounds (-π, π), for coefficients that are even in u. Even and odd modes
        interlace and can be equal to rounding, so they are solved apart."""
        half = count // 2 + 1
        return merge(self.solve(cosines, half), self.solve(sines, half), count)

    def _project(self, basis: Basis, size: int, count: int) -> tuple[Array, Array, float]:
        u, du = gauss_legendre(4 * size, *self.bounds)  # a product of waves needs π · size
        speed = self.speed(u)
        volume = self.section(u) * speed * du
        measure = volume * self.weight(u) / np.average(self.weight(u), weights=volume)
        g, slope = basis(u, size)
        mass = (g.T * measure) @ g
        stiffness = (slope.T * (measure / speed**2)) @ slope
        stiffness += (g.T * (measure * self.potential(u))) @ g
        values, vectors = lowest_modes(mass, stiffness, (count / np.sum(speed * du)) ** 2, count)
        parts = vectors * np.sqrt(np.diag(mass))[:, None]
        signs = np.sign(parts[np.abs(parts).argmax(axis=0), np.arange(count)])
        return values, vectors * signs, float(np.abs(parts[-4:]).max())


def lowest_modes(mass: Array, stiffness: Array, shift: float, count: int) -> tuple[Array, Array]:
    """Of stiffness · v = λ mass · v, with vᵀ mass v = 1.

    Solving for 1 / (λ + shift), with a shift amid the wanted modes, keeps them clear of the
    rounding error of the basis's highest.
    """
    size = len(mass)
    some = (size - count, size - 1) if size > 8 * count else None  # or all are found sooner
    inverse, vectors = eigh(mass, stiffness + shift * mass, subset_by_index=some)
    inverse, vectors = inverse[::-1][:count], vectors[:, ::-1][:, :count]
    values = 1 / inverse - shift
    values[values < 1e-10 * shift] = 0.0
    return values, vectors / np.sqrt(inverse)


def _expansion(basis: Basis, coefficients: Array) -> Callable[[Array], Array]:
    return lambda points: basis(points[:, 0], len(coefficients))[0] @ coefficients
