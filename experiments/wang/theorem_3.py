"""Wang (arXiv 2211.00460), Theorem 3: from n views, the spectrum of the signal factor.

By Assumption 2, the views are uniform on each fibre, the signal's density is smooth and bounded,
the first N eigenvalues have gaps, n ≫ log m, and

    t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)).

Then, for α = 1 and with probability at least 1 - m⁻², the errors are at most a constant times

    (log m / m)^(3/(8d+26)) + (log m / n)^(3/(4d+10))      for eigenvalues,
    (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5))       for eigenvectors, at every sample.

The estimate is 4 (I - P) / t; `experiments/errata/quarter.py` is about that 4.
"""

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Settings, among, tapered
from analysis.compared import Compared
from analysis.theory import derived
from analysis.theory.hand_settings import (
    FitSettings,
    significant,
)
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.predicted import view_errors
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import limit_trial
from analysis.trials.split import split_trial
from experiments._bounds import Bound
from experiments._remainders import MANY_VIEWS, Remainders
from experiments.wang._theorem_3_spectra import MANIFOLDS, others, which_spectrum
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1.0  # of ε = √t / 2


def views_root(d: int) -> int:
    """ε has a term (log m / n) to the power of one over this."""
    return 2 * d + 5


SCHEDULE = Schedule(
    exponent=lambda d: 1 / (4 * d + 13),
    views_root=views_root,
    start=lambda manifold: derived.settings_for(manifold).signal,
)
_TITLE, _SOURCE = "Bound for many views", "Wang Theorem 3"
EACH_TRIAL = Remainders("many-view-trials", _SOURCE, MANY_VIEWS)


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)), the eigenvalues of the "
        "signal factor are recovered to order t^(3/4). Here n grows so that both terms fall "
        "together. The estimate is 4 (I − P) / t: the printed (I − P) / t tends to a quarter "
        "of the Laplacian."
    )
    chosen = derived.suited_to_bounds(_TITLE, manifolds, "signal", settings["m"])
    bound = _along_schedule({"values": EIGENVALUE_POWER})
    return bound.lead_section("wang-bound", _TITLE, _SOURCE, statement, settings, chosen)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "Along the schedule for eigenvalues, the eigenvectors approach the eigenfunctions of "
        "the signal factor to order t^(1/2) in the sup norm, and so in L². The theorem leaves "
        "their scale free. Here it is set by the kernel's own estimate of the volume."
    )
    chosen = derived.suited_to_bounds(_TITLE, manifolds, "signal", settings["m"])
    bound = _along_schedule(dict.fromkeys(("sup", "l2"), EIGENVECTOR_POWER))
    return bound.section("wang-bound", _TITLE, _SOURCE, statement, settings, chosen)


def in_views(settings: Settings, manifolds: Names) -> Section:
    title, m, most, points, rates = "Bound in n", settings["samples"], max(settings["n"]), [], []
    for each in [*among(manifolds, MANIFOLDS), *derived.splittable(title, others(manifolds))]:
        space, (t, anchor, modes) = get_manifold(each), derived.signal_fit(each)
        exponent = -1 / views_root(space.dim)  # of n in ε
        fits = {
            n: FitSettings(significant(t * (n / anchor) ** (2 * exponent), 6), n, modes)
            for n in settings["n"]
        }
        points += [fit.point(each, m) for fit in fits.values()]
        rates += [
            Rate(
                ERROR_NAMES[error],
                Series({"sweep": "bound", "manifold": each}, "n", f"view_{error}"),
                slope=power * exponent,
                kind="bound",
                end={"n": most},
            )
            for error, power in (("values", EIGENVALUE_POWER), ("sup", EIGENVECTOR_POWER))
        ]
    statement = (
        f"The theorem's second term, at m = {m} and t ∝ n^(−2/(2d+5)): n^(−3/(4d+10)) for "
        "eigenvalues and n^(−1/(2d+5)) for eigenvectors. The first term does not fall with n, so "
        "the error shown is the view error alone. It is the distance from what the same samples "
        "give with infinitely many views."
    )
    repeats = tapered(settings["repeats"], points, "n")
    sweep = Sweep("bound", split_trial, points, repeats, same_sample=FIT_KEYS)
    both = Compared.of(sweep, view_errors, judged=lambda point: point["n"] == most, drawn=False)
    return both.section("bound", title, _SOURCE, statement, rates)


def _along_schedule(errors: dict[str, float]) -> Bound:
    return Bound(sweep="wang", schedule=SCHEDULE, errors=errors, trial=limit_trial)


RESULT = Result(
    "Wang, Theorem 3",
    "From many views, the signal factor's eigenvalues converge like (log m / m)^(3/(8d+26)), and "
    "its eigenvectors too.",
    parts=[
        eigenvalues,
        eigenvectors,
        EACH_TRIAL.eigenvalues,
        EACH_TRIAL.eigenvectors,
        in_views,
        which_spectrum,
    ],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues],
    caveat="with the factor 4 put back",
)
