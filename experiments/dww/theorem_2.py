"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 2: spectral convergence in the sup norm."""

from manifolds.analysis.bounds import COUNTED, COUNTED_KEYS, Bound
from manifolds.analysis.cases import EXAMPLES, TORUS
from manifolds.analysis.common import Cases, Settings
from manifolds.analysis.estimator_checks import estimator_checks
from manifolds.analysis.hypotheses import no_boundary, simple_eigenvalues
from manifolds.analysis.schedules import Schedule
from manifolds.study import Result, Section

STATEMENT = r"""
Take \(m\) samples from a smooth, positive density on a closed manifold of dimension \(d\), and
\(α = 1\). Let its Laplacian have simple eigenvalues \(\lambda_k\) with eigenfunctions \(\eta_k\),
and let \(ε\) be small enough for the first \(K\), by condition (6). With probability over
\(1 - m^{-2}\), for each \(k < K\), the estimates \(\mu_k\) and \(v_k\) have
\[ |\mu_k - \lambda_k| \le \Omega_1 \, ε^{3/2} \quad (7) \]
if \(ε \ge (\log m / m)^{1/(4d+13)}\), and
\[ \max_i |v_k(i) - \eta_k(x_i)| \le \Omega_2 \, ε^{1/2} \quad (8) \]
if \(ε \ge (\log m / m)^{1/(4d+8)}\). Each \(\Omega\) is a constant. The vector \(v_k\) is
normalised by the numbers of samples in balls of radius \(ε\), and has the sign that fits.
"""
EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1 / 2  # of ε
FOR_EIGENVALUES = Schedule(lambda d: 1 / (4 * d + 13))
FOR_EIGENVECTORS = Schedule(lambda d: 1 / (4 * d + 8))
SOURCE = "DWW Theorem 2"


def eigenvalues(settings: Settings, cases: Cases) -> Section:
    statement = (
        "With one view and ε ∝ (log m / m)^(1/(4d+13)), the eigenvalues of the whole manifold are "
        "recovered to order ε^(3/2). The true order is that of the bias: ε², or ε at a boundary."
    )
    bound = Bound(error="values", power=EIGENVALUE_POWER, schedule=FOR_EIGENVALUES)
    return bound.section("eigenvalues", "Bound (7)", SOURCE, statement, settings, cases)


def eigenvectors(settings: Settings, cases: Cases) -> Section:
    statement = (
        "With one view and ε ∝ (log m / m)^(1/(4d+8)), each eigenvector, normalised by counts in "
        "ε-balls, approaches its eigenfunction to order ε^(1/2) in the sup norm. The true order is "
        "ε², or ε at a boundary. Only where eigenvalues are equal are eigenspaces compared."
    )
    bound = Bound(error="sup", power=EIGENVECTOR_POWER, schedule=FOR_EIGENVECTORS)
    return bound.section("eigenvectors", "Bound (8)", SOURCE, statement, settings, cases)


def estimator(settings: Settings, cases: Cases) -> Section:
    return estimator_checks(SOURCE, ["values", "sup"], cases)


RESULT = Result(
    "DWW, Theorem 2",
    "From m points, eigenvalues converge like (log m / m)^(3/(8d+26)), and eigenvectors in the sup "
    "norm.",
    latex=STATEMENT,
    place="Dunson, Wu and Wu, arXiv 1912.05680, section 3.2",
    parts=[eigenvalues, eigenvectors, estimator],
    hypotheses=[no_boundary, simple_eigenvalues],
    exponent=lambda d: EIGENVALUE_POWER * FOR_EIGENVALUES.exponent(d),
    manifolds=["ellipsoid", "nonuniform-ellipsoid", *EXAMPLES],
    presets={
        "smoke": COUNTED["smoke"] | {"manifolds": [TORUS]},
        "quick": COUNTED["quick"] | {"manifolds": ["nonuniform-ellipsoid", TORUS]},
        "full": COUNTED["full"],
    },
    keys=COUNTED_KEYS,
)
