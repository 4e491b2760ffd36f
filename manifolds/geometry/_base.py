"""What every manifold offers, with its arguments checked in one place."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, check_between, check_count, check_positive, check_unmasked
from manifolds.geometry._spectrum import Spectrum

MAX_MODES = 16_384
MAX_TILT = 0.95  # the theorems need a density bounded away from zero
NEGLIGIBLE = 25.0  # a series drops its terms below exp(-25), about 1e-11


@dataclass(frozen=True)
class Sample:
    """m samples of n views: `views` (m, n, D), `signal` (m, p) and `nuisance` (m, n, q)."""

    views: Array
    signal: Array
    nuisance: Array


class Manifold(ABC):
    """A compact manifold with a sampling density f, and the spectrum of -(1/w) div(w ∇·).

    The weight w = f^(2 - 2α), scaled to mean 1, is that of the graph Laplacian's limit, so
    α = 1 gives Laplace-Beltrami. Boundaries are Neumann. Points are rows of p coordinates, as
    in `Sample.signal`, and every method but `sample` concerns the signal factor alone.
    """

    @property
    @abstractmethod
    def dim(self) -> int:
        """d, the dimension of the whole manifold."""

    @property
    @abstractmethod
    def volume(self) -> float:
        """The Riemannian volume of the signal factor."""

    @property
    def signal_dim(self) -> int:
        """d_s, the dimension of the signal factor."""
        return self.dim

    @property
    def has_boundary(self) -> bool:
        """Whether the signal factor has one."""
        return False

    @property
    def whole(self) -> "Manifold":
        """The same space with no nuisance factor. Its points are signal, then nuisance columns."""
        return self

    def sample(
        self, m: int, n_views: int = 1, rng: int | np.random.Generator | None = None
    ) -> Sample:
        """Draw m signals, and for each of them `n_views` independent nuisance values."""
        m, n = check_count("m", m), check_count("n_views", n_views)
        rng = np.random.default_rng(rng)
        signal = self._draw(m, rng)
        nuisance = self._draw_nuisance(m * n, rng)
        views = self.whole._embed(np.hstack([np.repeat(signal, n, axis=0), nuisance]))
        return Sample(views.reshape(m, n, -1), signal, nuisance.reshape(m, n, nuisance.shape[1]))

    def eigenvalues(self, count: int, alpha: float = 1.0) -> Array:
        """The first `count` eigenvalues, repeated by multiplicity, 0 first."""
        return self._checked_spectrum(count, alpha).values.copy()

    def eigenfunctions(self, points: ArrayLike, count: int, alpha: float = 1.0) -> Array:
        """The first `count` eigenfunctions (m, count), orthonormal under w · dvol."""
        return self._checked_spectrum(count, alpha).functions(self._checked_points(points))

    def heat_kernel(self, x: ArrayLike, y: ArrayLike, time: float, alpha: float = 1.0) -> Array:
        """Σₖ exp(-λₖ time) φₖ(x) φₖ(y), of shape (len(x), len(y)) and mass 1 under w · dvol."""
        time, alpha = check_positive("time", time), check_between("alpha", alpha, 0, 1)
        return self._heat_kernel(self._checked_points(x), self._checked_points(y), time, alpha)

    def embed(self, points: ArrayLike) -> Array:
        """An isometric embedding of the signal factor; `whole.embed` gives the views."""
        return self._embed(self._checked_points(points))

    def density(self, points: ArrayLike) -> Array:
        """The sampling density f (m,), with respect to dvol."""
        return self._density(self._checked_points(points))

    def quadrature(self, order: int) -> tuple[Array, Array]:
        """Points (N, p) and weights (N,) for ∫ · dvol, with about `order` nodes per dimension."""
        return self._quadrature(check_count("order", order, least=2))

    @property
    def _columns(self) -> int:
        return self.dim

    @abstractmethod
    def _draw(self, m: int, rng: np.random.Generator) -> Array: ...

    @abstractmethod
    def _embed(self, points: Array) -> Array: ...

    @abstractmethod
    def _spectrum(self, count: int, alpha: float) -> Spectrum: ...

    @abstractmethod
    def _quadrature(self, order: int) -> tuple[Array, Array]: ...

    def _draw_nuisance(self, m: int, rng: np.random.Generator) -> Array:
        return np.empty((m, 0))

    def _density(self, points: Array) -> Array:
        return np.full(len(points), 1 / self.volume)

    def _weight(self, points: Array, alpha: float) -> Array:
        """The limit operator's w, up to a constant."""
        return (self._density(points) * self.volume) ** (2 - 2 * alpha)

    def _contains(self, points: Array) -> bool:
        return True

    def _shifted(self, points: Array, step: Array) -> Array:
        """Each point moved by a small `step` (d,), in local coordinates that span about 1."""
        return points + step

    def _heat_kernel(self, x: Array, y: Array, time: float, alpha: float) -> Array:
        count = 16
        while (spectrum := cached_spectrum(self, count, alpha)).values[-1] * time < NEGLIGIBLE:
            # Weyl's law, λ ∝ count^(2/d), foresees a hopeless request before it is computed.
            needed = count * (NEGLIGIBLE / (spectrum.values[-1] * time)) ** (self.signal_dim / 2)
            if needed > MAX_MODES:
                raise ValueError(f"time={time:g} is too short: it needs over {MAX_MODES} modes")
            count = min(8 * count, 2 ** int(np.log2(needed) + 1))
        return (spectrum.functions(x) * np.exp(-spectrum.values * time)) @ spectrum.functions(y).T

    def _checked_spectrum(self, count: int, alpha: float) -> Spectrum:
        check_between("count", check_count("count", count), 1, MAX_MODES)
        return cached_spectrum(self, int(count), check_between("alpha", alpha, 0, 1))

    def _checked_points(self, points: ArrayLike) -> Array:
        check_unmasked("points", points)
        array = np.asarray(points, dtype=float)
        if array.ndim == 1 and self._columns == 1:
            array = array[:, None]
        if array.ndim != 2 or array.shape[1] != self._columns:
            raise ValueError(
                f"points of {self} must have shape (m, {self._columns}), like `sample.signal`; "
                f"got {array.shape}"
            )
        if not np.isfinite(array).all() or not self._contains(array):
            raise ValueError(f"some points do not lie on {self}; pass them as in `sample.signal`")
        return array


@lru_cache(maxsize=128)
def cached_spectrum(manifold: Manifold, count: int, alpha: float) -> Spectrum:
    return manifold._spectrum(count, alpha)
