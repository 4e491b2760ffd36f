"""Reference spectra of a curve or a surface: a spectral Galerkin solve over its box.

The basis is a product over the sides: Fourier's on a periodic one, and integrated Legendre
polynomials on any other, for which the Neumann condition is the natural one. At a pole a function
must have one value, so there every product that varies along the other side has to vanish.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from manifolds._common import Array, thread_pools
from manifolds.geometry._bases import fourier, integrated_legendre
from manifolds.geometry._galerkin import lowest_modes
from manifolds.geometry._patch import Patch
from manifolds.geometry._spectrum import Spectrum

MAX_UNKNOWNS = {1: 3000, 2: 5000}
WANTED, ACCEPTED = 1e-9, 1e-6  # relative changes of the eigenvalues in the last refinement
_FLOOR = 1e-11  # what the differences behind the metric leave
_TIED = 1e-7


@dataclass(frozen=True)
class BoxProblem:
    """-(1/w) div(w ∇g) = λ g, with w scaled to mean 1."""

    patch: Patch
    poles: np.ndarray
    weight: Callable[[Array], Array]

    def solve(self, count: int, frequencies: Array, degrees: np.ndarray) -> Spectrum:
        """The lowest modes.

        Along each side they oscillate through at most `frequencies` radians, and the metric needs
        polynomials of `degrees`. The basis starts large enough for both, since a smaller one can
        stall on a wrong answer.
        """
        waves = (frequencies / 2 + degrees) * np.where(self.patch.periodic, 2 / np.pi, 1)
        sizes, limit = waves.astype(int) + 4, MAX_UNKNOWNS[self.patch.dim]
        spare = count + count // 4 + 4  # so that the last eigenspace is whole
        values, change, before = np.full(count, np.inf), np.inf, np.inf
        while (sizes := sizes | self.patch.periodic).prod() <= limit:
            with thread_pools().limit(limits=1):
                finer, coefficients = self._project(sizes, min(spare, sizes.prod() // 2 + 1))
            if len(finer) >= count:
                before, change = change, np.abs(values[1:count] / finer[1:count] - 1).max(initial=0)
                values = finer
            if change < WANTED or before / 3 < change < ACCEPTED / 10:
                break
            tails = np.array(
                [np.abs(coefficients.take([-2, -1], i)).max() for i in range(len(sizes))]
            )
            sizes = sizes + 2 + sizes // 4 * (tails > tails.max() / 100)
        if not change < ACCEPTED:
            reached = f"they still change by {change:.1g}" if change < np.inf else "more are needed"
            raise ValueError(
                f"{count} reference modes do not converge within {limit} basis functions: "
                f"{reached}. Ask for fewer modes or a longer time, or smooth the shape's corners "
                "and its density"
            )
        coefficients = self._settled(values, coefficients)[..., :count]
        return Spectrum(values[:count], lambda u: self._sum(coefficients, u), max(change, _FLOOR))

    def _basis(self, side: int, u: Array, size: int) -> tuple[Array, Array]:
        share = (u - self.patch.low[side]) / self.patch.span[side]
        if self.patch.periodic[side]:
            g, slope = fourier(2 * np.pi * share, size)
            return g, 2 * np.pi / self.patch.span[side] * slope
        g, slope = integrated_legendre(2 * share - 1, size)
        if self.poles[side].any():  # in place of 1 and z, one function for each end
            for each in (g, slope):
                each[:, :2] = each[:, :2] @ [[0.5, 0.5], [-0.5, 0.5]]
        return g, 2 / self.patch.span[side] * slope

    def _project(self, sizes: np.ndarray, count: int) -> tuple[Array, Array]:
        patch, sides = self.patch, range(len(sizes))
        counts = 2 * sizes
        nodes, du = patch.rule(counts)
        metric, weight = patch.metric(nodes), self.weight(nodes)
        volumes = du * np.sqrt(np.linalg.det(metric))
        measure = volumes * weight / np.average(weight, weights=volumes)
        bases = [self._basis(i, patch.axis(i, int(counts[i]))[0], int(sizes[i])) for i in sides]

        def integrals(factor: Array, left: int, right: int) -> Array:
            """Of the basis against itself, each differentiated along a side, or along none."""
            pairs = [(bases[i][i == left], bases[i][i == right]) for i in sides]
            return _gram(factor.reshape(counts[0], -1), *pairs)

        inverse = np.linalg.inv(metric)
        mass = integrals(measure, -1, -1)
        stiffness = sum(
            integrals(measure * inverse[:, i, j], i, j) for i, j in product(sides, sides)
        )
        kept = np.ones(sizes, bool)
        for side, end in np.argwhere(self.poles):
            kept.swapaxes(0, side)[end, 1:] = False
        block = np.ix_(kept.ravel(), kept.ravel())
        shift = (count / volumes.sum()) ** (2 / patch.dim)
        values, vectors = lowest_modes(mass[block], np.asarray(stiffness)[block], shift, count)
        coefficients = np.zeros((*sizes, count))
        coefficients[kept] = vectors
        return values, coefficients

    def _sum(self, coefficients: Array, points: Array) -> Array:
        sizes, u = coefficients.shape[:-1], self.patch.inside(points)
        flat, parts = coefficients.reshape(-1, coefficients.shape[-1]), []
        for some in np.array_split(u, 1 + len(u) // 1024):
            factors = [self._basis(i, some[:, i], size)[0] for i, size in enumerate(sizes)]
            parts.append(reduce(_row_products, factors) @ flat)
        return np.concatenate(parts)

    def _settled(self, values: Array, coefficients: Array) -> Array:
        """Each eigenspace turned so that its values at fixed points form a triangular matrix with
        a positive diagonal. Its basis then does not depend on how many modes were asked for."""
        shares = np.random.default_rng(0).random((len(values), self.patch.dim))
        probes = self._sum(coefficients, self.patch.low + self.patch.span * shares)
        edges = np.flatnonzero(np.diff(values) > _TIED * values[1:]) + 1
        for level in np.split(np.arange(len(values)), edges):
            turn, triangle = np.linalg.qr(probes[: len(level), level].T)
            turn *= np.where(triangle.diagonal() < 0, -1, 1)
            coefficients[..., level] = coefficients[..., level] @ turn
        return coefficients


def _row_products(first: Array, second: Array) -> Array:
    return (first[:, :, None] * second[:, None]).reshape(
        len(first), first.shape[1] * second.shape[1]
    )


def _gram(
    factor: Array, first: tuple[Array, Array], second: tuple[Array, Array] = (np.ones((1, 1)),) * 2
) -> Array:
    """Σ over nodes (p, q) of factor[p, q] · (U[p, a] V[q, b]) · (U'[p, c] V'[q, d]), as a matrix
    in (a, b) and (c, d). Summing one side at a time saves a factor of the basis's size."""
    (left, right), size = first, second[0].shape[1]
    inner = (factor @ _row_products(*second)).reshape(len(factor), size, 1, size)
    total = left.T @ (inner * right[:, None, :, None]).reshape(len(factor), -1)
    return total.reshape(left.shape[1] * size, -1)
