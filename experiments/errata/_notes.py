"""The forms that the notes share, and the trials that several of them read."""

from collections.abc import Callable
from typing import NamedTuple

from analysis.common import FIT_KEYS, Row, Settings
from analysis.theory.hand_settings import FitSettings
from analysis.trials.errata import formula_trial
from analysis.trials.pointwise import operator_trial
from manifolds.study import Claim, Section, Series, Sweep

FLAT = FitSettings(t=0.1, n=4, modes=5)
OUT_OF_SCOPE = "Outside the paper's hypotheses: it prints nothing on this."


class Reading(NamedTuple):
    """One reading of a statement: its words, the mean that it predicts, and the rows for that."""

    words: str
    predicted: float
    series: Series


def misprint(
    name: str,
    title: str,
    *,
    place: str,
    reason: str,
    sweep: Sweep,
    tolerance: float,
    as_printed: Reading,
    corrected: Reading,
) -> Section:
    """The printed reading must fail, and the corrected one hold, on the same trials."""
    shared: Row = {"tolerance": tolerance, "manifold": sweep.points[0]["manifold"]}
    claims = [
        Claim(
            f"{title}: as printed, {as_printed.words}",
            as_printed.series,
            float(as_printed.predicted),
            note=reason,
            expected="fails",
            **shared,
        ),
        Claim(
            f"{title}: corrected, {corrected.words}",
            corrected.series,
            float(corrected.predicted),
            **shared,
        ),
    ]
    return Section(name, title, place, reason, sweep, claims=claims)


def mean_of(column: str, **where: float | str) -> Series:
    return Series(where, "repeat", column)


def one_point(
    name: str, trial: Callable[..., list[Row]], manifold: str, repeats: int, **point: float
) -> Sweep:
    return Sweep(name, trial, [{"manifold": manifold, **point}], repeats, same_sample=FIT_KEYS)


def on_flat_torus(settings: Settings) -> Sweep:
    m, repeats = settings["samples"], settings["repeats"]
    return one_point("flat", formula_trial, "flat-torus", repeats, m=m, n=FLAT.n, t=FLAT.t)


def on_varying_density(settings: Settings) -> Sweep:
    """A cheap, noisy measure, which takes four times the repeats."""
    m, repeats = settings["samples"], 4 * settings["repeats"]
    return one_point("operator", operator_trial, "nonuniform-signal", repeats, m=m, n=3, t=0.1)
