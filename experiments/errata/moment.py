"""Dunson, Wu and Wu (arXiv 1912.05680), Remark 2: the kernel's second moment lacks a factor d."""

import numpy as np

from manifolds.analysis.common import Row
from manifolds.experiments.errata._notes import (
    Reading,
    misprint,
    one_point,
)
from manifolds.study import Case

STATEMENT = r"""
The remark prints \(2 ε^2 (4 \pi ε^2)^{d/2}\) for
\[ m_2 = \int |u|^2 e^{-|u|^2 / 4 ε^2} \, \mathrm{d}u. \]
That is the moment along one axis, and \(m_2\) is \(d\) times it.
"""
MANIFOLD = "sphere"


def moment_trial(rng: np.random.Generator, manifold: Case, epsilon: float) -> Row:
    """By the trapezoidal rule, which is exact to rounding for a Gaussian. Nothing is random."""
    d, step = manifold.load().dim, epsilon / 2
    squares = np.sum(np.square(np.meshgrid(*[step * np.arange(-32, 33)] * d)), axis=0)
    moment = step**d * np.sum(squares * np.exp(-squares / (4 * epsilon**2)))
    return {"factor": moment / ((4 * np.pi * epsilon**2) ** (d / 2) * epsilon**2)}


RESULT = misprint(
    "Misprint 10. The kernel's second moment",
    "The second moment m₂ in DWW's Remark 2 lacks a factor d; the remark's conclusion stands.",
    latex=STATEMENT,
    place="DWW Remark 2",
    reason=(
        "The printed value is the moment along one axis, where m₂ is defined with all d. That "
        "is the one which the Taylor expansion needs, so the remark's conclusion stands. The "
        "measure is m₂ / ((4πε²)^(d/2) ε²), on a tangent plane of the sphere."
    ),
    trials=lambda settings: one_point(moment_trial, MANIFOLD, repeats=1, epsilon=0.1),
    tolerance=1e-9,
    as_printed=Reading("the factor is 2", 2.0, "factor"),
    corrected=Reading("it is 2d", 4.0, "factor"),
)
