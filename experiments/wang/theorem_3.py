"""Wang (arXiv 2211.00460), Theorem 3: from n views, the spectrum of the signal factor.

By Assumption 2, the views are uniform on each fibre, the signal's density is smooth and bounded,
the first N eigenvalues have gaps, n ≫ log m, and

    t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)).

Then, for α = 1 and with probability at least 1 - m⁻², the errors are at most a constant times

    (log m / m)^(3/(8d+26)) + (log m / n)^(3/(4d+10))      for eigenvalues,
    (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5))       for eigenvectors, at every sample.

Each term is judged with the other absent. The estimate is 4 (I - P) / t;
`experiments/errata/quarter.py` is about that 4.
"""

from analysis.common import FIT_KEYS, Names, Row, Settings
from analysis.theory.derived import leave_out
from analysis.theory.hand_settings import significant
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.schedules import Schedule, end_of_schedule
from analysis.trials.counted_views import term_in_views_trial
from experiments._bounds import Bound, cases, converges, judged_rate, last_decades, with_views
from experiments._estimator_checks import EstimatorChecks
from experiments.wang._theorem_3_spectra import which_spectrum
from manifolds import Product, get_manifold
from manifolds.study import Result, Section, Sweep

EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1.0  # of ε = √t / 2
SCHEDULE = Schedule(lambda d: 1 / (4 * d + 13), one_view=False)
INSIDE = ("ellipsoid-circle", "nonuniform-ellipsoid-circle")

_TITLE, _SOURCE = "The term in m", "Wang Theorem 3"
_MOST_VIEWS = 10**12  # at which the schedule in n ends
CHECKS = EstimatorChecks("many-view-estimator", _SOURCE, on=[INSIDE[1], "torus"], n=3)


def views_exponent(d: int) -> float:
    """ε has a term (log m / n) to this power."""
    return 1 / (2 * d + 5)


def eigenvalues(settings: Settings, manifolds: Names) -> list[Section]:
    statement = (
        "With unlimited views and t ∝ (log m / m)^(2/(4d+13)), the eigenvalues of the signal "
        "factor are recovered to order t^(3/4). The true order is t, or √t at a boundary. The "
        "estimate is 4 (I − P) / t: the printed (I − P) / t tends to a quarter of the Laplacian."
    )
    bound = Bound(error="values", power=EIGENVALUE_POWER, schedule=SCHEDULE)
    chosen = with_views(_TITLE, cases(settings, manifolds, INSIDE))
    return bound.sections("wang-bound", _TITLE, _SOURCE, statement, settings, chosen)


def eigenvectors(settings: Settings, manifolds: Names) -> list[Section]:
    statement = (
        "Along the same schedule, each eigenvector approaches its eigenfunction of the signal "
        "factor to order √t in the sup norm. The true order is t, or √t at a boundary. The theorem "
        "leaves the scale of each free, so it is given the true mean square."
    )
    bound = Bound(error="sup", power=EIGENVECTOR_POWER, schedule=SCHEDULE)
    chosen = with_views(_TITLE, cases(settings, manifolds, INSIDE))
    return bound.sections("wang-bound", _TITLE, _SOURCE, statement, settings, chosen)


def in_views(settings: Settings, manifolds: Names) -> Section:
    title, sizes, claims, panels = "The term in n", settings["counted_n"], [], []
    points: list[Row] = []
    chosen = cases(settings, manifolds, [INSIDE[1], "sphere-circle"], beside=False)
    for each in with_views(title, chosen):
        space = get_manifold(each)
        end, exponent = end_of_schedule(space, is_steep=True), views_exponent(space.dim)
        if not (end and isinstance(space, Product)) or space.dim - space.signal_dim > 1:
            leave_out(title, each, "views are counted only on a product whose fibre is a curve")
            continue
        for n in sizes:
            t = significant(end.t * (_MOST_VIEWS / n) ** (2 * exponent), 6)
            points.append({"manifold": each, "n": n, "t": t, "modes": end.modes})
        for error, power in ("values", EIGENVALUE_POWER), ("sup", EIGENVECTOR_POWER):
            series = last_decades({"manifold": each}, "n", error, sizes)
            own, panel = judged_rate(title, space, series, power, exponent)
            claims += own
            panels.append(panel)
    if claims:
        claims.append(converges(title, claims[0].series, "n"))
    statement = (
        "With 10¹⁸ samples and t ∝ n^(−2/(2d+5)), the errors are of order n^(−3/(4d+10)) for "
        "eigenvalues and n^(−1/(2d+5)) for eigenvectors. The true order is again that of the bias, "
        "t. The n views are counted on the nodes of the fibre, and the samples on one node of the "
        "signal share theirs, which can only add noise. Slopes are over the last five decades."
    )
    sweep = Sweep("bound", term_in_views_trial, points, settings["counted_repeats"], FIT_KEYS)
    return Section("bound", title, _SOURCE, statement, sweep, panels, claims)


RESULT = Result(
    "Wang, Theorem 3",
    "From many views, the signal factor's eigenvalues converge like (log m / m)^(3/(8d+26)), and "
    "its eigenvectors too.",
    parts=[
        eigenvalues,
        eigenvectors,
        in_views,
        CHECKS.eigenvalues,
        CHECKS.eigenvectors,
        which_spectrum,
    ],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues],
    caveat="with the factor 4 put back",
)
