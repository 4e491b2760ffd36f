"""The estimates. They see arrays, never a manifold.

A fit goes one way, and each stage imports only those before it:

    _views → _kernel → _normalisation → _solvers → _spectrum → _extension

`_pipeline` takes a fit through them, and the estimators choose the parts.
"""

from manifolds.learning._adaptive import AdaptiveDiffusionMaps
from manifolds.learning._bistochastic import BistochasticMaps
from manifolds.learning._diagnosis import Diagnosis
from manifolds.learning._diffusion_maps import DiffusionMaps
from manifolds.learning._graph_laplacian import GraphLaplacian
from manifolds.learning._kernel.gaussian import integrated_kernel
from manifolds.learning._laplacian_eigenmaps import LaplacianEigenmaps
from manifolds.learning._regressor import HeatKernelRegressor

__all__ = [
    "AdaptiveDiffusionMaps",
    "BistochasticMaps",
    "Diagnosis",
    "DiffusionMaps",
    "GraphLaplacian",
    "HeatKernelRegressor",
    "LaplacianEigenmaps",
    "integrated_kernel",
]
