"""The flat torus, with one of the papers' assumptions broken by a chosen amount.

At size 0 each is the product of two unit circles, or for the boundary its twin with no ends.
"""

import numpy as np

from analysis.trials.spectral import pair_errors
from manifolds import Circle, Interval, Manifold, Product, get_manifold
from manifolds._common import Array
from manifolds.learning import DiffusionMaps
from manifolds.study._plan import Row

BANDWIDTH, VIEWS, MODES = 0.1, 4, 3
AMBIENT = 20  # coordinates that the noise fills


def violation_trial(
    rng: np.random.Generator, manifold: str, m: int, violation: str, size: float
) -> list[Row]:
    """The errors of the first modes, against the signal factor's Laplace-Beltrami spectrum."""
    space = get_manifold(manifold)
    if violation == "boundary" and size:
        space = _with_ends(size)
    sample = space.sample(m, VIEWS, rng)
    views, phi = sample.views, sample.signal
    if violation == "dependence":
        views[..., 2:] = _on_circle(rng.vonmises(phi, size, (m, VIEWS)))
    elif violation == "warp":
        views[..., 2:] *= 1 + size * np.cos(phi)[..., None]
    elif violation == "noise":
        views = np.pad(views, ((0, 0), (0, 0), (0, AMBIENT - views.shape[2])))
        views += size * np.sqrt(BANDWIDTH / AMBIENT) * rng.standard_normal(views.shape)
    model = DiffusionMaps(MODES - 1, bandwidth=BANDWIDTH, self_loops=False).fit(views)
    functions = model.eigenfunctions(1)
    functions /= functions[0, 0] * np.sqrt(space.volume)  # the shape alone, whatever the volume
    truth = space.eigenvalues(MODES + 1), space.eigenfunctions(phi, MODES)
    return [pair_errors(model.eigenvalues_, functions, *truth)]


def _with_ends(share: float) -> Manifold:
    """An interval that has this share of its length within ε of an end."""
    return Product(Interval(np.sqrt(BANDWIDTH) / share), Circle())


def _on_circle(angles: Array) -> Array:
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)
