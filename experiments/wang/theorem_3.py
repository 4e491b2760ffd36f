"""Wang (arXiv 2211.00460), Theorem 3: from n views, the spectrum of the signal factor.

By Assumption 2, the views are uniform on each fibre, the signal's density is smooth and bounded,
the first N eigenvalues have gaps, n ≫ log m, and

    t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)).

Then, for α = 1 and with probability at least 1 - m⁻², the errors are at most a constant times

    (log m / m)^(3/(8d+26)) + (log m / n)^(3/(4d+10))      for eigenvalues,
    (log m / m)^(1/(4d+13)) + (log m / n)^(1/(2d+5))       for eigenvectors, at every sample.

The estimate is 4 (I - P) / t; `experiments/errata/quarter.py` is about that 4.
"""

from dataclasses import replace

import numpy as np

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Row, Settings, among, tapered
from analysis.theory import derived
from analysis.theory.ceilings import noise_ceiling
from analysis.theory.hand_settings import (
    CIRCLE_PRODUCTS,
    HAND_SETTINGS,
    FitSettings,
    recovered,
    significant,
)
from analysis.theory.hypotheses import (
    isometric_product,
    no_boundary,
    simple_eigenvalues,
    uniform_fibre,
)
from analysis.theory.schedules import Schedule
from analysis.theory.total_error import total_ceiling
from analysis.trials.spectral import limit_trial
from analysis.trials.split import split_trial
from manifolds import get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Rate, Result, Section, Series, Sweep

EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1.0  # of ε = √t / 2


def views_root(d: int) -> int:
    """ε has a term (log m / n) to the power of one over this."""
    return 2 * d + 5


SCHEDULE = Schedule(
    exponent=lambda d: 1 / (4 * d + 13),
    views_root=views_root,
    start=lambda manifold: derived.settings_for(manifold).signal,
)
MANIFOLDS = [*HAND_SETTINGS, *CIRCLE_PRODUCTS]  # those with settings for the sections on views
_TITLE, _SOURCE = "Bound for many views", "Wang Theorem 3"


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "With t ∝ (log m / m)^(2/(4d+13)) + (log m / n)^(2/(2d+5)), the eigenvalues of the "
        "signal factor are recovered to order t^(3/4). Here n grows so that both terms fall "
        "together. The estimate is 4 (I − P) / t: the printed (I − P) / t tends to a quarter "
        "of the Laplacian."
    )
    return _along_schedule(["values"], EIGENVALUE_POWER, statement, settings, manifolds)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    statement = (
        "Along the schedule for eigenvalues, the eigenvectors approach the eigenfunctions of "
        "the signal factor to order t^(1/2) in the sup norm, and so in L². The theorem leaves "
        "their scale free. Here it is set by the kernel's own estimate of the volume."
    )
    return _along_schedule(["sup", "l2"], EIGENVECTOR_POWER, statement, settings, manifolds)


