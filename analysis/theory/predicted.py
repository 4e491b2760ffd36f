"""The mean size of each error, from the expansion of the exact operator, with no fitted constant.

Each public function is the trial of a sweep of predictions, as `sizes.py` describes them. It takes
the settings of the trial that it predicts, and the number `of_repeats` that will be judged, or 0
for a point that is only drawn. It makes no use of `rng`.
"""

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.draw_errors import gathered, heat_errors, space_errors, value_errors, with_gap
from analysis.theory.expanded import exact_modes, neighbours, why_no_expansion
from analysis.theory.hand_settings import FitSettings, recovered
from analysis.theory.sizes import predicted_row
from manifolds import Manifold
from manifolds.convergence._exact.draws import WORK, Batch, batches
from manifolds.convergence._exact.modes import Modes

_SMOKE = 2  # repeats, which are too few to be worth a fine prediction


def sampling_errors(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    of_repeats: int,
    draws: int = 1,
) -> list[Row]:
    """Of the estimator with no diagonal against the exact operator, as in `sampling_trial`."""
    space = recovered(manifold, n)
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m):
        return [{"reason": reason}]
    exact = exact_modes(space, t, n, modes)
    values, spectrum = exact.eigenvalues, with_gap(exact.eigenvalues)

    def errors(batch: Batch) -> dict[str, Array]:
        found, vectors = batch.estimates(m, self_loops=False)
        truth, time = batch.expansion.exact.vectors[0, :, :modes], 1 / values[1]
        heat = heat_errors(found, vectors, time, (truth * np.exp(-time * values)) @ truth.T)
        found_errors = {"values": value_errors(found, values), "heat": heat}
        return found_errors | space_errors(vectors, truth, spectrum)

    is_judged = of_repeats > _SMOKE
    found = gathered(map(errors, _batches(space, exact, n, QUERIES, is_judged, most=2048)))
    if n > 1:
        single = gathered(map(errors, _batches(space, exact, 1, QUERIES, is_judged, most=256)))
        found["single_l2"] = single["l2"]
    # With no diagonal, and on 100 samples, only the density leaves a term in 1/N.
    count = neighbours(exact, m)
    return [predicted_row(found, count, of_repeats, per_repeat=draws, lacking=1.0)]


def diagonal_effect(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, of_repeats: int
) -> list[Row]:
    """The mean share by which keeping the diagonal of W lowers the eigenvalues."""
    space = recovered(manifold, n)
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m):
        return [{"reason": reason}]
    exact = exact_modes(space, t, n, modes)
    batch, *_ = batches(space, exact, n, queries=1, pairs=1)  # the noise hardly changes it
    kept, dropped = (batch.estimates(m, loops).eigenvalues[:, 1:] for loops in (True, False))
    lowered = {"lowered": 1 - np.mean(kept / dropped, axis=1)}
    return [predicted_row(lowered, neighbours(exact, m), of_repeats)]


def _batches(
    space: Manifold, modes: Modes, n: int, queries: int, is_judged: bool, most: int
) -> list[Batch]:
    pairs, work = (most, WORK) if is_judged else (most // 8, WORK / 16)
    return batches(space, modes, n, queries=queries, pairs=pairs, work=work * (most / 2048) ** 0.5)
