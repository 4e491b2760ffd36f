"""The bias has exactly the order t = 4ε², or √t where there is a boundary.

This sharpens Proposition 1 of Dunson, Wu and Wu (arXiv 1912.05680), which bounds it from above.
With infinitely many samples the operator is computed by quadrature, so nothing here is random.
"""

from dataclasses import replace

from analysis.common import ERROR_NAMES, FIT_KEYS, Names, Settings
from analysis.theory.derived import settings_for, suited
from analysis.theory.distortion import distortion
from analysis.theory.hand_settings import HAND_SETTINGS
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.total_error import curved_bias_ceiling
from analysis.trials.spectral import bias_trial
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

CLOSED_POWER, BOUNDARY_POWER = 1.0, 0.5  # of t
_TITLE, _SOURCE = "Bias law", "DWW Proposition 1, sharpened"


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    chosen = suited(_TITLE, manifolds, "bias")
    statement = (
        "With infinitely many samples, computed by quadrature, the eigenvalue error is "
        "proportional to t, or to √t where there is a boundary."
    )
    rates = [_rate("values", each) for each in chosen]
    return Section.of_rates("bias", _TITLE, _SOURCE, statement, sweep(chosen), rates)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    chosen = suited(_TITLE, manifolds, "bias")
    statement = (
        "With infinitely many samples, computed by quadrature, the error of an eigenspace is "
        "proportional to t, or to √t where there is a boundary. On the sphere only the "
        "volume has a bias, and it is exponentially small."
    )
    rates = [_rate(norm, each) for each in chosen for norm in ("sup", "l2")]
    return Section.of_rates("bias", _TITLE, _SOURCE, statement, sweep(chosen), rates)


def sweep(manifolds: Names) -> Sweep:
    points = [
        {"manifold": each, "t": t, "modes": settings_for(each).main.modes}
        for each in manifolds
        for t in settings_for(each).bias
    ]
    return Sweep("bias", bias_trial, points, repeats=1, same_sample=FIT_KEYS)


def _rate(error: str, manifold: str) -> Rate:
    known, space = settings_for(manifold), get_manifold(manifold)
    fit = known.main._replace(t=known.bias[0])
    rate = Rate(
        ERROR_NAMES[error],
        Series({"manifold": manifold}, "t", error),
        slope=BOUNDARY_POWER if space.has_boundary else CLOSED_POWER,
        tolerance=0.1,
        end={"t": fit.t},
        size_tolerance=curved_bias_ceiling(error, manifold, fit),
    )
    # Of closed shapes only the uniform sphere S² gives the kernel the mass that it has on a plane.
    *_, volume, blur = distortion(space, fit.t, fit.modes)
    if error != "values" and volume + blur < 1e-6:
        note = (
            "By symmetry the spherical harmonics are eigenfunctions at every t, so there is no "
            "slope to fit. The tolerance is the accuracy of the quadrature."
        )
        return replace(
            rate, slope=None, size_tolerance=1e-6 if manifold in HAND_SETTINGS else 1e-4, note=note
        )
    lift, _, volume, _ = distortion(space, known.bias[-1], fit.modes)
    asymptotic = lift < volume / 2 and known.bias[-1] < known.wide.t / 4
    if manifold not in HAND_SETTINGS and space.has_boundary and not asymptotic:
        note = (
            "The boundary lowers some eigenvalues like √t, and curvature raises others like t. At "
            "these bandwidths the first need not lead, so no slope is claimed."
        )
        return replace(rate, slope=None, note=note)
    if manifold in HAND_SETTINGS:
        return rate
    # On another shape a higher order may lead at these bandwidths, or a leading constant vanish,
    # and an error that falls faster contradicts nothing.
    return replace(rate, kind="bound", tolerance=None)


RESULT = Result(
    "Bias law",
    "With unlimited samples the spectrum's error is proportional to t, or to √t at a boundary.",
    parts=[eigenvalues, eigenvectors],
    hypotheses=DWW_SPECTRAL,
)
