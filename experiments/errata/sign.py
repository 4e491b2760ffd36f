"""Wang (arXiv 2211.00460), after Theorem 1 and in Lemma 10: the kernel lacks its minus sign."""

import numpy as np
from scipy.linalg import eigvals
from scipy.spatial.distance import cdist

from manifolds.analysis.common import Row
from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    one_point,
)
from manifolds.study import Case

STATEMENT = r"""
In places the kernel is printed as \(\exp(z^2 / t)\), where the algorithms have
\[ \exp(-z^2 / t). \]
Taken literally, the walk would jump to the opposite point of a circle.
"""


def sign_trial(rng: np.random.Generator, manifold: Case, m: int, t: float) -> Row:
    """μ₁ / λ₁ from the kernel exp(± z² / t), with α = 1. No estimator takes the plus sign, so
    both are written out."""
    space = manifold.load()
    points, row = space.sample(m, rng=rng).views[:, 0], {}
    for name, sign in (("plus", 1), ("minus", -1)):
        weights = np.exp(sign * cdist(points, points, "sqeuclidean") / t)
        weights /= weights.sum(axis=0)
        walk = np.sort(eigvals(weights / weights.sum(axis=1, keepdims=True)).real)
        row[name] = 4 * (1 - walk[-2]) / t / space.eigenvalues(2)[1]
    return row


RESULT = misprint(
    "Misprint 5. The sign in the kernel",
    "Wang prints exp(z² / t) in places, for the exp(−z² / t) of his algorithms.",
    latex=STATEMENT,
    place="Wang section 2.1, the display after Theorem 1, and Lemma 10",
    reason=(
        "A typo, which the algorithms do not share. With exp(+z² / t) the walk jumps to the "
        "far side of the circle, and the odd modes are lost. The measure is μ₁ over the true "
        "eigenvalue."
    ),
    trials=lambda settings: one_point(sign_trial, "circle", settings["repeats"], m=300, t=0.1),
    tolerance=0.2,
    as_printed=Reading("the kernel is exp(z² / t)", 1.0, "plus"),
    corrected=Reading("it is exp(−z² / t)", 1.0, "minus"),
)
