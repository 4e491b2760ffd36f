"""The bias has exactly the order t = 4ε², or √t where there is a boundary.

This sharpens Proposition 1 of Dunson, Wu and Wu (arXiv 1912.05680), which bounds it from above.
With infinitely many samples the operator is computed by quadrature, so nothing here is random.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.cases import EXAMPLES, ladder, setting, signal_fit, suited
from manifolds.analysis.common import FIT_KEYS, Cases, Fit, Row, Settings, significant
from manifolds.analysis.hypotheses import DWW_SPECTRAL
from manifolds.analysis.theory.bias_constants import leading_bias
from manifolds.analysis.theory.distortion import distortion
from manifolds.analysis.theory.sizes import SHARE
from manifolds.convergence import ExactOperator, eigenvalue_error
from manifolds.study import Case, Rate, Result, Section, Series, Sweep

STATEMENT = r"""
With unlimited samples, the estimate \(\mu\) of an eigenvalue \(\lambda\) has
\[ |\mu - \lambda| \propto t \]
on a closed manifold, and \(|\mu - \lambda| \propto \sqrt{t}\) where there is a boundary. DWW's
Proposition 1 bounds this from above only.
"""
CLOSED_POWER, BOUNDARY_POWER = 1.0, 0.5  # of t
CASES = [
    Case(case, bandwidths=tuple(least * 2**step for step in range(4)))
    for case, least in zip(EXAMPLES, (0.25, 0.0625, 0.002, 0.05), strict=True)
]
_NODES = 2500  # of the exact operator, which then takes about a second
_MIXED = (
    "The boundary lowers some eigenvalues like √t, and curvature raises others like t. At these "
    "bandwidths the first need not lead, so no slope is claimed."
)


@setting
def bandwidths(space: Manifold) -> tuple[float, ...]:
    """Up to an eighth of one that resolves the shape, or as far below it as quadrature allows."""
    if not space.whole.is_smooth:
        raise OutOfReach("at a mesh's creases the bias passes slowly from order t to order √t")
    found: list[float] = []
    with suppress(OutOfReach):
        for t in ladder(signal_fit(Case("", space)).t, 13):
            if ExactOperator(space, t, 1).size > _NODES:
                break
            found.insert(0, t)
    if len(found) < 3:
        raise OutOfReach(f"its exact operator needs over {_NODES} nodes at a small bandwidth")
    return tuple(found[:7:2] if len(found) > 6 else found)


def bias(settings: Settings, cases: Cases) -> Section:
    title, points, rates = "Bias law", [], []
    for case, (fit, ts) in suited(title, cases, lambda x: (signal_fit(x), bandwidths(x))).items():
        points += [{"manifold": case, "t": t, "modes": fit.modes} for t in ts]
        rates += _rates(case, fit, ts)
    statement = (
        "With infinitely many samples, computed by quadrature, the error of the eigenvalues is "
        "proportional to t, or to √t where there is a boundary. So is that of the kernel's "
        "estimate of the volume, by which the heat kernel is divided. On circles, spheres and "
        "arcs the constants come from the limit's eigenfunctions, and are claimed within 10%."
    )
    sweep = Sweep("bias", bias_trial, points, repeats=1, same_sample=FIT_KEYS)
    return Section.of_rates("bias", title, "DWW Proposition 1, sharpened", statement, sweep, rates)


def _rates(case: Case, fit: Fit, ts: Sequence[float]) -> list[Rate]:
    """Where the constant is unknown it may vanish, and a faster fall contradicts nothing."""
    space, series = case.manifold, Series({"manifold": case}, "t", "values")
    slope = BOUNDARY_POWER if space.has_boundary else CLOSED_POWER
    lift, _, volume, _ = distortion(space, ts[-1], fit.modes)
    if space.has_boundary and (lift > volume / 2 or ts[-1] > fit.t / 4):
        return [Rate("eigenvalues", series, None, note=_MIXED)]
    if not (known := leading_bias(space, fit.modes)):
        return [Rate("eigenvalues", series, slope, kind="bound")]
    rates = []
    for label, y, constant in (
        ("eigenvalues", "values", np.abs(known.eigenvalues).max()),
        ("volume", "volume", abs(known.volume)),
    ):
        if size := significant(constant * ts[0] ** known.power, 3):  # on S² the volume's is 0
            rate = Rate(label, replace(series, y=y), slope, tolerance=0.1, end={"t": ts[0]})
            rates.append(replace(rate, size=size, size_tolerance=SHARE * size))
    return rates


def bias_trial(rng: np.random.Generator, manifold: Case, t: float, modes: int) -> Row:
    """The exact operator against the closed form."""
    exact = ExactOperator(space := manifold.load(), t, modes)
    values = eigenvalue_error(exact.eigenvalues, space.eigenvalues(modes))
    volume = abs(exact.volume / space.volume - 1)
    return {"epsilon": np.sqrt(t) / 2, "values": values, "volume": volume}


RESULT = Result(
    "Bias law",
    "With unlimited samples the spectrum's error is proportional to t, or to √t at a boundary.",
    latex=STATEMENT,
    parts=[bias],
    hypotheses=DWW_SPECTRAL,
    manifolds=CASES,
)
