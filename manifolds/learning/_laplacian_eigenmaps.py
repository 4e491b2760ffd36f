"""Wang's Algorithm 1 (arXiv 2211.00460), as a scikit-learn transformer."""

from manifolds._kernels import KernelLike
from manifolds.learning._augmenting import Augment, Seed
from manifolds.learning._diffusion_maps import DiffusionMaps


class LaplacianEigenmaps(DiffusionMaps):
    """Wang's Algorithm 1, (D - W) v = λ D v: `DiffusionMaps` with α and the diffusion time at 0.

    Its limit is the Laplacian weighted by the square of the sampling density, so it finds the
    manifold's own spectrum only where that density is uniform.

    Parameters
    ----------
    n_components : int, default 2
        The number N of coordinates, the constant not counted.
    bandwidth : float or "auto", default "auto"
        t in exp(-|x - y|² / t). With "auto", the fit is our best estimate of that limit.
    self_loops, debias, solver, tol, affinity, kernel, dim, augment, n_views, random_state, verbose
        As in `DiffusionMaps`, whose attributes and methods it also has.

    Examples
    --------
    >>> from manifolds import Circle
    >>> from manifolds.learning import LaplacianEigenmaps
    >>> points = Circle().sample(400, rng=0).views
    >>> LaplacianEigenmaps(2, bandwidth=0.1).fit_transform(points).shape
    (400, 2)
    """

    alpha = 0.0
    diffusion_time = 0.0

    def __init__(
        self,
        n_components: int = 2,
        *,
        bandwidth: float | str = "auto",
        self_loops: bool = True,
        debias: bool | str = "auto",
        solver: str = "auto",
        tol: float = 1e-4,
        affinity: str = "gaussian",
        kernel: KernelLike = "gaussian",
        dim: int | None = None,
        augment: Augment | None = None,
        n_views: int | None = None,
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.self_loops = self_loops
        self.debias = debias
        self.solver = solver
        self.tol = tol
        self.affinity = affinity
        self.kernel = kernel
        self.dim = dim
        self.augment = augment
        self.n_views = n_views
        self.random_state = random_state
        self.verbose = verbose
