"""A manifold with the settings at which to study it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

from manifolds._user_files import Source
from manifolds.geometry._base import Manifold
from manifolds.geometry._names import get_manifold


class Case(Source):
    """A manifold with the settings at which a result studies it.

    It is also the text of its name, so it goes into a sweep's points as it is. The trial then gets
    the case, less its settings: put those that it needs into the point.

    Parameters
    ----------
    name : str or Case
        As rows and figures show it. Another case also hands on its manifold and its settings.
    manifold : Manifold or callable, optional
        Or a function of no arguments that makes it, when it is first needed. By default it is the
        built-in one of that name.
    **settings
        Whatever the parts of a result may read, such as a bandwidth that is set by hand.

    Attributes
    ----------
    manifold : Manifold
    settings : dict

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.study import Case
    >>> ring = Case("ring", Circle(radius=2.0), t=0.4)
    >>> ring, ring.manifold.radius, Case(ring, modes=5).settings
    ('ring', 2.0, {'t': 0.4, 'modes': 5})
    """

    settings: dict[str, Any]
    _given: Manifold | Callable[[], Manifold] | None

    def __new__(
        cls, name: str, manifold: Manifold | Callable[[], Manifold] | None = None, **settings: Any
    ) -> Self:
        if not (manifold is None or isinstance(manifold, Manifold) or callable(manifold)):
            raise TypeError(f"{name} needs a manifold, such as Circle(); got {manifold!r:.60}")
        case = super().__new__(cls, name)
        inherited = vars(name) if isinstance(name, Case) else {"_given": None, "settings": {}}
        case._given = inherited["_given"] if manifold is None else manifold
        case.settings = inherited["settings"] | settings
        return case

    @cached_property
    def manifold(self) -> Manifold:
        if self._given is None:
            return get_manifold(str(self))
        return self._given if isinstance(self._given, Manifold) else self._given()

    def load(self) -> Manifold:
        return self.manifold

    def content(self) -> Any:
        # A sample shows a change in a data file that the manifold reads.
        return self.manifold, self.manifold.sample(16, rng=0).views.astype("float32")

    def __reduce__(self) -> tuple[Any, ...]:
        return Case, (str(self), self._given), {"settings": self.settings}


def without_settings(case: Case) -> Case:
    bare = Case(case)
    vars(bare).update(settings={}, manifold=case.manifold)
    return bare


def in_seed(value: object) -> object:
    """The name of a user's own thing stays out, so that a shape in other units sees the same
    draws."""
    is_built_in = isinstance(value, Case) and value._given is None
    return "own" if isinstance(value, Source) and not is_built_in else value
