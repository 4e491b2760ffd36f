"""Reference spectra over a box of up to three parameters: a spectral Galerkin solve.

The basis is a product over the sides: Fourier's on a periodic one, and integrated Legendre
polynomials on any other, for which the Neumann condition is the natural one. A function must have
one value at points that a seam joins, so only the combinations that do are kept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from manifolds._common import Array, OutOfReach, thread_pools
from manifolds.geometry._bases import fourier, integrated_legendre
from manifolds.geometry._block_solver import refine_modes
from manifolds.geometry._box import Box
from manifolds.geometry._galerkin import lowest_modes
from manifolds.geometry._solved import relative_change
from manifolds.geometry._spectrum import Spectrum, settled

MAX_UNKNOWNS = {1: 3000, 2: 5000, 3: 8000}
# By dimension, the relative change of the eigenvalues in the last refinement.
WANTED = {1: 1e-9, 2: 1e-9, 3: 2e-6}
ACCEPTED = {1: 1e-6, 2: 1e-6, 3: 5e-5}
_FLOOR = 1e-11  # what the differences behind the metric leave
_JOINED = 1e-7  # a combination that differs this little across the seams has one value there
_DIRECT = 1000  # unknowns, up to which a dense eigensolver is the faster


class Forms(NamedTuple):
    """At some parameters: the operator's inverse metric, its volume element and its weight w."""

    inverse_metric: Array
    element: Array
    weight: Array


class _Combinations(NamedTuple):
    """Of a basis: each function that is not `mixed`, and then the `columns` of those that are."""

    mixed: np.ndarray
    columns: Array

    def matrix(self, integrals: Array, sizes: np.ndarray) -> Array:
        """Between the combinations. The `integrals` have an axis for each side, which runs over
        the pairs of that side's functions."""
        by_function = [*range(0, 2 * len(sizes), 2), *range(1, 2 * len(sizes), 2)]
        ordered = integrals.reshape(np.repeat(sizes, 2)).transpose(by_function)
        matrix: Array = ordered.reshape(len(self.mixed), -1)
        for _ in range(2):
            matrix = np.vstack([matrix[~self.mixed], self.columns.T @ matrix[self.mixed]]).T
        return matrix

    def coefficients(self, vectors: Array) -> Array:
        found, alone = np.empty((len(self.mixed), vectors.shape[1])), np.sum(~self.mixed)
        found[~self.mixed], found[self.mixed] = vectors[:alone], self.columns @ vectors[alone:]
        return found


