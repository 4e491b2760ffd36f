"""The spectrum of a polyhedral surface itself, and not of its vertices' graph.

The finite elements are quadratic, on well-shaped triangles that are drawn within the surface. Each
is cut into four, again and again, until the eigenvalues settle.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import igl
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee
from scipy.sparse.linalg import splu

from manifolds._common import Array, OutOfReach, thread_pools
from manifolds.geometry._block_solver import refine_modes
from manifolds.geometry._meshes.intrinsic import History, Triangulation, areas_from
from manifolds.geometry._solved import relative_change
from manifolds.geometry._spectrum import Spectrum, settled

ACCURACY = 1e-3
MAX_NODES = 1_000_000
MAX_ENTRIES = 20_000_000  # modes times nodes; the solver holds about ten such arrays
_NODES_PER_MODE = 10  # in the first elements that are solved
_STEEP = 1.1  # of a full turn; a lesser excess, as at the vertices of a scan, needs no finer faces
_SOLVER_SHARE = 0.02  # of the accuracy, by which the solver's last step may change an eigenvalue
# The six nodes of a triangle are its corners, and then the middle of the edge after each.
_NODES = np.vstack([np.eye(3), (np.eye(3) + np.roll(np.eye(3), 1, axis=1)) / 2])
# Its quarters, each with its sides parallel to the whole's and in their order.
_QUARTERS = np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2], [4, 5, 3]])
# The integrals of the products of its six quadratics, in 180ths of its area.
_MASS = np.array(
    [
        [6, -1, -1, 0, -4, 0],
        [-1, 6, -1, 0, 0, -4],
        [-1, -1, 6, -4, 0, 0],
        [0, 0, -4, 32, 16, 16],
        [-4, 0, 0, 16, 32, 16],
        [0, -4, 0, 16, 16, 32],
    ]
)


class Locator:
    """Finds the face that a point lies on."""

    def __init__(self, vertices: Array, faces: np.ndarray) -> None:
        self.vertices, self.faces, self._tree = vertices, faces, igl.AABB()
        self._tree.init(vertices, faces)

    def nearest(self, points: Array) -> tuple[np.ndarray, Array]:
        """The index of each point's face, and the nearest point on it."""
        query = np.ascontiguousarray(points)
        return self._tree.squared_distance(self.vertices, self.faces, query)[1:]

    def locate(self, points: Array) -> tuple[np.ndarray, Array]:
        """The same face, and the weights of its corners in that point."""
        found, on_face = self.nearest(points)
        corners = self.vertices[self.faces[found]]
        spokes = corners - on_face[:, None]
        parts = np.linalg.norm(np.cross(spokes[:, [1, 2, 0]], spokes[:, [2, 0, 1]]), axis=2)
        return found, parts / parts.sum(axis=1, keepdims=True)


