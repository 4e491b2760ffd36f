"""Manifolds with known spectra. Estimators are in `manifolds.learning`."""

from manifolds._common import ManifoldWarning
from manifolds.geometry.base import Manifold, Sample
from manifolds.geometry.circle import Circle
from manifolds.geometry.interval import Interval
from manifolds.geometry.names import get_manifold, manifold_names
from manifolds.geometry.product import Product
from manifolds.geometry.sphere import Sphere

__all__ = [
    "Circle",
    "Interval",
    "Manifold",
    "ManifoldWarning",
    "Product",
    "Sample",
    "Sphere",
    "get_manifold",
    "manifold_names",
]
