"""The trial that takes an estimator's error apart."""

from itertools import pairwise

import numpy as np

from analysis.common import Row
from analysis.theory.exact import exact_operator, with_all_views
from analysis.trials.spectral import pair_errors, with_constant
from manifolds import get_manifold
from manifolds.learning import DiffusionMaps

TERMS = ("bias", "sampling", "view")


def split_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The three steps of Wang's proof, from the limit to the estimate: t > 0, then m samples
    with all their views, then n views of each."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    exact = exact_operator(space, t, 1.0, modes)
    sampled = with_all_views(space, sample.signal, t, modes)
    spectrum = space.eigenvalues(modes + 1)
    stages = [
        (spectrum[:-1], space.eigenfunctions(sample.signal, modes) * np.sqrt(space.volume)),
        (exact.eigenvalues, exact.eigenvectors(sample.signal)),
        (sampled.eigenvalues, sampled.at_nodes),
        (model.eigenvalues_, with_constant(model.embedding_)),
    ]
    steps = dict(zip(TERMS, pairwise(stages), strict=True)) | {"total": (stages[0], stages[-1])}
    row: Row = {}
    for term, ((values, vectors), (later_values, later_vectors)) in steps.items():
        errors = pair_errors(later_values, later_vectors, spectrum, vectors)
        errors["values"] = np.abs((later_values - values)[1:] / spectrum[1:-1]).max()
        row |= {f"{term}_{name}": error for name, error in errors.items()}
    return [row | {"total_over_sum": row["total_values"] / sum(row[f"{x}_values"] for x in TERMS)}]
