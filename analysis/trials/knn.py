"""The worst-case excess risk of k-NN, measured: the greatest over a family, at two values of k."""

import warnings

import numpy as np
from numba import njit

from manifolds import Manifold, ManifoldWarning
from manifolds.analysis.common import Array, Row, significant
from manifolds.analysis.theory.knn import Family, flat_risk, odd_grid, phase, prescribed_k

QUERIES = 512
LABELLINGS = 8  # the risk is averaged over these before the worst j and the best k are taken


def worst_risks(
    rng: np.random.Generator,
    space: Manifold,
    signal: Array,
    points: dict[str, Array],
    family: Family,
    powers: dict[str, float],
) -> list[Row]:
    """A row for each representation in `points`. The last `QUERIES` points are the queries.

    `prescribed` is the risk for a k that grows like s to the representation's power, `risk` that
    for the best k, and `flat_risk` the prediction for that.
    """
    s = len(signal) - QUERIES
    j = family.frequencies(s)
    margin = family.margins(phase(space, signal)[0], j)
    draws = rng.integers(2**16, size=(s, LABELLINGS, len(j)), dtype=np.uint16)
    labels = (draws < (2**15 * (1 + margin[:s, None])).astype(np.float32)).view(np.uint8)
    rows = []
    for name, each in points.items():
        # The flat model only places the grid of k, and the best k must lie inside it.
        flat, flat_k = flat_risk(space, name, s, family)
        own_k = prescribed_k(space, name, s, powers[name], family)
        ks = np.union1d(odd_grid(min(3 * flat_k + 64, s - 1)), own_k)
        risk = excess_risks(nearest(each[:s], each[s:], int(ks[-1])), labels, margin[s:], ks)
        best = int(risk.max(axis=1).argmin())
        if best == len(ks) - 1:
            warnings.warn("the best k is the largest tried", ManifoldWarning, stacklevel=1)
        worst = int(risk[best].argmax())
        found = {"risk": risk[best, worst], "k": ks[best], "j": j[worst]}
        found |= {"prescribed": risk[ks == own_k].max(), "prescribed_k": own_k}
        rows.append({"representation": name, **found, "flat_risk": significant(flat, 4)})
    return rows


def nearest(points: Array, queries: Array, k: int) -> np.ndarray:
    """The indices (queries, k) of each query's k nearest points, nearest first."""
    bits = (1 << len(points).bit_length()) - 1
    lifted = np.column_stack([points, (points**2).sum(axis=1), np.ones(len(points))]).T.copy()
    probes = np.column_stack([-2 * queries, np.ones(len(queries)), (queries**2).sum(axis=1)])
    out = np.empty((len(queries), k), dtype=np.int64)
    for start in range(0, len(queries), 8):
        # Each index rides in the lowest bits of its squared distance, as sorting values is
        # several times faster than sorting indices.
        keys = (probes[start : start + 8] @ lifted).view(np.int64)
        keys &= ~bits
        keys |= np.arange(len(points))
        keys.partition(k - 1)
        out[start : start + 8] = np.sort(keys[:, :k]) & bits
    return out


@njit
def excess_risks(
    neighbours: np.ndarray, labels: np.ndarray, margin: Array, ks: np.ndarray
) -> Array:
    """E[|2γ - 1| · 1(vote ≠ Bayes rule)] for each odd k and each γ, of shape (ks, family).

    `labels` is (s, labellings, family), of 0 and 1. `margin` is 2γ - 1 at the queries.
    """
    s, labellings, family = labels.shape
    flat = labels.reshape(s, labellings * family)
    risk = np.zeros((len(ks), family))
    votes = np.empty(labellings * family, dtype=np.int32)
    for query in range(len(neighbours)):
        votes[:] = 0
        counted, here = 0, margin[query]
        for i, k in enumerate(ks):
            for neighbour in neighbours[query, counted:k]:
                row = flat[neighbour]
                for lane in range(len(votes)):
                    votes[lane] += row[lane]
            counted = k
            for labelling in range(labellings):
                tally, total = votes[labelling * family : (labelling + 1) * family], risk[i]
                for j in range(family):
                    total[j] += max(-here[j] if 2 * tally[j] > k else here[j], 0.0)
    return risk / (len(neighbours) * labellings)
