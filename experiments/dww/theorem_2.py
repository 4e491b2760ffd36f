"""Dunson, Wu and Wu (arXiv 1912.05680), Theorem 2: spectral convergence in the sup norm.

Take m samples from a smooth, positive density on a closed manifold of dimension d whose eigenvalues
are simple, and α = 1. Let ε be small enough for the first K modes, by their condition (6). Then,
with probability over 1 - m⁻², for each k < K,

    |μₖ - λₖ| ≤ Ω₁ ε^(3/2)                if ε ≥ (log m / m)^(1/(4d+13)),        (7)
    max |vₖ(i) - φₖ(xᵢ)| ≤ Ω₂ ε^(1/2)     if ε ≥ (log m / m)^(1/(4d+8)),         (8)

where vₖ is normalised by counts in ε-balls, and has the sign that fits.
"""

from dataclasses import replace

import numpy as np

from analysis.common import FIT_KEYS, Names, Row, Settings, among, eigenspaces
from analysis.theory.derived import settings_for, suited_to_bounds
from analysis.theory.exact import on_unit_sphere
from analysis.theory.hand_settings import SPHERES, FitSettings, effective_size
from analysis.theory.hypotheses import no_boundary, simple_eigenvalues
from analysis.theory.schedules import Schedule
from analysis.trials.spectral import limit_trial
from experiments._bounds import Bound
from experiments._remainders import ONE_VIEW, Remainders
from manifolds import get_manifold
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Panel, Rate, Result, Section, Series, Sweep

EIGENVALUE_POWER, EIGENVECTOR_POWER = 3 / 2, 1 / 2  # of ε
FOR_EIGENVALUES = Schedule(
    exponent=lambda d: 1 / (4 * d + 13), start=lambda manifold: settings_for(manifold).whole
)
FOR_EIGENVECTORS = replace(FOR_EIGENVALUES, exponent=lambda d: 1 / (4 * d + 8))

DRAWS = 19  # a new draw exceeds the largest of 19 with probability 5%, whatever the distribution
_TITLE, _SOURCE = "Bound for one view", "DWW Theorem 2"
EACH_TRIAL = Remainders("one-view-trials", _SOURCE, ONE_VIEW)
# Up to the level whose relative bias, t λ / 8, is about a fifth.
_MANY_MODES = {"circle": FitSettings(0.024, 1, 17), "sphere": FitSettings(0.04, 1, 49)}


def eigenvalues(settings: Settings, manifolds: Names) -> Section:
    bound = Bound(
        sweep="dww",
        schedule=FOR_EIGENVALUES,
        errors={"values": EIGENVALUE_POWER},
        trial=limit_trial,
    )
    statement = (
        "With one view and ε ∝ (log m / m)^(1/(4d+13)), the eigenvalues of the whole manifold "
        "are recovered to order ε^(3/2). At these sizes terms in 1/m, such as each sample's "
        "weight with itself, lead the error, which falls far faster than the bound. So the "
        "slope checks consistency only; it takes the size to catch a wrong estimator."
    )
    chosen = suited_to_bounds(_TITLE, manifolds, "whole", settings["m"])
    return bound.lead_section("dww-bound", _TITLE, _SOURCE, statement, settings, chosen)


def eigenvectors(settings: Settings, manifolds: Names) -> Section:
    errors = dict.fromkeys(("sup", "l2"), EIGENVECTOR_POWER)
    bound = Bound(sweep="dww", schedule=FOR_EIGENVECTORS, errors=errors, trial=limit_trial)
    statement = (
        "With one view and ε ∝ (log m / m)^(1/(4d+8)), the eigenvectors, normalised by counts "
        "in ε-balls, approach the eigenfunctions of the whole manifold to order ε^(1/2) in "
        "the sup norm, and so in L². The theorem takes eigenvalues to be simple. Here they "
        "repeat, so eigenspaces are compared, after a rotation but with no rescaling."
    )
    chosen = suited_to_bounds(_TITLE, manifolds, "whole", settings["m"])
    return bound.section("dww-bound", _TITLE, _SOURCE, statement, settings, chosen)


def high_probability(settings: Settings, manifolds: Names) -> Section:
    chosen, sizes = among(manifolds, ("circle", "sphere")), settings["tail_m"]
    schedule = replace(FOR_EIGENVALUES, start=lambda manifold: SPHERES[manifold])
    rates = [
        schedule.bound("tail", each, error, power_of_epsilon=power, m=max(sizes))
        for each in chosen
        for error, power in (("values", EIGENVALUE_POWER), ("sup", EIGENVECTOR_POWER))
    ]
    statement = (
        "The theorems hold with high probability, which a mean error cannot show. Each repeat "
        f"here is the largest error of {DRAWS} independent draws, which one more draw exceeds with "
        "probability 5%. The schedule is that for eigenvalues, which by Remark 4 serves both."
    )
    points = schedule.points(chosen, sizes)
    sweep = Sweep("tail", tail_trial, points, settings["repeats"], same_sample=FIT_KEYS)
    return Section.of_rates("tail", "The 95th percentile", _SOURCE, statement, sweep, rates)


def more_modes(settings: Settings, manifolds: Names) -> Section:
    """Why condition (6) is needed."""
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


def tail_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The 95th percentile of each error, as the largest of `DRAWS` independent ones."""
    draws = [limit_trial(rng, manifold, m, n, t, modes)[0] for _ in range(DRAWS)]
    tails = {name: max(draw[name] for draw in draws) for name in ("values", "sup")}
    return [{"m_over_log_m": effective_size(m), **tails}]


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


RESULT = Result(
    "DWW, Theorem 2",
    "From m points, eigenvalues converge like (log m / m)^(3/(8d+26)), and eigenvectors in the sup "
    "norm.",
    parts=[
        eigenvalues,
        eigenvectors,
        EACH_TRIAL.eigenvalues,
        EACH_TRIAL.eigenvectors,
        high_probability,
        more_modes,
    ],
    hypotheses=[no_boundary, simple_eigenvalues],
)
