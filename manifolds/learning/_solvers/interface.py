"""What a solver offers, and its pairing with a kernel.

A residual cannot show a mode that was never found, so each solver also shows that it has them all:
by a block that starts at random, by a second run of Lanczos's method, or by counting eigenvalues.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol

from manifolds._common import Array
from manifolds.learning._kernel.interface import Form, Kernel
from manifolds.learning._normalisation import Walk


class Eigenpairs(NamedTuple):
    """The largest eigenvalues of P after the trivial 1, descending, and their eigenvectors as
    columns, with Σ πᵢ vᵢ² = 1."""

    values: Array
    vectors: Array


class Solver(Protocol[Form]):
    """Finds the modes of a walk whose weights have one form."""

    @property
    def name(self) -> str:
        """As an estimator's `solver_` reports it."""

    def eigenpairs(self, walk: Walk[Form], count: int) -> Eigenpairs:
        """With none left out. It may overwrite the weights, and raises `OutOfReach` where another
        solver should be tried."""


@dataclass(frozen=True)
class Method(Generic[Form]):
    """A kernel, and a solver for the form of its weights."""

    kernel: Kernel[Form]
    solver: Solver[Form]
