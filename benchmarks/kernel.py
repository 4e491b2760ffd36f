"""The integrated kernel against blocked SciPy and scikit-learn, in one run on one thread."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import rbf_kernel
from threadpoolctl import threadpool_limits

from manifolds.learning import integrated_kernel

BLOCK = 64  # samples: the peers' view pairs then stay in the cache
PEERS = {
    "SciPy": lambda x, y, t: np.exp(cdist(x, y, "sqeuclidean") / -t),
    "scikit-learn": lambda x, y, t: rbf_kernel(x, y, gamma=1 / t),
}


def blocked(pairs: Callable[..., np.ndarray], views: np.ndarray, t: float) -> np.ndarray:
    """A peer's kernel on the upper triangle, averaged over views and mirrored."""
    m, n, ambient = views.shape
    out = np.empty((m, m))
    for start in range(0, m, BLOCK):
        block, rest = views[start : start + BLOCK], views[start:]
        weights = pairs(block.reshape(-1, ambient), rest.reshape(-1, ambient), t)
        means = weights.reshape(len(block), n, -1).mean(axis=1).reshape(len(block), -1, n)
        out[start : start + BLOCK, start:] = means @ np.full(n, 1 / n)
        out[start:, start : start + BLOCK] = out[start : start + BLOCK, start:].T
    return out


def best_time(compute: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        result = compute()
        times.append(time.perf_counter() - start)
    return min(times), result


if __name__ == "__main__":
    threadpool_limits(1)
    for shape in [(3000, 5, 4), (1000, 5, 32), (1000, 5, 784)]:
        views, t = np.random.default_rng(0).normal(size=shape), float(shape[2])
        ours, weights = best_time(partial(integrated_kernel, views, t))
        print("m = {}, n = {}, D = {}:".format(*shape), f"{ours:.2f} s")
        for name, pairs in PEERS.items():
            theirs, reference = best_time(partial(blocked, pairs, views, t))
            difference = np.abs(weights - reference).max()
            print(
                f"  {name} takes {theirs / ours:.2f} times as long; they differ by {difference:.0e}"
            )
