"""Wang (arXiv 2211.00460), proof of Theorem 2: Bishop and Gromov bound a ball's volume above.

A ball of radius r falls short of a Euclidean one by the share S r² / (6 (d + 2)), for the scalar
curvature S. The proof needs only small balls, so the slip can touch a constant but no exponent.
"""

import math

import numpy as np
from scipy.integrate import quad

from manifolds.analysis.common import Row
from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    one_point,
)
from manifolds.study import Case

STATEMENT = r"""
The proof takes a geodesic ball of radius \(r\) to have at least the volume of a Euclidean one.
Under positive Ricci curvature it has at most that, and falls short by the share
\[ \frac{S r^2}{6 (d + 2)}, \]
where \(S\) is the scalar curvature. That tends to 0, so no exponent is touched.
"""
MANIFOLD = "sphere-sphere"  # a product of positive Ricci curvature, as Assumption 1 asks
_DIM, _SCALAR_CURVATURE = 4, 4
_RADIUS = 0.3
_LEADING = _SCALAR_CURVATURE * _RADIUS**2 / (6 * (_DIM + 2))


def volume_trial(rng: np.random.Generator, manifold: Case, radius: float) -> Row:
    """Squared distances add in a product. So each circle about the centre in the first sphere
    carries a cap of the second. Nothing is random."""

    def layer(distance: float) -> float:
        cap = 2 * math.pi * (1 - math.cos(math.sqrt(radius**2 - distance**2)))
        return 2 * math.pi * math.sin(distance) * cap

    euclidean = math.pi**2 / 2 * radius**_DIM
    return {"shortfall": max(0.0, 1 - quad(layer, 0, radius)[0] / euclidean)}


RESULT = misprint(
    "Misprint 9. The volume of a geodesic ball",
    "Wang's proof of Theorem 2 has the Bishop-Gromov inequality reversed; its rates survive.",
    latex=STATEMENT,
    place="Wang, proof of Theorem 2, in sections S4.2.1 and S4.2.2",
    reason=(
        "With positive Ricci curvature a geodesic ball has at most the volume of a Euclidean "
        "one, not at least. Their ratio tends to 1, so the theorem's rates survive. The "
        f"measure is the share by which a ball of radius {_RADIUS:g} in S² × S² falls short."
    ),
    trials=lambda settings: one_point(volume_trial, MANIFOLD, repeats=1, radius=_RADIUS),
    tolerance=_LEADING**2,  # the next order
    as_printed=Reading("it is at least the Euclidean one", 0.0, "shortfall"),
    corrected=Reading("it falls short by a share r² / 9", _LEADING, "shortfall"),
)
