"""A signal factor with a nuisance factor, and the Riemannian product of two manifolds."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from manifolds._common import Array
from manifolds.geometry._base import Manifold, cached_spectrum
from manifolds.geometry._counting import check_size
from manifolds.geometry._forwarding import Forwarding
from manifolds.geometry._noisy import Noisy
from manifolds.geometry._spectrum import Spectrum, separate


@dataclass(frozen=True)
class Product(Forwarding):
    """signal × nuisance. The views of a sample share its signal and differ in their nuisance.

    Its spectrum is the signal factor's, and that of `whole` the product's.

    Parameters
    ----------
    signal, nuisance : Manifold
        The two factors. Each enters as its own `whole`, so products nest.

    Examples
    --------
    >>> from manifolds import Circle, Product
    >>> tube = Product(signal=Circle(), nuisance=Circle(radius=0.5))
    >>> tube.eigenvalues(3), tube.sample(10, n_views=4, rng=0).views.shape
    (array([0., 1., 1.]), (10, 4, 4))
    """

    signal: Manifold
    nuisance: Manifold

    def __post_init__(self) -> None:
        for name in ("signal", "nuisance"):
            factor = getattr(self, name)
            if not isinstance(factor, Manifold):
                raise TypeError(f"{name} must be a manifold, such as Circle(); got {factor!r}")
            if isinstance(factor, Noisy):
                raise TypeError(f"{name} is noisy; add the noise last, as in Noisy(Product(…), …)")
            object.__setattr__(self, name, factor.whole)

    @property
    def dim(self) -> int:
        return self.signal.dim + self.nuisance.dim

    @property
    def whole(self) -> Manifold:
        return WholeProduct(self.signal, self.nuisance)

    @property
    def factors(self) -> tuple[Manifold, ...]:
        return self.signal.factors

    @property
    def _inner(self) -> Manifold:
        return self.signal

    def _draw_nuisance(self, signals: Array, rng: np.random.Generator) -> Array:
        return self.nuisance._draw(len(signals), rng)

    def _fibre_rule(self, signals: Array, spacing: float) -> tuple[Array, Array]:
        return independent_rule(self.nuisance, len(signals), spacing)

    def _even_nuisance(self, signals: Array, t: float) -> Array:
        """Any views that all samples share give each weight the same factor, so one will do."""
        return np.tile(self.nuisance._draw(1, np.random.default_rng(0)), (len(signals), 1, 1))


def independent_rule(fibre: Manifold, signals: int, spacing: float) -> tuple[Array, Array]:
    """A `Manifold._fibre_rule` for so many signals, where the nuisance does not depend on them."""
    nodes, volumes = fibre.quadrature(int(fibre.volume ** (1 / fibre.dim) / spacing) + 6)
    chances = volumes * fibre.density(nodes)
    return nodes, np.tile(chances / chances.sum(), (signals, 1))


def product_rule(first: tuple[Array, Array], second: tuple[Array, Array]) -> tuple[Array, Array]:
    """All pairs of the nodes of two rules, with the products of their weights."""
    (u, du), (v, dv) = first, second
    points = np.hstack([np.repeat(u, len(v), axis=0), np.tile(v, (len(u), 1))])
    return points, np.outer(du, dv).ravel()


@dataclass(frozen=True)
class WholeProduct(Manifold):
    """first × second, all of it signal: eigenvalues add; eigenfunctions, densities and heat
    kernels multiply."""

    first: Manifold
    second: Manifold

    @property
    def dim(self) -> int:
        return self.first.dim + self.second.dim

    @property
    def volume(self) -> float:
        return self.first.volume * self.second.volume

    @property
    def has_boundary(self) -> bool:
        return self.first.has_boundary or self.second.has_boundary

    @property
    def factors(self) -> tuple[Manifold, ...]:
        return self.first.factors + self.second.factors

    @property
    def _columns(self) -> int:
        return self.first._columns + self.second._columns

    @property
    def is_smooth(self) -> bool:
        return self.first.is_smooth and self.second.is_smooth

    def _split(self, points: Array) -> tuple[Array, Array]:
        return points[:, : self.first._columns], points[:, self.first._columns :]

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        return np.hstack([self.first._draw(m, rng), self.second._draw(m, rng)])

    def _embed(self, points: Array) -> Array:
        u, v = self._split(points)
        return np.hstack([self.first._embed(u), self.second._embed(v)])

    def _density(self, points: Array) -> Array:
        u, v = self._split(points)
        return self.first._density(u) * self.second._density(v)

    def _contains(self, points: Array) -> bool:
        u, v = self._split(points)
        return self.first._contains(u) and self.second._contains(v)

    def _shifted(self, points: Array, step: Array) -> Array:
        (u, v), (along, across) = self._split(points), np.split(step, [self.first.dim])
        return np.hstack([self.first._shifted(u, along), self.second._shifted(v, across)])

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        return product_rule(self.first._quadrature(order), self.second._quadrature(order))

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        """The kernel is the product of the factors', so each takes only the nodes that it needs."""
        first, second = self.first._counting_rule(t), self.second._counting_rule(t)
        check_size(len(first[0]) * len(second[0]), t)
        return product_rule(first, second)

    def _spectrum(self, count: int, alpha: float) -> Spectrum:
        def shifted(level: float, size: int) -> Spectrum:
            first = cached_spectrum(self.first, size, alpha)
            return Spectrum(first.values + level, first.functions)

        fibre = partial(cached_spectrum, self.second, alpha=alpha)
        return separate(count, fibre, shifted, self._split)

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        (xu, xv), (yu, yv) = self._split(x), self._split(y)
        first = self.first._heat_kernel(xu, yu, time, alpha)
        return first * self.second._heat_kernel(xv, yv, time, alpha)
