"""The estimates. They see arrays, never a manifold.

A fit goes one way, and each stage imports only those before it:

    _views → _kernel → _normalisation → _solvers → _spectrum → _extension

`_pipeline` takes a fit through them, and the estimators choose the parts.
"""

from manifolds.learning._diffusion_maps import DiffusionMaps
from manifolds.learning._kernel.gaussian import integrated_kernel
from manifolds.learning._laplacian_eigenmaps import LaplacianEigenmaps

__all__ = ["DiffusionMaps", "LaplacianEigenmaps", "integrated_kernel"]
