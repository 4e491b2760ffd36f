"""For Theorem 2: why its condition (6) asks for a smaller bandwidth the more modes are wanted."""

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among, eigenspaces
from analysis.theory.exact import on_unit_sphere
from analysis.theory.hand_settings import FitSettings
from manifolds import get_manifold
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Panel, Rate, Section, Series, Sweep

_SOURCE = "DWW Theorem 2"
# Up to the level whose relative bias, t λ / 8, is about a fifth.
_MANY_MODES = {"circle": FitSettings(0.024, 1, 17), "sphere": FitSettings(0.04, 1, 49)}


def more_modes(settings: Settings, manifolds: Names) -> Section:
    title, m, points, claims, panels = "Growth with the index", max(settings["m"]), [], [], []
    for each in among(manifolds, _MANY_MODES):
        space, (t, _, modes) = get_manifold(each), _MANY_MODES[each]
        points.append({"manifold": each, "m": m, "t": t, "modes": modes})
        spectrum, slope = space.eigenvalues(modes), 4 / space.dim
        end = {"index": float(np.flatnonzero(spectrum == spectrum[-1]).mean())}
        size = t * spectrum[-1] * (spectrum[-1] - 2) / 8
        estimate, bias = (Series({"manifold": each}, "index", y) for y in ("absolute", "bias"))
        exact = Rate(
            f"bias at t = {t / 4:g}",
            bias,
            slope,
            tolerance=slope / 10,
            end=end,
            size=size / 4,
            size_tolerance=size / 40,
        )
        label = f"estimate at t = {t:g}"
        sampled = Rate(label, estimate, None, end=end, size=size, size_tolerance=size / 2)
        claims += exact.claims(title) + sampled.claims(title)
        claims.append(Claim.measurement(f"{title}: {label}, slope", estimate, kind="sharp"))
        panels.append(Panel.of_rates(each, [exact, sampled], "absolute error"))
    statement = (
        "The theorem asks for a smaller bandwidth the more eigenvalues are wanted. On a unit "
        "sphere the bias is t λ (λ − 2) / 8, so by Weyl's law it grows like the index to the power "
        f"4/d. The estimate, from m = {m} samples, has that error at its highest level. Its slope "
        "is less, since at the low levels a term proportional to λ leads."
    )
    sweep = Sweep("index", index_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section(
        "index", title, f"{_SOURCE}, its condition (6)", statement, sweep, panels, claims
    )


def index_trial(rng: np.random.Generator, manifold: str, m: int, t: float, modes: int) -> list[Row]:
    """The largest absolute error within each eigenspace, by the mean index of its modes, and
    the exact bias at t/4. W's diagonal is dropped: it costs every eigenvalue the same share."""
    space = get_manifold(manifold)
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False)
    truth = space.eigenvalues(modes + 1)
    miss = np.abs(model.fit(space.sample(m, rng=rng).views).eigenvalues_ - truth[:-1])
    levels = eigenspaces(truth, modes)
    bias = [truth[x.start] - on_unit_sphere(space.dim, t / 4, k) for k, x in enumerate(levels)]
    return [
        {"index": (level.start + level.stop - 1) / 2, "absolute": miss[level].max(), "bias": exact}
        for level, exact in zip(levels, bias, strict=True)
    ][3:]  # below the third level, λ (λ - 2) is far from its leading power
