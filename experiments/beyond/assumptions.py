"""The flat torus, with one of the papers' assumptions broken by a chosen amount.

Wang's section 6 (arXiv 2211.00460) leaves these cases open. At size 0 each is the product of two
unit circles, or for the boundary its twin with no ends.
"""

import numpy as np

from analysis.common import ERROR_NAMES, Array, Names, Row, Settings
from analysis.trials.spectral import pair_errors
from manifolds import Circle, Interval, Manifold, Product, get_manifold
from manifolds.learning import DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

BANDWIDTH, VIEWS, MODES = 0.1, 4, 3
AMBIENT = 20  # coordinates that the noise fills
# The title, the meaning of a size, and the sizes.
VIOLATIONS = {
    "boundary": (
        "A boundary",
        "share of the length within ε of an end",
        (0.0, 0.025, 0.05, 0.1, 0.2),
    ),
    "dependence": ("ψ depends on φ", "concentration κ of ψ about φ", (0.0, 0.5, 1.0, 2.0, 4.0)),
    "warp": ("Not a product", "δ in the fibre's radius 1 + δ cos φ", (0.0, 0.2, 0.4, 0.6, 0.8)),
    "noise": ("Noise off the manifold", "length of the noise over √t", (0.0, 0.5, 1.0, 2.0, 3.0)),
}


def violations(settings: Settings, manifolds: Names) -> Section:
    (manifold,), title = manifolds, "Broken assumptions"
    points, panels = [], []
    claims: list[Claim] = []
    for violation, (name, meaning, sizes) in VIOLATIONS.items():
        where = {"manifold": manifold, "violation": violation}
        points += [where | {"m": settings["samples"], "size": size} for size in sizes]
        curves = [
            Curve(ERROR_NAMES[x], Series(where, "size", x), fit=False) for x in ("values", "l2")
        ]
        panels.append(Panel(name, manifold, meaning, "relative error", curves, "log-y"))
        claims += [  # with a size of 0 all four are the flat torus, which is measured once
            Claim.measurement(
                f"{title}: {violation} of size {size:g}, {ERROR_NAMES[error]}",
                Series(where | {"size": size}, "size", error),
            )
            for size in ((sizes[0], sizes[-1]) if not claims else sizes[-1:])
            for error in ("values", "l2")
        ]
    statement = (
        "The papers predict nothing here, so there is no verdict. Each panel starts from the flat "
        f"torus, with m = {settings['samples']}, n = {VIEWS}, t = {BANDWIDTH} and α = 1, and shows "
        "the error of the first two modes against the signal factor's Laplacian. For the boundary "
        "the signal is an interval, and the truth is Neumann's. For the dependence ψ has a von "
        f"Mises law about φ. The noise is Gaussian in {AMBIENT} coordinates, drawn anew for each "
        "view. The diagonal of W is dropped, as noise would let it swamp the other weights."
    )
    sweep = Sweep(
        "violations",
        violation_trial,
        points,
        settings["repeats"],
        same_sample=["violation", "size"],
    )
    return Section("violations", title, "Wang section 6", statement, sweep, panels, claims)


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


RESULT = Result(
    "Broken assumptions",
    "How the error grows with a boundary, a nuisance that depends on the signal, a warp or noise.",
    parts=[violations],
)
