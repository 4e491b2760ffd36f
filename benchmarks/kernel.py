"""The integrated kernel against blocked SciPy and scikit-learn: kernel.py M N D prints JSON."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel

from manifolds.learning import integrated_kernel

BLOCK = 64  # samples: the peers' view pairs then stay in the cache
PEERS = {
    "SciPy": lambda x, y, t: np.exp(cdist(x, y, "sqeuclidean") / -t),
    "scikit-learn": lambda x, y, t: rbf_kernel(x, y, gamma=1 / t),
}


def blocked(
    pairs: Callable[..., np.ndarray], views: np.ndarray, t: float, half: bool
) -> np.ndarray:
    """A peer's kernel averaged over views; if `half`, on the upper triangle and then mirrored."""
    m, n, ambient = views.shape
    out = np.empty((m, m))
    for start in range(0, m, BLOCK):
        rows, columns = slice(start, start + BLOCK), slice(start * half, None)
        block, rest = views[rows], views[columns]
        weights = pairs(block.reshape(-1, ambient), rest.reshape(-1, ambient), t)
        means = weights.reshape(len(block), n, -1).mean(axis=1).reshape(len(block), -1, n)
        out[rows, columns] = means @ np.full(n, 1 / n)
        if half:
            out[columns, rows] = out[rows, columns].T
    return out


def best_time(compute: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    """Of three runs, or of as many as start within ten seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 10:
        start = time.perf_counter()
        result = compute()
        times.append(time.perf_counter() - start)
    return min(times), result


if __name__ == "__main__":
    views = np.random.default_rng(0).normal(size=tuple(map(int, sys.argv[1:])))
    t, square = float(views.shape[2]), np.ones((2000, 2000))
    found = {"GFLOP/s": 16 / best_time(lambda: square @ square)[0]}
    found["ours"], weights = best_time(partial(integrated_kernel, views, t))
    for name, half in ((name, half) for name in PEERS for half in (False, True)):
        seconds, reference = best_time(partial(blocked, PEERS[name], views, t, half))
        np.testing.assert_allclose(weights, reference, rtol=1e-11)
        found[f"{name}, half" if half else name] = seconds
    print(json.dumps(found))
