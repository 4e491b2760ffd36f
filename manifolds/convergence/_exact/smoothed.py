"""A kernel that is not the Gaussian, in a form that a quadrature rule can integrate.

No affordable nodes resolve a kink or a jump. But on a closed, smooth manifold, what the kernel does
to a smooth function is a series in t whose terms hold only its even moments. So a Gaussian times a
polynomial stands in for it, with the same moments up to the eighth. The bias is then right to the
order t³, and on S² it is exact for the first four levels.
"""

import math

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import gamma

from manifolds._common import Array, OutOfReach
from manifolds._kernels import Kernel
from manifolds.convergence._exact.quadrature import resolving_rule
from manifolds.geometry._base import Manifold
from manifolds.geometry._noisy import Noisy

_ORDER = 4  # of the polynomial, in the squared distance
_AGREE = 1e-3  # the most by which one order less may move a step's mean square


class Smoothed:
    """Called with two sets of embedded points, it gives their weights. Some are negative."""

    def __init__(self, kernel: Kernel, space: Manifold, t: float, order: int = _ORDER) -> None:
        for is_so, what in (
            (space.signal_dim < space.dim, "the mean over a fibre; give the manifold's `whole`"),
            (isinstance(space, Noisy), "the mean over noise"),
            (space.has_boundary or not space.is_smooth, "its integrals at a boundary or a crease"),
        ):
            if is_so:
                raise needs_gaussian(kernel, what)
        self._kernel, self._space, self._t, d = kernel, space, t, space.dim
        try:
            moments = np.array([kernel.moment(d, 2 * j) for j in range(_ORDER + 1)])
        except ValueError as error:
            raise OutOfReach(f"the exact operator needs eight moments, and {error}") from error
        # The Gaussian is as wide as the last moments ask, so the polynomial need not stretch it.
        self._width = s = moments[-1] / moments[-2] / (d / 2 + _ORDER - 1)
        j = np.arange(order + 1)
        of_powers = (math.pi * s) ** (d / 2) * gamma(d / 2 + j + j[:, None]) / gamma(d / 2)
        self._coefficients = np.linalg.solve(of_powers, moments[j] / s**j)[::-1]

    def __call__(self, x: Array, y: Array) -> Array:
        squares = np.minimum(cdist(x, y, "sqeuclidean") / (self._width * self._t), 80)
        return np.polyval(self._coefficients, squares) * np.exp(-squares)

    def rule(self, most: int, change: float) -> tuple[Array, Array]:
        """Nodes and their masses. It refuses a kernel so wide that the series does not settle."""
        space, kernel = self._space, self._kernel
        nodes, mass = resolving_rule(
            space, self._t, most, change=change, weights=self, width=self._width
        )
        probes, points = space.embed(space.sample(32, rng=0).signal), space.embed(nodes)
        squares, found = cdist(probes, points, "sqeuclidean"), []
        for each in (self, Smoothed(kernel, space, self._t, _ORDER - 1)):
            weights = each(probes, points)
            found.append((weights * squares) @ mass / (weights @ mass))
        if np.abs(found[0] / found[1] - 1).max() > _AGREE:
            raise OutOfReach(
                f"at t = {self._t:g} the kernel {kernel.name} is too wide for the bends of "
                f"{space}, so its moments do not settle the exact operator; use a narrower "
                "bandwidth"
            )
        return nodes, mass


def needs_gaussian(kernel: Kernel, what: str) -> OutOfReach:
    return OutOfReach(f"the kernel {kernel.name} is not the Gaussian, on which rests {what}")
