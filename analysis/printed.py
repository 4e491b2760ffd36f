"""Wang's simulations as printed: his three representations, and his Tables 1 and 2.

The paper omits t, N and k. These are the values of the author's public script.
"""

import numpy as np

from manifolds._common import Array
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps

BANDWIDTH, COORDINATES, NEIGHBOURS, VIEWS, TEST_POINTS, TIME = 10.0, 2, 10, 3, 100, 0.1
ALPHAS = {"Θ₁": 0.0, "Θ₂": 0.5, "Θ₃": 1.0}

# Misclassification errors on the raw points X and on each representation.
LABELS = (50, 100, 200, 300)
TABLE_1 = {
    "torus": {
        "X": (0.423, 0.380, 0.301, 0.274),
        "Θ₁": (0.311, 0.236, 0.216, 0.223),
        "Θ₂": (0.306, 0.232, 0.218, 0.221),
        "Θ₃": (0.305, 0.234, 0.216, 0.221),
    },
    "swiss-roll-2": {
        "X": (0.437, 0.438, 0.435, 0.440),
        "Θ₁": (0.423, 0.427, 0.379, 0.343),
        "Θ₂": (0.432, 0.421, 0.364, 0.347),
        "Θ₃": (0.434, 0.410, 0.357, 0.332),
    },
}
DELTAS = (1, 2, 3, 4)  # on the torus, at the largest s
TABLE_2 = {
    "X": (0.267, 0.400, 0.430, 0.425),
    "Θ₁": (0.208, 0.226, 0.242, 0.280),
    "Θ₂": (0.207, 0.222, 0.244, 0.273),
    "Θ₃": (0.211, 0.223, 0.243, 0.275),
}


def fitted(representation: str, views: Array, t: float) -> DiffusionMaps:
    """Θ₁ is Algorithm 1, and the others are Algorithm S1."""
    if alpha := ALPHAS[representation]:
        return DiffusionMaps(COORDINATES, bandwidth=t, alpha=alpha).fit(views)
    return LaplacianEigenmaps(COORDINATES, bandwidth=t).fit(views)


def printed_weights(model: DiffusionMaps) -> Array:
    """Algorithm S1's exp(-l λ), with λ the eigenvalue of P. Algorithm 1 has no weights."""
    walk = 1 - model.bandwidth_ * model.eigenvalues_[1:] / 4
    return np.exp(-TIME * walk * (not isinstance(model, LaplacianEigenmaps)))
