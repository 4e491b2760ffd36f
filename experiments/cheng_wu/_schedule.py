"""Both errors along one of their schedules, on counted samples.

Their schedules are far steeper than DWW's: on a surface the first divides t by ten in three
decades. So each is followed over three, which end at the narrowest bandwidth that can be counted.
"""

import numpy as np

from manifolds.analysis.bounds import converges, judged_rate
from manifolds.analysis.cases import suited
from manifolds.analysis.common import (
    FIT_KEYS,
    Cases,
    Row,
    Settings,
    brief,
    effective_size,
    with_constant,
)
from manifolds.analysis.hypotheses import is_homogeneous, is_uniform
from manifolds.analysis.schedules import End, Schedule
from manifolds.analysis.trials.counted import counted_fit
from manifolds.convergence import eigenspaces, eigenvalue_error
from manifolds.study import Case, Section, Series, Sweep, notice

SIZES = (10**9, 10**10, 10**11, 10**12)
CASES = ["nonuniform-circle", "ellipsoid", "nonuniform-ellipsoid"]
PRESETS: dict[str, Row] = {
    "smoke": {"counted_repeats": 2, "manifolds": CASES[:1]},
    "quick": {"counted_repeats": 3, "manifolds": CASES[:1]},
    "full": {"counted_repeats": 3},
}
_METHOD = (
    "The samples are counted, from m = 10⁹ to 10¹². A uniform density gets the random walk, α = 0, "
    "and an uneven one the density-corrected walk, α = 1. Eigenvectors are compared in L², each "
    "with a free scale. The true order of both errors is that of the bias, t."
)


def along(
    schedule: Schedule,
    powers: dict[str, float],
    title: str,
    statement: str,
    settings: Settings,
    cases: Cases,
) -> Section:
    """Each error is at most ε = √t / 2 to its power."""
    points, claims, panels = [], [], []
    ends: dict[Case, End] = suited(title, cases, schedule.end)
    for case, end in ends.items():
        space, exponent = schedule.space(case), schedule.power(case)
        point = {
            "manifold": case,
            "n": 1,
            "modes": end.modes,
            "alpha": 0.0 if is_uniform(space) else 1.0,
        }
        points += [
            point | {"m": m, "t": schedule.bandwidth(case, m, end.t, SIZES[-1])} for m in SIZES
        ]
        for error, power in powers.items():
            if error == "l2" and is_homogeneous(space):
                notice(f"“{title}” leaves out the modes of {case}, which by symmetry have no bias.")
                continue
            series = Series({"manifold": case}, "m_over_log_m", error)
            own, panel = judged_rate(title, space, series, power, exponent)
            claims += own
            panels.append(panel)
    claims += [converges(title, Series({"manifold": x}, "m", "values")) for x in list(ends)[:1]]
    sweep = Sweep(
        "schedule", schedule_trial, points, settings["counted_repeats"], FIT_KEYS, counted=True
    )
    return Section(
        "rates", title, "Cheng and Wu, abstract", f"{statement} {_METHOD}", sweep, panels, claims
    )


def schedule_trial(
    rng: np.random.Generator, manifold: Case, n: int, modes: int, alpha: float, m: int, t: float
) -> Row:
    """`l2` is the largest sine of the angle from an eigenvector to its true eigenspace."""
    space = manifold.load().whole
    sample, model = counted_fit(rng, space, m, t, modes, alpha)
    spectrum, roots = space.eigenvalues(modes + 1), np.sqrt(sample.counts / m)[:, None]
    vectors, truth = (
        roots * with_constant(model.embedding_),
        roots * space.eigenfunctions(sample.signal, modes),
    )
    sines = []
    for own in eigenspaces(spectrum, modes):
        rest = vectors[:, own] - truth[:, own] @ np.linalg.lstsq(truth[:, own], vectors[:, own])[0]
        sines.append(np.max(np.linalg.norm(rest, axis=0) / np.linalg.norm(vectors[:, own], axis=0)))
    errors = {"values": eigenvalue_error(model.eigenvalues_, spectrum[:-1]), "l2": max(sines)}
    return {"m_over_log_m": effective_size(m), **brief(errors)}
