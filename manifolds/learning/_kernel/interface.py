"""What the later stages ask of a kernel, and of the weights that it builds."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array
from manifolds.learning._views import Views


class Weights(Protocol):
    """The symmetric matrix W (m, m), however it is held."""

    def __matmul__(self, values: Array) -> Array:
        """W times a vector (m,), or times columns (m, ·)."""

    def diagonal(self) -> Array:
        """Each sample's weight with itself."""

    def set_diagonal(self, values: Array) -> None:
        """Replace those weights."""

    def count_pieces(self, least: float) -> int:
        """Of the graph in which a weight above `least` joins two samples."""


Form = TypeVar("Form", bound=Weights)
_Built = TypeVar("_Built", bound=Weights, covariant=True)

SumsAtQueries = Callable[[ArrayLike | Views], Array]
"""Takes new samples, and gives their weights to the fitted ones times some fixed columns."""

ExactSums = Callable[[np.ndarray, Array], Array]
"""Takes the indices of some samples and columns (m, ·). Gives those rows of the true W, less its
diagonal, times the columns."""


class Kernel(Protocol[_Built]):
    """A rule for the weight between two samples, bound to the samples of one fit."""

    @property
    def bandwidth(self) -> float:
        """t, which turns an eigenvalue of the walk into one of the Laplacian."""

    @property
    def full_weight(self) -> float:
        """The scale against which a weight counts as small."""

    @property
    def view_counts(self) -> np.ndarray | None:
        """Each sample's number of views, if it is known."""

    @property
    def exact_sums(self) -> ExactSums | None:
        """For a kernel whose `weights` are approximate, the means to check a result."""

    def weights(self) -> _Built:
        """A new W, which the caller may overwrite."""

    def sums_at_queries(self, loads: Array) -> SumsAtQueries:
        """For `loads` (m, ·) whose first columns are 1 and the walk's balance. A fitted estimator
        keeps the result, so it must not hold W."""
