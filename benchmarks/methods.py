"""Each tool, set as its own users set it. Imports are late, as some have other environments.

A method takes points and a number of modes. It gives the Laplacian's eigenvalues after the first,
or None if it keeps none on that scale, and the modes.
"""

from functools import partial

import numpy as np

T = 0.04  # the wide kernel's bandwidth

Found = tuple[np.ndarray | None, np.ndarray]


def ours(points: np.ndarray, count: int, **options: object) -> Found:
    from manifolds.learning import DiffusionMaps

    model = DiffusionMaps(count, **options).fit(points)
    return model.eigenvalues_[1:], model.embedding_


def compact(points: np.ndarray, count: int) -> Found:
    """With 100 neighbours at every size."""
    return ours(points, count, kernel="epanechnikov", bandwidth=400 / len(points))


def adaptive(points: np.ndarray, count: int) -> Found:
    from manifolds.learning import AdaptiveDiffusionMaps

    return None, AdaptiveDiffusionMaps(count).fit(points).embedding_


def adaptive_after_pca(points: np.ndarray, count: int) -> Found:
    """On the 50 principal components that scanpy's users take."""
    from sklearn.decomposition import PCA

    return adaptive(PCA(50).fit_transform(points.astype(np.float32)), count)


def arpack(points: np.ndarray, count: int) -> Found:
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
    values, vectors = eigsh(kernel, count + 1, which="LA", tol=1e-6)
    return 4 * (1 - values[-2::-1]) / T, vectors[:, -2::-1] / vectors[:, -1:]


def graph(points: np.ndarray, count: int) -> Found:
    """With the k of Calder and García Trillos. On the sphere it tends to 4π Δ."""
    from manifolds.learning import GraphLaplacian

    model = GraphLaplacian(count, n_neighbors=int(len(points) ** (2 / 3))).fit(points)
    return model.eigenvalues_[1:] / (4 * np.pi), model.embedding_


def plain_graph(points: np.ndarray, count: int) -> Found:
    """The same, as their script solves it, but with the tree on all cores and to our tolerance."""
    from scipy.sparse import csgraph, csr_array
    from scipy.sparse.linalg import eigsh
    from scipy.spatial import KDTree

    m, k = len(points), int(len(points) ** (2 / 3))
    listed = KDTree(points).query(points, k, workers=-1)[1].astype(np.int32)
    ends = np.arange(m + 1, dtype=np.int32) * k
    weights = csr_array((np.ones(m * k), listed.ravel(), ends))
    weights.sort_indices()
    laplacian = csgraph.laplacian(weights.maximum(weights.T)).tocsr()
    values, vectors = eigsh(laplacian, count + 1, which="SM", tol=1e-4)
    return 2 * m / k**2 * values[1:], vectors[:, 1:]


def scikit_learn(points: np.ndarray, count: int, **options: object) -> Found:
    from sklearn.manifold import SpectralEmbedding

    return None, SpectralEmbedding(count, random_state=0, **options).fit_transform(points)


def datafold(points: np.ndarray, count: int, auto: bool = False) -> Found:
    from datafold.dynfold import DiffusionMaps
    from datafold.pcfold import GaussianKernel, PCManifold

    kernel = GaussianKernel(epsilon=T / 2)
    if auto:
        cloud = PCManifold(points)
        cloud.optimize_parameters(random_state=0)
        kernel = GaussianKernel(cloud.kernel.epsilon, distance={"cut_off": cloud.cut_off})
    model = DiffusionMaps(kernel, n_eigenpairs=count + 1, alpha=1).fit(points)
    return 2 * (1 - model.eigenvalues_[1:]) / kernel.epsilon, model.eigenvectors_[:, 1:]


def pydiffmap(points: np.ndarray, count: int, auto: bool = False) -> Found:
    from pydiffmap.diffusion_map import DiffusionMap

    given = {} if auto else {"alpha": 1, "epsilon": T / 4, "k": len(points)}
    model = DiffusionMap.from_sklearn(n_evecs=count, **given).fit(points)
    return -model.evals, model.evecs


def robust_laplacian(points: np.ndarray, count: int) -> Found:
    """As in its README."""
    from robust_laplacian import point_cloud_laplacian
    from scipy.sparse.linalg import eigsh

    stiffness, mass = point_cloud_laplacian(points)
    values, vectors = eigsh(stiffness, count + 1, mass, sigma=1e-8)
    return values[1:], vectors[:, 1:]


def scanpy(points: np.ndarray, count: int) -> Found:
    """In single precision and on 50 principal components, as in its tutorials."""
    import anndata
    import scanpy

    data = anndata.AnnData(points.astype(np.float32))
    scanpy.pp.pca(data, 50)
    scanpy.pp.neighbors(data, 15)
    scanpy.tl.diffmap(data, count + 1)
    return None, data.obsm["X_diffmap"][:, 1:]


# For each name: the environment, if it is not ours, and the method.
METHODS = {
    "ours, t = 0.04": ("", partial(ours, bandwidth=T)),
    "ours, t = 0.001": ("", partial(ours, bandwidth=0.001)),
    "ours, default": ("", ours),
    "ours, the papers', untuned": ("", partial(ours, debias=False)),
    "ours, adaptive": ("", adaptive),
    "ours, adaptive, after PCA": ("", adaptive_after_pca),
    "ours, k-NN graph": ("", graph),
    "SciPy and ARPACK": ("", plain_graph),
    "ours, Epanechnikov": ("", compact),
    "NumPy and ARPACK": ("", arpack),
    "scikit-learn, full kernel": ("", partial(scikit_learn, affinity="rbf", gamma=1 / T)),
    "scikit-learn, multigrid": ("", partial(scikit_learn, n_neighbors=15, eigen_solver="amg")),
    "datafold": ("kernels", datafold),
    "datafold, untuned": ("kernels", partial(datafold, auto=True)),
    "pydiffmap": ("kernels", pydiffmap),
    "pydiffmap, untuned": ("kernels", partial(pydiffmap, auto=True)),
    "robust-laplacian": ("graphs", robust_laplacian),
    "scanpy": ("graphs", scanpy),
}
