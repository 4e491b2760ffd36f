"""Trials that predict one estimate from where its samples fell, and measure what is left."""

import numpy as np

from analysis.common import QUERIES, Row
from analysis.theory.draw_errors import with_gap
from analysis.theory.expanded import exact_modes
from analysis.theory.hand_settings import GAP, recovered, significant
from analysis.theory.remainders import controls, scale_of, value_columns
from analysis.theory.volume import kernel_volume
from analysis.trials.mistakes import NO_MISTAKE, Mistake
from analysis.trials.spectral import few_modes_on_purpose, with_constant
from manifolds.convergence import eigenspace_error, heat_kernel_error
from manifolds.convergence._exact.expansion import Expansion
from manifolds.convergence._exact.modes import coordinates
from manifolds.learning import DiffusionMaps

_SOLVER_TOLERANCE = 1e-5  # a hundredth of the least tolerance of a claim


def remainder_trial(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    is_sharp: bool,
    alpha: float = 1.0,
    mistake: Mistake = NO_MISTAKE,
) -> list[Row]:
    """The papers' estimator, less the first order of its own sample's noise. All is relative.

    `left_1`, `left_2`, … are what is left of each eigenvalue, `left_mean` their mean and
    `left_values` their root mean square. On the first samples, `left_l2` and `left_heat` are the
    errors of the eigenspaces and of the heat kernel, and `left_norm` and `left_scale` the shares by
    which they are too large. A column that ends in `_wrong` is that of a control.
    """
    space, wrong = recovered(manifold, n), controls(is_sharp)
    sample, dim = space.sample(m, n, rng), space.signal_dim
    fit = {"bandwidth": t * mistake.factor("bandwidth"), "alpha": mistake.alpha(alpha)}
    model = DiffusionMaps(modes - 1, tol=_SOLVER_TOLERANCE, **fit).fit(sample.views)  # type: ignore[arg-type]
    exact, points = exact_modes(space, t, n, modes, alpha), coordinates(sample)
    expansion = Expansion(exact, points[:QUERIES])
    linear = expansion.exact.plus(expansion.of_sample(points, sample.views))
    (values,), (vectors,) = expansion.eigenpairs(linear)
    volume, time = kernel_volume(space, exact) * linear.volume[0], 1 / exact.eigenvalues[1]

    found = mistake.eigenvalues(model.eigenvalues_)
    row: Row = value_columns((found - values)[1:] / exact.eigenvalues[1:])
    row["left_1_wrong"] = row["left_1"] + wrong.eigenvalue * found[1] / exact.eigenvalues[1]

    coordinates_found = model.embedding_[:QUERIES] * mistake.factor("norm")
    spectrum = with_gap(exact.eigenvalues)
    estimate = with_constant(coordinates_found)
    row["left_l2"] = eigenspace_error(estimate, vectors, spectrum, norm="l2", gap=GAP)
    norm = np.linalg.norm(coordinates_found) / np.linalg.norm(vectors[:, 1:])
    row |= {"left_norm": norm - 1, "left_norm_wrong": norm * (1 + wrong.scale) - 1}

    with few_modes_on_purpose():  # the prediction has the same ones
        later = time * mistake.factor("eigenvalues", "bandwidth")
        kernel = model.heat_kernel(later, dim, rows=np.arange(QUERIES))[:, :QUERIES]
    kernel = kernel / mistake.factor("volume")
    predicted = (vectors * np.exp(-time * values)) @ vectors.T / volume
    row["left_heat"] = heat_kernel_error(kernel, predicted)
    row["left_scale"] = scale_of(kernel, predicted)
    row["left_scale_wrong"] = scale_of(kernel / (1 + wrong.scale), predicted)
    row["left_volume"] = (
        mistake.factor("volume") / model.eigenfunctions(dim)[0, 0] ** 2 / volume - 1
    )
    return [{name: significant(float(value), 5) for name, value in row.items()}]


def diagonal_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The mean share by which keeping the diagonal of W lowers the eigenvalues of one sample."""
    views = recovered(manifold, n).sample(m, n, rng).views
    kept, dropped = (
        DiffusionMaps(modes - 1, bandwidth=t, self_loops=loops, tol=_SOLVER_TOLERANCE).fit(views)
        for loops in (True, False)
    )
    return [{"lowered": 1 - np.mean(kept.eigenvalues_[1:] / dropped.eigenvalues_[1:])}]
