"""For Theorem 3: one view finds the spectrum of the whole manifold, and several the signal's."""

from dataclasses import replace

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among
from analysis.theory import derived
from analysis.theory.hand_settings import (
    CIRCLE_PRODUCTS,
    HAND_SETTINGS,
    recovered,
    significant,
)
from analysis.theory.total_error import total_ceiling
from manifolds import get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Section, Series, Sweep

MANIFOLDS = [*HAND_SETTINGS, *CIRCLE_PRODUCTS]  # those with settings for the sections on views
_SOURCE = "Wang Theorem 3"
_CEILING = "Only a ceiling is claimed, as the question is which of two spectra fits."


def which_spectrum(settings: Settings, manifolds: Names) -> Section:
    title, m = "Which spectrum is recovered", 2 * settings["samples"]
    points, claims, panels = [], [], []
    own = derived.suited(title, derived.suited(title, others(manifolds), "signal", m), "whole", m)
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
            claims.append(Claim(f"{against} {right} spectrum", errors, 0.0, ceiling, note=_CEILING))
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


def _spectra_panel(title: str, where: Row) -> Panel:
    curves = [
        Curve(label, Series(where | {"row": "mode"}, "index", y), fit=False, guide=y != "estimate")
        for label, y in (("estimate", "estimate"), ("whole", "whole"), ("signal factor", "signal"))
    ]
    return Panel(title, where["manifold"], "index", "eigenvalue", curves, "linear")


def others(manifolds: Names) -> list[str]:
    return [each for each in manifolds if each not in MANIFOLDS]