@dataclass(frozen=True)
class BoxProblem:
    """-(1/w) div(w ∇g) = λ g, with w scaled to mean 1."""

    box: Box
    forms: Callable[[Array], Forms]

    def solve(self, count: int, frequencies: Array, degrees: np.ndarray, time: float) -> Spectrum:
        """The lowest modes, to the accuracy that `relative_change` asks at this `time`.

        Along each side they oscillate through at most `frequencies` radians, and the metric needs
        polynomials of `degrees`. The basis starts large enough for both, since a smaller one can
        stall on a wrong answer.
        """
        box, limit = self.box, MAX_UNKNOWNS[self.box.dim]
        waves = (frequencies / 2 + degrees) * np.where(box.periodic, 2 / np.pi, 1)
        sizes = waves.astype(int) + (4 if box.dim < 3 else 2)
        if box.dim == 3 and (excess := 3 * sizes.prod() / limit) > 1:  # leave room to refine
            sizes = np.maximum(sizes / excess ** (1 / 3), 5).astype(int)
        values, change, before = np.full(count, np.inf), np.inf, np.inf
        while (sizes := sizes | box.periodic).prod() <= limit:
            with thread_pools().limit(limits=1):
                finer, coefficients = self._project(sizes, count, time)
            if len(finer) >= count:
                before, change = change, relative_change(values[:count], finer[:count], time)
                values = finer
            if change < WANTED[box.dim] or before / 3 < change < ACCEPTED[box.dim] / 10:
                break
            sizes = self._grown(sizes, coefficients[..., :count] * np.exp(-finer[:count] * time))
        if not change < ACCEPTED[box.dim]:
            reached = f"they still change by {change:.1g}" if change < np.inf else "more are needed"
            raise OutOfReach(
                f"{count} reference modes do not converge within {limit} basis functions: "
                f"{reached}. Ask for fewer modes or a longer time, or smooth the shape's corners "
                "and its density"
            )
        probes = box.at(np.random.default_rng(0).random((len(values), box.dim)))
        coefficients = settled(values, coefficients, self._sum(coefficients, probes))[..., :count]
        return Spectrum(values[:count], partial(self._sum, coefficients), max(change, _FLOOR))

    def _grown(self, sizes: np.ndarray, coefficients: Array) -> np.ndarray:
        """Most along the sides whose last functions the modes still use. In three dimensions
        there is no room to grow along the others."""
        tails = np.array([np.abs(coefficients.take([-2, -1], i)).max() for i in range(len(sizes))])
        if self.box.dim < 3:
            return sizes + 2 + sizes // 4 * (tails > tails.max() / 100)
        return sizes + (2 + sizes // 12) * (tails > tails.max() / 30)

    def _basis(self, side: int, u: Array, size: int) -> tuple[Array, Array]:
        share = (u - self.box.low[side]) / self.box.span[side]
        if self.box.periodic[side]:
            g, slope = fourier(2 * np.pi * share, size)
            return g, 2 * np.pi / self.box.span[side] * slope
        g, slope = integrated_legendre(2 * share - 1, size)
        for each in (g, slope):  # in place of 1 and z, one function for each end
            each[:, :2] = each[:, :2] @ [[0.5, 0.5], [-0.5, 0.5]]
        return g, 2 / self.box.span[side] * slope

    def _project(self, sizes: np.ndarray, count: int, time: float) -> tuple[Array, Array]:
        """With some modes to spare, so that the last eigenspace is whole."""
        box, sides, counts = self.box, range(len(sizes)), 2 * sizes
        nodes, du = box.rule(counts)
        inverse, element, weight = self.forms(nodes)
        volumes = du * element
        measure = volumes * weight / np.average(weight, weights=volumes)
        bases = [self._basis(i, box.axis(i, int(counts[i]))[0], int(sizes[i])) for i in sides]

        kept = self._continuous(sizes)
        mass = kept.matrix(_integrals(bases, [(measure, -1, -1)]), sizes)
        terms = [(measure * inverse[:, i, j], i, j) for i, j in product(sides, sides)]
        stiffness = kept.matrix(_integrals(bases, terms), sizes)
        spare = min(count + count // 4 + 4, len(mass) // 2 + 1)
        shift = (spare / volumes.sum()) ** (2 / box.dim)
        if len(mass) <= max(_DIRECT, 25 * spare):
            values, vectors = lowest_modes(mass, stiffness, shift, spare)
        else:
            solve = partial(cho_solve, cho_factor(stiffness + shift * mass), check_finite=False)
            start = np.random.default_rng(0).standard_normal((len(mass), spare))
            least = WANTED[box.dim] / 300
            values, vectors = refine_modes(
                *(mass, stiffness, shift, solve, solve(mass @ start)),
                lambda before, after: relative_change(before[:count], after[:count], time) < least,
            )
        return values, kept.coefficients(vectors).reshape(*sizes, spare)

    def _continuous(self, sizes: np.ndarray) -> _Combinations:
        """Those that have one value across each seam. Only the functions that do not vanish on a
        seam's face need to be mixed."""
        on_seams = np.zeros(sizes, bool)
        for seam in self.box.seams:
            on_seams.swapaxes(0, seam.side)[seam.end] = True
        mixed = on_seams.ravel()
        jumps = np.empty((0, mixed.sum()))
        for seam in self.box.seams:
            nodes = self.box.face(seam.side, seam.end, 3 * sizes.max() // 2)
            here, there = (
                self._values(sizes, self.box.at(x)) for x in (nodes, seam.partners(nodes))
            )
            jumps = np.vstack([jumps, (here - there)[:, mixed]])
        _, lengths, directions = np.linalg.svd(np.linalg.qr(jumps, mode="r"))
        return _Combinations(mixed, directions[np.sum(lengths > _JOINED) :].T)

    def _values(self, sizes: np.ndarray | tuple[int, ...], u: Array) -> Array:
        factors = [self._basis(i, u[:, i], size)[0] for i, size in enumerate(sizes)]
        return reduce(_row_products, factors)

    def _sum(self, coefficients: Array, points: Array) -> Array:
        sizes, u = coefficients.shape[:-1], self.box.inside(points)
        flat = coefficients.reshape(-1, coefficients.shape[-1])
        parts = np.array_split(u, 1 + len(u) // 1024)
        return np.concatenate([self._values(sizes, some) @ flat for some in parts])


def _row_products(first: Array, second: Array) -> Array:
    return (first[:, :, None] * second[:, None]).reshape(
        len(first), first.shape[1] * second.shape[1]
    )


def _integrals(bases: list[tuple[Array, Array]], terms: list[tuple[Array, int, int]]) -> Array:
    """A sum of terms, with an axis for each side that runs over the pairs of its functions.

    A term is a factor at the nodes times the basis against itself, the two differentiated along
    some side, or along none. Summing one side at a time saves a factor of the basis's size.
    """
    counts, sizes = zip(*(values.shape for values, _ in bases), strict=True)
    last, parts = int(np.argmax(sizes)), []
    for factor, left, right in terms:
        pairs = [(x[i == left], x[i == right]) for i, x in enumerate(bases)]
        sums = np.moveaxis(factor.reshape(counts), last, -1)
        for pair in pairs[:last] + pairs[last + 1 :]:
            sums = np.tensordot(sums, _row_products(*pair), (0, 0))
        parts.append((*pairs[last], sums.reshape(counts[last], -1)))
    others = [size**2 for side, size in enumerate(sizes) if side != last]
    if sizes[last] ** 2 <= np.prod(others):
        products = np.vstack([_row_products(first, second) for first, second, _ in parts])
        total = products.T @ np.vstack([sums for *_, sums in parts])
    else:  # the products of a long side's functions would far outgrow the result
        each = (first.T @ _row_products(second, sums) for first, second, sums in parts)
        total = reduce(np.add, each)
    return np.moveaxis(total.reshape(-1, *others), 0, last)
