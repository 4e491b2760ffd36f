"""Wang (arXiv 2211.00460), section 2.3: what averaging over views changes.

One view finds the spectrum of the whole manifold, and several that of the signal factor.
"""

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.cases import (
    FLAT_TORUS,
    SPHERE_CIRCLE,
    TORUS,
    TYPICAL_SIZE,
    UNEVEN_FIBRE,
    connected,
    signal_fit,
    suited,
    whole_fit,
    with_views,
)
from manifolds.analysis.common import (
    FIT_KEYS,
    GAP,
    REPEATS,
    SAMPLES,
    Cases,
    Fit,
    Row,
    Settings,
    recovered,
    significant,
)
from manifolds.analysis.compared import as_control
from manifolds.analysis.hypotheses import WANG_MODEL, simple_eigenvalues
from manifolds.convergence import eigenvalue_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Panel, Result, Section, Series, Sweep


def which_spectrum(settings: Settings, cases: Cases) -> Section:
    title, m, points, claims, panels = (
        "Which spectrum is recovered",
        settings["samples"],
        [],
        [],
        [],
    )
    for case, fits in suited(title, cases, _fits).items():
        for fit, right, wrong in zip(fits, ("whole", "signal"), ("signal", "whole"), strict=True):
            points.append(fit.point(case, m))
            where, views = {"manifold": case, "n": fit.n}, f"{fit.n} view{'s' * (fit.n > 1)}"
            name, ceiling = f"{title}: {views}, error against the", _halfway(case.manifold, fit)
            own, other = (Series(where | {"row": "errors"}, "m", y) for y in (right, wrong))
            control = Claim(f"{name} {wrong} spectrum", other, 0.0, ceiling)
            claims.append(Claim(f"{name} {right} spectrum", own, 0.0, ceiling))
            claims.append(as_control(control, "the other spectrum must not fit"))
            labels = {"estimate": "estimate", "whole": "whole", "signal": "signal factor"}
            curves = [
                Curve(
                    label,
                    Series(where | {"row": "mode"}, "index", y),
                    fit=False,
                    guide=y != "estimate",
                )
                for y, label in labels.items()
            ]
            panels.append(Panel(f"{case}, {views}", case, "index", "eigenvalue", curves, "linear"))
    statement = (
        f"From m = {m} samples. With one view the estimator is DWW's, and finds the spectrum of "
        "the whole manifold (left). With several it finds that of the signal factor (right), even "
        "where ψ is not uniform. The error is the largest relative one, and may be at most half "
        "the distance between the two spectra."
    )
    sweep = Sweep("spectra", spectrum_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("spectra", title, "Wang Theorem 3", statement, sweep, panels, claims)


def _fits(case: Case) -> list[Fit]:
    space = with_views(case)
    fits = [connected(case, fit(case), TYPICAL_SIZE) for fit in (whole_fit, signal_fit)]
    if min(_halfway(space, fit) for fit in fits) < GAP:
        raise OutOfReach("its fibre is so short that it hardly changes the first eigenvalues")
    return fits


def _halfway(space: Manifold, fit: Fit) -> float:
    """The whole has the lower spectrum, so this is under ½."""
    spectra = space.whole.eigenvalues(fit.modes), space.eigenvalues(fit.modes)
    return significant(eigenvalue_error(*spectra) / 2, 2)


def spectrum_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """A row for each eigenvalue, and one with the errors against both candidate spectra."""
    space = manifold.load()
    sample = recovered(manifold, n).sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    truths = {"whole": space.whole.eigenvalues(modes), "signal": space.eigenvalues(modes)}
    errors = {name: eigenvalue_error(model.eigenvalues_, truth) for name, truth in truths.items()}
    return [{"row": "errors", **errors}] + [
        {"row": "mode", "index": k, "estimate": value} | {x: truths[x][k] for x in truths}
        for k, value in enumerate(model.eigenvalues_)
    ]


RESULT = Result(
    "Wang, the two spectra",
    "One view recovers the whole manifold's spectrum, and a few views the signal factor's.",
    parts=[which_spectrum],
    hypotheses=[*WANG_MODEL, simple_eigenvalues],
    manifolds=[TORUS, SPHERE_CIRCLE, FLAT_TORUS, UNEVEN_FIBRE],
    presets={
        "smoke": {"samples": 500, "repeats": 2, "manifolds": [TORUS]},
        "quick": {"samples": 1000, "repeats": 3, "manifolds": [TORUS, UNEVEN_FIBRE]},
        "full": {"samples": 2000, "repeats": 6},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
