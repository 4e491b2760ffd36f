"""Users' arrays, checked and put in the one form that the estimators read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked


@runtime_checkable
class Frame(Protocol):
    """A table with named columns, of pandas or of any library like it."""

    @property
    def columns(self) -> Iterable[object]: ...


@dataclass(frozen=True)
class Views:
    """All `points` (Σ n, D), sample after sample, and each sample's number n of them."""

    points: Array
    counts: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    @classmethod
    def single(cls, points: Array) -> "Views":
        return cls(points, np.ones(len(points), int))

    @property
    def features(self) -> int:
        return self.points.shape[1]

    @property
    def means(self) -> Array:
        """Of each sample's views."""
        return self.points if len(self.points) == len(self) else self.averaging @ self.points

    @property
    def averaging(self) -> sparse.csr_array:
        return averaging(self.counts)

    @property
    def spreads(self) -> Array:
        """The mean squared distance from each sample's views to the centre of all."""
        return self.averaging @ np.sum((self.points - self.points.mean(axis=0)) ** 2, axis=1)

    def take(self, samples: slice | np.ndarray) -> "Views":
        return Views(self.points[rows_of(self.counts, samples)], self.counts[samples])

    def chunks(self, size: int) -> Iterator[tuple[slice, "Views"]]:
        """Runs of `size` samples with their places. They share this one's memory."""
        first = 0
        for start in range(0, len(self), size):
            counts = self.counts[place := slice(start, start + size)]
            yield place, Views(self.points[first : (first := first + counts.sum())], counts)

    def groups(self) -> list[tuple[np.ndarray, Array]]:
        """For each number n of views, the samples that have it and their array (·, n, D)."""
        found = []
        for n in np.flatnonzero(np.bincount(self.counts)):
            samples = np.flatnonzero(self.counts == n)
            points = self.points if len(samples) == len(self) else self.take(samples).points
            found.append((samples, points.reshape(len(samples), n, self.features)))
        return found

    def all_equal(self) -> bool:
        rows = self.points.reshape(len(self), -1) if np.ptp(self.counts) == 0 else self.points
        return bool(np.all(rows == rows[0]))

    def thinned(self, most: int) -> "Views":
        return self.take(spread_over(len(self), most))


def rows_of(counts: np.ndarray, samples: slice | np.ndarray) -> np.ndarray:
    """The places among all views of those of some `samples`."""
    chosen, starts = counts[samples], (np.cumsum(counts) - counts)[samples]
    return np.repeat(starts - (np.cumsum(chosen) - chosen), chosen) + np.arange(chosen.sum())


def averaging(counts: np.ndarray) -> sparse.csr_array:
    """(m, Σ n): the mean over each sample's views."""
    ends = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
    shares: Array = np.repeat(1 / counts, counts)
    return sparse.csr_array((shares, np.arange(ends[-1], dtype=np.int32), ends))


def spread_over(m: int, most: int) -> np.ndarray:
    """Up to `most` evenly spaced indices."""
    return np.linspace(0, m - 1, min(most, m)).astype(int)


def as_views(data: ArrayLike | Views, name: str) -> Views:
    """From an array (m, n, D), from points (m, D) as one view each, or from m arrays (nᵢ, D)."""
    if isinstance(data, Views):
        return data
    if isinstance(data, np.ndarray) and data.dtype == object and data.ndim == 1:
        data = list(data)
    check_unmasked(name, data)
    if isinstance(data, list | tuple) and len({np.shape(each) for each in data}) > 1:
        return _ragged(data, name)
    array = as_floats(data, name)
    if array.ndim > 3 or array.size == 0:
        raise ValueError(
            f"{name} must have shape (m, D) or (m, n_views, D) and not be empty, got {array.shape}"
        )
    counts = np.full(len(array), array.shape[1] if array.ndim == 3 else 1)
    return Views(array.reshape(-1, array.shape[-1]), counts)


def named_part(data: object, name: str) -> object:
    """What carries the names of the columns: `data`, or the first of a list of frames."""
    if not (isinstance(data, list | tuple) and data and isinstance(data[0], Frame)):
        return data
    for each in data:
        check_same_columns(data[0], each, f"the frames in {name}")
    return data[0]


def check_same_columns(first: object, second: object, name: str) -> None:
    names = [list(each.columns) for each in (first, second) if isinstance(each, Frame)]
    if len(names) == 2 and names[0] != names[1] and isinstance(names[0][0], str):
        raise ValueError(
            f"{name} must have the same columns in the same order, got {names[0]!r:.80} and "
            f"{names[1]!r:.80}"
        )


def check_features(estimator: object, found: int, fitted: int) -> None:
    """In the words that scikit-learn's checks look for."""
    if found != fitted:
        raise ValueError(
            f"X has {found} features, but {type(estimator).__name__} is expecting {fitted} "
            "features as input"
        )


def check_components(n_components: int, m: int, what: str = "samples") -> None:
    if n_components >= m:
        raise ValueError(
            f"n_components={n_components} must be less than the number of {what}, "
            f"m={m} (n_samples={m})"
        )


def _ragged(samples: Sequence, name: str) -> Views:
    shapes = {np.shape(each) for each in samples}
    if any(len(x) != 2 or not x[0] for x in shapes) or len({x[1] for x in shapes}) > 1:
        raise ValueError(
            f"each sample in {name} must be one point (D,), or each an array (n_views, D) with "
            f"the same D and a view or more; got the shapes {sorted(shapes)[:4]}"
        )
    return Views(as_floats(np.concatenate(samples), name), np.array([len(x) for x in samples]))


def as_floats(data: ArrayLike, name: str) -> Array:
    return check_array(data, dtype=np.float64, order="C", allow_nd=True, input_name=name)
