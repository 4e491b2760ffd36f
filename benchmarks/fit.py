"""One fit to uniform points of the unit sphere, in a process of its own: fit.py METHOD M SEED.

It prints its time, peak memory and 15 eigenvalues as JSON. Imports are late, since the peers have
an environment of their own. A small fit comes first, so that compilation is timed apart.
"""

import json
import resource
import sys
import time

import numpy as np

T, COUNT = 0.04, 15


def ours(points: np.ndarray, **options: object) -> np.ndarray:
    from manifolds.learning import DiffusionMaps

    return DiffusionMaps(COUNT, **{"bandwidth": T} | options).fit(points).eigenvalues_[1:]


def arpack(points: np.ndarray) -> np.ndarray:
    """As one would write it with care: in place, and in the symmetric form."""
    from scipy.sparse.linalg import eigsh

    kernel, squares = points @ (2 / T * points.T), np.sum(points**2, axis=1) / T
    kernel -= squares
    kernel -= squares[:, None]
    np.exp(kernel, out=kernel)
    balance = 1 / kernel.sum(axis=1)
    scale = np.sqrt(balance / (kernel @ balance))
    kernel *= scale
    kernel *= scale[:, None]
    return 4 * (1 - eigsh(kernel, COUNT + 1, which="LA", tol=1e-6)[0][-2::-1]) / T


def scikit_learn(points: np.ndarray) -> np.ndarray:
    """It has no α, and keeps no eigenvalues."""
    from sklearn.manifold import SpectralEmbedding

    SpectralEmbedding(COUNT, affinity="rbf", gamma=1 / T, random_state=0).fit(points)
    return np.full(COUNT, np.nan)


def datafold(points: np.ndarray, auto: bool = False) -> np.ndarray:
    from datafold.dynfold import DiffusionMaps
    from datafold.pcfold import GaussianKernel, PCManifold

    kernel = GaussianKernel(epsilon=T / 2)
    if auto:
        cloud = PCManifold(points)
        cloud.optimize_parameters(random_state=0)
        kernel = GaussianKernel(cloud.kernel.epsilon, distance={"cut_off": cloud.cut_off})
    model = DiffusionMaps(kernel, n_eigenpairs=COUNT + 1, alpha=1).fit(points)
    return 2 * (1 - model.eigenvalues_[1:]) / kernel.epsilon


def pydiffmap(points: np.ndarray, auto: bool = False) -> np.ndarray:
    from pydiffmap.diffusion_map import DiffusionMap

    given = {} if auto else {"alpha": 1, "epsilon": T / 4, "k": len(points)}
    return -DiffusionMap.from_sklearn(n_evecs=COUNT, **given).fit(points).evals


METHODS = {
    "ours": ours,
    "ours, debiased": lambda points: ours(points, debias=True),
    "ours, auto": lambda points: ours(points, bandwidth="auto"),
    "ours, auto, debiased": lambda points: ours(points, bandwidth="auto", debias=True),
    "NumPy and ARPACK": arpack,
    "scikit-learn": scikit_learn,
    "datafold": datafold,
    "datafold, auto": lambda points: datafold(points, auto=True),
    "pydiffmap": pydiffmap,
    "pydiffmap, auto": lambda points: pydiffmap(points, auto=True),
}


def timed(method: str, m: int, seed: int) -> tuple[float, np.ndarray]:
    points = np.random.default_rng(seed).normal(size=(m, 3))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    start = time.perf_counter()
    values = METHODS[method](points)
    return time.perf_counter() - start, values


if __name__ == "__main__":
    method, m, seed = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    first, _ = timed(method, 5000 if method == "ours" else 1000, seed)
    seconds, values = timed(method, m, seed)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(json.dumps({"first": first, "s": seconds, "GB": gigabytes, "values": values.tolist()}))
