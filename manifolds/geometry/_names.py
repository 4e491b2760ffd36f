"""Manifolds by name: the built-in ones, and those in users' files."""

from functools import cache, reduce
from pathlib import Path
from typing import Self

from manifolds._common import check_choice, quietly
from manifolds._user_files import Reference, Source
from manifolds.geometry._base import Manifold
from manifolds.geometry._circle import Circle
from manifolds.geometry._ellipsoid import Ellipsoid
from manifolds.geometry._interval import Interval
from manifolds.geometry._meshes.files import SUFFIXES, mesh_bytes
from manifolds.geometry._meshes.mesh import Mesh
from manifolds.geometry._product import Product, WholeProduct
from manifolds.geometry._rotations import Rotations
from manifolds.geometry._sphere import Sphere
from manifolds.geometry._swiss_roll import SWISS_ROLL_1, SWISS_ROLL_2
from manifolds.geometry._torus import Torus


def _flat_torus(dim: int, signal_dim: int) -> Product:
    circles: list[Manifold] = [Circle()] * dim
    return Product(
        reduce(WholeProduct, circles[:signal_dim]), reduce(WholeProduct, circles[signal_dim:])
    )


_MANIFOLDS: dict[str, Manifold] = {
    "torus": Torus(),
    "swiss-roll-1": SWISS_ROLL_1,
    "swiss-roll-2": SWISS_ROLL_2,
    "sphere-circle": Product(Sphere(2), Circle()),
    "circle": Circle(),
    "interval": Interval(),
    "sphere": Sphere(2),
    "nonuniform-circle": Circle(tilt=0.5),
    "nonuniform-sphere": Sphere(2, tilt=0.5),
    "flat-torus": _flat_torus(2, 1),
    **{f"flat-torus-{d}-{d_s}": _flat_torus(d, d_s) for d in (3, 5) for d_s in (1, 2)},
    "sphere-3": Sphere(3),
    "nonuniform-signal": Product(Circle(tilt=0.5), Circle()),
    "nonuniform-fibre": Product(Circle(), Circle(tilt=0.5)),
    "so3": Rotations(),
    "sphere-sphere": Product(Sphere(2), Sphere(2)),
}
# Each is built when it is first named, as its formula has to be checked. These are the tilt of
# its density, and its fibre.
_ELLIPSOIDS = {
    f"{density}ellipsoid{name}": (tilt, fibre)
    for density, tilt in (("", 0.0), ("nonuniform-", 0.5))
    for name, fibre in (("", None), ("-circle", Circle()), ("-sphere", Sphere(2)))
}
_ellipsoid = cache(Ellipsoid)


@cache
def _on_an_ellipsoid(name: str) -> Manifold:
    tilt, fibre = _ELLIPSOIDS[name]
    return Product(_ellipsoid(tilt), fibre) if fibre else _ellipsoid(tilt)


class MeshFile(Reference):
    """In rows and reports it is the file's name. It carries the file's bytes to the workers."""

    @classmethod
    def parse(cls, text: str) -> Self:
        path = Path(text).expanduser().absolute()
        if not path.is_file():
            raise ValueError(f"there is no file {path}")
        file = cls(path.name)
        file.path, file.source = path, mesh_bytes(path)
        file.load()  # which refuses a mesh that is no surface
        return file

    def load(self) -> Mesh:
        with quietly():  # the command tells of a slit once, and not in each worker
            return _mesh(self.path.name, self.source)


_mesh = cache(Mesh._from_bytes)


def is_mesh_file(text: str) -> bool:
    """Or meant as one: any file but a Python one. The error then lists the formats."""
    suffix = Path(text).suffix.lower()
    return suffix in SUFFIXES or (bool(suffix) and suffix != ".py" and ":" not in text[2:])


def manifold_names() -> list[str]:
    """The names of the built-in manifolds.

    Returns
    -------
    list of str
        Those that `get_manifold` and `--manifold` accept.

    Examples
    --------
    >>> from manifolds import manifold_names
    >>> manifold_names()[:3]
    ['torus', 'swiss-roll-1', 'swiss-roll-2']
    """
    return [*_MANIFOLDS, *_ELLIPSOIDS]


def get_manifold(name: str) -> Manifold:
    """A built-in manifold, or in a result the one that a `Case` holds.

    Parameters
    ----------
    name : str
        One of `manifold_names`. "flat-torus-5-2" is (S¹)⁵ with two of its circles as the signal.

    Returns
    -------
    Manifold
        The same object at each call.

    Examples
    --------
    >>> from manifolds import get_manifold
    >>> space = get_manifold("flat-torus-5-2")
    >>> space.dim, space.signal_dim
    (5, 2)
    """
    if isinstance(name, Source):
        return name.load()
    check_choice("manifold", name, manifold_names())
    return _MANIFOLDS[name] if name in _MANIFOLDS else _on_an_ellipsoid(name)
