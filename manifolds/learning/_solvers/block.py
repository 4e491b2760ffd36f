"""The leading eigenpairs of a walk, all at once, by Knyazev's method (LOBPCG).

A block that starts at random has a part along every copy of a repeated eigenvalue, so it finds them
all. SciPy's `lobpcg` waits for every column, also for spare ones that split a group of copies and
never settle, and it passes through memory many more times.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce

import numpy as np
from scipy.linalg import eigh

from manifolds._common import Array
from manifolds.learning._constants import DOUBLE_ROUNDING
from manifolds.learning._kernel.threads import in_threads, threads_kept
from manifolds.learning._normalisation import Walk
from manifolds.learning._progress import report
from manifolds.learning._solvers.accuracy import allowed
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.symmetric import SymmetricForm

Preconditioner = Callable[[Array], Array]
"""About the inverse of the identity less the symmetric form, applied to columns."""

_CHUNK = 2048  # rows, which stay in the cache between the steps of one pass
_DEPENDENT = 1e-11  # the squared length under which a direction is lost in the others


def block_size(count: int) -> int:
    """Spare columns widen the gap that sets the speed. Products are fastest in eights."""
    return -(-(count + max(4, count // 5)) // 8) * 8


def by_block(
    walk: Walk,
    count: int,
    tol: float,
    most: int,
    precondition: Preconditioner | None = None,
) -> Eigenpairs | None:
    """With residuals that keep each μ within `tol`; or None after `most` steps, or after a
    fifth of them with no progress."""
    form = SymmetricForm.of(walk)
    with threads_kept(), suppress(np.linalg.LinAlgError):
        space = _Space(form, walk, block_size(count))
        directions = np.random.default_rng(0).random((len(form.scale), space.size)) - 0.5
        excesses: list[float] = []
        totals: list[float] = []
        # Under π a light sample's residual hardly counts, and its coordinates would be left wrong.
        even = (
            np.maximum(walk.stationary * len(form.scale), DOUBLE_ROUNDING) ** -1
            if walk.masses
            else None
        )
        for _ in range(most):
            speeds, directions = space.improved(
                precondition(directions) if precondition else directions
            )
            norms = np.sqrt(np.einsum("ij,ij->j", directions, directions))
            errors = norms if even is None else np.maximum(norms, np.sqrt(even @ directions**2))
            excess = float(np.max(errors[:count] / allowed(1 - speeds[:count], tol)))
            if excess <= 1:
                return form.for_walk(1 - speeds, space.basis[:, : space.size], count)
            excesses.append(excess)
            totals.append(speeds[:count].sum())
            if _has_stalled(excesses, totals, most // 5):
                break
            report("modes", 1 - np.log(excess) / np.log(max(excesses)))
            directions /= np.maximum(norms, 1e-300)
    return None


def _has_stalled(excesses: list[float], totals: list[float], span: int) -> bool:
    """Whether the last `span` steps neither halved the residuals' excess nor lowered the sum of the
    eigenvalues. While that falls, so does what is allowed, and the excess may rise."""
    if len(totals) <= 2 * span or totals[-1] <= 0.98 * totals[-span]:
        return False
    return min(excesses[-span:]) > min(excesses[-2 * span : -span]) / 2


class _Space:
    """The columns of `basis` are the present modes, the last step's change of them, and new
    directions. `images` are those under the identity less the symmetric form."""

    def __init__(self, form: SymmetricForm, walk: Walk, size: int) -> None:
        m = len(form.scale)
        self.form, self.weights, self.size = form, walk.weights, size
        self.basis, self.images = np.zeros((m, 3 * size)), np.zeros((m, 3 * size))
        self.chunks = [slice(start, start + _CHUNK) for start in range(0, m, _CHUNK)]

    def improved(self, directions: Array) -> tuple[Array, Array]:
        """After taking in the `directions`: 1 - eigenvalue of P, ascending, and the residuals."""
        size, scale, trivial = self.size, self.form.scale[:, None], self.form.trivial
        constant, new = sum(self._each(lambda rows: trivial[rows] @ directions[rows])), 2 * size
        buffer = np.empty(directions.shape)

        def store(rows: slice) -> None:
            self.basis[rows, new:] = rest = directions[rows] - np.outer(trivial[rows], constant)
            np.multiply(rest, scale[rows], out=buffer[rows])

        def products(rows: slice) -> Array:
            basis, images = self.basis[rows], self.images[rows]
            images[:, new:] = basis[:, new:] - scale[rows] * stepped[rows]
            return np.array([basis.T @ basis, basis.T @ images])

        def turned(rows: slice) -> None:
            modes, images = self.basis[rows] @ turn, self.images[rows] @ turn
            self.basis[rows, :new], self.images[rows, :new] = modes, images
            np.subtract(images[:, :size], modes[:, :size] * speeds, out=buffer[rows])

        self._each(store)
        stepped = self.weights @ buffer
        gram, operator = reduce(np.add, self._each(products))
        speeds, turn = _ritz(gram, operator, size)
        self._each(turned)
        return speeds, buffer

    def _each(self, work: Callable[[slice], Array | None]) -> list:
        return list(in_threads(work, self.chunks))


def _ritz(gram: Array, operator: Array, size: int) -> tuple[Array, Array]:
    """The least eigenvalues on a space, and the mixes of its basis that give their eigenvectors and
    then what else the old ones spanned. All are orthonormal (Hetmaniuk and Lehoucq)."""
    lengths = np.sqrt(gram.diagonal())
    units = np.divide(1, lengths, out=0 * lengths, where=lengths > 0)
    sizes, axes = eigh(gram * np.outer(units, units), driver="evd")
    if np.sum(sizes > _DEPENDENT) < size:
        raise np.linalg.LinAlgError("the block has lost its rank")
    frame = units[:, None] * axes[:, sizes > _DEPENDENT] / np.sqrt(sizes[sizes > _DEPENDENT])
    speeds, modes = eigh(frame.T @ (operator + operator.T) @ frame / 2, driver="evd")
    others = frame @ modes[:, size:]
    changes = others @ np.linalg.qr(others.T @ gram[:, :size])[0]
    turn = np.hstack([frame @ modes[:, :size], changes])
    return speeds[:size], np.pad(turn, ((0, 0), (0, 2 * size - turn.shape[1])))
