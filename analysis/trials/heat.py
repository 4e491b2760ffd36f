"""What the trials of the heat kernel estimator of Dunson, Wu and Wu have in common."""

import numpy as np

from analysis.theory.hand_settings import recovered
from analysis.theory.model import is_smooth
from manifolds import Manifold, Parametric, Sample
from manifolds.convergence._errors import EQUAL
from manifolds.learning import DiffusionMaps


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
