"""Whether the intervals of one fit hold the manifold's eigenvalues. The targets here are ours."""

import numpy as np

from manifolds.analysis.cases import suited, within_model
from manifolds.analysis.common import REPEATS, Cases, Row, Settings, brief, recovered
from manifolds.analysis.compared import as_control
from manifolds.experiments.beyond.bandwidth import CASES, SCALE, size_of
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Key, Result, Section, Series, Sweep

LEVEL, LEAST_COVERAGE, MOST_WIDTH = 0.95, 0.9, 2.0
SHRUNK = 5  # the control's intervals are so many times narrower


def coverage(settings: Settings, cases: Cases) -> Section:
    title, points, claims = "Intervals from one fit", [], []
    for manifold in suited(title, cases, within_model):
        m, n, count = size_of(manifold, settings["scale"])
        points.append({"manifold": manifold, "m": m, "n": n, "count": count})
        covered, width, shrunk = (
            Series({"manifold": manifold}, "m", column) for column in ("covered", "width", "shrunk")
        )
        control = Claim(f"{title}: share covered by narrower ones", shrunk, 1.0, 1 - LEAST_COVERAGE)
        claims += [
            Claim(f"{title}: share covered", covered, 1.0, 1 - LEAST_COVERAGE),
            Claim(f"{title}: half-width over the error's 95th percentile", width, 0.0, MOST_WIDTH),
        ]
        if manifold == cases[0]:
            claims.append(as_control(control, f"intervals {SHRUNK} times narrower must miss"))
    fits = int(settings["fits"])
    statement = (
        f"DiffusionMaps(debias=True) at the automatic bandwidth, and its intervals at the level "
        f"{LEVEL}. They must hold {LEAST_COVERAGE:.0%} of the true eigenvalues, and a typical "
        f"fit's mean half-width must be at most {MOST_WIDTH:g} times the 95th percentile of the "
        f"error. Both are relative, and pooled over the eigenvalues of a repeat's {fits} fits."
    )
    points = [point | {"fits": fits} for point in points]
    sweep = Sweep("intervals", coverage_trial, points, settings["repeats"])
    return Section("intervals", title, "Left open by both papers", statement, sweep, [], claims)


def coverage_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, count: int, fits: int
) -> Row:
    space = recovered(manifold, n)
    truth, found = space.eigenvalues(count + 1)[1:], []
    for _ in range(fits):
        model = DiffusionMaps(count, debias=True).fit(space.sample(m, n, rng).views)
        found.append([model.eigenvalues_[1:], *model.eigenvalue_intervals(LEVEL)[1:].T])
    estimates, low, high = np.swapaxes(found, 0, 1) / truth
    errors, half_widths = np.abs(estimates - 1), (high - low) / 2
    row = {
        "covered": np.mean((low <= 1) & (high >= 1)),
        "width": np.median(half_widths.mean(axis=1)) / np.quantile(errors, 0.95),
        "shrunk": np.mean(errors <= half_widths / SHRUNK),
    }
    return brief(row)


RESULT = Result(
    "Intervals from one fit",
    "An interval at the level 0.95 holds the manifold's eigenvalue nine times in ten or more, and "
    "is at most twice as wide as it need be.",
    parts=[coverage],
    proves_rate=False,
    manifolds=CASES,
    presets={
        "smoke": {"scale": 0.3, "repeats": 2, "fits": 1, "manifolds": CASES[3:4]},
        "quick": {"scale": 0.7, "repeats": 6, "fits": 4, "manifolds": CASES[3:6:2]},
        "full": {"scale": 2.0, "repeats": 10, "fits": 6},
    },
    keys={"scale": SCALE, "repeats": REPEATS, "fits": Key("fits in one repeat", 1, 1000)},
)