def in_views(settings: Settings, manifolds: Names) -> Section:
    title, m, most, points, rates = "Bound in n", settings["samples"], max(settings["n"]), [], []
    for each in [*among(manifolds, MANIFOLDS), *derived.splittable(title, _others(manifolds))]:
        space, (t, anchor, modes) = get_manifold(each), derived.signal_fit(each)
        exponent = -1 / views_root(space.dim)  # of n in ε
        fits = {
            n: FitSettings(significant(t * (n / anchor) ** (2 * exponent), 6), n, modes)
            for n in settings["n"]
        }
        points += [fit.point(each, m) for fit in fits.values()]
        spectrum, samples = (
            space.eigenvalues(modes + 1),
            derived.samples_for_ceiling(each, space, m),
        )
        rates += [
            Rate(
                ERROR_NAMES[error],
                Series({"manifold": each}, "n", f"view_{error}"),
                slope=power * exponent,
                kind="bound",
                end={"n": most},
                size_tolerance=noise_ceiling(error, spectrum, fits[most], samples, space),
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
    return Section.of_rates("bound", title, _SOURCE, statement, sweep, rates)


def which_spectrum(settings: Settings, manifolds: Names) -> Section:
    title, m = "Which spectrum is recovered", 2 * settings["samples"]
    points, claims, panels = [], [], []
    own = derived.suited(title, derived.suited(title, _others(manifolds), "signal", m), "whole", m)
    # The rolls are left out: one view of so large a surface needs more samples.
    for each in [*among(manifolds, ("torus", "sphere-circle", *CIRCLE_PRODUCTS)), *own]:
        space, many = get_manifold(each), derived.signal_fit(each)
        one = many._replace(n=1) if each in CIRCLE_PRODUCTS else derived.settings_for(each).whole
        for fit, right, wrong in (one, "whole", "signal"), (many, "signal", "whole"):
            points.append(fit.point(each, m))
            where = {"manifold": each, "n": fit.n}
            views = "1 view" if fit.n == 1 else f"{fit.n} views"
            ceiling = significant(min(total_ceiling("values", each, fit, m), 0.5), 3)
            against = f"{title}: {views}, error against the"
            errors = Series(where | {"row": "errors"}, "m", right)
            claims.append(Claim(f"{against} {right} spectrum", errors, 0.0, tolerance=ceiling))
            # A short fibre adds nothing to the first modes, and the two spectra then agree.
            apart = eigenvalue_error(*(x.eigenvalues(fit.modes) for x in (space.whole, space)))
            if each in MANIFOLDS or apart > 2 * ceiling / (1 + ceiling) + 0.05:
                name, errors = f"{against} {wrong} spectrum", replace(errors, y=wrong)
                note = "A deliberate control: the other spectrum must not fit."
                claims.append(Claim(name, errors, 0.0, ceiling, note=note, expected="fails"))
            panels.append(_spectra_panel(f"{each}, {views}", where))
    statement = (
        f"From m = {m} samples. With one view the estimator is DWW's, and finds the spectrum of "
        "the whole manifold (left). With several it finds that of the signal factor (right), also "
        "on nonuniform-fibre, where ψ has the density 1 + ½ cos ψ. The error is the largest "
        "relative one."
    )
    sweep = Sweep("spectra", spectrum_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("spectra", title, _SOURCE, statement, sweep, panels, claims)


def spectrum_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """A row for each eigenvalue, and one with the errors against both candidate spectra."""
    space = get_manifold(manifold)
    sample = recovered(manifold, n).sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    truths = {"whole": space.whole.eigenvalues(modes), "signal": space.eigenvalues(modes)}
    errors = {name: eigenvalue_error(model.eigenvalues_, truth) for name, truth in truths.items()}
    return [{"row": "errors", **errors}] + [
        {"row": "mode", "index": k, "estimate": value} | {x: truths[x][k] for x in truths}
        for k, value in enumerate(model.eigenvalues_)
    ]


def _along_schedule(
    errors: list[str], power: float, statement: str, settings: Settings, manifolds: Names
) -> Section:
    sizes = settings["m"]
    chosen = derived.suited_to_bounds(_TITLE, manifolds, "signal", sizes)
    rates = [
        SCHEDULE.bound(each, error, power_of_epsilon=power, m=max(sizes))
        for each in chosen
        for error in errors
    ]
    points = SCHEDULE.points(chosen, sizes)
    sweep = Sweep("wang", limit_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section.of_rates("wang-bound", _TITLE, _SOURCE, statement, sweep, rates)


def _spectra_panel(title: str, where: Row) -> Panel:
    curves = [
        Curve(label, Series(where | {"row": "mode"}, "index", y), fit=False, guide=y != "estimate")
        for label, y in (("estimate", "estimate"), ("whole", "whole"), ("signal factor", "signal"))
    ]
    return Panel(title, where["manifold"], "index", "eigenvalue", curves, "linear")


def _others(manifolds: Names) -> list[str]:
    return [each for each in manifolds if each not in MANIFOLDS]


RESULT = Result(
    "Wang, Theorem 3",
    "From many views, the signal factor's eigenvalues converge like (log m / m)^(3/(8d+26)), and "
    "its eigenvectors too.",
    parts=[eigenvalues, eigenvectors, in_views, which_spectrum],
    hypotheses=[no_boundary, isometric_product, uniform_fibre, simple_eigenvalues],
    caveat="with the factor 4 put back",
)
