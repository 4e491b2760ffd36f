"""Counted samples have the law of real ones, so they can stand in for sizes that no machine holds.

The estimate depends on a sample only through means of smooth functions. A quadrature rule gives
those the moments that the manifold does, so points drawn from its nodes serve as well as any.
"""

import numpy as np

from manifolds.analysis.common import Array, Cases, Row, Settings, brief
from manifolds.analysis.compared import as_control
from manifolds.analysis.trials.counted import counted_fit
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Key, Result, Section, Series, Sweep

# A closed curve, one with a boundary, and a surface. A sample has about 15 neighbours, so that the
# diagonal and the second order of the noise, which are the hardest to match, are large.
CASES = (
    Case("nonuniform-circle", t=0.2),
    Case("interval", t=0.005),
    Case("nonuniform-ellipsoid", t=0.5),
)
SAMPLES, MODES, DRAWS = 120, 4, 100
# With 10 repeats a mean errs by 0.045 at most, and a ratio by 0.03 for normal draws, so each
# tolerance leaves three standard errors beyond the half-width of an interval.
_SHIFT, _SPREAD = 0.25, 0.2


def one_law(settings: Settings, cases: Cases) -> Section:
    title, claims = "One law", []
    points: list[Row] = [{"manifold": x, "t": x.settings["t"], "counted_m": SAMPLES} for x in cases]
    points += [first | {"counted_m": 2 * SAMPLES} for first in points[:1]]
    for point in points:
        shift, spread = (Series(point, "repeat", y) for y in ("shift", "spread"))
        own = [
            Claim(f"{title}: difference of the means, in standard deviations", shift, 0.0, _SHIFT),
            Claim(f"{title}: ratio of the standard deviations", spread, 1.0, _SPREAD),
        ]
        if point["counted_m"] != SAMPLES:
            name = f"{own[0].name}, with twice as many counted"
            own = [as_control(Claim(name, shift, 0.0, _SHIFT), "another m has another law")]
        claims += own
    statement = (
        f"Each repeat fits {DRAWS} real samples of {SAMPLES} points, and as many counted ones. The "
        f"first {MODES - 1} eigenvalues must have the same means and the same spreads. Each figure "
        "is an average over those eigenvalues."
    )
    sweep = Sweep("law", law_trial, points, settings["repeats"])
    return Section("one-law", title, "Our derivation", statement, sweep, claims=claims)


def law_trial(rng: np.random.Generator, manifold: Case, t: float, counted_m: int) -> Row:
    space = manifold.load()

    def of_real() -> Array:
        views = space.sample(SAMPLES, rng=rng).views
        return DiffusionMaps(MODES - 1, bandwidth=t).fit(views).eigenvalues_[1:]

    def of_counted() -> Array:
        return counted_fit(rng, space, counted_m, t, MODES)[1].eigenvalues_[1:]

    real, counted = (np.array([fit() for _ in range(DRAWS)]) for fit in (of_real, of_counted))
    shift = (counted.mean(axis=0) - real.mean(axis=0)) / real.std(axis=0)
    return brief({"shift": shift.mean(), "spread": np.mean(counted.std(axis=0) / real.std(axis=0))})


RESULT = Result(
    "Counted samples",
    "Counts of m samples on the nodes of a quadrature rule give the estimate the law that m real "
    "samples give it.",
    parts=[one_law],
    presets={
        "smoke": {"repeats": 2, "manifolds": CASES[:1]},
        "quick": {"repeats": 10, "manifolds": CASES[:1]},
        "full": {"repeats": 30},
    },
    keys={"repeats": Key(f"repeats, each of {DRAWS} draws of both kinds", 2, 1000)},
    manifolds=CASES,
    why_fixed="its bandwidths are set by hand",
)
