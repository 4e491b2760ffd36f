"""Wang's Lemmas 5 and 10, on isometric products of a unit circle and an ellipse.

Neither factor has a boundary, and both are sampled uniformly, so the lemmas' hypotheses hold.
"""

from functools import cache

import numpy as np

from analysis.theory import ellipse
from analysis.theory.exact import with_all_views
from manifolds import Circle, Parametric, Product
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study._plan import Row

_QUERIES = 32
_UNIT_CIRCLE_TERM = 1 / 16


def fibre_mass_trial(rng: np.random.Generator, manifold: str, t: float) -> list[Row]:
    """Lemma 5, with the ellipse as the fibre and φ₁ = φ₂. Nothing is random.

    `as_printed` is the largest relative distance of the kernel's mass from its mean over the fibre.
    `corrected` is what is left of it after the term in the curvature, and `size` is the first over
    that term.
    """
    fibre = ellipse.nodes(t)
    mass = integrated_kernel(fibre.points, t) @ fibre.lengths
    found = mass / np.average(mass, weights=fibre.lengths) - 1
    term = t * (fibre.curvature_term - np.average(fibre.curvature_term, weights=fibre.lengths))
    return [_remainders(found, term)]


def expansion_trial(rng: np.random.Generator, manifold: str, t: float) -> list[Row]:
    """Lemma 10, with the ellipse as the signal and the circle as the fibre. Nothing is random.

    The first three columns are as for Lemma 5, for the remainder of the printed expansion. `walk`
    is the largest error of 4 (P - I) g / t as an estimate of g″.
    """
    signal = ellipse.nodes(t)
    angles = np.linspace(0, 2 * np.pi, len(signal.points) // 2, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    views = np.concatenate(np.broadcast_arrays(signal.points[:, None], circle[None]), axis=2)
    # All points of the circle are alike, so one view of a query stands for its whole fibre.
    at = np.arange(_QUERIES) * len(views) // _QUERIES
    weights = integrated_kernel(views[at, 0], t, others=views) * signal.lengths
    # The lemma's G divides by the fibre's length once more than its m₀ = π allows. That is granted.
    smoothed = 2 * np.pi * (weights @ signal.g) / (np.pi * t)
    g, laplacian = signal.g[at], signal.laplacian[at]
    term = t * (signal.curvature_term[at] + _UNIT_CIRCLE_TERM) * g
    walk = 4 * (weights @ signal.g / weights.sum(axis=1) - g) / t
    row = _remainders(smoothed - g - t * laplacian / 4, term)
    return [row | {"walk": np.abs(walk - laplacian).max()}]


def view_error_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float
) -> list[Row]:
    """With the ellipse as the fibre, the eigenvalues' distance from those that the same samples
    give with infinitely many views."""
    sample = (space := _circle_by_ellipse()).sample(m, n, rng)
    estimate = DiffusionMaps(4, bandwidth=t).fit(sample.views).eigenvalues_
    truth = with_all_views(space, sample.signal, t, 5).eigenvalues
    return [{"view_values": eigenvalue_error(estimate, truth)}]


@cache
def _circle_by_ellipse() -> Product:
    return Product(Circle(), Parametric(ellipse.position, [(0, 2 * np.pi)], [True]))


def _remainders(found: np.ndarray, term: np.ndarray) -> Row:
    largest, predicted, left = (np.abs(each).max() for each in (found, term, found - term))
    return {"as_printed": largest, "corrected": left, "size": largest / predicted}
