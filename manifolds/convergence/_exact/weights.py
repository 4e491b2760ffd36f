"""The weight between two signals with unlimited views: the kernel's mean over both fibres.

The mean over the noise has a closed form, in which v = σ(x)² + σ(y)²:

    E exp(-|x - y + noise|² / t) = (1 + 2v/t)^(-D/2) · exp(-|x - y|² / (t + 2v))
"""

import math
from functools import partial

import numpy as np
from scipy.special import i0e

from manifolds._common import Array
from manifolds.convergence._exact.quadrature import Weights, gaussian
from manifolds.geometry._base import Manifold
from manifolds.geometry._noisy import Noisy, without_noise
from manifolds.geometry._product import Product
from manifolds.geometry._torus import Torus

CLOSENESS = 1.3  # even nodes √t / 1.3 apart leave an error of exp(-17)
_PAIRS = 2**22  # held at once


class MeanWeights:
    """Up to a constant factor, which cancels in the walk.

    Noise widens the kernel by its part that differs between the n views of a sample. What they
    share only moves the sample along the manifold. `other` weights than the Gaussian's are for a
    manifold with neither a fibre nor noise.
    """

    def __init__(
        self, manifold: Manifold, t: float, n_views: float, other: Weights | None = None
    ) -> None:
        self._between_points = other or partial(gaussian, t=t)
        self._space, self._t, self._n_views = _without_idle_fibre(manifold), t, n_views

    def fibre_size(self, signals: Array) -> int:
        """The number of nodes on each fibre."""
        return 1 if self._has_closed_form else len(self._fibre_rule(signals[:1])[0])

    def __call__(self, x: Array, y: Array) -> Array:
        if not self._has_closed_form:
            return self._by_quadrature(x, y)
        x, y = self._space.embed(x), self._space.embed(y)
        weights = self._between_points(x, y)
        if isinstance(self._space, Torus):  # the first coordinate is the fibre's radius
            weights *= i0e(2 * np.outer(x[:, 0], y[:, 0]) / self._t)
        return weights

    @property
    def _has_closed_form(self) -> bool:
        space = self._space
        is_bare = space.signal_dim == space.dim and not isinstance(space, Noisy)
        return is_bare or isinstance(space, Torus)

    def _fibre_rule(self, signals: Array) -> tuple[Array, Array]:
        return self._space._fibre_rule(signals, math.sqrt(self._t) / CLOSENESS)

    def _views(self, signals: Array) -> tuple[Array, Array]:
        """The clean views at the fibre's nodes, signal by signal, and their chances."""
        nuisance, chances = self._fibre_rule(signals)
        points = [np.repeat(signals, len(nuisance), axis=0), np.tile(nuisance, (len(signals), 1))]
        return without_noise(self._space).whole.embed(np.hstack(points)), chances

    def _by_quadrature(self, x: Array, y: Array) -> Array:
        (ours, our_chances), (theirs, their_chances) = self._views(x), self._views(y)
        fibre, weights = our_chances.shape[1], np.zeros((len(x), len(y)))
        blocks = min(1 + len(ours) * len(theirs) // _PAIRS, len(x))
        for block in np.array_split(np.arange(len(x)), blocks):
            first = block[0] if x is y else 0  # a symmetric matrix needs only its upper half
            rows = ours[block[0] * fibre : (block[-1] + 1) * fibre]
            pairs = self._between_views(rows, theirs, first * fibre)
            weights[block, first:] = np.einsum(
                "sf,sfzg,zg->sz",
                our_chances[block],
                pairs.reshape(len(block), fibre, -1, fibre),
                their_chances[first:],
                optimize=True,
            )
        return np.triu(weights) + np.triu(weights, 1).T if x is y else weights

    def _between_views(self, x: Array, y: Array, first: int) -> Array:
        """From x to the views y, from the `first` on."""
        space, t, centre = self._space, self._t, y.mean(axis=0)
        ours, theirs = x - centre, y[first:] - centre
        squares = np.sum(ours**2, axis=1)[:, None] + np.sum(theirs**2, axis=1) - 2 * ours @ theirs.T
        if not isinstance(space, Noisy):
            return np.exp(np.maximum(squares / -t, -150))
        variances = space._deviations(y) ** 2
        added = 2 * (space._deviations(x)[:, None] ** 2 + variances[first:])
        dimming = np.log((t + added) / (t + 4 * variances.mean()))  # a constant one cancels
        logs = squares / -(t + added * (1 - 1 / self._n_views)) - space._coordinates / 2 * dimming
        return np.exp(np.clip(logs, -150, 150))


def _without_idle_fibre(space: Manifold) -> Manifold:
    """The fibre of a product multiplies all weights alike, unless the noise depends on it."""
    clean = without_noise(space)
    if not isinstance(clean, Product):
        return space
    if not isinstance(space, Noisy):
        return clean.signal
    return space if callable(space.sigma) else Noisy(clean.signal, space.sigma, space._coordinates)
