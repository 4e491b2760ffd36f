"""A manifold whose views lie off it, by Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, OutOfReach, as_real, check_between, check_count
from manifolds.geometry._base import Manifold, Sample
from manifolds.geometry._forwarding import Forwarding

MAX_AMBIENT = 100_000


@dataclass(frozen=True)
class Noisy(Forwarding):
    """A manifold with independent Gaussian noise in every coordinate of every view.

    Its truth is the clean manifold's. So are its `signal` and `nuisance` for the same `rng`, which
    lets a noisy fit be compared with a clean one on the same points.

    Parameters
    ----------
    manifold : Manifold
        The clean one.
    sigma : float or callable, default 0.1
        The standard deviation of each coordinate's noise, so the noise has a length of about
        sigma · √ambient. A function maps clean views (k, D) to such numbers (k,), where D is the
        clean manifold's own number of coordinates.
    ambient : int, optional
        The number of coordinates of a view, from D to 100,000; by default D. The clean views get
        zeros in the further ones.

    Examples
    --------
    >>> from manifolds import Circle, Noisy
    >>> blurred = Noisy(Circle(), sigma=0.1, ambient=500)
    >>> blurred.sample(100, n_views=3, rng=0).views.shape, blurred.eigenvalues(3)
    ((100, 3, 500), array([0., 1., 1.]))
    """

    manifold: Manifold
    sigma: float | Callable[[Array], ArrayLike] = 0.1
    ambient: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.manifold, Manifold):
            raise TypeError(f"manifold must be a manifold, such as Circle(); got {self.manifold!r}")
        if isinstance(self.manifold, Noisy):
            raise TypeError("manifold is noisy already; give the clean one the whole sigma")
        if not callable(self.sigma):
            check_between("sigma", self.sigma, 0)
        clean = self.manifold.sample(16, rng=0).views[:, 0]
        self._deviations(clean)
        if self.ambient is not None:
            check_count("ambient", self.ambient, least=clean.shape[1])
            check_between("ambient", self.ambient, 1, MAX_AMBIENT)

    @property
    def whole(self) -> Manifold:
        return replace(self, manifold=self.manifold.whole) if self.signal_dim < self.dim else self

    def sample(
        self, m: int, n_views: int = 1, rng: int | np.random.Generator | None = None
    ) -> Sample:
        rng = np.random.default_rng(rng)
        clean = self.manifold.sample(m, n_views, rng)
        own = clean.views.shape[2]
        views = rng.standard_normal((m, n_views, self._coordinates))
        views *= self._deviations(clean.views.reshape(-1, own)).reshape(m, n_views, 1)
        views[..., :own] += clean.views
        return replace(clean, views=views)

    def _counting_rule(self, t: float) -> tuple[Array, Array]:
        raise OutOfReach(
            "noise takes the views off every node, so they cannot be counted; use real samples, "
            "from `sample`"
        )

    @property
    def _inner(self) -> Manifold:
        return self.manifold

    @cached_property
    def _coordinates(self) -> int:
        return self.ambient or self.manifold.sample(1, rng=0).views.shape[2]

    def _embed(self, points: Array) -> Array:
        clean = self.manifold._embed(points)
        return np.pad(clean, ((0, 0), (0, self._coordinates - clean.shape[1])))

    def _deviations(self, clean: Array) -> Array:
        """Of the noise at some clean views."""
        if not callable(self.sigma):
            return np.full(len(clean), float(self.sigma))
        values = as_real("the values of sigma", self.sigma(clean.copy()))
        if values.shape not in ((len(clean),), (len(clean), 1)):
            raise ValueError(
                f"sigma must map clean views (k, {clean.shape[1]}) to numbers (k,); for "
                f"{clean.shape} it returned {values.shape}"
            )
        if (bad := ~((values >= 0) & np.isfinite(values))).any():
            raise ValueError(f"sigma must be finite and not negative; it gave {values[bad][0]:g}")
        return values.ravel()


def without_noise(space: Manifold) -> Manifold:
    return space.manifold if isinstance(space, Noisy) else space
