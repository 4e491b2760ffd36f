"""Whether the intervals of one fit hold the manifold's eigenvalues. The targets here are ours."""

import numpy as np

from manifolds.analysis.cases import suited, within_model
from manifolds.analysis.common import REPEATS, Array, Cases, Row, Settings, brief, recovered
from manifolds.analysis.compared import as_control
from manifolds.experiments.beyond.bandwidth import CASES, SCALE, size_of
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Key, Result, Section, Series, Sweep

LEVEL, LEAST_COVERAGE, MOST_WIDTH = 0.95, 0.9, 3.0
SHRUNK = 5  # the control's intervals are so many times narrower
FITS = Key("fits in one repeat", 1, 1000)


def coverage(settings: Settings, cases: Cases) -> Section:
    title, points, claims = "Intervals from one fit", [], []
    for manifold in suited(title, cases, within_model):
        m, n, count = size_of(manifold, settings["scale"])
        points.append({"manifold": manifold, "m": m, "n": n, "count": count})
        claims += coverage_claims(title, {"manifold": manifold}, manifold == cases[0])
    fits = int(settings["fits"])
    statement = (
        f"DiffusionMaps with no option, and its intervals at the level "
        f"{LEVEL}. They must hold {LEAST_COVERAGE:.0%} of the true eigenvalues, and a typical "
        f"fit's mean half-width must be at most {MOST_WIDTH:g} times the 95th percentile of the "
        f"error. Both are relative, and pooled over the eigenvalues of a repeat's {fits} fits."
    )
    points = [point | {"fits": fits} for point in points]
    sweep = Sweep("intervals", coverage_trial, points, settings["repeats"])
    return Section("intervals", title, "Left open by both papers", statement, sweep, [], claims)


def coverage_claims(title: str, where: Row, with_control: bool) -> list[Claim]:
    """On the columns of `coverage_of`."""
    covered, width, shrunk = (Series(where, "m", x) for x in ("covered", "width", "shrunk"))
    claims = [
        Claim(f"{title}: share covered", covered, 1.0, 1 - LEAST_COVERAGE),
        Claim(f"{title}: half-width over the error's 95th percentile", width, 0.0, MOST_WIDTH),
    ]
    if with_control:
        control = Claim(f"{title}: share covered by narrower ones", shrunk, 1.0, 1 - LEAST_COVERAGE)
        claims.append(as_control(control, f"intervals {SHRUNK} times narrower must miss"))
    return claims


def coverage_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, count: int, fits: int
) -> Row:
    space = recovered(manifold, n)
    models = [DiffusionMaps(count).fit(space.sample(m, n, rng).views) for _ in range(fits)]
    return coverage_of(models, space.eigenvalues(count + 1))


def coverage_of(models: list[DiffusionMaps], truth: Array) -> Row:
    """Pooled over the eigenvalues after the first of some fits to one manifold."""
    found = [[each.eigenvalues_, *each.eigenvalue_intervals(LEVEL).T] for each in models]
    estimates, low, high = np.swapaxes(found, 0, 1)[..., 1:] / truth[1:]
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
    "is at most three times as wide as it need be.",
    parts=[coverage],
    proves_rate=False,
    manifolds=CASES,
    presets={
        "smoke": {"scale": 0.3, "repeats": 2, "fits": 1, "manifolds": CASES[3:4]},
        "quick": {"scale": 0.7, "repeats": 4, "fits": 3, "manifolds": CASES[3:6:2]},
        "full": {"scale": 2.0, "repeats": 5, "fits": 3},
    },
    keys={"scale": SCALE, "repeats": REPEATS, "fits": FITS},
)
