"""A surface that is given by its vertices and faces."""

from dataclasses import replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, require_extra, warn
from manifolds.geometry._meshes.files import CUT_SHORT, mesh_bytes, parse_mesh
from manifolds.geometry._meshes.polygons import Polygons
from manifolds.geometry._meshes.quadrature import surface_rule
from manifolds.geometry._meshes.surface import areas, as_surface
from manifolds.geometry._solved import Solved
from manifolds.geometry._spectrum import Spectrum

if TYPE_CHECKING:
    from manifolds.geometry._meshes.spectrum import Locator

_NEAR = 1e-4  # of the surface's size, √area: how far off it a point may lie


class Mesh(Solved):
    """A polyhedral surface, sampled uniformly. Its points are their places in R³.

    The spectrum is that of the surface itself, with Neumann's condition at any boundary. It comes
    from finite elements on ever finer cuts of the faces; see `accuracy`. This needs the extra
    `mesh`.

    Parameters
    ----------
    vertices : array (V, 3) or (V, 2)
        Their places.
    faces : array (F, 3), or a sequence of polygons
        Indices of vertices, from 0. A polygon may be concave, and there may be 300,000 triangles
        in all. They must form one piece, with no edge in more than two. It need not be orientable.
    join_twins : bool or "auto", default "auto"
        Two free edges that lie on each other are twins: the sides of a seam, or the lips of a slit.
        True joins them all, and False none. "auto" joins a line of them if the surface would
        otherwise fall into pieces, or if a file gives its sides different texture coordinates or
        normals. It warns if it leaves a slit.

    Attributes
    ----------
    vertices : ndarray (V, 3)
        All that were given, in their order. From an STL file, the distinct ones as they first come.
    faces : ndarray (F, 3)
        The triangles. Of vertices that were joined, they use the first.
    seams, slits : int
        The numbers of pairs of twin edges that were joined, and that were left apart.

    Examples
    --------
    The unit square has the eigenvalues 0, π², π², 2π², …

    >>> from manifolds import Mesh
    >>> square = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2, 3]])
    >>> square.eigenvalues(4).round(2), square.has_boundary
    (array([ 0.  ,  9.87,  9.87, 19.74]), True)
    """

    _negligible = 10.0  # the rest is a twentieth of the spectrum's own error

    def __init__(
        self, vertices: ArrayLike, faces: ArrayLike, *, join_twins: bool | str = "auto"
    ) -> None:
        require_extra("Mesh", "mesh", ImportError)
        super().__init__()
        if not isinstance(join_twins, bool | np.bool_) and str(join_twins) != "auto":
            raise ValueError(f"join_twins must be True, False or 'auto', got {join_twins!r}")
        polygons = faces if isinstance(faces, Polygons) else Polygons.of(vertices, faces)
        surface = as_surface(polygons, join_twins)
        self.vertices, self.faces, self._has_boundary, self.seams, self.slits = surface
        self.vertices.flags.writeable = self.faces.flags.writeable = False
        self._name = f"{len(self.faces)} faces"
        if self.slits and join_twins == "auto":
            warn(
                f"the mesh has a slit: {self.slits} of its free edges lie on another that has "
                "vertices of its own. To close it, as a seam, give Mesh or Mesh.read "
                "join_twins=True; to keep it without this warning, join_twins=False"
            )

    @classmethod
    def read(cls, path: str | PathLike[str], *, join_twins: bool | str = "auto") -> Self:
        """The surface in a file.

        Parameters
        ----------
        path : str or path
            An OBJ, OFF, PLY or STL file of at most 100 MB. Colours are ignored.
        join_twins : bool or "auto", default "auto"
            As in `Mesh`. An STL file has no indices, so "auto" joins all its twins.

        Returns
        -------
        Mesh
            Of all the file's faces.

        Examples
        --------
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> from manifolds import Mesh
        >>> with TemporaryDirectory() as folder:
        ...     file = Path(folder, "triangle.obj")
        ...     _ = file.write_text("v 0 0 0\\nv 2 0 0\\nv 0 3 0\\nf 1 2 3\\n")
        ...     Mesh.read(file).volume
        3.0
        """
        return cls._from_bytes(Path(path).name, mesh_bytes(Path(path)), join_twins)

    def accuracy(self, count: int, alpha: float = 1.0) -> float:
        """How far the solved eigenvalues can be trusted.

        Parameters
        ----------
        count, alpha
            As in `eigenvalues`.

        Returns
        -------
        float
            A bound on their relative error, from the last refinements; as a rule it is several
            times the error. The solve refuses above 1e-3. Eigenfunctions err by a few times that.

        Examples
        --------
        >>> from manifolds import Mesh
        >>> print(Mesh([[0, 0], [1, 0], [0, 1]], [[0, 1, 2]]).accuracy(5) < 1e-3)
        True
        """
        return self._checked_spectrum(count, alpha).accuracy

    def __repr__(self) -> str:
        twins = [", seams joined"] * bool(self.seams) + [", slits kept"] * bool(self.slits)
        return f"Mesh({self._name}{''.join(twins)})"

    @property
    def dim(self) -> int:
        return 2

    @cached_property
    def volume(self) -> float:
        return float(self._areas.sum())

    @property
    def has_boundary(self) -> bool:
        return self._has_boundary

    @classmethod
    def _from_bytes(cls, name: str, content: bytes, join_twins: bool | str = "auto") -> Self:
        may_go_on = False
        try:
            polygons, may_go_on = parse_mesh(name, content)
            mesh = cls(polygons.points, polygons, join_twins=join_twins)  # type: ignore[arg-type]
        except ValueError as error:
            raise ValueError(f"{name}: {f'{CUT_SHORT}. As it is, ' * may_go_on}{error}") from error
        if may_go_on and mesh.has_boundary:
            raise ValueError(f"{name}: {CUT_SHORT}")
        mesh._name = name
        return mesh

    @property
    def _columns(self) -> int:
        return 3

    @property
    def is_smooth(self) -> bool:
        return False

    @cached_property
    def _areas(self) -> Array:
        return areas(self.vertices[self.faces])

    @cached_property
    def _centre(self) -> Array:
        return self._areas @ self.vertices[self.faces].mean(axis=1) / self.volume

    def _standard(self, points: Array) -> Array:
        """The libraries have absolute thresholds, so they get a centred surface of area 1."""
        return (points - self._centre) / np.sqrt(self.volume)

    def _draw(self, m: int, rng: np.random.Generator) -> Array:
        chosen = self.faces[rng.choice(len(self.faces), m, p=self._areas / self.volume)]
        return np.einsum("mc,mcx->mx", rng.dirichlet(np.ones(3), m), self.vertices[chosen])

    def _embed(self, points: Array) -> Array:
        return points.copy()

    def _contains(self, points: Array) -> bool:
        _, on_face = _locator(self).nearest(self._standard(points))
        return bool(np.abs(on_face - self._standard(points)).max(initial=0) < _NEAR)

    def _shifted(self, points: Array, step: Array) -> Array:
        corners = self.vertices[self.faces[_locator(self).nearest(self._standard(points))[0]]]
        frames, _ = np.linalg.qr((corners[:, 1:] - corners[:, :1]).swapaxes(1, 2))
        return points + np.sqrt(self.volume) * frames @ step

    def _quadrature(self, order: int) -> tuple[Array, Array]:
        nodes, weights = _rule(self, order)
        return nodes.copy(), weights.copy()

    def _solve(self, count: int, alpha: float, time: float) -> Spectrum:
        from manifolds.geometry._meshes.spectrum import mesh_spectrum

        area = self.volume
        found = mesh_spectrum(self._standard(self.vertices), self.faces, count, time / area)
        return replace(
            found,
            values=found.values / area,
            functions=lambda points: found.functions(self._standard(points)) / np.sqrt(area),
        )


# These are kept outside the mesh, which can then be pickled.
@lru_cache(maxsize=8)
def _locator(mesh: Mesh) -> "Locator":
    from manifolds.geometry._meshes.spectrum import Locator

    return Locator(mesh._standard(mesh.vertices), mesh.faces)


@lru_cache(maxsize=64)
def _rule(mesh: Mesh, order: int) -> tuple[Array, Array]:
    return surface_rule(mesh.vertices[mesh.faces], order**2)
