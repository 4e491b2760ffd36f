"""The bias of order √t that a boundary causes, and its removal.

Near a boundary the walk's stationary law has too much mass, as if the manifold went on for a few
tenths of √t. By Hadamard's formula that moves the operator, between modes u and v, in proportion
to ∮ (∇u · ∇v - λ u v). The boundary is found where the kernel at 2t leaks out of the sample, and
the proportion by taking the same steps on an interval, whose spectrum is known.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from manifolds._common import Array
from manifolds.learning._kernel.dense import DenseGaussian
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._quadrature import even_out
from manifolds.learning._solvers.subspace import carried_over
from manifolds.learning._solvers.symmetric import SymmetricForm
from manifolds.learning._views import Views

# A smaller leak may come of curvature or of noise. It is empirical: a quarter of the leak at an
# edge, and from 0.03 to 0.07 the errors on squares and Swiss rolls hardly change.
_CURVATURE = 0.05
# The modes reach t μ / 4 = 0.13. The length keeps the second order in √t small.
_LENGTH, _NODES, _MODES = 60.0, 240, 14  # of the model interval, at t = 1


class _Proportions(NamedTuple):
    """What a unit of the layer adds to the stationary law and to the extrapolated volume, and what
    it and its differences add to the extrapolated operator. Those make up for the layer's
    thickness, across which a fast mode changes."""

    mass: float
    volume: float
    operator: Array


@dataclass(frozen=True)
class Boundary:
    """`layer` is how much of each sample's kernel leaks out, and 0 inside."""

    layer: Array
    walk_stationary: Array
    proportions: _Proportions

    @classmethod
    def of(cls, walk: Walk, wide: Walk, normalisation: Normalisation, is_even: bool) -> "Boundary":
        """For the walks at t and at 2t, which may have been made even."""
        proportions = _on_an_interval(normalisation, is_even)
        return cls(_layer(walk, wide, is_even), walk.stationary, proportions)

    @property
    def stationary(self) -> Array:
        """The walk's, less its excess at the boundary."""
        masses = _trimmed(self.walk_stationary, self.layer, self.proportions.mass)
        return masses / masses.sum()

    @property
    def volume_excess(self) -> float:
        """The factor by which the boundary raises the extrapolated volume."""
        return 1 + self.proportions.volume * float(self.walk_stationary @ self.layer)

    def shift(self, wide: Walk, modes: Array, stepped: Array) -> Array:
        """What it adds to the extrapolated I - P at 2t, between orthonormal `modes` of that walk,
        of which `stepped` are the images under P."""
        forms = _forms(self.layer, self.proportions.mass, wide, modes, stepped)
        return np.tensordot(self.proportions.operator, forms, 1)


def _layer(walk: Walk, wide: Walk, is_even: bool) -> Array:
    """A rule of quadrature from t integrates the kernel at 2t almost exactly. If it is not even, a
    step of the walk smooths the result, and removes any factor that is a sample's own."""
    if is_even:
        inside = wide.weights @ walk.balance
    else:
        rule = walk.mass / walk.density(walk.loops)
        inside = wide.step((wide.weights @ rule)[:, None])[:, 0]
    usual = np.quantile(inside, 0.5, weights=walk.stationary, method="inverted_cdf")
    return np.clip(1 - inside / usual - _CURVATURE, 0, 0.5)


def _trimmed(stationary: Array, layer: Array, mass: float) -> Array:
    return stationary * np.exp(-mass * layer)


def _forms(layer: Array, mass: float, wide: Walk, modes: Array, stepped: Array) -> Array:
    """Hadamard's, (3, N, N), with the layer and its second and fourth differences as measures."""
    measures = [layer[:, None] / _trimmed(wide.stationary, layer, mass).sum()]
    for _ in range(3):
        measures.append(wide.step(measures[-1]) - measures[-1])
    speeds, forms = wide.inner(modes, modes - stepped), []
    for measure, difference in pairwise(measures):
        energy = wide.inner(modes * (measure + difference / 2) - stepped * measure, modes)
        form = energy - wide.inner(modes * measure, modes) @ speeds
        forms.append((form + form.T) / 2)
    return np.array(forms)


@cache
def _on_an_interval(normalisation: Normalisation, is_even: bool) -> _Proportions:
    nodes = Views.single((np.arange(_NODES)[:, None] + 0.5) * _LENGTH / _NODES)
    walk, wide = (Walk(DenseGaussian(nodes, t).weights(), normalisation, True) for t in (1, 2))
    if is_even:
        for each in (walk, wide):
            even_out(each, share=1.0)
    layer, level = _layer(walk, wide, is_even), walk.stationary[_NODES // 2] * _NODES
    mass = brentq(lambda each: _trimmed(walk.stationary, layer, each).sum() - level, -30, 30)

    volumes = [np.sqrt(np.pi * t) / (each.to_others + 1) for t, each in ((1, walk), (2, wide))]
    volume = (np.sum(2 * volumes[0] - volumes[1]) / _LENGTH - 1) / (walk.stationary @ layer)

    values, vectors = SymmetricForm.of(walk).directly(walk.weights.matrix, _MODES + 3)
    sizes, modes, stepped, _ = carried_over(vectors, wide)
    found = (4 * np.log(values)) ** 2 / (-2 * np.log(sizes[::-1]))
    errors = np.log(found[:_MODES] / (np.pi * np.arange(1, _MODES + 1) / _LENGTH) ** 2)
    shifts = _forms(layer, mass, wide, modes, stepped).diagonal(axis1=1, axis2=2) / (1 - sizes)
    return _Proportions(mass, volume, np.linalg.lstsq(shifts.T[::-1][:_MODES], errors)[0])
