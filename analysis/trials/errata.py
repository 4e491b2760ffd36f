"""The trial that sets printed formulas beside their corrections, on the same fit."""

import numpy as np

from analysis.common import Row
from analysis.theory import printed
from analysis.theory.hand_settings import GAP
from analysis.trials.as_printed import printed_weights
from analysis.trials.spectral import with_constant
from manifolds import get_manifold
from manifolds.convergence import eigenspace_error
from manifolds.learning import DiffusionMaps


def formula_trial(rng: np.random.Generator, manifold: str, m: int, n: int, t: float) -> list[Row]:
    """On a manifold whose signal factor is a circle, so that modes come in pairs."""
    space = get_manifold(manifold)
    sample = space.sample(m, n, rng)
    plain = DiffusionMaps(4, bandwidth=t).fit(sample.views)
    timed = DiffusionMaps(4, bandwidth=t, diffusion_time=printed.TIME).fit(sample.views)
    values, spectrum = plain.eigenvalues_, space.eigenvalues(6)
    walk = 1 - t * values[1:] / 4
    as_printed = printed_weights(plain)
    weights = np.linalg.norm(timed.embedding_, axis=0) / np.linalg.norm(plain.embedding_, axis=0)
    extended, size = plain.transform(sample.views), np.abs(plain.embedding_).max()
    vectors = with_constant(plain.embedding_)
    truth = space.eigenfunctions(sample.signal, 5) * np.sqrt(space.volume)
    apart = [eigenspace_error(vectors[:, [k]], truth[:, [k]], [0.0]) for k in range(1, 5)]
    row = {
        "quarter": np.mean((1 - walk[:2]) / t / spectrum[1:3]),
        "split": values[2] / values[1],
        "printed_weights": as_printed[2:].mean() / as_printed[:2].mean(),
        "weights": weights[2:].mean() / weights[:2].mean(),
        "by_vector": max(apart),
        "by_space": eigenspace_error(vectors, truth, spectrum, gap=GAP),
        "printed_extension": np.abs(extended * walk / (1 - walk) - plain.embedding_).max() / size,
        "extension": np.abs(extended - plain.embedding_).max() / size,
    }
    return [row]
