"""Wang (arXiv 2211.00460), Lemma 5: its remainder is O(t), not O(t²). Theorem 3 is then tested.

On a curve the kernel's mass is √(πt) (1 + κ²t/16 + O(t²)), so only a round fibre keeps the printed
order. Lemma 5 gives Lemmas 4, 2 and 1 their terms in √(log m / n), and each loses one power of t.
In the proof as it stands, 2d + 5 would become 2d + 9 in each exponent of n. But the proofs of
Lemmas 1 and 2 bound a weight by its largest value, where its mean over a row is t^(d/2) times that,
and as d ≥ 2 that can pay for the lost power. We have not written out the repaired proof.
"""

from dataclasses import replace

import numpy as np

from manifolds import Circle, Parametric, Product
from manifolds.analysis.common import FIT_KEYS, Cases, Row, Settings, significant
from manifolds.analysis.theory import ellipse
from manifolds.convergence import ExactOperator, eigenvalue_error
from manifolds.experiments.errata._lemmas import false_remainder, remainders
from manifolds.experiments.errata._notes import note
from manifolds.experiments.wang.theorem_3 import EIGENVALUE_POWER, views_exponent
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.study import Case, Claim, Curve, Panel, Section, Series, Sweep

STATEMENT = r"""
The lemma says that the kernel's mass on a fibre is the same from each point, up to a relative
\(O(t^2)\). On a curve with the curvature \(\kappa\) that mass is
\[ \sqrt{\pi t} \, (1 + \frac{\kappa^2 t}{16} + O(t^2)), \]
so the order is \(O(t)\) wherever \(\kappa\) varies along the fibre.
"""
TITLE = "Misprint 8. The remainder in Lemma 5"
MANIFOLD = Case(
    "circle-ellipse",
    lambda: Product(Circle(), Parametric(ellipse.position, [(0, 2 * np.pi)], [True])),
)
_VIEWS = (4, 8, 16, 32)
_DIM = 2


def remainder(settings: Settings, cases: Cases) -> Section:
    reason = (
        "The lemma says that the kernel's mass on a fibre is the same from each of its points, up "
        "to a relative O(t²). On a curve that mass is √(πt) (1 + κ² t / 16 + …), so it varies by "
        "O(t) wherever the curvature κ varies along the fibre. The measure is its largest relative "
        "distance from the mean, on an ellipse with semi-axes 2 and 1."
    )
    place = "Wang Lemma 5, in section S4.5"
    return false_remainder(TITLE, place, reason, fibre_mass_trial, MANIFOLD)


def consequence(settings: Settings, cases: Cases) -> Section:
    title, power = "Theorem 3 where Lemma 5 fails", -views_exponent(_DIM)  # of n in ε
    points: list[Row] = [
        {"manifold": MANIFOLD, "m": settings["samples"] // 4, "n": n}
        | {"t": significant(0.2 * (n / 8) ** (2 * power), 6)}  # as on the flat torus
        for n in _VIEWS
    ]
    statement = (
        "Lemma 5 leads to the theorem's term in n. Carried through the proof as it stands, the "
        "corrected lemma would weaken n^(−3/(4d+10)) to n^(−3/(4d+18)). But Lemmas 1 and 2 give "
        "away a factor t^(d/2), which for d ≥ 2 can pay for the lost power of t, so we expect the "
        "printed rate to stand. Here it is measured along the printed schedule, on the manifold "
        "that refutes the lemma. The error is that from infinitely many views of the same samples."
    )
    slope, series = EIGENVALUE_POWER * power, Series({"manifold": MANIFOLD}, "n", "view_values")
    claim = Claim.bound(f"{title}: the printed rate in n", series, slope)
    claim = replace(claim, outside=["the eigenvalues of any closed curve repeat"])
    curve = Curve("eigenvalues", series, references={"bound": slope})
    panel = Panel(MANIFOLD, MANIFOLD, "views n", "relative error", [curve])
    sweep = Sweep("views", few_views_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("views", title, "Wang Theorem 3", statement, sweep, [panel], [claim])


def fibre_mass_trial(rng: np.random.Generator, manifold: Case, t: float) -> Row:
    """Lemma 5, with the ellipse as the fibre and φ₁ = φ₂. Nothing is random.

    `as_printed` is the largest relative distance of the kernel's mass from its mean over the fibre.
    `corrected` is what is left of it after the term in the curvature, and `size` is the first over
    that term.
    """
    fibre = ellipse.nodes(t)
    mass = integrated_kernel(fibre.points, t) @ fibre.lengths
    found = mass / np.average(mass, weights=fibre.lengths) - 1
    term = t * (fibre.curvature_term - np.average(fibre.curvature_term, weights=fibre.lengths))
    return remainders(found, term)


def few_views_trial(rng: np.random.Generator, manifold: Case, m: int, n: int, t: float) -> Row:
    """With the ellipse as the fibre, the eigenvalues' distance from those that the same samples
    give with infinitely many views."""
    sample = (space := manifold.load()).sample(m, n, rng)
    estimate = DiffusionMaps(4, bandwidth=t).fit(sample.views).eigenvalues_
    truth = ExactOperator(space, t, 5, signals=sample.signal).eigenvalues
    return {"view_values": eigenvalue_error(estimate, truth)}


RESULT = note(
    TITLE,
    "On a fibre of varying curvature, the remainder in Wang's Lemma 5 is O(t), not O(t²).",
    MANIFOLD,
    remainder,
    consequence,
    latex=STATEMENT,
)
