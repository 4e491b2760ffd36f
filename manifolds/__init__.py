"""Manifolds with known spectra. Estimators are in `manifolds.learning`."""

from manifolds._common import ManifoldWarning, OutOfReach
from manifolds._kernels import Kernel
from manifolds.geometry._base import CountedSample, Manifold, Sample
from manifolds.geometry._check import check_manifold
from manifolds.geometry._circle import Circle
from manifolds.geometry._closed_form import ClosedForm
from manifolds.geometry._interval import Interval
from manifolds.geometry._meshes.mesh import Mesh
from manifolds.geometry._names import get_manifold, manifold_names
from manifolds.geometry._noisy import Noisy
from manifolds.geometry._parametric import Parametric
from manifolds.geometry._product import Product
from manifolds.geometry._sphere import Sphere
from manifolds.geometry._torus import Torus

__all__ = [
    "Circle",
    "ClosedForm",
    "CountedSample",
    "Interval",
    "Kernel",
    "Manifold",
    "ManifoldWarning",
    "Mesh",
    "Noisy",
    "OutOfReach",
    "Parametric",
    "Product",
    "Sample",
    "Sphere",
    "Torus",
    "check_manifold",
    "get_manifold",
    "manifold_names",
]
