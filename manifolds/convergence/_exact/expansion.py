"""The modes of a sampled walk, to the first and to the second order in the sampling noise.

K f is the kernel's integral of f under the law ρ of a sample, and q = K 1. The walk P steps to a
point with the weight q^(-α) ρ. Its eigenvalues are p = 1 - tμ/4, and ⟨·,·⟩ is the inner product
under its stationary law π. The m samples have the law (1 + e) ρ, where e is noise with the
covariance (δ/ρ - 1) / m. That changes q by the share u = K e / q, and the step's weight by

    η = η₁ + η₂ + …,      η₁ = e - αu,      η₂ = αu ((α + 1) u / 2 - e).

The sampled walk takes f to P((1 + η) f) / P(1 + η). The modes V become V + V₁ + V₂, with V₁ and V₂
orthogonal to them all, and on these the walk acts as the small matrix diag(p) + H₁ + H₂, whose
eigenvalues are the estimates, be they repeated or not. Matching orders gives

    s₁ = P(η₁V) - Pη₁ · V p
    s₂ = P(η₁V₁ + η₂V) - Pη₂ · V p - V₁H₁ - Pη₁ · (V₁ p + V H₁)
    Hₖ = ⟨V, sₖ⟩,      Vₖ p - P Vₖ = sₖ - V Hₖ.

The modes are then normalised under the new stationary law, π (1 + η) (1 + Pη). H₁ is linear in e,
so it is a mean over the samples, of the influence function. With π as a density under ρ, that is

    -(4p/t) (π g - α K(π g / q)),      g = v² - P v²,

and for two modes it has their product for v² and their mean p. The orders are powers of 1 / √N, for
a sample's number of neighbours N.

e includes a sample's weight with itself, D. Dropping that takes the share D / mq off q, which is
one more term of η₂, and ℓ = D q^(-α) / (m K q^(-α)) off the chance to stay, which adds -ℓ V (1 - p)
to s₂. On a uniform density keeping it divides μ by 1 + 1/N, so the second order is applied to 1/μ.

A field is an array (sites, draws, modes). The sites are the grid's nodes and then some queries,
which have no mass.
"""

from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.convergence._exact.modes import Modes


class Term(NamedTuple):
    """One order of the expansion, for each of some draws of the noise."""

    walk: Array
    """H, (draws, modes, modes)."""
    gram: Array
    """Of the modes under the walk's stationary weights, (draws, modes, modes)."""
    vectors: Array
    """(draws, queries, modes)."""

    def times(self, factor: float) -> "Term":
        return Term(*(factor * each for each in self))

    def plus(self, other: "Term") -> "Term":
        return Term(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))


class Eigenpairs(NamedTuple):
    """For each draw, as an estimator gives them: with the constant first."""

    eigenvalues: Array
    vectors: Array


class _FirstOrder(NamedTuple):
    term: Term
    change: Array
    """V₁, as a field."""
    stepped: Array
    """P(η₁ V), as a field. Its first mode is P η₁."""


