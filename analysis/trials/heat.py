"""What the trials of the heat kernel estimator of Dunson, Wu and Wu have in common."""

import math

import numpy as np
from scipy.special import gamma

from analysis.common import Row
from analysis.theory.hand_settings import recovered
from analysis.theory.model import is_smooth
from analysis.trials.counted import counted_fit
from analysis.trials.spectral import brief
from manifolds import Manifold, Parametric, Sample, get_manifold
from manifolds.convergence._errors import EQUAL
from manifolds.learning import DiffusionMaps

_DECADES = 6  # by which the modes that are left out decay over the times that are tried


def mode_counts(space: Manifold) -> tuple[int, ...]:
    """Values of K that end an eigenspace: the first from each of a circle's, or of a sphere's."""
    is_costly = not is_smooth(space) or (space.signal_dim == 3 and isinstance(space, Parametric))
    spectrum = space.eigenvalues(24 if is_costly else 64)  # of a reference that is solved for
    ends = (np.flatnonzero(np.diff(spectrum) > EQUAL * spectrum[1:]) + 1).tolist()
    aims = (3, 5, 9, 17) if space.signal_dim == 1 else (4, 9, 16, 25, 36)
    return tuple(sorted({next((end for end in ends if end >= aim), ends[-1]) for aim in aims}))


def fitted(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> tuple[Manifold, Sample, DiffusionMaps]:
    space = recovered(manifold, n)
    sample = space.sample(m, n, rng)
    return space, sample, DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)


def truncation_trial(
    rng: np.random.Generator, manifold: str, m: int, t: float, modes: int
) -> list[Row]:
    """The largest entry of the estimated kernel's modes from K on, times the volume, for K up to
    `modes`. That part is positive definite, so the entry lies on its diagonal.

    By Weyl's law it is about K exp(-λ τ) / (λ τ) for the K-th eigenvalue λ, so λ τ = 2 log K only
    just brings it under 1/K. As the bias lowers each λ, the times here have λ τ = 3 log K. Modes
    beyond twice the last K then add under 1/K³ of it.
    """
    space, dim = get_manifold(manifold), get_manifold(manifold).signal_dim
    _, model = counted_fit(rng, space, m, t, 2 * modes)
    squares, values = np.pad(model.embedding_**2, ((0, 0), (1, 0))), model.eigenvalues_

    def left_out(count: int, time: float) -> Row:
        return brief({"left_out": np.max(squares[:, count:] @ np.exp(-time * values[count:]))})

    rows, counts = [], [each for each in mode_counts(space) if each <= modes]
    for count in counts:
        by_weyl = 4 * math.pi * (count * gamma(dim / 2 + 1) / space.volume) ** (2 / dim)
        rows.append({"row": "modes", "K": count, **left_out(count, 3 * math.log(count) / by_weyl)})
    spectrum = space.eigenvalues(counts[0] + 1)
    for decade in range(1, _DECADES + 2):
        time = decade * math.log(10) / spectrum[-1]
        growth = brief({"growth": math.exp(spectrum[1] * time)})
        rows.append({"row": "time", **growth, **left_out(counts[0], time)})
    return rows
