"""Each point's tangent plane, and its neighbours laid out flat on it."""

from typing import NamedTuple

import numpy as np

from manifolds._common import Array
from manifolds.learning._constants import FALL
from manifolds.learning._corrected.survey import principal_axes
from manifolds.learning._kernel.nearest import TIED

_NOISE_TAIL = 40  # times the median squared height of noise, which makes four standard deviations
_SLAB = 1 / 3  # of a list's radius: the height at its rim on a sphere that holds nine lists


class Planes(NamedTuple):
    """For each point, the `axes` (·, D, d) of its neighbours' plane, and the `lifts` (·, D) that
    would take it there. `roughness` is the median squared height of the nearest neighbours above a
    parallel plane through the point, which comes of noise or of curvature. The neighbour in the
    place `beside` is the nearest along the plane."""

    axes: Array
    lifts: Array
    roughness: Array
    beside: np.ndarray


def planes_through(offsets: Array, dimension: int) -> Planes:
    """From the `offsets` (·, k, D) to the nearest points, in the order of their distances."""
    squares, inner = _squares(offsets), offsets.shape[1] // 3
    beyond, on_sheet = squares - squares[:, :1], is_listed(squares)  # noise adds to all squares
    # The first plane rests on the nearest few, of which another fold seldom holds one.
    for reach in (beyond[:, inner, None], beyond[:, -1:]):
        weights = on_sheet * np.exp(-FALL * beyond / np.maximum(reach, TIED * squares[:, -1:]))
        centre = (weights[:, None] @ offsets) / (1 + weights.sum(axis=1))[:, None, None]
        spread = (offsets - centre) * np.sqrt(weights)[..., None]
        axes = principal_axes(np.concatenate([spread, centre], axis=1), dimension)[1]
        flat = _squares(offsets @ axes)
        roughness = np.median(np.maximum(squares - flat, 0)[:, :inner], axis=1)
        on_sheet = is_listed(squares) & ~_is_steep(
            squares, flat, squares[:, -1:], roughness[:, None]
        )
    lifts = centre - (centre @ axes) @ axes.transpose(0, 2, 1)
    return Planes(axes, lifts[:, 0], roughness, flat.argmin(axis=1))


def is_listed(squares: Array) -> np.ndarray:
    """Of ascending squared distances, all but those that tie for the last place. Which of these a
    search finds depends on the order of the rows."""
    return squares < squares[:, -1:] * (1 - 2 * TIED)


def laid_flat(offsets: Array, axes: Array, theirs: Array, radii: Array, roughness: float) -> Array:
    """The places (·, k, d) on the planes `axes`, at their distances along the manifold.

    A step is read on the neighbour's plane too, `theirs` (·, k, D, d), so that two points agree on
    it even under noise. If it is steep on either, it crosses a fold. That neighbour gets the place
    0, as does a point itself. `radii` (·, k) are those of the wider list of the two.
    """
    squares, own = _squares(offsets), offsets @ axes
    other = np.einsum("pkD,pkDd->pkd", offsets, theirs)
    flats = _squares(own), _squares(other)
    on_sheet = (squares > 0) & ~_is_steep(squares, np.minimum(*flats), radii**2, roughness)
    directions = own + np.einsum("pkd,pkDd->pkD", other, theirs) @ axes
    lengths = _arcs(squares, (flats[0] + flats[1]) / 2, on_sheet)
    return (
        directions
        * np.sqrt(on_sheet * lengths / np.maximum(_squares(directions), 1e-300))[..., None]
    )


def _arcs(squares: Array, flat: Array, on_sheet: np.ndarray) -> Array:
    """Squared. On a circle, arc² = flat + 4/3 height², to leading order.

    Noise has a height at any distance, and a bend one that grows as flat². So a height counts only
    as far as the list shows that growth. Across a cylinder it is under three times the mean, and as
    much again is left for the tilt of the plane.
    """
    heights, unit = squares - flat, squares.max(axis=1, keepdims=True)
    powers, counts = (flat / unit) ** 2, np.maximum(on_sheet.sum(axis=1, keepdims=True), 1)
    centred = on_sheet * (powers - np.sum(on_sheet * powers, axis=1, keepdims=True) / counts)
    growth = np.sum(centred * heights, axis=1) / np.maximum(_squares(centred), 1e-300)
    return flat + 4 / 3 * np.maximum(np.minimum(heights, 6 * growth[:, None] * powers), 0)


def _is_steep(squares: Array, flat: Array, reach: Array, roughness: Array | float) -> np.ndarray:
    """Whether steps leave a plane by more than noise explains: at over 45°, which a crease does not
    need, or far beside the squared `reach` of a list."""
    return squares - flat - _NOISE_TAIL * roughness > np.minimum(flat, _SLAB**2 * reach)


def _squares(vectors: Array) -> Array:
    return np.einsum("...d,...d->...", vectors, vectors)
