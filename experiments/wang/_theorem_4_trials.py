"""k-NN on a representation that is estimated from m samples of n views: Wang's Theorem 4.

Nyström's extension places each labelled point, from its own views.
"""

import numpy as np
from scipy.spatial import KDTree

from analysis.common import Row
from analysis.theory.hand_settings import effective_size
from analysis.theory.knn import LIPSCHITZ, Family, phase
from analysis.trials.knn import QUERIES, worst_risks
from analysis.trials.mistakes import NO_MISTAKE, Mistake
from manifolds import get_manifold
from manifolds.learning import DiffusionMaps

STEPS, RATIO = 4, 3  # numbers of labels, and the ratio of each to the next

_FLOOR_POINTS, _FLOOR_QUERIES, _FLOOR_K = 8000, 1000, 9
_FLOOR_FREQUENCIES = np.unique(np.geomspace(1, 256, 40).round())


def learned_trial(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    labels: int,
    labelled_views: int,
    holder: float,
    margin: float,
    mistake: Mistake = NO_MISTAKE,
) -> list[Row]:
    """The worst-case risk over s. Smaller sets of labels are disjoint parts of the largest, and
    their risks are averaged."""
    space = get_manifold(manifold)
    model = DiffusionMaps(4 * space.signal_dim, bandwidth=t).fit(space.sample(m, n, rng).views)
    sample = space.sample(labels + QUERIES, labelled_views, rng)
    first, values = model.transform(sample.views), model.eigenvalues_[1:]
    points, rows = {"Θ₁": first, "Θ₂": first * np.exp(-values / values[0])}, []
    points = {name: mistake.leaked(each, sample.views[:, 0]) for name, each in points.items()}
    for step in range(STEPS):
        s, parts = labels // RATIO**step, []
        for part in range(2**step):
            used = np.r_[part * s : (part + 1) * s, labels : labels + QUERIES]
            some = {name: each[used] for name, each in points.items()}
            parts.append(worst_risks(rng, space, sample.signal[used], some, Family(holder, margin)))
        for name, same in zip(points, zip(*parts, strict=True), strict=True):
            found = {"risk": np.mean([x["risk"] for x in same]), "flat_risk": same[0]["flat_risk"]}
            rows.append({"s": s, "representation": name, **found})
    return rows


def scheduled_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The worst-case risk on Θ₁, with as many labels as samples, and n views of each."""
    space = get_manifold(manifold)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(space.sample(m, n, rng).views)
    sample = space.sample(m + QUERIES, n, rng)
    (row,) = worst_risks(
        rng, space, sample.signal, {"Θ₁": model.transform(sample.views)}, LIPSCHITZ
    )
    return [{"m_over_log_m": effective_size(m), **row}]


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
