"""The estimates. They see arrays, never a manifold."""

from manifolds.learning._estimators import DiffusionMaps, LaplacianEigenmaps
from manifolds.learning._kernel import integrated_kernel

__all__ = ["DiffusionMaps", "LaplacianEigenmaps", "integrated_kernel"]
