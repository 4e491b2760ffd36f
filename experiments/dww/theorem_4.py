"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 4: faster rates with no density correction."""

from dataclasses import replace

from manifolds.analysis.bounds import COUNTED, COUNTED_KEYS, TOLERANCE, Bound, last_decades
from manifolds.analysis.cases import EXAMPLES, suited
from manifolds.analysis.common import FIT_KEYS, Cases, Settings
from manifolds.analysis.estimator_checks import estimator_checks
from manifolds.analysis.hypotheses import (
    bias_order,
    is_uniform,
    no_boundary,
    simple_eigenvalues,
    uniform_density,
)
from manifolds.analysis.schedules import Schedule
from manifolds.analysis.trials.counted import counted_trial
from manifolds.study import Claim, Curve, Panel, Result, Section, Sweep

STATEMENT = r"""
Take \(m\) uniform samples of a closed manifold of dimension \(d\), and \(α = 0\). Let its Laplacian
have simple eigenvalues \(\lambda_k\) with eigenfunctions \(\eta_k\). For a small enough \(ε\), with
probability over \(1 - m^{-2}\), for each \(k < K\), the estimates \(\mu_k\) and \(v_k\) have
\[ |\mu_k - \lambda_k| \le \Omega_1 \, ε^2 \]
if \(ε \ge (\log m / m)^{1/(2d+12)}\), and
\[ \max_i |v_k(i) - \eta_k(x_i)| \le \Omega_2 \, ε^2 \]
if \(ε \ge (\log m / m)^{1/(2d+8)}\). Each \(\Omega\) is a constant. These bounds fall faster in
\(m\) than those of Theorem 2, which is for \(α = 1\).
"""
ERROR_POWER = 2.0  # of ε, for both
FOR_EIGENVALUES = Schedule(lambda d: 1 / (2 * d + 12), alpha=0.0)
FOR_EIGENVECTORS = Schedule(lambda d: 1 / (2 * d + 8), alpha=0.0)
SOURCE = "DWW Theorem 4"
_UNEVEN = "Where the density is uneven, the error is taken against the weighted limit of α = 0."


def eigenvalues(settings: Settings, cases: Cases) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+12)), the eigenvalues are "
        f"recovered to order ε², which is the true order. {_UNEVEN}"
    )
    bound = Bound(error="values", power=ERROR_POWER, schedule=FOR_EIGENVALUES)
    return bound.section("eigenvalues", "Bound for eigenvalues", SOURCE, statement, settings, cases)


def eigenvectors(settings: Settings, cases: Cases) -> Section:
    statement = (
        "With α = 0, uniform sampling and ε ∝ (log m / m)^(1/(2d+8)), each eigenvector, normalised "
        f"by counts in ε-balls, is recovered to order ε², which is the true order. {_UNEVEN}"
    )
    bound = Bound(error="sup", power=ERROR_POWER, schedule=FOR_EIGENVECTORS)
    title = "Bound for eigenvectors"
    return bound.section("eigenvectors", title, SOURCE, statement, settings, cases)


def against_alpha_one(settings: Settings, cases: Cases) -> Section:
    title, sizes, points, claims, panels = "α = 0 against α = 1", settings["counted_m"], [], [], []
    # As for the true exponent: elsewhere the next order of the bias still bends both slopes.
    settled = [x for x in cases if x.manifold.dim <= bias_order(x.manifold.whole)]
    uniform = [x for x in settled if is_uniform(x.manifold.whole)]
    for each in suited(title, uniform, FOR_EIGENVALUES.end):
        along = [FOR_EIGENVALUES.point(each, m) for m in sizes]
        points += [point | {"alpha": alpha} for alpha in (0.0, 1.0) for point in along]
        zero, one = (
            last_decades({"manifold": each, "alpha": alpha}, "m_over_log_m", "values", sizes)
            for alpha in (0.0, 1.0)
        )
        name, tolerance = (
            f"{title}: its slope less that of α = 1",
            TOLERANCE * 2 * FOR_EIGENVALUES.power(each),
        )
        claims.append(Claim(name, replace(zero, baseline=one.where), 0.0, tolerance, kind="sharp"))
        curves = [Curve("α = 0", zero), Curve("α = 1", one)]
        panels.append(Panel(each, each, "m / log m", "relative eigenvalue error", curves))
    statement = (
        "The bound for α = 0 is the faster, but along its schedule and on the same counted samples "
        "α = 1 converges at the same rate: the bias leads both. At a narrower bandwidth on a curve "
        "α = 1 is the faster, as the true rates under Remark 5 show."
    )
    repeats = settings["counted_repeats"]
    sweep = Sweep("both-alphas", counted_trial, points, repeats, FIT_KEYS, counted=True)
    return Section("both-alphas", title, f"{SOURCE}; our claim", statement, sweep, panels, claims)


def estimator(settings: Settings, cases: Cases) -> Section:
    return estimator_checks(SOURCE, ["values", "sup"], cases, alpha=0.0)


RESULT = Result(
    "DWW, Theorem 4",
    "With uniform sampling and α = 0, eigenvalues converge like (log m / m)^(1/(d+6)), and "
    "eigenvectors like (log m / m)^(1/(d+4)).",
    latex=STATEMENT,
    place="Dunson, Wu and Wu, arXiv 1912.05680, section 3.3",
    parts=[eigenvalues, eigenvectors, against_alpha_one, estimator],
    hypotheses=[no_boundary, uniform_density, simple_eigenvalues],
    exponent=lambda d: ERROR_POWER * FOR_EIGENVALUES.exponent(d),
    manifolds=["ellipsoid", *EXAMPLES],
    presets={
        "smoke": COUNTED["smoke"] | {"manifolds": ["circle"]},
        "quick": COUNTED["quick"] | {"manifolds": ["ellipsoid"]},
        "full": COUNTED["full"],
    },
    keys=COUNTED_KEYS,
)
