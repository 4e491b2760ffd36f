"""A kernel's formula and its moments, which is all that the truth and an estimate share."""

import math
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.integrate import quad

from manifolds._common import Array, as_real, check_between, check_choice, check_count
from manifolds._user_files import Source

Profile = Callable[[Array], ArrayLike]

_LOST = 1e-16  # of the profile's peak: a weight that rounding loses beside it
_FARTHEST = 1e9  # a profile that is not lost there has no reach
_LOOKED_AT = np.r_[0, np.geomspace(1 / _FARTHEST, _FARTHEST, 10_001)]
_SLOWEST = 0.9  # a moment's share of one octave over that of the one before; at 1 it diverges


def _gaussian(u: Array) -> Array:
    return np.exp(-(u**2))


def _indicator(u: Array) -> Array:
    return np.where(u <= 1, 1.0, 0.0)


def _epanechnikov(u: Array) -> Array:
    return np.maximum(1 - u**2, 0)


# Each with ∫ η(u) u^(k - 1) du, from 0 on, as a function of k.
_BUILT_IN: dict[str, tuple[Profile, Callable[[float], float]]] = {
    "gaussian": (_gaussian, lambda k: math.gamma(k / 2) / 2),
    "indicator": (_indicator, lambda k: 1 / k),
    "epanechnikov": (_epanechnikov, lambda k: 2 / (k * (k + 2))),
}


