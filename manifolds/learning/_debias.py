"""Richardson's extrapolation of the spectrum from the bandwidths t and 2t to 0."""

import numpy as np

from manifolds._common import Array
from manifolds.learning._normalisation import Walk

_LEAST = 0.1  # of an eigenvalue of P at t; at 2t its square must stand clear of the noise
_LINEAR = 0.25  # a relative change from t to 2t beyond this is no first-order bias


def rates(values: Array, t: float) -> Array:
    """-4 log(eigenvalue of P) / t, which on a flat space has no bias."""
    return -4 * np.log(np.clip(values, 1e-12, 1)) / t


def trust(narrow: Array, wide: Array) -> Array:
    """From 1 to 0 as the change from t to 2t outgrows a bias. There the wider kernel has bridged a
    fold or met the nuisance, or the narrower is barely connected."""
    change = (wide - narrow) / np.maximum(_LINEAR * narrow, 1e-60 * np.abs(wide) + 1e-300)
    return 1 / (1 + change**4)


def extrapolate(values: Array, vectors: Array, t: float, wide: Walk) -> tuple[Array, Array]:
    """From eigenpairs of the walk at t and the walk at 2t: ascending eigenvalues, and the rotation
    of `vectors` that goes with them.

    Both operators are written in the basis `vectors` and extrapolated as matrices. Pairing sorted
    eigenvalues instead would mix up two modes that cross between t and 2t.
    """
    narrow, count = rates(values, t), int(np.sum(values > _LEAST))
    rotation = np.eye(len(values))
    if count:
        basis = wide.centred(wide.step(vectors[:, :count]))  # a step removes the noise of t
        basis = basis @ wide.whitener(basis)
        sizes, axes = np.linalg.eigh(wide.inner(basis, wide.step(basis)))
        operator, own = (axes * rates(sizes, 2 * t)) @ axes.T, np.diag(narrow[:count])
        weights = np.sqrt(trust(narrow[:count], operator.diagonal()))
        corrected = own + np.outer(weights, weights) * (own - operator)
        narrow[:count], rotation[:count, :count] = np.linalg.eigh(corrected)
    order = np.argsort(narrow, kind="stable")
    return np.maximum(narrow[order], 0), rotation[:, order]
