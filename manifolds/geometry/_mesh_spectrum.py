"""The spectrum of a polyhedral surface itself, and not of its vertices' graph.

The finite elements are quadratic. Each face is cut into four, again and again, which leaves the
surface as it is, until the eigenvalues settle.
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
from manifolds.geometry._mesh_surface import areas
from manifolds.geometry._solved import relative_change
from manifolds.geometry._spectrum import Spectrum, settled

ACCURACY = 1e-3
MAX_NODES = 700_000
MAX_ENTRIES = 20_000_000  # modes times nodes; the solver holds about ten such arrays
_NODES_PER_MODE = 10  # in the first elements that are solved
_SOLVER_SHARE = 0.02  # of the accuracy, by which the solver's last step may change an eigenvalue
# The six nodes of a triangle are its corners, and then the middle of the edge after each.
_QUARTERS = [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]]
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


class _Elements(NamedTuple):
    """Quadratic ones on a mesh. `nodes` has the six of each face, and `from_coarser` takes values
    at the mesh's vertices to values at them all."""

    vertices: Array
    faces: np.ndarray
    nodes: np.ndarray
    from_coarser: sparse.csr_array

    @classmethod
    def on(cls, vertices: Array, faces: np.ndarray) -> "_Elements":
        size = len(vertices)
        low, high = np.sort([faces, np.roll(faces, -1, axis=1)], axis=0)
        edges, edge_at = np.unique(low * size + high, return_inverse=True)
        same = sparse.eye_array(size, format="csr")
        middles = (same[edges // size] + same[edges % size]) / 2
        nodes = np.hstack([faces, size + edge_at.reshape(-1, 3)])
        return cls(vertices, faces, nodes, sparse.vstack([same, middles], format="csr"))

    @property
    def size(self) -> int:
        return self.from_coarser.shape[0]

    def quartered(self) -> tuple[Array, np.ndarray]:
        """The mesh whose vertices are the nodes."""
        return self.from_coarser @ self.vertices, self.nodes[:, _QUARTERS].reshape(-1, 3)

    def matrices(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The mass and the stiffness. On any triangle the quadratics' stiffness is 4/3 of the
        linear elements' on its quarters, less 1/3 of that on itself."""
        whole = igl.cotmatrix(self.vertices, self.faces)
        whole.resize(self.size, self.size)
        entries = np.multiply.outer(areas(self.vertices[self.faces]) / 180, _MASS).ravel()
        places = np.repeat(self.nodes, 6, axis=1).ravel(), np.tile(self.nodes, 6).ravel()
        stiffness = (whole - 4 * igl.cotmatrix(*self.quartered())) / 3
        return sparse.csr_array((entries, places)), sparse.csr_array(stiffness)

    def interpolate(self, locator: Locator, at_nodes: Array, points: Array) -> Array:
        found, on_face = locator.nearest(points)
        b = igl.barycentric_coordinates(on_face, *self.vertices[self.faces[found].T])
        shapes = np.hstack([b * (2 * b - 1), 4 * b * np.roll(b, -1, axis=1)])
        starts, size = 6 * np.arange(len(b) + 1), (len(b), self.size)
        return (
            sparse.csr_array((shapes.ravel(), self.nodes[found].ravel(), starts), size) @ at_nodes
        )


def mesh_spectrum(vertices: Array, faces: np.ndarray, count: int, time: float) -> Spectrum:
    """Of a surface of area 1, to the accuracy that `relative_change` asks at this `time`."""
    block = count + count // 4 + 4  # so that the last eigenspace is whole
    found: list[Array] = []  # the eigenvalues of linear elements, and then of quadratic ones
    vectors, error = np.empty(()), np.inf
    with thread_pools().limit(limits=1):
        for elements in _refinements(vertices, faces, block):
            if not found:
                mesh = elements.vertices, elements.faces
                linear = igl.massmatrix(*mesh, igl.MASSMATRIX_TYPE_FULL), -igl.cotmatrix(*mesh)
                start = np.random.default_rng(0).standard_normal((len(elements.vertices), block))
                values, vectors = _lowest(*linear, start, count, time)
                found.append(values[:count])
            start = elements.from_coarser @ vectors
            values, vectors = _lowest(*elements.matrices(), start, count, time)
            found.append(values[:count])
            if (error := relative_change(found[-1] + _left(found), found[-1], time)) < ACCURACY:
                at = partial(elements.interpolate, Locator(elements.vertices, elements.faces))
                probes = np.random.default_rng(0).standard_normal((block, 3)) / 4
                modes = settled(values, vectors, at(vectors, probes))[:, :count].copy()
                return Spectrum(found[-1], partial(at, modes), error)
    reached = f"they may still err by {error:.1g}" if error < np.inf else "more are needed"
    raise OutOfReach(
        f"{count} modes of the mesh do not reach an accuracy of {ACCURACY:g} within "
        f"{min(MAX_NODES, MAX_ENTRIES // block):,} nodes: {reached}. Ask for fewer modes or a "
        "longer time, or use a mesh with fewer, more even faces"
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


def _refinements(vertices: Array, faces: np.ndarray, block: int) -> Iterator[_Elements]:
    """Those that are fine enough for so many modes, and small enough to solve."""
    while (elements := _Elements.on(vertices, faces)).size <= min(MAX_NODES, MAX_ENTRIES / block):
        if len(vertices) >= _NODES_PER_MODE * block:
            yield elements
        vertices, faces = elements.quartered()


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
