"""Wang (arXiv 2211.00460), Lemma 10: its remainder is O(t), not O(t²). The theorems survive.

A chord of a curve with the curvature κ is shorter than its arc s by κ²s³/24, so the proof's Bₜ and
Cₜ are O(t). The new term is a multiple of g at the same point, and cancels between the numerator
and the denominator of P. In Theorem 1 it multiplies a function that is 0 there.
"""

import numpy as np

from manifolds.analysis.common import Cases, Row, Settings
from manifolds.analysis.theory import ellipse
from manifolds.experiments.errata._lemmas import false_remainder, remainders
from manifolds.experiments.errata._notes import note
from manifolds.learning import integrated_kernel
from manifolds.study import Claim, Section, Series

STATEMENT = r"""
The lemma expands the kernel's integral of \(g\) as
\[ m_0 (g + \frac{t}{4} \Delta g) + O(t^2). \]
But a chord is shorter than its arc, which adds a term of order \(t\):
\[ m_0 (g + \frac{t}{4} \Delta g + t \omega g) + O(t^2). \]
On a product of curves with the curvatures \(\kappa_i\), \(\omega\) is the mean of
\(\sum \kappa_i^2 / 16\) over the fibre. The term cancels in \(P\), so the theorems survive.
"""
TITLE = "Misprint 7. The remainder in Lemma 10"
MANIFOLD = "ellipse-circle"  # signal × fibre
_QUERIES = 32
_UNIT_CIRCLE_TERM = 1 / 16


def remainder(settings: Settings, cases: Cases) -> Section:
    reason = (
        "The lemma expands the smoothed function as m₀ (g + t Δg / 4) + O(t²). Curvature adds "
        "m₀ t ω g, where on a product of curves ω sums their κ² / 16. That term cancels in the "
        "walk P, so Theorems 1 and S1, and the bias in Theorem 3, survive it. The measure is the "
        "largest remainder, on an ellipse with semi-axes 2 and 1 times a unit circle."
    )
    place = "Wang Lemma 10, in section S4.5"
    section = false_remainder(TITLE, place, reason, expansion_trial, MANIFOLD)
    name = f"{TITLE}: Theorem S1 survives, as the walk's bias is of order t"
    bias = Series({}, "t", "walk")
    section.claims.append(Claim(name, bias, 1.0, tolerance=0.1, kind="sharp", manifold=MANIFOLD))
    return section


def expansion_trial(rng: np.random.Generator, manifold: str, t: float) -> Row:
    """Lemma 10, with the ellipse as the signal and the circle as the fibre. Nothing is random.

    The first three columns are the `remainders` of the printed expansion. `walk`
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
    row = remainders(smoothed - g - t * laplacian / 4, term)
    return row | {"walk": np.abs(walk - laplacian).max()}


RESULT = note(
    TITLE,
    "Curvature makes the remainder in Wang's Lemma 10 O(t), not O(t²); that term cancels in the "
    "walk.",
    MANIFOLD,
    remainder,
    latex=STATEMENT,
)
