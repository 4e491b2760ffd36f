"""Dunson, Wu and Wu (arXiv 1912.05680), after Definition 1: the density lacks a factor 1/m."""

import numpy as np
from scipy.spatial.distance import cdist

from manifolds import Sphere
from manifolds.analysis.common import Row
from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    one_point,
)
from manifolds.study import Case

STATEMENT = r"""
With \(N_i\) of the \(m\) samples within \(ε\) of the i-th, the estimate of the density there is
\[ \frac{1}{m} \cdot \frac{d \, N_i}{|S^{d-1}| \, ε^d}. \]
The text lacks the first factor.
"""
MANIFOLD = "sphere"  # where a ball of any radius up to 2 cuts out exactly the area πε²
_SAMPLES, _EPSILON, _REPEATS = 1000, 1.0, 8
# Each sample counts itself, which adds 0.3%, and a repeat scatters by 0.25%.
_TOLERANCE = 0.02


def count_trial(rng: np.random.Generator, manifold: Case, m: int, epsilon: float) -> Row:
    space = manifold.load()
    sample, d = space.sample(m, rng=rng), space.dim
    points = sample.views[:, 0]
    counts = np.sum(cdist(points, points) < epsilon, axis=1)
    estimate = d * counts / (Sphere(d - 1).volume * epsilon**d)
    ratio = np.mean(estimate / space.density(sample.signal))
    return {"undivided": ratio, "divided": ratio / m}


RESULT = misprint(
    "Misprint 11. The estimate of the density",
    "DWW's estimate of the density lacks a factor 1/m after Definition 1; Lemma 17 has it.",
    latex=STATEMENT,
    place="DWW, the text after Definition 1",
    reason=(
        "A typo, which Definition 1 and Lemma 17 do not share. The count in a ball grows with "
        "the number of samples m, so it must be divided by that. The measure is the mean "
        f"estimate over the true density, at m = {_SAMPLES}."
    ),
    trials=lambda settings: one_point(
        count_trial, MANIFOLD, _REPEATS, m=_SAMPLES, epsilon=_EPSILON
    ),
    tolerance=_TOLERANCE,
    as_printed=Reading("the count over the ball's volume", 1.0, "undivided"),
    corrected=Reading("that over m", 1.0, "divided"),
)
