"""Manifolds with known spectra. Estimators are in `manifolds.learning`."""

from manifolds._common import ManifoldWarning
from manifolds.geometry.base import Manifold, Sample
from manifolds.geometry.check import check_manifold
from manifolds.geometry.circle import Circle
from manifolds.geometry.closed_form import ClosedForm
from manifolds.geometry.interval import Interval
from manifolds.geometry.names import get_manifold, manifold_names
from manifolds.geometry.parametric import Parametric
from manifolds.geometry.product import Product
from manifolds.geometry.sphere import Sphere

__all__ = [
    "Circle",
    "ClosedForm",
    "Interval",
    "Manifold",
    "ManifoldWarning",
    "Parametric",
    "Product",
    "Sample",
    "Sphere",
    "check_manifold",
    "get_manifold",
    "manifold_names",
]
