"""The bias has exactly the order t = 4ε², or √t where there is a boundary.

This sharpens Proposition 1 of Dunson, Wu and Wu (arXiv 1912.05680), which bounds it from above.
With infinitely many samples the operator is computed by quadrature, so nothing here is random.
"""

from dataclasses import replace

import numpy as np

from analysis.common import FIT_KEYS, Names, Settings
from analysis.theory.bias_constants import leading_bias
from analysis.theory.derived import settings_for, suited
from analysis.theory.distortion import distortion
from analysis.theory.hand_settings import HAND_SETTINGS, significant
from analysis.theory.hypotheses import DWW_SPECTRAL
from analysis.theory.sizes import SHARE
from analysis.trials.spectral import bias_trial
from manifolds import get_manifold
from manifolds.study import Rate, Result, Section, Series, Sweep

CLOSED_POWER, BOUNDARY_POWER = 1.0, 0.5  # of t
_TITLE, _SOURCE = "Bias law", "DWW Proposition 1, sharpened"


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    chosen = suited(_TITLE, manifolds, "bias")
    statement = (
        "With infinitely many samples, computed by quadrature, the eigenvalue error is "
        "proportional to t, or to √t where there is a boundary. On circles, spheres and arcs the "
        "constant comes from the limit's eigenfunctions, and is claimed within 10%."
    )
    rates = [_with_constant(_rate(each)) for each in chosen]
    return _section(statement, chosen, rates)


def volume(settings: Settings, manifolds: Names) -> Section:
    """Where it has a constant. On S² that is 0."""
    known = {each: leading_bias(get_manifold(each), 2) for each in manifolds}
    chosen = suited(_TITLE, [each for each, bias in known.items() if bias and bias.volume], "bias")
    statement = (
        "The heat kernel is divided by the kernel's estimate of the volume. With infinitely many "
        "samples and views, that errs in proportion to t, or to √t where there is a boundary. The "
        "constant is claimed within 10%."
    )
    rates = []
    for each in chosen:
        rate = _rate(each)
        rates.append(
            _with_constant(replace(rate, label="volume", series=replace(rate.series, y="volume")))
        )
    return _section(statement, chosen, rates)


def sweep(manifolds: Names) -> Sweep:
    points = [
        {"manifold": each, "t": t, "modes": settings_for(each).main.modes}
        for each in manifolds
        for t in settings_for(each).bias
    ]
    return Sweep("bias", bias_trial, points, repeats=1, same_sample=FIT_KEYS)


def _section(statement: str, chosen: Names, rates: list[Rate]) -> Section:
    return Section.of_rates("bias", _TITLE, _SOURCE, statement, sweep(chosen), rates)


def _with_constant(rate: Rate) -> Rate:
    """Where no slope is claimed, the leading order need not lead."""
    manifold = rate.series.where["manifold"]
    bias = leading_bias(get_manifold(manifold), settings_for(manifold).main.modes)
    if bias is None or rate.slope is None:
        return rate
    constant = bias.volume if rate.series.y == "volume" else np.abs(bias.eigenvalues).max()
    size = significant(abs(constant) * rate.end["t"] ** bias.power, 3)
    return replace(rate, size=size, size_tolerance=SHARE * size)


def _rate(manifold: str) -> Rate:
    known, space = settings_for(manifold), get_manifold(manifold)
    fit = known.main._replace(t=known.bias[0])
    rate = Rate(
        "eigenvalues",
        Series({"manifold": manifold}, "t", "values"),
        slope=BOUNDARY_POWER if space.has_boundary else CLOSED_POWER,
        tolerance=0.1,
        end={"t": fit.t},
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
    parts=[eigenvalues, volume],
    hypotheses=DWW_SPECTRAL,
)
