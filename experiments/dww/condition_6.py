"""Dunson, Wu and Wu (arXiv 1912.05680), condition (6) of Theorem 2.

The more modes are wanted, the smaller the bandwidth must be. The unit spheres show why.
"""

from dataclasses import replace

import numpy as np

from manifolds.analysis.common import FIT_KEYS, REPEATS, SAMPLES, Cases, Row, Settings
from manifolds.analysis.hypotheses import no_boundary, simple_eigenvalues
from manifolds.analysis.theory.bias_constants import on_unit_sphere
from manifolds.convergence import eigenspaces
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Panel, Rate, Result, Section, Series, Sweep


def growth(settings: Settings, cases: Cases) -> Section:
    title, m, points, claims, panels = "Growth with the index", settings["samples"], [], [], []
    for case in cases:
        t, modes = case.settings["t"], case.settings["modes"]
        points.append({"manifold": case, "m": m, "t": t, "modes": modes})
        spectrum, slope = case.manifold.eigenvalues(modes), 4 / case.manifold.dim
        end = {"index": float(np.flatnonzero(spectrum == spectrum[-1]).mean())}
        size = t * spectrum[-1] * (spectrum[-1] - 2) / 8
        estimate, bias = (Series({"manifold": case}, "index", y) for y in ("absolute", "bias"))
        exact = Rate(f"bias at t = {t / 4:g}", bias, slope, tolerance=slope / 10)
        exact = replace(exact, end=end, size=size / 4, size_tolerance=size / 40)
        label = f"estimate at t = {t:g}"
        sampled = Rate(label, estimate, None, end=end, size=size, size_tolerance=size / 2)
        claims += exact.claims(title) + sampled.claims(title)
        claims.append(Claim.measurement(f"{title}: {label}, slope", estimate, kind="sharp"))
        panels.append(Panel.of_rates(case, [exact, sampled], "absolute error"))
    statement = (
        "On a unit sphere the bias is t λ (λ − 2) / 8, so by Weyl's law it grows like the index to "
        f"the power 4/d. The estimate, from m = {m} samples, has that error at its highest level. "
        "Its slope is less, since at the low levels a term proportional to λ leads."
    )
    sweep = Sweep("index", index_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section("index", title, "DWW Theorem 2, condition (6)", statement, sweep, panels, claims)


def index_trial(
    rng: np.random.Generator, manifold: Case, m: int, t: float, modes: int
) -> list[Row]:
    """The largest absolute error within each eigenspace, by the mean index of its modes, and
    the exact bias at t/4. W's diagonal is dropped: it costs every eigenvalue the same share."""
    space = manifold.load()
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False)
    truth = space.eigenvalues(modes + 1)
    miss = np.abs(model.fit(space.sample(m, rng=rng).views).eigenvalues_ - truth[:-1])
    levels = eigenspaces(truth, modes)
    bias = [truth[x.start] - on_unit_sphere(space.dim, t / 4, k) for k, x in enumerate(levels)]
    return [
        {"index": (level.start + level.stop - 1) / 2, "absolute": miss[level].max(), "bias": exact}
        for level, exact in zip(levels, bias, strict=True)
    ][3:]  # below the third level, λ (λ - 2) is far from its leading power


RESULT = Result(
    "DWW, condition (6)",
    "An eigenvalue's bias grows like its index to the power 4/d, so more modes need a smaller t.",
    parts=[growth],
    hypotheses=[no_boundary, simple_eigenvalues],
    # Up to the level whose relative bias, t λ / 8, is about a fifth.
    manifolds=[Case("circle", t=0.024, modes=17), Case("sphere", t=0.04, modes=49)],
    why_fixed="the bias of every level is known on the spheres",
    presets={
        "smoke": {"samples": 500, "repeats": 2},
        "quick": {"samples": 1200, "repeats": 4},
        "full": {"samples": 4000, "repeats": 8},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
