"""The mean size of each error, from the expansion of the exact operator, with no fitted constant.

Each public function is the trial of a sweep of predictions, as `sizes.py` describes them. It takes
the settings of the trial that it predicts, and the number `of_repeats` that will be judged, or 0
for a point that is only drawn. It makes no use of `rng`.
"""

import math
from collections.abc import Iterator

import numpy as np

from analysis.common import QUERIES, Array, Row
from analysis.theory.draw_errors import gathered, heat_errors, space_errors, value_errors, with_gap
from analysis.theory.expanded import exact_modes, neighbours, why_no_expansion
from analysis.theory.hand_settings import FitSettings, effective_size, recovered
from analysis.theory.sizes import predicted_row
from analysis.theory.volume import ball_norms, kernel_volume, own_views_noise
from manifolds import Manifold
from manifolds.convergence._exact.draws import WORK, Batch, batches
from manifolds.convergence._exact.grid import COARSE
from manifolds.convergence._exact.modes import Modes

_SMOKE = 2  # repeats, which are too few to be worth a fine prediction
_MOST_QUERIES = 800  # for the largest error at any sample, which grows like √log of their number


def total_errors(
    rng: np.random.Generator,
    manifold: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    of_repeats: int,
    measure: str,
    alpha: float = 1.0,
    time: float = 0.0,
) -> list[Row]:
    """Of the papers' estimator against the closed form: its bias, both orders of its noise, and
    its diagonal. The `measure` is "values", "vectors", or "heat" at a `time`. One view is
    normalised as DWW define."""
    space, row = recovered(manifold, n), {"m_over_log_m": effective_size(m)}
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m, alpha, COARSE):
        return [row | {"reason": reason}]
    exact, spectrum = exact_modes(space, t, n, modes, alpha, COARSE), space.eigenvalues(modes + 1)
    queries = (
        1 if measure == "values" else min(m, _MOST_QUERIES // (1 if of_repeats > _SMOKE else 2))
    )
    drawn = _batches(space, exact, n, queries, of_repeats > _SMOKE, most=256)
    if measure == "values":
        found = [{measure: value_errors(x.estimates(m, True)[0][0], spectrum[:-1])} for x in drawn]
    else:
        found = [
            {measure: heat_errors(values, functions, time, space.heat_kernel(signal, signal, time))}
            if measure == "heat"
            else space_errors(functions, space.eigenfunctions(signal, modes), spectrum)
            for values, functions, signal in _normalised(space, exact, drawn, m)
        ]
    return [row | predicted_row(gathered(found), neighbours(exact, m), of_repeats)]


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
        (found, vectors), _ = batch.estimates(m, self_loops=False)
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
    return [predicted_row(found, count, of_repeats, per_repeat=draws, lacking=lambda *_: 1 / count)]


def diagonal_effect(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, of_repeats: int
) -> list[Row]:
    """The mean share by which keeping the diagonal of W lowers the eigenvalues."""
    space = recovered(manifold, n)
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m):
        return [{"reason": reason}]
    exact = exact_modes(space, t, n, modes)
    batch, *_ = batches(space, exact, n, queries=1, pairs=1)  # the noise hardly changes it
    kept, dropped = (batch.estimates(m, loops)[0].eigenvalues[:, 1:] for loops in (True, False))
    lowered = {"lowered": 1 - np.mean(kept / dropped, axis=1)}
    return [predicted_row(lowered, neighbours(exact, m), of_repeats)]


def view_errors(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int, of_repeats: int
) -> list[Row]:
    """From the estimate with unlimited views to that with n, as in `split_trial`."""
    space = recovered(manifold, n)
    if reason := why_no_expansion(space, FitSettings(t, n, modes), m, change=COARSE):
        return [{"reason": reason}]
    spectrum, found = space.eigenvalues(modes + 1), []
    few, many = (exact_modes(space, t, views, modes, 1.0, COARSE) for views in (n, math.inf))
    # The same seed and the same nodes give both the same noise.
    both = (batches(space, x, n, queries=min(m, _MOST_QUERIES), pairs=16) for x in (few, many))
    for pair in zip(*both, strict=True):
        (values, vectors), (limit, limit_vectors) = (x.estimates(m, True)[0] for x in pair)
        apart = np.abs(values - limit)[:, 1:] / spectrum[1:-1]
        found.append(
            {"values": apart.max(axis=1), **space_errors(vectors, limit_vectors, spectrum)}
        )
    named = {f"view_{name}": each for name, each in gathered(found).items()}
    return [predicted_row(named, neighbours(few, m), of_repeats)]


def _batches(
    space: Manifold, modes: Modes, n: int, queries: int, is_judged: bool, most: int
) -> list[Batch]:
    pairs, work = (most, WORK) if is_judged else (most // 8, WORK / 16)
    return batches(space, modes, n, queries=queries, pairs=pairs, work=work * (most / 2048) ** 0.5)


def _normalised(
    space: Manifold, modes: Modes, drawn: list[Batch], m: int
) -> Iterator[tuple[Array, Array, Array]]:
    """For each batch, the eigenvalues, the eigenfunctions and the points at which they are."""
    n, rng = drawn[0].queries.views.shape[1], np.random.default_rng(0)
    counted = ball_norms(space, modes, m) if n == 1 else None
    extra = own_views_noise(space, modes, n) / math.sqrt(m) if n > 1 else 0.0
    for batch in drawn:
        (values, vectors), ratios = batch.estimates(m, self_loops=True)
        volumes = kernel_volume(space, modes) * (ratios + extra * rng.standard_normal(len(ratios)))
        norms = volumes[:, None, None] if counted is None else counted
        yield values, vectors / np.sqrt(norms), batch.queries.signal
