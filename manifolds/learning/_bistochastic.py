"""Diffusion maps with Sinkhorn's scaling, as a scikit-learn transformer."""

from hashlib import blake2b

import numpy as np

from manifolds._common import Array
from manifolds._kernels import KernelLike
from manifolds.learning._augmenting import Augment, Seed
from manifolds.learning._diffusion_maps import DiffusionMaps
from manifolds.learning._fits import PapersFit
from manifolds.learning._normalisation import Normalisation, Sinkhorn
from manifolds.learning._views import Views


class BistochasticMaps(DiffusionMaps):
    """`DiffusionMaps` whose W has no diagonal, and is scaled until every row and column sums to 1.

    In many dimensions, noise dims each sample's weights by a factor of its own. This scaling
    cancels it, also where the noise varies from point to point (Landa, Coifman and Kluger). Its
    limit is that of α = ½, so it finds the manifold's own spectrum only for a uniform density.

    Parameters
    ----------
    n_components : int, default 2
        The number N of coordinates, the constant not counted.
    bandwidth : float or "auto", default "auto"
        t in exp(-|x - y|² / t). Under heavy noise the best lies far below every squared distance.
        With "auto", the fit is our best estimate of the same limit, as in `DiffusionMaps`.
    diffusion_time, debias, solver, tol, kernel, dim, augment, n_views, random_state, verbose
        As in `DiffusionMaps`, whose attributes and methods it also has. Under such noise the
        scaling hides the volume, so pass that to `eigenfunctions` and `heat_kernel`.

    Examples
    --------
    >>> from manifolds import Circle, Noisy
    >>> from manifolds.learning import BistochasticMaps
    >>> uneven = Noisy(Circle(), sigma=lambda x: 0.03 + 0.02 * x[:, 0], ambient=300)
    >>> BistochasticMaps(2, bandwidth=0.2).fit(uneven.sample(800, rng=0).views).eigenvalues_.round()
    array([0., 1., 1.])
    """

    alpha = 0.5  # of the limit, against which experiments score it
    self_loops = False
    affinity = "gaussian"

    def __init__(
        self,
        n_components: int = 2,
        bandwidth: float | str = "auto",
        *,
        diffusion_time: float = 0.0,
        debias: bool | str = "auto",
        solver: str = "auto",
        tol: float = 1e-4,
        kernel: KernelLike = "gaussian",
        dim: int | None = None,
        augment: Augment | None = None,
        n_views: int | None = None,
        random_state: Seed = 0,
        verbose: bool = False,
    ) -> None:
        self.n_components = n_components
        self.bandwidth = bandwidth
        self.diffusion_time = diffusion_time
        self.debias = debias
        self.solver = solver
        self.tol = tol
        self.kernel = kernel
        self.dim = dim
        self.augment = augment
        self.n_views = n_views
        self.random_state = random_state
        self.verbose = verbose

    def _normalisation(self) -> Normalisation:
        return Sinkhorn()

    def _placed(self, queries: Views) -> Array:
        """A fitted sample keeps its coordinates. As a query it would have its weight with itself,
        which under noise swamps all the others."""
        found, views = super()._placed(queries), self._fit.views
        if views is None or not isinstance(self._fit, PapersFit):
            return found
        fitted = {x: i for i, x in enumerate(_digests(views))}
        for row, digest in enumerate(_digests(queries)):
            if digest in fitted:
                found[row] = self._vectors[self._weighting.rows[fitted[digest]]]
        return found


def _digests(views: Views) -> list[bytes]:
    samples = np.split(views.points, np.cumsum(views.counts)[:-1])
    return [blake2b(each.tobytes(), digest_size=16).digest() for each in samples]
