"""Trials that take an estimator's error apart, or look at it from another side than its mean."""

import warnings
from itertools import pairwise

import numpy as np

from analysis.theory.exact import exact_operator, on_unit_sphere, with_all_views
from analysis.theory.schedules import effective_size
from analysis.trials.spectral import limit_trial, pair_errors, recovered, with_constant
from manifolds import ManifoldWarning, get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.convergence._errors import eigenspaces
from manifolds.learning import DiffusionMaps
from manifolds.study._plan import Row

TERMS = ("bias", "sampling", "view")
DRAWS = 19  # a new draw exceeds the largest of 19 with probability 5%, whatever the distribution
_WIDEST = 2.0  # on a unit sphere, this kernel reaches the antipode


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


def spectrum_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """A row for each eigenvalue, and one with the errors against both candidate spectra."""
    space = get_manifold(manifold)
    sample = recovered(manifold, n).sample(m, n, rng)
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
    truths = {"whole": space.whole.eigenvalues(modes), "signal": space.eigenvalues(modes)}
    errors = {name: eigenvalue_error(model.eigenvalues_, truth) for name, truth in truths.items()}
    return [{"row": "errors", **errors}] + [
        {"row": "mode", "index": k, "estimate": value} | {x: truths[x][k] for x in truths}
        for k, value in enumerate(model.eigenvalues_)
    ]


def best_bandwidth_trial(
    rng: np.random.Generator, manifold: str, m: int, modes: int, widest: float = _WIDEST
) -> list[Row]:
    """The t with the least eigenvalue error, and the errors there.

    The search owes nothing to any predicted rate. It halves t until the error has passed its
    least value, and puts a parabola through the last three, on log-log axes.
    """
    space = recovered(manifold, 1)
    sample = space.sample(m, rng=rng)
    truth = space.eigenvalues(modes + 1), space.eigenfunctions(sample.signal, modes)

    def errors(t: float) -> Row:
        model = DiffusionMaps(modes - 1, bandwidth=t).fit(sample.views)
        return pair_errors(model.eigenvalues_, model.eigenfunctions(space.dim), *truth)

    ts = [widest / 2**step for step in range(20)]
    found: list[float] = []
    while len(found) < 3 or found[-1] < found[-2]:
        found.append(errors(ts[len(found)])["values"])
    tried = np.log(ts[len(found) - 3 : len(found)])
    if found[-3] < found[-2]:
        warnings.warn("the best bandwidth is the widest tried", ManifoldWarning, stacklevel=1)
        best = widest
    else:
        curvature, slope, _ = np.polyfit(tried, np.log(found[-3:]), 2)
        best = float(np.exp(-slope / (2 * curvature)))
    return [{"best_t": best, **errors(best)}]


def index_trial(rng: np.random.Generator, manifold: str, m: int, t: float, modes: int) -> list[Row]:
    """The largest absolute error within each eigenspace, by the mean index of its modes, and
    the exact bias at t/4. W's diagonal is dropped: it costs every eigenvalue the same share."""
    space = get_manifold(manifold)
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False)
    truth = space.eigenvalues(modes + 1)
    miss = np.abs(model.fit(space.sample(m, rng=rng).views).eigenvalues_ - truth[:-1])
    levels = eigenspaces(truth, modes)
    bias = [truth[x.start] - on_unit_sphere(space.dim, t / 4, k) for k, x in enumerate(levels)]
    return [
        {"index": (level.start + level.stop - 1) / 2, "absolute": miss[level].max(), "bias": exact}
        for level, exact in zip(levels, bias, strict=True)
    ][3:]  # below the third level, λ (λ - 2) is far from its leading power


def tail_trial(
    rng: np.random.Generator, manifold: str, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The 95th percentile of each error, as the largest of `DRAWS` independent ones."""
    draws = [limit_trial(rng, manifold, m, n, t, modes)[0] for _ in range(DRAWS)]
    tails = {name: max(draw[name] for draw in draws) for name in ("values", "sup")}
    return [{"m_over_log_m": effective_size(m), **tails}]
