"""The limits of the two estimators that are not the papers', for a density f in d dimensions.

They are `BistochasticMaps` (Landa, Coifman and Kluger) and `AdaptiveDiffusionMaps` (Calder and
García Trillos, arXiv 1910.13476).
"""

import numpy as np
from scipy.linalg import subspace_angles

from manifolds import Circle, Manifold, Noisy
from manifolds.analysis.common import (
    REPEATS,
    SIZES,
    Array,
    Cases,
    Row,
    Settings,
    brief,
    significant,
    with_constant,
)
from manifolds.analysis.compared import as_control
from manifolds.learning import AdaptiveDiffusionMaps, BistochasticMaps, DiffusionMaps
from manifolds.study import Claim, Curve, Panel, Result, Section, Series, Sweep

STATEMENT = r"""
For a density \(f\) in \(d\) dimensions, Sinkhorn's scaling tends to the operator of \(α = 1/2\),
and under uneven noise too. The walk on nearest neighbours tends to
\[ -\frac{1}{f} \operatorname{div}(f^{1 - 2/d} \nabla g). \]
On a curve that is \(-g''\) in the coordinate \(F\), the share of the mass up to a point.
"""
MANIFOLD, TILT, BANDWIDTH, NEIGHBOURS = "nonuniform-circle", 0.8, 0.15, 0.05
RING = Circle(tilt=TILT)
NOISES: dict[str, Manifold] = {
    "no noise": RING,
    "uneven noise": Noisy(RING, lambda x: 0.025 + 0.01 * x[:, 1], ambient=200),
    "slight noise": Noisy(RING, 0.01, ambient=20),
}
# The estimator, its data, and why it must fail if it is a control.
_METHODS = (
    ("bistochastic", "no noise", ""),
    ("bistochastic", "uneven noise", ""),
    ("adaptive", "no noise", ""),
    ("adaptive", "slight noise", ""),
    ("α = 1", "uneven noise", "the papers' normalisation must not cancel this noise"),
)


def limits(settings: Settings, cases: Cases) -> Section:
    title, largest, points, panels, claims = "Which limit", max(settings["m"]), [], [], []
    for method, noise, why_wrong in _METHODS:
        where, name = {"manifold": MANIFOLD, "method": method, "noise": noise}, f"{method}, {noise}"
        points += [where | {"m": m} for m in settings["m"]]
        own, beltrami = (Series(where | {"m": largest}, "m", x) for x in ("own", "beltrami"))
        ceiling = _ceiling("bistochastic" if why_wrong else method)
        claim = Claim(f"{title}: {name}, distance from its limit", own, 0.0, ceiling)
        if why_wrong:
            claims.append(as_control(claim, why_wrong))
            continue
        other = Claim(f"{title}: {name}, distance from Laplace-Beltrami", beltrami, 0.0, ceiling)
        claims += [claim, as_control(other, "the density must stay in these modes")]
        labels = {"own": "from its limit", "beltrami": "from Laplace-Beltrami"}
        curves = [Curve(label, Series(where, "m", y), fit=False) for y, label in labels.items()]
        panels.append(Panel(name, MANIFOLD, "samples m", "distance of the first modes", curves))
    statement = (
        f"On the unit circle with a density ∝ 1 + {TILT} cos φ. The distance is the sine of the "
        "largest angle between two spans of the constant and the first two modes. It must be under "
        "half of that between the estimator's limit and Laplace-Beltrami. The bandwidth is "
        f"{BANDWIDTH}, and the adaptive estimator has {NEIGHBOURS:.0%} of the samples as "
        "neighbours. The uneven noise has σ = 0.025 + 0.01 sin φ in 200 coordinates, and the "
        "slight noise σ = 0.01 in 20, which is well within a neighbourhood."
    )
    sweep = Sweep("limits", distance_trial, points, settings["repeats"], ["method", "noise"])
    source = "Landa, Coifman and Kluger; Calder and García Trillos"
    return Section("limits", title, source, statement, sweep, panels, claims)


def distance_trial(rng: np.random.Generator, manifold: str, method: str, noise: str, m: int) -> Row:
    models: dict[str, DiffusionMaps | AdaptiveDiffusionMaps] = {
        "bistochastic": BistochasticMaps(2, BANDWIDTH),
        "adaptive": AdaptiveDiffusionMaps(2, round(NEIGHBOURS * m)),
        "α = 1": DiffusionMaps(2, bandwidth=BANDWIDTH, self_loops=False),
    }
    sample = NOISES[noise].sample(m, rng=rng)
    found = with_constant(models[method].fit_transform(sample.views))
    limits = {"own": _modes(method, sample.signal), "beltrami": _modes("α = 1", sample.signal)}
    return brief({name: _distance(found, modes) for name, modes in limits.items()})


def _modes(method: str, angles: Array) -> Array:
    if method == "adaptive":
        return Circle().eigenfunctions(angles + TILT * np.sin(angles), 3)
    return RING.eigenfunctions(angles, 3, alpha=0.5 if method == "bistochastic" else 1.0)


def _ceiling(method: str) -> float:
    angles, volumes = RING.quadrature(128)
    root = np.sqrt(volumes * RING.density(angles))[:, None]
    return significant(_distance(*(root * _modes(x, angles) for x in (method, "α = 1"))) / 2, 2)


def _distance(first: Array, second: Array) -> float:
    return float(np.sin(subspace_angles(first, second).max()))


RESULT = Result(
    "Other Laplacians",
    "Sinkhorn's scaling tends to the operator of α = ½, under uneven noise too, and the neighbour "
    "graph to the Laplacian of the metric in which the density is even.",
    latex=STATEMENT,
    parts=[limits],
    proves_rate=False,
    manifolds=[MANIFOLD],
    why_fixed="both limits are known on it",
    presets={
        "smoke": {"m": (100, 200, 400), "repeats": 2},
        "quick": {"m": (250, 500, 1500), "repeats": 4},
        "full": {"m": (500, 1000, 2000, 4000), "repeats": 8},
    },
    keys={"m": SIZES, "repeats": REPEATS},
)