class _Elements(NamedTuple):
    """Triangles by their corners, their sides, their areas and the cotangent of the angle that
    faces each side. They have been quartered `depth` times."""

    faces: np.ndarray
    sides: np.ndarray
    areas: Array
    cotangents: Array
    depth: int = 0

    @classmethod
    def of(cls, mesh: Triangulation) -> "_Elements":
        faces, sides, lengths = mesh.arrays()
        areas, squares = areas_from(lengths), lengths**2
        cotangents = (squares.sum(axis=1, keepdims=True) - 2 * squares) / (4 * areas[:, None])
        return cls(faces, sides, areas, cotangents)

    @property
    def n_vertices(self) -> int:
        return int(self.faces.max()) + 1

    @property
    def size(self) -> int:
        """The number of nodes: the vertices, and then the middles of the edges."""
        return self.n_vertices + int(self.sides.max()) + 1

    @property
    def nodes(self) -> np.ndarray:
        return np.hstack([self.faces, self.n_vertices + self.sides])

    def at_nodes(self, at_vertices: Array) -> Array:
        """The values of linear functions."""
        values = np.empty((self.size, at_vertices.shape[1]))
        values[: self.n_vertices] = at_vertices
        for k in range(3):
            ends = at_vertices[self.faces[:, k]] + at_vertices[self.faces[:, k - 2]]
            values[self.n_vertices + self.sides[:, k]] = ends / 2
        return values

    def quartered(self) -> "_Elements":
        """The elements whose vertices are the nodes. Face f becomes the faces from 4f on."""
        rises = self.faces < np.roll(self.faces, -1, axis=1)
        first, second = 2 * self.sides + ~rises, 2 * self.sides + rises  # the halves of each side
        inner = 2 * (self.size - self.n_vertices) + np.arange(self.faces.size).reshape(-1, 3)
        sides = np.hstack([first, second, inner])[:, [0, 7, 5, 3, 1, 8, 6, 4, 2, 6, 7, 8]]
        return _Elements(
            self.nodes[:, _QUARTERS].reshape(-1, 3),
            sides.reshape(-1, 3),
            np.repeat(self.areas / 4, 4),
            np.repeat(self.cotangents, 4, axis=0),
            self.depth + 1,
        )

    def linear(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The mass and the stiffness of linear elements."""
        return self._assembled(self.faces, (1 + np.eye(3)) / 12, _springs(np.arange(3), 3))

    def quadratic(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """On any triangle the quadratics' stiffness is 4/3 of the linear elements' on its quarters,
        less 1/3 of that on itself."""
        springs = 4 * sum(_springs(each, 6) for each in _QUARTERS) - _springs(np.arange(3), 6)
        return self._assembled(self.nodes, _MASS / 180, springs / 3)

    def interpolate(
        self, locator: Locator, history: History, at_nodes: Array, points: Array
    ) -> Array:
        found, b = history.locate(*locator.locate(points))
        in_quarters = np.linalg.inv(_NODES[_QUARTERS])
        for _ in range(self.depth):
            quarter = np.where(b.max(axis=1) > 1 / 2, b.argmax(axis=1), 3)
            found, b = 4 * found + quarter, np.einsum("pc,pcd->pd", b, in_quarters[quarter])
        shapes = np.hstack([b * (2 * b - 1), 4 * b * np.roll(b, -1, axis=1)])
        starts, size = 6 * np.arange(len(b) + 1), (len(b), self.size)
        return (
            sparse.csr_array((shapes.ravel(), self.nodes[found].ravel(), starts), size) @ at_nodes
        )

    def _assembled(
        self, nodes: np.ndarray, mass: Array, springs: Array
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        places = np.repeat(nodes, len(mass), axis=1).ravel(), np.tile(nodes, len(mass)).ravel()
        return (
            sparse.csr_array((np.multiply.outer(self.areas, mass).ravel(), places)),
            sparse.csr_array((np.tensordot(self.cotangents, springs, 1).ravel(), places)),
        )


def _springs(corners: np.ndarray, size: int) -> Array:
    """For each side of a triangle among so many nodes, its stiffness over its cotangent."""
    steps = np.eye(size)[corners] - np.eye(size)[np.roll(corners, -1)]
    return steps[:, :, None] * steps[:, None, :] / 2


def mesh_spectrum(vertices: Array, faces: np.ndarray, count: int, time: float) -> Spectrum:
    """Of a surface of area 1, to the accuracy that `relative_change` asks at this `time`."""
    block = count + count // 4 + 4  # so that the last eigenspace is whole
    most_nodes = min(MAX_NODES, MAX_ENTRIES // block)
    used, faces = np.unique(faces, return_inverse=True)
    vertices, faces = vertices[used], faces.reshape(-1, 3)
    found: list[Array] = []  # the eigenvalues of linear elements, and then of quadratic ones
    vectors, error = np.empty(()), np.inf
    mesh = _triangulated(vertices, faces, block, most_nodes)
    with thread_pools().limit(limits=1):
        for elements in _refinements(_Elements.of(mesh), block, most_nodes):
            if not found:
                start = np.random.default_rng(0).standard_normal((elements.n_vertices, block))
                values, vectors = _lowest(*elements.linear(), start, count, time)
                found.append(values[:count])
            start = elements.at_nodes(vectors)
            values, vectors = _lowest(*elements.quadratic(), start, count, time)
            found.append(values[:count])
            if (error := relative_change(found[-1] + _left(found), found[-1], time)) < ACCURACY:
                at = partial(elements.interpolate, Locator(vertices, faces), mesh.history())
                probes = np.random.default_rng(0).standard_normal((block, 3)) / 4
                modes = settled(values, vectors, at(vectors, probes))[:, :count].copy()
                return Spectrum(found[-1], partial(at, modes), error)
    reached = f"they may still err by {error:.1g}" if error < np.inf else "more are needed"
    raise OutOfReach(
        f"{count} modes of the mesh do not reach an accuracy of {ACCURACY:g} within "
        f"{most_nodes:,} nodes: {reached}. Ask for fewer modes or a "
        "longer time, or use a mesh with fewer faces"
    )


def _left(found: list[Array]) -> Array:
    """A bound on what is left of each eigenvalue's error.

    A cut divides the smooth part of an error by 16, and the part from a boundary's worst corner
    by 2. So at most the last change is left. Two changes between quadratic elements also show how
    much of it can be of the slow kind.
    """
    last = np.abs(found[-2] - found[-1])
    if len(found) < 4:
        return last
    slow = np.clip((16 * last - np.abs(found[-3] - found[-2])) / 14, last / 10, last)
    return slow + (last - slow) / 15


def _triangulated(vertices: Array, faces: np.ndarray, block: int, most_nodes: int) -> Triangulation:
    """With about enough vertices for so many modes, and finer towards corners where they are steep.

    Around a vertex whose angles sum to 2π / a, or to π / a on the boundary, a mode goes like r^a.
    For a < 1, edges of length h there put about (1 - a)² h^(2a) into an eigenvalue's error.
    """
    mesh = Triangulation(vertices, faces)
    elements = _Elements.of(mesh)
    sums = np.bincount(
        elements.faces.ravel(), np.arctan2(1, elements.cotangents[:, [1, 2, 0]]).ravel()
    )
    is_free = np.bincount(elements.sides.ravel())[elements.sides] == 1
    sums[np.union1d(elements.faces[is_free], np.roll(elements.faces, -1, axis=1)[is_free])] *= 2
    steep = np.flatnonzero(sums > _STEEP * 2 * np.pi)
    powers = 2 * np.pi / sums[steep]
    lengths = (ACCURACY / max(len(steep), 10) / (1 - powers) ** 2) ** (1 / (2 * powers))
    # Where small faces are many already, half as many again serve the large ones.
    longest = 1.5 / np.sqrt(max(_NODES_PER_MODE * block, len(mesh) / 4))
    # A face brings a little over two nodes. If there is room, leave it for the cuts that follow.
    budgets = [int(most_nodes / 2.2 / 4**cuts) for cuts in (2, 1, 0)]
    most = next((each for each in budgets if each > 1.1 * len(mesh)), budgets[-1])
    mesh.refine(longest, dict(zip(steep.tolist(), lengths.tolist(), strict=True)), most)
    return mesh


def _refinements(elements: _Elements, block: int, most_nodes: int) -> Iterator[_Elements]:
    """Those that are fine enough for so many modes, and small enough to solve."""
    while elements.size <= most_nodes:
        if elements.n_vertices >= _NODES_PER_MODE * block:
            yield elements
        elements = elements.quartered()


def _lowest(
    mass: sparse.sparray, stiffness: sparse.sparray, start: Array, count: int, time: float
) -> tuple[Array, Array]:
    """The matrix is positive definite, so it needs no pivots. On a surface of area 1 the first
    eigenvalues are at most about 25, so a shift of 1 keeps it clear of 0 and of them."""
    shifted = sparse.csc_array(stiffness + mass)
    # The order of least degree leaves the least fill, but is found quickly only from a banded one.
    order = reverse_cuthill_mckee(shifted, symmetric_mode=True)
    factor = splu(
        shifted[order][:, order],
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0,
        options={"SymmetricMode": True},
    )

    def solve(columns: Array) -> Array:
        return factor.solve(columns[order])[np.argsort(order)]

    def is_settled(before: Array, after: Array) -> bool:
        return relative_change(before[:count], after[:count], time) < _SOLVER_SHARE * ACCURACY

    return refine_modes(mass, stiffness, 1.0, solve, start, is_settled)
