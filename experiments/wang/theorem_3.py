"""Wang (arXiv 2211.00460), Theorem 3: from n views, the spectrum of the signal factor."""

from manifolds.analysis.bounds import (
    COUNTED,
    COUNTED_KEYS,
    Bound,
    converges,
    judged_rate,
    last_decades,
)
from manifolds.analysis.cases import EXAMPLES, FLAT_TORUS, TORUS, suited
from manifolds.analysis.common import FIT_KEYS, Cases, Row, Settings, significant
from manifolds.analysis.estimator_checks import estimator_checks
from manifolds.analysis.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    uniform_fibre,
)
from manifolds.analysis.schedules import Schedule, end_of_schedule
from manifolds.analysis.trials.counted_views import term_in_views_trial, with_countable_views
from manifolds.study import Result, Section, Sweep

STATEMENT = r"""
By Assumption 2, the views are uniform on each fibre, the signal's density is smooth and bounded,
the first \(N\) eigenvalues have gaps, \(n \gg \log m\), and
\[ t \propto u^{2/(4d+13)} + w^{2/(2d+5)}, \]
where \(u = \log m / m\) and \(w = \log m / n\). For \(α = 1\) and with probability at least
\(1 - m^{-2}\), the eigenvalues err by at most a constant times
\[ u^{3/(8d+26)} + w^{3/(4d+10)}, \]
and the eigenvectors, at every sample, by at most a constant times
\[ u^{1/(4d+13)} + w^{1/(2d+5)}. \]
Each term is judged with the other absent. The estimate is \(4 (I - P) / t\), with the factor of
Misprint 1.
"""
EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1.0  # of ε = √t / 2
SCHEDULE = Schedule(lambda d: 1 / (4 * d + 13), one_view=False)
SOURCE = "Wang Theorem 3"
_MOST_VIEWS = 10**12  # at which the schedule in n ends


def views_exponent(d: int) -> float:
    """ε has a term (log m / n) to this power."""
    return 1 / (2 * d + 5)


def eigenvalues(settings: Settings, cases: Cases) -> Section:
    statement = (
        "With unlimited views and t ∝ (log m / m)^(2/(4d+13)), the eigenvalues of the signal "
        "factor are recovered to order t^(3/4). The true order is t, or √t at a boundary. The "
        "estimate is 4 (I − P) / t: the printed (I − P) / t tends to a quarter of the Laplacian."
    )
    bound = Bound(error="values", power=EIGENVALUE_POWER, schedule=SCHEDULE)
    return bound.section("eigenvalues", "Eigenvalues in m", SOURCE, statement, settings, cases)


def eigenvectors(settings: Settings, cases: Cases) -> Section:
    statement = (
        "Along the same schedule, each eigenvector approaches its eigenfunction of the signal "
        "factor to order √t in the sup norm. The true order is t, or √t at a boundary. The theorem "
        "leaves the scale of each free, so it is given the true mean square."
    )
    bound = Bound(error="sup", power=EIGENVECTOR_POWER, schedule=SCHEDULE)
    return bound.section("eigenvectors", "Eigenvectors in m", SOURCE, statement, settings, cases)


def in_views(settings: Settings, cases: Cases) -> Section:
    title, sizes, claims, panels = "The term in n", settings["counted_n"], [], []
    points: list[Row] = []
    ends = suited(title, cases, lambda x: end_of_schedule(with_countable_views(x), is_steep=True))
    for each, end in ends.items():
        space, exponent = each.manifold, views_exponent(each.manifold.dim)
        for n in sizes:
            t = significant(end.t * (_MOST_VIEWS / n) ** (2 * exponent), 6)
            points.append({"manifold": each, "n": n, "t": t, "modes": end.modes})
        for error, power in ("values", EIGENVALUE_POWER), ("sup", EIGENVECTOR_POWER):
            series = last_decades({"manifold": each}, "n", error, sizes)
            own, panel = judged_rate(title, space, series, power, exponent)
            claims += own
            panels.append(panel)
    if claims:
        claims.append(converges(title, claims[0].series))
    statement = (
        "With 10¹⁸ samples and t ∝ n^(−2/(2d+5)), the errors are of order n^(−3/(4d+10)) for "
        "eigenvalues and n^(−1/(2d+5)) for eigenvectors. The true order is again that of the bias, "
        "t. The n views are counted on the nodes of the fibre, and the samples on one node of the "
        "signal share theirs, which can only add noise. Slopes are over the last five decades."
    )
    repeats = settings["counted_repeats"]
    sweep = Sweep("views", term_in_views_trial, points, repeats, FIT_KEYS, counted=True)
    return Section("views", title, SOURCE, statement, sweep, panels, claims)


def estimator(settings: Settings, cases: Cases) -> Section:
    return estimator_checks(SOURCE, ["values", "sup"], cases, n=3)


RESULT = Result(
    "Wang, Theorem 3",
    "From many views, the signal factor's eigenvalues converge like (log m / m)^(3/(8d+26)), and "
    "its eigenvectors too.",
    latex=STATEMENT,
    place="Wang, arXiv 2211.00460, section 3.2",
    parts=[eigenvalues, eigenvectors, in_views, estimator],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues],
    caveat="with the factor 4 put back",
    exponent=lambda d: EIGENVALUE_POWER * SCHEDULE.exponent(d),
    manifolds=["ellipsoid-circle", "nonuniform-ellipsoid-circle", *EXAMPLES],
    presets={
        "smoke": COUNTED["smoke"] | {"manifolds": [FLAT_TORUS], "counted_n": (10, 100, 1000)},
        "quick": COUNTED["quick"]
        | {
            "manifolds": ["nonuniform-ellipsoid-circle", TORUS],
            "counted_n": (10**2, 10**7, 10**9, 10**12),
        },
        "full": COUNTED["full"] | {"counted_n": tuple(10**k for k in (1, 3, 5, 7, 9, 11, 12))},
    },
    keys=COUNTED_KEYS,
)
