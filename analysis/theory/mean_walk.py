"""The walk at a finite bandwidth with unlimited samples, on any fibre and under any noise.

With unlimited views, the weight between two signals is the kernel's mean over both fibres, by
quadrature, and over the noise, in closed form:

    E exp(-|x - y + noise|² / t) = (1 + 2v/t)^(-D/2) · exp(-|x - y|² / (t + 2v)),

where v = σ(x)² + σ(y)². `docs/mathematics.md` says what n views change. It shares no code with the
estimators, nor with the references' solvers.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh

from analysis.common import Array
from manifolds import Manifold, Noisy, Product
from manifolds.convergence._exact.quadrature import TooManyNodes
from manifolds.geometry._noisy import without_noise
from manifolds.geometry._parametric import fibred

MAX_SIGNALS, MAX_VIEWS = 4000, 20_000  # of the quadrature
_PAIRS = 2**22  # held at once


class Nodes(NamedTuple):
    """A rule that resolves the kernel: `signals` with their `mass`, and a row of `chances` over
    the values of the `nuisance` for each."""

    signals: Array
    mass: Array
    nuisance: Array
    chances: Array

    @classmethod
    def of(cls, space: Manifold, t: float, most: int = MAX_VIEWS) -> "Nodes":
        """Nodes √t / 1.3 apart leave an error of exp(-17). Only a shape with a nuisance of its own
        promises an even spacing, so another signal gets more."""
        closeness = 1.3 if fibred(without_noise(space)) else 2.2
        order = int(closeness * space.volume ** (1 / space.signal_dim) / math.sqrt(t)) + 6
        if order**space.signal_dim > 4 * MAX_SIGNALS:
            raise TooManyNodes(t, MAX_SIGNALS)
        signals, volumes = space.quadrature(order)
        if len(signals) > MAX_SIGNALS:
            raise TooManyNodes(t, MAX_SIGNALS)
        if len(signals) * len(space._fibre_rule(signals[:1], math.sqrt(t) / 1.3)[0]) > most:
            raise TooManyNodes(t, most)
        mass = volumes * space.density(signals)
        return cls(signals, mass / mass.sum(), *space._fibre_rule(signals, math.sqrt(t) / 1.3))


class MeanWalk:
    """Its lowest `count` eigenpairs, in the estimators' conventions.

    Noise widens the kernel by its part that differs between the n views of a sample. What they
    share only moves the sample along the manifold.
    """

    def __init__(
        self, space: Manifold, t: float, count: int, alpha: float = 1.0, n: float = math.inf
    ) -> None:
        space = without_idle_fibre(space)
        self.nodes = nodes = Nodes.of(space, t)
        kernel = _mean_kernel(space, nodes, t, n)
        q = kernel @ nodes.mass
        reach = nodes.mass / q**alpha
        rate = kernel @ reach
        self.stationary = reach * rate / (reach @ rate)
        half, size = np.sqrt(reach / rate), len(q)
        values, vectors = eigh(
            half[:, None] * kernel * half, subset_by_index=(size - count, size - 1)
        )
        self.eigenvalues = np.concatenate([[0.0], 4 * (1 - values[-2::-1]) / t])
        self.vectors = vectors[:, ::-1] / np.sqrt(self.stationary)[:, None]
        self.reached = 1 / float(self.stationary @ (kernel.diagonal() / q))
        """The share of all samples that lie within a sample's reach, as a harmonic mean."""


def without_idle_fibre(space: Manifold) -> Manifold:
    """The fibre of a product multiplies all weights alike, unless the noise depends on it."""
    clean = without_noise(space)
    if not isinstance(clean, Product):
        return space
    if not isinstance(space, Noisy):
        return clean.signal
    if callable(space.sigma):
        return space
    return Noisy(clean.signal, space.sigma, space._coordinates)


def noise_of(space: Manifold) -> tuple[Array, int]:
    """The variance of a coordinate at some views, and the number of coordinates."""
    if not isinstance(space, Noisy):
        return np.zeros(1), 0
    return space._deviations(space.manifold.sample(500, rng=0).views[:, 0]) ** 2, space._coordinates


def _mean_kernel(space: Manifold, nodes: Nodes, t: float, n: float) -> Array:
    signals, fibre = nodes.chances.shape
    points = [np.repeat(nodes.signals, fibre, axis=0), np.tile(nodes.nuisance, (signals, 1))]
    views = without_noise(space).whole.embed(np.hstack(points))
    variances = space._deviations(views) ** 2 if isinstance(space, Noisy) else None
    views = views - views.mean(axis=0)
    lengths, kernel = np.sum(views**2, axis=1), np.zeros((signals, signals))
    for block in np.array_split(np.arange(signals), min(1 + len(views) ** 2 // _PAIRS, signals)):
        # The kernel is symmetric, so each block of signals meets only itself and those after it.
        rows, later = (
            slice(block[0] * fibre, (block[-1] + 1) * fibre),
            slice(block[0] * fibre, None),
        )
        squares = lengths[rows, None] + lengths[later] - 2 * views[rows] @ views[later].T
        if variances is None:
            logs = squares / -t
        else:
            assert isinstance(space, Noisy)
            added = 2 * (variances[rows, None] + variances[later])
            dimming = np.log((t + added) / (t + 4 * variances.mean()))  # a constant one cancels
            logs = squares / -(t + added * (1 - 1 / n)) - space._coordinates / 2 * dimming
        weights = np.exp(np.clip(logs, -150, 150)).reshape(len(block), fibre, -1, fibre)
        kernel[block, block[0] :] = np.einsum(
            "sf,sfzg,zg->sz",
            nodes.chances[block],
            weights,
            nodes.chances[block[0] :],
            optimize=True,
        )
    return np.triu(kernel) + np.triu(kernel, 1).T
