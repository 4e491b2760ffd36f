"""How far an estimate lies from the truth. Each measure is relative, so it has no units."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orthogonal_procrustes

from manifolds._common import Array, check_between, check_choice, check_unmasked

EQUAL = 1e-6  # eigenvalues closer than this, relatively, share an eigenspace


def eigenvalue_error(estimate: ArrayLike, truth: ArrayLike) -> float:
    """The largest relative error of an eigenvalue.

    It takes the largest because the mean over the copies of a repeated eigenvalue converges
    faster than any one of them.

    Parameters
    ----------
    estimate, truth : array (K,)
        Both ascending. Both start with the zero mode, or both leave it out.

    Returns
    -------
    float
        max |μₖ - λₖ| / λₖ. Where λₖ is 0, the divisor is the least positive eigenvalue.

    Raises
    ------
    ValueError
        If the truth has a zero mode, and no estimate of one is within half that divisor of it.

    Examples
    --------
    >>> from manifolds.convergence import eigenvalue_error
    >>> eigenvalue_error([0, 1, 3], [0, 1, 4])
    0.25
    >>> eigenvalue_error([0.2, 2, 2], [0, 2, 2])
    0.1
    """
    estimate, truth = _matching(estimate, truth, ndim=1)
    nonzero = truth > 1e-12 * truth.max()
    if not nonzero.any():
        raise ValueError("truth holds no positive eigenvalue")
    least = truth[nonzero].min()
    at_zero = np.abs(estimate - truth)[~nonzero] / least
    if at_zero.size and at_zero.min() > 0.5:
        raise ValueError(
            f"the zero mode is missing: estimate starts at {estimate[0]:g}, where truth has 0 and "
            f"then {least:g}; give the zero eigenvalue in both, or leave it out of both"
        )
    return float(max(np.abs(estimate[nonzero] / truth[nonzero] - 1).max(), at_zero.max(initial=0)))


def eigenspace_error(
    estimate: ArrayLike,
    truth: ArrayLike,
    eigenvalues: ArrayLike,
    *,
    norm: str = "sup",
    gap: float = EQUAL,
) -> float:
    """The largest relative error of an eigenspace.

    Within each eigenspace the estimate is turned onto the truth by an orthogonal matrix, with no
    rescaling, which would hide a wrong normalisation. The error at a point is the length of the
    difference there.

    Parameters
    ----------
    estimate, truth : array (m, K)
        K eigenfunctions at m points.
    eigenvalues : array
        The true ones. Pass more than K, and a K that cuts through an eigenspace is refused.
    norm : {"sup", "l2"}, default "sup"
        The maximum over the points, or the root mean square.
    gap : float, default 1e-6
        Eigenvalues within this relative distance share an eigenspace.

    Returns
    -------
    float
        That norm of the error, over the same norm of the truth.

    Examples
    --------
    A swap within an eigenspace is no error, and a wrong scale is.

    >>> from manifolds import Circle
    >>> from manifolds.convergence import eigenspace_error
    >>> truth, spectrum = Circle().eigenfunctions([0, 1, 2, 3], 3), Circle().eigenvalues(4)
    >>> round(eigenspace_error(1.1 * truth[:, [0, 2, 1]], truth, spectrum), 6)
    0.1
    """
    check_choice("norm", norm, ("sup", "l2"))
    estimate, truth = _matching(estimate, truth, ndim=2)
    size = np.max if norm == "sup" else np.linalg.norm
    errors = []
    for space in eigenspaces(eigenvalues, truth.shape[1], gap):
        rotation, _ = orthogonal_procrustes(estimate[:, space], truth[:, space])
        miss = np.linalg.norm(estimate[:, space] @ rotation - truth[:, space], axis=1)
        errors.append(size(miss) / size(np.linalg.norm(truth[:, space], axis=1)))
    return float(max(errors))


def heat_kernel_error(estimate: ArrayLike, truth: ArrayLike) -> float:
    """The largest error of a heat kernel, relative to its peak.

    Parameters
    ----------
    estimate, truth : array (m, m')
        The two kernels, between the same points.

    Returns
    -------
    float
        max |estimate - truth| / max |truth|.

    Examples
    --------
    >>> from manifolds.convergence import heat_kernel_error
    >>> heat_kernel_error([[2.0, 1.5]], [[2.0, 1.0]])
    0.25
    """
    estimate, truth = _matching(estimate, truth, ndim=2)
    miss = estimate - truth
    return float(max(miss.max(), -miss.min()) / max(truth.max(), -truth.min()))


def eigenspaces(eigenvalues: ArrayLike, count: int, gap: float = EQUAL) -> list[slice]:
    """Group the first modes into eigenspaces.

    Parameters
    ----------
    eigenvalues : array of shape (at least count,)
        In ascending order.
    count : int
        The number of modes. It must not cut through an eigenspace.
    gap : float, default 1e-6
        Eigenvalues that are closer than this, relatively, share an eigenspace.

    Returns
    -------
    list of slice
        The modes of each.

    Examples
    --------
    >>> from manifolds.convergence import eigenspaces
    >>> eigenspaces([0, 1, 1, 4], 3)
    [slice(0, 1, None), slice(1, 3, None)]
    """
    check_unmasked("eigenvalues", eigenvalues)
    values = np.asarray(eigenvalues, dtype=float)
    if values.ndim != 1 or len(values) < count or not np.all(np.diff(values) >= 0):
        raise ValueError(f"eigenvalues must be an ascending array of at least {count} values")
    apart = np.diff(values) > check_between("gap", gap, 0, 1) * np.abs(values[1:])
    edges = [0, *(np.flatnonzero(apart) + 1).tolist(), len(values)]
    if count not in edges:
        complete = [edge for edge in edges[1:-1] if edge > 1]
        hint = f"; whole eigenspaces end at {complete} modes, the constant included"
        raise ValueError(f"{count} modes cut through an eigenspace{hint if complete else ''}")
    return [slice(start, stop) for start, stop in pairwise(edges) if stop <= count]


def _matching(estimate: ArrayLike, truth: ArrayLike, ndim: int) -> tuple[Array, Array]:
    check_unmasked("estimate", estimate)
    check_unmasked("truth", truth)
    first, second = np.asarray(estimate, dtype=float), np.asarray(truth, dtype=float)
    if first.shape != second.shape or first.ndim != ndim or first.size == 0:
        raise ValueError(
            f"estimate and truth must be {ndim}-D arrays of one shape, "
            f"got {first.shape} and {second.shape}"
        )
    if not (np.isfinite(first).all() and np.isfinite(second).all()):
        raise ValueError("estimate and truth must hold no NaN or infinity")
    return first, second