class Kernel:
    """The weight η(|x - y| / √t) of two points, as a profile η with its moments.

    Wherever there is a `kernel=`, it takes this or what this takes.

    Parameters
    ----------
    profile : {"gaussian", "indicator", "epanechnikov"}, callable or Kernel
        Those are exp(-u²), 1 up to u = 1, and 1 - u² up to there. A function takes an array of u.
        It must be positive at 0, must not be negative or rise, and needs a second moment. It is
        divided by its value at 0.

    Attributes
    ----------
    name : str
        As messages call it.
    factorises : bool
        Whether on a product the weight is the product of the factors' weights. Only that of
        "gaussian" is, and much of the suite's theory and speed rests on it.
    reach : float
        The u beyond which the profile is 0, or lost in rounding.
    is_compact : bool
        Whether it is exactly 0 there.

    Examples
    --------
    >>> import numpy as np
    >>> from manifolds import Kernel
    >>> tent = Kernel(lambda u: np.maximum(1 - u, 0))
    >>> tent([0, 0.5, 2]), round(tent.reach, 9), tent.factorises
    (array([1. , 0.5, 0. ]), 1.0, False)
    """

    def __init__(self, profile: "KernelLike") -> None:
        given = profile.load() if isinstance(profile, Source) else profile
        if isinstance(given, Kernel):
            vars(self).update(vars(given))
            return
        self.name = str(profile) if isinstance(profile, str) else _name_of(profile)
        self._is_built_in = not callable(given)
        if self._is_built_in:
            check_choice("kernel", given, _BUILT_IN)
        self._profile: Profile = given if callable(given) else _BUILT_IN[given][0]
        self.factorises = self._is_built_in and given == "gaussian"
        self._integrals: dict[float, float] = {}
        values = self._checked_values()
        self._peak = float(values[0])
        self.reach = self._reach(values / self._peak)
        self.is_compact = bool(self.reach < math.inf and self(self.reach * (1 + 1e-6)) == 0)
        self.moment(1, 2)

    def __call__(self, u: ArrayLike) -> Array:
        """The profile.

        Parameters
        ----------
        u : array
            Distances over √t.

        Returns
        -------
        ndarray
            Of the same shape, from 0 to 1.

        Examples
        --------
        >>> from manifolds import Kernel
        >>> Kernel("epanechnikov")([0.5, 1.5])
        array([0.75, 0.  ])
        """
        u = np.asarray(u, dtype=float)
        with np.errstate(all="ignore"):  # as in the branch of a `where` that is not taken
            return np.reshape(self._profile(u.flatten()), u.shape) / self._peak

    def moment(self, dim: int, power: float = 0) -> float:
        """∫ η(|u|) |u|^power du over R^dim: in closed form, or for a function by quadrature.

        Parameters
        ----------
        dim : int
            That of the manifold.
        power : float, default 0
            0 gives the kernel's mass. The papers' σ is the second moment over `dim`.

        Returns
        -------
        float
            If it is not finite, that is a `ValueError`.

        Examples
        --------
        >>> from manifolds import Kernel
        >>> round(Kernel("indicator").moment(2), 4)
        3.1416
        """
        k = check_count("dim", dim) + check_between("power", power, 0)
        if k not in self._integrals:
            self._integrals[k] = _BUILT_IN[self.name][1](k) if self._is_built_in else self._sum(k)
        if math.isinf(self._integrals[k]):
            which = "second moment" if power == 2 else f"moment of order {power:g}"
            raise ValueError(
                f"the kernel {self.name} has no {which} in dimension {dim}: its profile must fall "
                f"clearly faster than u^-{k:g}"
            )
        return 2 * math.pi ** (dim / 2) / math.gamma(dim / 2) * self._integrals[k]

    def __repr__(self) -> str:
        return f"Kernel({self.name!r})"

    def _checked_values(self) -> Array:
        name, u = f"the profile of the kernel {self.name}", _LOOKED_AT
        try:
            with np.errstate(all="ignore"):
                values = as_real(name, self._profile(u.copy()))
        except (TypeError, ValueError) as error:
            raise ValueError(
                f"{name} must take an array and give real numbers, as np.exp and np.where do: "
                f"{error}"
            ) from error
        if values.shape != u.shape:
            raise ValueError(f"{name} must give a value for each entry of an array")
        # A product such as u² exp(-u) may be NaN where it has long been 0.
        values = np.where(np.isnan(values) & np.logical_or.accumulate(values == 0), 0, values)
        for is_wrong, words in (
            (~np.isfinite(values), "is not finite"),
            (values < -_LOST * values[0], "is negative"),
            (values > np.r_[values[0], values[:-1]] + 1e-12 * values.max(), "rises"),
            (np.full(1, values[0] == 0), "is 0"),
        ):
            if is_wrong.any():
                raise ValueError(
                    f"{name} {words} at u = {u[is_wrong.argmax()]:.3g}; it must start above 0, and "
                    "fall towards 0"
                )
        return values

    def _reach(self, values: Array) -> float:
        if values[-1] > _LOST:
            return math.inf
        low, high = _LOOKED_AT[np.argmax(values <= _LOST) - 1 :][:2]
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if self(middle) > _LOST else (low, middle)
        if low < _LOOKED_AT[1]:
            raise ValueError(f"the profile of the kernel {self.name} is 0 everywhere but at u = 0")
        return float(low)

    def _sum(self, k: float) -> float:
        """∫ η(u) u^(k - 1) du, by octaves. Far out, those of a power form a geometric series."""
        end = self.reach if self.is_compact else 256 * min(self.reach, _FARTHEST)

        def integrand(u: float) -> float:
            return float(np.nan_to_num(self(u))) * u ** (k - 1)

        edges = [0, *(end * 2.0 ** np.arange(-16 if self.is_compact else -60, 1))]
        parts = [
            quad(integrand, *x, epsabs=0, limit=200, full_output=1)[0] for x in pairwise(edges)
        ]
        ratio = parts[-1] / parts[-2] if parts[-2] and not self.is_compact else 0
        return sum(parts) + parts[-1] * ratio / (1 - ratio) if ratio < _SLOWEST else math.inf


KernelLike = str | Profile | Kernel


def as_kernel(kernel: KernelLike) -> Kernel:
    """Checking a profile takes milliseconds, which a built-in one need not cost each small fit."""
    return _built_in(kernel) if type(kernel) is str else Kernel(kernel)


_built_in = cache(Kernel)


def walk_factor(kernel: Kernel, dim: int) -> float:
    """c for which c (I - P) / t tends to the Laplacian: 2 ∫η / σ. The Gaussian's is always 4."""
    return 4.0 if kernel.factorises else 2 * dim * kernel.moment(dim) / kernel.moment(dim, 2)


def _name_of(profile: object) -> str:
    name = getattr(profile, "__name__", "<lambda>")
    return "that was given" if name == "<lambda>" else name
