"""Algorithm 2 on manifolds, against the closed forms and against Algorithm 1."""

import numpy as np
from scipy.linalg import eigh, orth

from analysis.images.models import trial_seed
from manifolds import get_manifold
from manifolds._common import Array
from manifolds.learning import LaplacianEigenmaps, integrated_kernel
from manifolds.study._plan import Row

OURS, PRINTED, ABLATION = "graph (ours)", "as printed", "no kernel term"
RECIPES: dict[str, Row] = {
    OURS: {"recipe": "graph"},
    PRINTED: {},
    ABLATION: {"kernel_weight": 0.0},
}


def subspace_error(estimate: Array, truth: Array) -> float:
    """The root of the share of `truth` (m, K) that lies outside the span of `estimate`, counted
    over the K - 1 modes that are not constant. It is 1 for an estimate that holds none of them."""
    modes = truth.shape[1]
    inside = np.sum((orth(estimate).T @ orth(truth)) ** 2)
    return float(np.sqrt(np.clip((modes - inside) / (modes - 1), 0, 1)))


def encoder_trial(
    rng: np.random.Generator,
    manifold: str,
    method: str,
    m: int,
    n: int,
    t: float,
    modes: int,
    epochs: int,
) -> list[Row]:
    """A row after each `epoch` that is a last one halved. `truth` is the error on new points, each
    seen in one view. `algorithm_1` and `unnormalised` are the distances on the training points from
    Algorithm 1 and from the eigenvectors of D - W, and `reference` is Algorithm 1's own error."""
    from manifolds.neural import NeuralEigenmaps

    space, rows = get_manifold(manifold), []
    sample, new = space.sample(m, n, rng), space.sample(2000, 1, rng)
    truth, new_truth = (space.eigenfunctions(x.signal, modes, alpha=0) for x in (sample, new))
    first = LaplacianEigenmaps(modes - 1, bandwidth=t).fit_transform(sample.views)
    first, weights = np.column_stack([np.ones(m), first]), integrated_kernel(sample.views, t)
    plain = eigh(np.diag(weights.sum(axis=1)) - weights, subset_by_index=(0, modes - 1))[1]

    def score(model: NeuralEigenmaps) -> None:
        if (epoch := len(model.losses_)) in (epochs >> halvings for halvings in range(5)):
            learned = model.transform(sample.views)
            rows.append(
                {
                    "epoch": epoch,
                    "truth": subspace_error(model.transform(new.views), new_truth),
                    "algorithm_1": subspace_error(learned, first),
                    "unnormalised": subspace_error(learned, plain),
                    "reference": subspace_error(first, truth),
                }
            )

    with trial_seed(rng) as seed:
        model = NeuralEigenmaps(modes, bandwidth=t, epochs=epochs, seed=seed, **RECIPES[method])
        model.fit(sample.views, callback=score)
    return rows
