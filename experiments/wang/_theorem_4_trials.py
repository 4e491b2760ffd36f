"""k-NN on a representation that is estimated from m samples of n views: Wang's Theorem 4.

Nyström's extension places each labelled point, from its own views.
"""

import numpy as np
from scipy.spatial import KDTree

from analysis.common import Row
from analysis.theory.knn import LIPSCHITZ, Family, phase
from analysis.trials.counted import counted_fit
from analysis.trials.knn import QUERIES, worst_risks
from analysis.trials.spectral import brief
from manifolds import get_manifold
from manifolds.learning import DiffusionMaps

STEPS, RATIO = 4, 3  # numbers of labels, and the ratio of each to the next

_FLOOR_POINTS, _FLOOR_QUERIES, _FLOOR_K = 8000, 1000, 9
_FLOOR_FREQUENCIES = np.unique(np.geomspace(1, 256, 40).round())


def learned_trial(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    t: float,
    modes: int,
    labels: int,
    holder: float,
    margin: float,
    k_power: float,
    n: int = 0,
    labelled_views: int = 1,
) -> list[Row]:
    """The worst-case risk over s. With no n, the samples are counted and the views unlimited.

    Smaller sets of labels are disjoint parts of the largest, and their risks are averaged.
    """
    space = get_manifold(manifold)
    sample = space.sample(labels + QUERIES, labelled_views, rng)
    if n:
        model = DiffusionMaps(modes - 1, bandwidth=t).fit(space.sample(m, n, rng).views)
        first = model.transform(sample.views)
    else:
        counted, model = counted_fit(rng, space, m, t, modes)
        # The representation is then a function of the signal, so any point of the fibre will do.
        nuisance = np.tile(counted.nuisance[0, 0], (len(sample.signal), 1))
        first = model.transform(space.whole.embed(np.hstack([sample.signal, nuisance])))
    values, family = model.eigenvalues_[1:], Family(holder, margin)
    points, rows = {"Θ₁": first, "Θ₂": first * np.exp(-values / values[0])}, []
    powers = dict.fromkeys(points, k_power)
    for step in range(STEPS):
        s, parts = labels // RATIO**step, []
        for part in range(2**step):
            used = np.r_[part * s : (part + 1) * s, labels : labels + QUERIES]
            some = {name: each[used] for name, each in points.items()}
            parts.append(worst_risks(rng, space, sample.signal[used], some, family, powers))
        for name, same in zip(points, zip(*parts, strict=True), strict=True):
            found = {y: np.mean([x[y] for x in same]) for y in ("prescribed", "risk", "flat_risk")}
            rows.append({"s": s, "representation": name, **brief(found)})
    return rows


def floor_trial(rng: np.random.Generator, manifold: str, m: int, n: int, t: float) -> list[Row]:
    """The worst-case risk that no number of labels removes: that of a vote among near neighbours
    whose labels are γ itself, with no noise. The signal is a circle, N = 2, and a labelled
    point has one view."""
    space = get_manifold(manifold)
    model = DiffusionMaps(2, bandwidth=t).fit(space.sample(m, n, rng).views)
    sample = space.sample(_FLOOR_QUERIES + _FLOOR_POINTS, rng=rng)
    queries, known = np.split(model.transform(sample.views), [_FLOOR_QUERIES])
    margin = LIPSCHITZ.margins(phase(space, sample.signal)[0], _FLOOR_FREQUENCIES)
    truth, answers = np.split(margin, [_FLOOR_QUERIES])
    votes = answers[KDTree(known).query(queries, _FLOOR_K)[1]].sum(axis=1)
    return [{"floor": (np.abs(truth) * (votes * truth < 0)).mean(axis=0).max()}]