class Expansion:
    """About the `modes`, and evaluated at the `queries`, as `coordinates` gives them."""

    def __init__(self, modes: Modes, queries: Array, dtype: type = np.float64) -> None:
        self.modes, self.grid, self.queries = modes, modes.grid, queries
        grid, placed = self.grid, modes.place(queries)
        self.nodes, self.dtype = len(grid.mass), dtype
        self._query_steps = self._cast(
            placed.kernel * (grid.mass * grid.balance) / placed.rate[:, None]
        )
        self._q, self._rate = np.r_[grid.q, placed.q], np.r_[grid.rate, placed.rate]
        self._vectors = self._cast(np.vstack([modes.vectors, placed.vectors])[:, None])
        self._weighted = self._cast(modes.vectors.T * grid.stationary)
        self._p = self._cast(modes.values)
        gaps = modes.values - grid.values[:, None]
        gaps[modes.index] = np.inf
        self._resolvent = self._cast(1 / gaps[:, None])

    @property
    def exact(self) -> Term:
        """The order 0."""
        modes, vectors = self.modes, self._vectors[self.nodes :].swapaxes(0, 1)
        return Term(np.diag(modes.values)[None], np.eye(len(modes.values))[None], vectors)

    def of_noise(self, rng: np.random.Generator, draws: int) -> tuple[Term, Term]:
        """Both orders, for normal noise with the covariance of a single sample's. For m samples,
        divide the first by √m and the second by m. The second has the diagonal in W, and takes the
        queries as new points."""
        grid, nodes, alpha, p = self.grid, self.nodes, self.grid.alpha, self._p
        white = rng.standard_normal((nodes, draws)) / np.sqrt(grid.mass)[:, None]
        e = self._cast(white - grid.mass @ white)[..., None]
        modes = self._vectors[:nodes]
        u = grid.step(e * self._column(1 / grid.balance)) * self._column(grid.rate / grid.q)
        eta = e - alpha * u
        term, change, stepped = self._first_order(self.step(eta * modes))

        smooth, inner = stepped[..., :1], change[:nodes]
        second_eta = alpha * u * ((alpha + 1) / 2 * u - e)
        twice = self.step(eta * inner + second_eta * modes)
        source = twice - twice[..., :1] * self._vectors * p - _times(change, term.walk)
        source -= smooth * (change * p + _times(self._vectors, term.walk))
        walk, second = self._solve(source)
        cross = self._products((eta + smooth[:nodes]) * inner)
        weighted = self._column(grid.stationary) * inner
        gram = weighted.transpose(1, 2, 0) @ inner.swapaxes(0, 1) + cross + cross.swapaxes(1, 2)
        gram += self._products((second_eta + twice[:nodes, :, :1] + eta * smooth[:nodes]) * modes)
        return term, Term(walk, gram, second[nodes:].swapaxes(0, 1))

    def of_diagonal(self) -> Term:
        """m times what dropping the diagonal of W changes, at new points."""
        grid, nodes, p = self.grid, self.nodes, self._p
        modes, staying = self._vectors[:nodes], self._column(grid.own * grid.balance / grid.rate)
        eta = self._column(grid.alpha * grid.own / grid.q)
        stepped = self.step(eta * modes)
        source = stepped - stepped[..., :1] * self._vectors * p
        source[:nodes] -= staying * modes * (1 - p)
        walk, change = self._solve(source)
        gram = self._products((eta + stepped[:nodes, :, :1] - staying) * modes)
        return Term(walk, gram, change[nodes:].swapaxes(0, 1))

    def of_own_weight(self, views: Array) -> Term:
        """m times what their weights with themselves add at the queries, if these are samples."""
        n, exact = views.shape[1], self.exact
        own = 1 / n + (1 - 1 / n) * between_views(views, self.grid.t)
        staying = own * self._q[self.nodes :] ** -self.grid.alpha / self._rate[self.nodes :]
        change = exact.vectors * staying[:, None] * (1 / self._p - 1)
        return exact.times(0)._replace(vectors=change)

    def eigenpairs(self, total: Term) -> Eigenpairs:
        """Of a sum of orders. Solving the small matrix whole sorts out near eigenvalues."""
        gram = (total.gram + total.gram.swapaxes(1, 2)) / (2 * total.gram[:, :1, :1])
        means = gram[:, :1, 1:]
        sizes, axes = np.linalg.eigh(gram[:, 1:, 1:] - means.swapaxes(1, 2) * means)
        roots = np.sqrt(np.maximum(sizes, 0.1))[:, None]  # with few neighbours, one may be lost
        root, inverse = (axes * roots) @ axes.swapaxes(1, 2), (axes / roots) @ axes.swapaxes(1, 2)
        walk = root @ (np.eye(len(self._p) - 1) - total.walk[:, 1:, 1:]) @ inverse
        decay, turn = np.linalg.eigh((walk + walk.swapaxes(1, 2)) / 2)
        vectors = (total.vectors[..., 1:] - means) @ inverse @ turn
        count = self.modes.count
        return Eigenpairs(
            np.pad(4 * decay / self.grid.t, ((0, 0), (1, 0)))[:, :count],
            np.pad(vectors, ((0, 0), (0, 0), (1, 0)), constant_values=1.0)[..., :count],
        )

    def _first_order(self, stepped: Array) -> _FirstOrder:
        smooth, modes = stepped[..., :1], self._vectors
        walk, change = self._solve(stepped - smooth * modes * self._p)
        gram = self._products(stepped[: self.nodes]) / self._p[:, None]
        gram += self._products((smooth * modes)[: self.nodes])
        return _FirstOrder(Term(walk, gram, change[self.nodes :].swapaxes(0, 1)), change, stepped)

    def _solve(self, source: Array) -> tuple[Array, Array]:
        """H, and the field X orthogonal to the modes, for which p X - P X = source - V H."""
        nodes, coefficients = self.nodes, self.grid.coefficients(source[: self.nodes])
        walk = self._products(source[:nodes])
        inside = self.grid.combined(coefficients * self._resolvent)
        rest = source[nodes:] - _times(self._vectors[nodes:], walk)
        outside = (rest + np.tensordot(self._query_steps, inside, 1)) / self._p
        return walk, np.concatenate([inside, outside])

    def step(self, at_nodes: Array) -> Array:
        """P, from the nodes to all sites."""
        outside = np.tensordot(self._query_steps, at_nodes, 1)
        return np.concatenate([self.grid.step(at_nodes), outside])

    def _products(self, at_nodes: Array) -> Array:
        """Inner products (draws, modes, modes) of the modes with a field."""
        return np.tensordot(self._weighted, at_nodes, 1).swapaxes(0, 1)

    def _column(self, at_nodes: Array) -> Array:
        return self._cast(at_nodes)[:, None, None]

    def _cast(self, array: Array) -> Array:
        return array.astype(self.dtype, copy=False)


def between_views(views: Array, t: float) -> Array:
    """Each sample's mean weight between its distinct views, or 1 if it has one view."""
    first, second = np.triu_indices(views.shape[1], 1)
    if not len(first):
        return np.ones(len(views))
    return np.exp(-np.sum((views[:, first] - views[:, second]) ** 2, axis=2) / t).mean(axis=1)


def _times(field: Array, matrices: Array) -> Array:
    """Each draw of a field times that draw's matrix."""
    return (field.swapaxes(0, 1) @ matrices).swapaxes(0, 1)
