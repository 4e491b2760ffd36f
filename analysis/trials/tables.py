"""The simulation behind Wang's Tables 1 and 2, under two readings of "s labelled samples".

"script": the author's public script lists the views of all samples as rows, sample by sample,
labels each row on its own, trains on the first s rows and tests on the next 100.
"text": s distinct samples train and 100 more test, each by one view.
Both embed the same s + 100 samples.
"""

import numpy as np
from scipy.spatial.distance import cdist

from manifolds import Manifold
from manifolds.analysis.common import Array, Row
from manifolds.analysis.theory import printed
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps
from manifolds.study import Case

PROTOCOLS = ("script", "text")
_LABELLINGS = 32  # averaging over labellings keeps the expected error, and lowers its variance


def fitted(representation: str, views: Array, t: float) -> DiffusionMaps:
    """Θ₁ is Algorithm 1, and the others are Algorithm S1."""
    if alpha := printed.ALPHAS[representation]:
        return DiffusionMaps(printed.COORDINATES, bandwidth=t, alpha=alpha).fit(views)
    return LaplacianEigenmaps(printed.COORDINATES, bandwidth=t).fit(views)


def printed_weights(model: DiffusionMaps) -> Array:
    """Algorithm S1's exp(-l λ), with λ the eigenvalue of P. Algorithm 1 has no weights."""
    walk = 1 - model.bandwidth_ * model.eigenvalues_[1:] / 4
    return np.exp(-printed.TIME * walk * (not isinstance(model, LaplacianEigenmaps)))


def table_trial(rng: np.random.Generator, manifold: Case, s: int) -> list[Row]:
    """With the most labels it also tries each of the rougher γ of Table 2."""
    m = s + printed.TEST_POINTS
    sample = manifold.load().sample(m, printed.VIEWS, rng)
    by_view = {"X": sample.views}
    for name in printed.ALPHAS:
        model = fitted(name, sample.views, printed.BANDWIDTH)
        coordinates = model.embedding_ * printed_weights(model)
        by_view[name] = np.repeat(coordinates[:, None], printed.VIEWS, axis=1)
    listed = np.divmod(np.arange(m), printed.VIEWS), (np.arange(m), np.zeros(m, dtype=int))
    rows = []
    for protocol, (samples, views) in zip(PROTOCOLS, listed, strict=True):
        voters = {name: voting(*np.split(x[samples, views], [s])) for name, x in by_view.items()}
        for delta in printed.DELTAS if s == printed.LABELS[-1] else (1,):
            known, unknown = np.split(regression(sample.signal[samples], delta), [s])
            labels = np.where(rng.random((s, _LABELLINGS)) < known[:, None], 1.0, -1.0)
            cell = {"protocol": protocol, "delta": delta}
            rows += [
                cell | {"representation": name, "error": expected_error(each @ labels, unknown)}
                for name, each in voters.items()
            ]
    return rows


def regression(signal: Array, delta: int) -> Array:
    """γ, the chance of the label +1."""
    return np.abs(np.sin(delta * signal[:, 0]))


def voting(train: Array, test: Array) -> Array:
    """(test, train), 1 for the k nearest and for all that tie with the k-th."""
    distances = cdist(test, train)
    return 1.0 * (distances <= np.sort(distances)[:, [printed.NEIGHBOURS - 1]])


def expected_error(votes: Array, gamma: Array) -> float:
    """Over the test labels, for summed votes (test, labellings). A tied vote is a fair coin."""
    return float(np.mean(1 - np.sign(votes) * (2 * gamma[:, None] - 1)) / 2)


def bayes_error(space: Manifold, delta: int) -> float:
    """E min(γ, 1 - γ), by the midpoint rule. φ is uniform from 0."""
    midpoints = (np.arange(100_000)[:, None] + 0.5) / 100_000
    gamma = regression(midpoints * space.volume / getattr(space, "radius", 1), delta)
    return float(np.minimum(gamma, 1 - gamma).mean())
