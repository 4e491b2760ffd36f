"""A fit with no diagonal in W, which noise would let swamp every other weight."""

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.hand_settings import FitSettings
from analysis.theory.outside import heat_rows
from analysis.trials.spectral import brief, pair_errors, space_errors, with_constant
from manifolds import Manifold
from manifolds.convergence import heat_kernel_error
from manifolds.learning import DiffusionMaps


def errors_outside(
    rng: np.random.Generator, space: Manifold, fit: FitSettings, m: int
) -> tuple[Row, Array]:
    """Against the manifold's reference, and the estimated eigenvalues.

    `mean` is their mean ratio to the true ones, and `new_l2` is on new samples. The modes are
    scaled by the true volume. The heat kernel has the same modes on both sides, and τ = 1 / λ₁.
    """
    sample, spectrum = space.sample(m, fit.n, rng), space.eigenvalues(fit.modes + 1)
    model = DiffusionMaps(fit.modes - 1, bandwidth=fit.t, self_loops=False).fit(sample.views)
    values, vectors = model.eigenvalues_, with_constant(model.embedding_)
    truth = space.eigenfunctions(sample.signal, fit.modes) * np.sqrt(space.volume)
    time = 1 / spectrum[1]
    kernels = heat_rows(values, vectors, time), heat_rows(spectrum, truth, time)
    errors, mean = pair_errors(values, vectors, spectrum, truth), values[1:] / spectrum[1:-1]
    row = {"values": errors["values"], "l2": errors["l2"], "heat": heat_kernel_error(*kernels)}
    new = space.sample(QUERIES, fit.n, rng)
    truth = space.eigenfunctions(new.signal, fit.modes) * np.sqrt(space.volume)
    row["new_l2"] = space_errors(with_constant(model.transform(new.views)), truth, spectrum)["l2"]
    return brief(row | {"mean": mean.mean()}), values
