"""The largest eigenpairs of an operator by Lanczos's method, with none left out.

From one starting vector the method sees a single direction in each eigenspace, and finds other
copies only through rounding. Residuals cannot show what is missing. So the pairs found are
projected out, and a second run from a new random vector measures the largest eigenvalue left.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse.linalg import ArpackNoConvergence, LinearOperator, eigsh

from manifolds._common import Array
from manifolds.learning._constants import SPARE

Operator = Callable[[Array], Array]

_PROBE_BASIS = 20  # Lanczos vectors for a single eigenvalue, as SciPy takes


def basis_size(count: int) -> int:
    return max(2 * (count + SPARE) + 1, 32)


def largest_eigenpairs(
    operator: Operator,
    excluded: Array,
    count: int,
    margin: Callable[[float], float],
    products: int | None = None,
) -> tuple[Array, Array]:
    """At least `count` of them, descending, for a symmetric operator with no negative eigenvalue,
    less its unit eigenvector `excluded`.

    No eigenvalue that is left out exceeds the `count`-th by more than `margin` of that. A run that
    needs over so many `products` raises ARPACK's error.
    """
    rng, wanted = np.random.default_rng(0), count + SPARE
    values, vectors = np.empty(0), np.empty((len(excluded), 0))

    def run(pairs: int, basis: int, tol: float) -> tuple[Array, Array]:
        rest = without(operator, np.column_stack([excluded, vectors]))
        restarts = products and max(1, products // (basis - pairs))
        start = rng.uniform(-1, 1, len(excluded))
        return eigsh(rest, pairs, which="LA", ncv=basis, tol=tol, maxiter=restarts, v0=start)

    for _ in range(count + 1):  # each round adds at least one of the wanted pairs
        more_values, more_vectors = run(wanted, basis_size(count), tol=0)
        values, vectors = np.r_[values, more_values], np.hstack([vectors, more_vectors])
        order = np.argsort(-values, kind="stable")[:wanted]
        values, vectors = values[order], vectors[:, order]
        last = values[count - 1]
        # Lanczos favours the largest eigenvalue. It settles on a lower one, to a thousandth of the
        # gap between them, only from a start that is all but orthogonal to the larger.
        accuracy = max(1e-3 * (last - values[-1]), margin(last))
        if run(1, _PROBE_BASIS, tol=accuracy / last)[0][0] <= last + margin(last):
            return values, vectors
    raise ArpackNoConvergence("modes are still missing", values, vectors)


def without(operator: Operator, known: Array) -> LinearOperator:
    """The operator with its eigenvalue set to 0 on the orthonormal eigenvectors `known`."""

    def projected(x: Array) -> Array:
        return x - known @ (x @ known)

    return LinearOperator(
        (len(known),) * 2, lambda x: projected(operator(projected(x))), dtype=float
    )
