"""Cheng and Wu (arXiv 2101.09875): the bandwidth that is best for the eigenvectors."""

from manifolds.analysis.bounds import COUNTED_KEYS
from manifolds.analysis.common import Cases, Settings
from manifolds.analysis.hypotheses import no_boundary
from manifolds.analysis.schedules import Schedule
from manifolds.experiments.cheng_wu._schedule import CASES, PRESETS, along
from manifolds.study import Result, Section

STATEMENT = r"""
Take \(m\) samples of a closed manifold of dimension \(d\), the Gaussian kernel, and
\[ t \propto (\log m / m)^{2/(d+6)}. \]
Up to a logarithm, finitely many low eigenvalues converge like \(m^{-2/(d+6)}\), and their
eigenvectors in \(L^2\) like \(m^{-2/(d+6)}\).
"""
EIGENVALUE_POWER, EIGENVECTOR_POWER = 2.0, 2.0  # of ε = √t / 2
SCHEDULE = Schedule(lambda d: 1 / (d + 6))
SAYS = (
    "With t ∝ (log m / m)^(2/(d+6)), eigenvalues converge like m^(−2/(d+6)) and eigenvectors "
    "like m^(−2/(d+6)), up to a logarithm."
)


def rates(settings: Settings, cases: Cases) -> Section:
    powers = {"values": EIGENVALUE_POWER, "l2": EIGENVECTOR_POWER}
    return along(SCHEDULE, powers, "Schedule for eigenvectors", SAYS, settings, cases)


RESULT = Result(
    "Cheng and Wu, for eigenvectors",
    SAYS,
    latex=STATEMENT,
    place="Cheng and Wu, arXiv 2101.09875, abstract",
    parts=[rates],
    hypotheses=[no_boundary],
    caveat="as its abstract states it",
    exponent=lambda d: EIGENVALUE_POWER * SCHEDULE.exponent(d),
    manifolds=CASES,
    presets=PRESETS,
    keys=COUNTED_KEYS,
)
