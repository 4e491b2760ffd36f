"""A surface that is given by its vertices and faces."""

from dataclasses import replace
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from manifolds._common import Array, require_extra
from manifolds.geometry._mesh_files import mesh_bytes, parse_mesh
from manifolds.geometry._mesh_quadrature import surface_rule
from manifolds.geometry._mesh_surface import areas, as_surface
from manifolds.geometry._solved import Solved
from manifolds.geometry._spectrum import Spectrum

if TYPE_CHECKING:
    from manifolds.geometry._mesh_spectrum import Locator

_NEAR = 1e-4  # of the surface's size, √area: how far off it a point may lie


class Mesh(Solved):
    """A polyhedral surface, sampled uniformly. Its points are their places in R³.

    The spectrum is that of the surface itself, with Neumann's condition at any boundary. It comes
    from finite elements on ever finer cuts of the faces; see `accuracy`. This needs the extra
    `mesh`.

    Parameters
    ----------
    vertices : array (V, 3) or (V, 2)
        Those that coincide are joined, as across the seams of a texture.
    faces : array (F, 3), or a sequence of polygons
        Indices of vertices, from 0. A polygon is cut into a fan of triangles from its first
        corner, and there may be 300,000 triangles. They must form one piece, with no edge in more
        than two. It need not be orientable.

    Attributes
    ----------
    vertices, faces : ndarray (V, 3) and (F, 3)
        The triangles that are used, renumbered.

    Examples
    --------
    The unit square has the eigenvalues 0, π², π², 2π², …

    >>> from manifolds import Mesh
    >>> square = Mesh([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2, 3]])
    >>> square.eigenvalues(4).round(2), square.has_boundary
    (array([ 0.  ,  9.87,  9.87, 19.74]), True)
    """

    _negligible = 10.0  # the rest is a twentieth of the spectrum's own error

    def __init__(self, vertices: ArrayLike, faces: ArrayLike) -> None:
        require_extra("Mesh", "mesh", ImportError)
        super().__init__()
        self.vertices, self.faces, self._has_boundary = as_surface(vertices, faces)
        self.vertices.flags.writeable = self.faces.flags.writeable = False
        self._name = f"{len(self.faces)} faces"

    @classmethod
    def read(cls, path: str | PathLike[str]) -> Self:
        """The surface in a file.

        Parameters
        ----------
        path : str or path
            An OBJ, OFF, PLY or STL file of at most 100 MB. Colours and textures are ignored.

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
        return cls._from_bytes(Path(path).name, mesh_bytes(Path(path)))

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
        return f"Mesh({self._name})"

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
    def _from_bytes(cls, name: str, content: bytes) -> Self:
        try:
            mesh = cls(*parse_mesh(name, content))
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from error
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
        from manifolds.geometry._mesh_spectrum import mesh_spectrum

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
    from manifolds.geometry._mesh_spectrum import Locator

    return Locator(mesh._standard(mesh.vertices), mesh.faces)


@lru_cache(maxsize=64)
def _rule(mesh: Mesh, order: int) -> tuple[Array, Array]:
    return surface_rule(mesh.vertices[mesh.faces], order**2)
