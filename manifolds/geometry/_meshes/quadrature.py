"""Integrals over a polyhedral surface, with as many nodes as are asked for.

A scan has far more faces than an exact operator can have nodes. So the nodes of a fine rule are
grouped into cells, and each cell keeps a few that give every polynomial of low degree the same
integral (Carathéodory's theorem says how few).
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np
from scipy.optimize import nnls

from manifolds._common import Array
from manifolds.geometry._bases import gauss_legendre
from manifolds.geometry._meshes.surface import areas, edge_lengths

_DEGREE, _KEPT = 4, 30  # a cell keeps at most 35 nodes, and a flat one 15
_MONOMIALS = np.array(list(combinations_with_replacement(range(4), _DEGREE)))
_POINTS = 3  # of Gauss's rule, along each side of a piece of a face
_CROWDED = 600  # nodes, above which a cell is thinned in parts


def surface_rule(corners: Array, count: int) -> tuple[Array, Array]:
    """About `count` nodes on the triangles (F, 3, 3), with positive weights."""
    nodes, weights = _fine_rule(corners, _POINTS * np.sqrt(areas(corners).sum() / count))
    if len(nodes) <= 2 * count:
        return nodes, weights
    kept = [_thinned(nodes[x], weights[x]) for x in _cells(nodes, weights, max(1, count // _KEPT))]
    return np.vstack([each[0] for each in kept]), np.concatenate([each[1] for each in kept])


def _fine_rule(corners: Array, size: float) -> tuple[Array, Array]:
    """Gauss's, on pieces no longer than `size`. They are cut from the corner that faces the
    shortest edge, so a long, thin face gets a single row of them."""
    lengths = edge_lengths(corners)
    turned = (lengths.argmin(axis=1)[:, None] + [2, 0, 1]) % 3
    corners = np.take_along_axis(corners, turned[..., None], axis=1)
    pieces = np.ceil(np.column_stack([lengths.max(axis=1), lengths.min(axis=1)]) / size)
    nodes, weights = [], []
    for rows, columns in np.unique(pieces, axis=0):
        own = corners[np.all(pieces == (rows, columns), axis=1)]
        (out, out_weights), (along, along_weights) = (
            gauss_legendre(int(_POINTS * each), 0, 1) for each in (rows, columns)
        )
        on_far_edge = own[:, 1:2] + along[:, None] * (own[:, 2:] - own[:, 1:2])
        apex = own[:, None, :1]
        nodes.append((apex + out[:, None, None] * (on_far_edge[:, None] - apex)).reshape(-1, 3))
        weights.append(np.outer(areas(own), np.outer(2 * out * out_weights, along_weights)).ravel())
    return np.vstack(nodes), np.concatenate(weights)


def _cells(nodes: Array, weights: Array, count: int) -> Iterator[np.ndarray]:
    """So many groups of equal area, each cut across its longest extent."""
    waiting = [(np.arange(len(nodes)), count)]
    while waiting:
        members, parts = waiting.pop()
        if parts == 1 or len(members) <= _KEPT:
            yield members
            continue
        own = nodes[members]
        members = members[np.argsort(own[:, np.ptp(own, axis=0).argmax()], kind="stable")]
        sums = np.cumsum(weights[members])
        cut = np.searchsorted(sums, sums[-1] * (parts // 2) / parts).clip(1, len(members) - 1)
        waiting += [(members[:cut], parts // 2), (members[cut:], parts - parts // 2)]


def _thinned(nodes: Array, weights: Array) -> tuple[Array, Array]:
    """Non-negative least squares ends on as few nodes as there are independent polynomials."""
    if len(nodes) <= _KEPT:
        return nodes, weights
    if len(nodes) > _CROWDED:
        halves = [_thinned(nodes[x::2], weights[x::2]) for x in (0, 1)]
        nodes, weights = map(np.concatenate, zip(*halves, strict=True))
    local = (nodes - nodes.mean(axis=0)) / np.ptp(nodes, axis=0).max()
    values = np.column_stack([np.ones(len(nodes)), 2 * local])[:, _MONOMIALS].prod(axis=2)
    basis, sizes, _ = np.linalg.svd(values, full_matrices=False)
    moments, total = basis[:, sizes > 1e-8 * sizes[0]].T, weights.sum()
    shares, _ = nnls(moments, moments @ weights / total, maxiter=100 * len(_MONOMIALS))
    return nodes[shares > 0], total * shares[shares > 0] / shares.sum()
