"""Wang's three representations, with the weights that his Algorithm S1 prints."""

import numpy as np

from analysis.common import Array
from analysis.theory.printed import ALPHAS, COORDINATES, TIME
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps


def fitted(representation: str, views: Array, t: float) -> DiffusionMaps:
    """Θ₁ is Algorithm 1, and the others are Algorithm S1."""
    if alpha := ALPHAS[representation]:
        return DiffusionMaps(COORDINATES, bandwidth=t, alpha=alpha).fit(views)
    return LaplacianEigenmaps(COORDINATES, bandwidth=t).fit(views)


def printed_weights(model: DiffusionMaps) -> Array:
    """Algorithm S1's exp(-l λ), with λ the eigenvalue of P. Algorithm 1 has no weights."""
    walk = 1 - model.bandwidth_ * model.eigenvalues_[1:] / 4
    return np.exp(-TIME * walk * (not isinstance(model, LaplacianEigenmaps)))
