"""Views from samples and a user's function, which is where Wang's method starts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, as_real, check_count, check_unmasked
from manifolds.learning._progress import report
from manifolds.learning._views import Views, as_floats, as_views, check_features

Augment = Callable[[Array, np.random.Generator], ArrayLike]
Seed = int | np.random.Generator | None

N_VIEWS = 8  # unless the user says; the kernel's cost grows as its square
MAX_NUMBERS = 500_000_000  # in all the views: 4 GB, of which a fit holds several copies


@dataclass
class ViewMaker:
    """Gives the views in X or, with an `augment`, those that it makes of X.

    Each array of a fit gets a stream of random numbers of its own, and again the same one as a
    query. Other queries get a further stream: with the fit's, row i would get the very noise of
    fitted row i, and so seem to lie next to it.
    """

    augment: Augment | None
    n_views: int = 1
    seed: int = 0
    shape: tuple[int, ...] = ()  # of a fitted sample
    _fitted: list[bytes] = field(default_factory=list)

    @classmethod
    def of(cls, estimator: Any) -> "ViewMaker":
        """From its `augment`, `n_views` and `random_state`."""
        augment, n_views = estimator.augment, estimator.n_views
        if augment is None:
            if n_views is not None:
                raise ValueError("n_views goes with augment; without that, X itself has the views")
            return cls(None)
        if not callable(augment):
            raise ValueError(f"augment must be a function of X and a generator, got {augment!r}")
        n_views = N_VIEWS if n_views is None else check_count("n_views", n_views)
        return cls(
            augment, n_views, int(np.random.default_rng(estimator.random_state).integers(2**63))
        )

    def for_fit(self, X: ArrayLike | Views, name: str) -> Views:
        if self.augment is None or isinstance(X, Views):
            return as_views(X, name)
        samples = _checked(X, name)
        self.shape = self.shape or samples.shape[1:]
        self._fitted.append(_digest(samples))
        return self._made(samples, name)

    def for_query(self, X: ArrayLike | Views, estimator: object, features: int) -> Views:
        """Whose views must have as many `features` as the fitted ones."""
        if self.augment is None or isinstance(X, Views):
            views = as_views(X, "X")
            check_features(estimator, views.features, features)
            return views
        samples = _checked(X, "X")
        check_features(estimator, samples.shape[1], self.shape[0])
        if (views := self._made(samples, "X")).features != features:
            raise ValueError(
                f"augment gave views of {features} numbers in the fit, and {views.features} now"
            )
        return views

    def columns(self, features: int) -> int:
        """Those of the fitted X, whose views have so many `features`."""
        return self.shape[0] if self.shape else features

    def _made(self, samples: Array, name: str) -> Views:
        assert self.augment
        if samples.shape[1:] != self.shape:
            raise ValueError(
                f"a sample in {name} has the shape {samples.shape[1:]}, and not {self.shape}"
            )
        digest, m = _digest(samples), len(samples)
        stream = [*self._fitted, digest].index(digest)
        rng, views = np.random.default_rng([self.seed, stream]), np.empty(0)
        for k in range(self.n_views):
            report("making views", k / self.n_views)
            # It gets a copy, which it may change in place.
            view = _as_view(self.augment(samples.copy(), rng), m, views.shape[2:])
            if not k:
                if view.size * self.n_views > MAX_NUMBERS:
                    raise ValueError(
                        f"{self.n_views} views of {name} would hold over {MAX_NUMBERS:,} numbers, "
                        "the limit; use fewer samples or views, or let augment give fewer columns"
                    )
                views = np.empty((m, self.n_views, view.shape[1]))
            views[:, k] = view
        return Views(views.reshape(m * self.n_views, -1), np.full(m, self.n_views))


def _checked(X: ArrayLike, name: str) -> Array:
    check_unmasked(name, X)
    return as_floats(X, name)


def _digest(samples: Array) -> bytes:
    return blake2b(samples.data, digest_size=16).digest()


def _as_view(returned: ArrayLike, m: int, earlier: tuple[int, ...]) -> Array:
    """Flattened. After the first, it must have the `earlier` number of columns."""
    view = as_real("what augment returns", returned)
    if view.ndim < 2 or len(view) != m or not view.size:
        found = "None" if returned is None else f"the shape {view.shape}"
        raise ValueError(f"augment must return one view of each of the {m} samples, got {found}")
    view = view.reshape(m, -1)
    if earlier and view.shape[1:] != earlier:
        raise ValueError(f"augment gave views of {earlier[0]} numbers, and then of {view.shape[1]}")
    if not (finite := np.isfinite(view).all(axis=1)).all():
        raise ValueError(f"augment returned NaN or infinity for sample {finite.argmin()}")
    return view
