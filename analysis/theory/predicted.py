"""The mean size of each error, from the influence function, with no fitted constant.

Each public function is the trial of a sweep of predictions, as `sizes.py` describes them. It takes
the settings of the trial that it predicts, and the number `of_repeats` that will be judged, or 0
for a point that is only drawn. It makes no use of `rng`.
"""

from functools import lru_cache

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.common import GAP, Array, Fit, Row, recovered, with_gap
from manifolds.analysis.theory.ceilings import neighbour_count
from manifolds.analysis.theory.sizes import FEWEST_DRAWN, TOO_FEW, predicted_row
from manifolds.convergence import Influence, eigenspaces
from manifolds.study import Case

_SMOKE = 2  # repeats, which are too few to be worth a fine prediction


def sampling_errors(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    n: int,
    t: float,
    modes: int,
    of_repeats: int,
    draws: int,
) -> Row:
    """Of the estimator with no diagonal against the exact operator, as in `sampling_trial`."""
    try:
        influence = _influence(recovered(manifold, n), Fit(t, n, modes), m)
    except OutOfReach as reason:
        return {"reason": str(reason)}
    count = 4096 if of_repeats > _SMOKE else 256
    found = _drawn_errors(influence, m, count)
    if n > 1:
        found["single_l2"] = _drawn_errors(influence, m, count // 8, query_views=1)["l2"]
    # With no diagonal, and on 100 samples, only the density leaves a term in 1/N.
    return predicted_row(found, influence.neighbours(m), of_repeats, per_repeat=draws, lacking=1.0)


def diagonal_effect(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int, of_repeats: int
) -> Row:
    """The mean share by which keeping the diagonal of W lowers the eigenvalues."""
    try:
        influence = _influence(recovered(manifold, n), Fit(t, n, modes), m)
    except OutOfReach as reason:
        return {"reason": str(reason)}
    kept, dropped = (  # the noise hardly changes their ratio, so two draws will do
        next(influence.simulate(m, 2, queries=1, self_loops=loops))[0][:, 1:]
        for loops in (True, False)
    )
    lowered = {"lowered": 1 - np.mean(kept / dropped, axis=1)}
    return predicted_row(lowered, influence.neighbours(m), of_repeats)


def draw_errors(values: Array, functions: Array, spectrum: Array, truth: Array) -> dict[str, Array]:
    """The errors of `manifolds.convergence`, for many draws at once: of eigenvalues (draws, modes)
    and functions (draws, points, modes). The heat kernel has τ = 1 / λ₁."""
    l2 = []
    for own in eigenspaces(with_gap(spectrum), len(spectrum), GAP):
        ours, theirs = functions[..., own], truth[:, own]
        left, _, right = np.linalg.svd(ours.swapaxes(1, 2) @ theirs)
        l2.append(np.sum((ours @ (left @ right) - theirs) ** 2, axis=(1, 2)) / np.sum(theirs**2))
    kernel = ((truth * np.exp(-spectrum / spectrum[1])) @ truth.T).astype(np.float32)
    halves = (functions * np.exp(-values / spectrum[1] / 2)[:, None]).astype(np.float32)
    return {
        "values": np.abs(values[:, 1:] / spectrum[1:] - 1).max(axis=1),
        "l2": np.sqrt(np.max(l2, axis=0)),
        "heat": np.array([np.abs(x @ x.T - kernel).max() for x in halves]) / np.abs(kernel).max(),
    }


def _drawn_errors(
    influence: Influence, m: int, count: int, query_views: int | None = None
) -> dict[str, Array]:
    batches = influence.simulate(m, count, query_views=query_views, self_loops=False)
    found = [draw_errors(x, vectors, influence.eigenvalues, exact) for x, vectors, exact in batches]
    return {name: np.concatenate([each[name] for each in found]) for name in found[0]}


def _influence(space: Manifold, fit: Fit, m: int) -> Influence:
    """If an expansion applies. The rough count comes first, to spare a large grid."""
    if neighbour_count(fit, m, space) < FEWEST_DRAWN / 2:
        raise OutOfReach(TOO_FEW)
    if (influence := _solved(space, fit)).neighbours(m) < FEWEST_DRAWN:
        raise OutOfReach(TOO_FEW)
    return influence


@lru_cache(maxsize=24)
def _solved(space: Manifold, fit: Fit) -> Influence:
    return Influence(space, fit.t, fit.modes, n_views=fit.n, tol=3e-5)
