"""The sections to which the three theorems on pointwise convergence each give some points."""

from dataclasses import replace

from analysis.common import FIT_KEYS, Row, Settings
from analysis.compared import Compared
from analysis.theory.hand_settings import significant
from analysis.theory.pointwise import ALPHAS
from analysis.theory.pointwise_errors import bias_constant, sup_errors
from analysis.theory.sizes import SHARE
from analysis.trials.pointwise import operator_bias_trial, sup_trial
from manifolds import get_manifold
from manifolds.study import Curve, Rate, Section, Series, Sweep

BIAS_POWER = 2.0  # of ε
_BIAS_TS = (0.04, 0.08, 0.16)  # on the sphere, the kernel's cost grows like 1 / t³
_T_FACTORS = (0.25, 0.5, 1.0, 2.0, 4.0)
_TITLE, _ERROR = "Convergence at every sample", "relative sup error"


def at_every_sample(
    author: str,
    source: str,
    statement: str,
    points: list[Row],
    rates: list[Rate],
    settings: Settings,
) -> Section:
    """Both theorems give points to the one sweep "bounds". The first of each manifold's `rates` is
    also drawn across t."""
    sizes, repeats = sorted(settings["m"]), settings["repeats"]
    sweep = Sweep("bounds", sup_trial, points, repeats, same_sample=FIT_KEYS)
    along = Compared.of(sweep, sup_errors, judged=lambda point: point["m"] == sizes[-1])
    along = replace(along, theory=replace(along.theory, name=f"bounds-{author}-theory"))
    statement += (
        " A line without markers is the predicted error: the bias, the diagonal and the first "
        f"order of the noise, with nothing fitted. On the right, t varies at m = {sizes[-2]}."
    )
    section = along.section("bounds", _TITLE, source, statement, rates, ylabel=_ERROR)
    first = {rate.series.where["manifold"]: rate.series.where["alpha"] for rate in rates[::-1]}
    scan = [
        point | {"t": significant(point["t"] * factor, 6)}
        for point in points
        if point["m"] == sizes[-2] and point["alpha"] == first[point["manifold"]]
        for factor in _T_FACTORS
    ]
    sweep = Sweep(f"bounds-{author}-t", sup_trial, scan, max(2, repeats // 2), same_sample=FIT_KEYS)
    across = Compared.of(sweep, sup_errors, judged=lambda _: False)
    panels = [
        each for over_m in section.panels for each in (over_m, across.across_t(over_m, "sup"))
    ]
    return replace(section, panels=panels, other_sweeps=[along.theory, sweep, across.theory])


def bias(source: str, cases: list[tuple[str, float]], wang: bool = False) -> Section:
    """For each manifold and α. With `wang`, it is of four times Wang's point cloud operator."""
    least, rates = _BIAS_TS[0], []
    wheres: list[Row] = [{"manifold": each, "alpha": alpha, "wang": wang} for each, alpha in cases]
    for where in wheres:
        constant = bias_constant(get_manifold(where["manifold"]), where["alpha"], wang)
        size = significant(least * constant, 3)
        rates.append(
            Rate(
                "Wang's operator" if wang else ALPHAS[where["alpha"]],
                Series(where, "epsilon", "sup"),
                slope=BIAS_POWER,
                tolerance=0.15,
                end={"t": least},
                size=size,
                size_tolerance=SHARE * size,
                source=source,
            )
        )
    statement = (
        f"With the nodes of a quadrature rule as its samples, the operator of {source} has no "
        "noise. Its largest error is proportional to ε², with the constant that the kernel's "
        "expansion gives."
    )
    points = [where | {"t": t} for where in wheres for t in _BIAS_TS]
    sweep = Sweep("bias", operator_bias_trial, points, repeats=1, same_sample=FIT_KEYS)
    section = Section.of_rates("bias", "Bias", source, statement, sweep, rates, ylabel=_ERROR)
    for panel in section.panels:
        panel.curves[:0] = [
            Curve("" if place else "predicted", replace(x.series, y="leading"), guide=True)
            for place, x in enumerate(panel.curves)
        ]
    return section
