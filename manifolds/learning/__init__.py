"""The estimates. They see arrays, never a manifold."""

from manifolds.learning.estimators import DiffusionMaps, LaplacianEigenmaps
from manifolds.learning.kernel import integrated_kernel

__all__ = ["DiffusionMaps", "LaplacianEigenmaps", "integrated_kernel"]
