"""Wang's Figures 1 to 4, and what each set of coordinates tells of φ and of ψ.

With `dots` a trial gives the rows of the picture, and without it the numbers behind it.
"""

import numpy as np
from scipy.spatial import KDTree

from manifolds import Manifold, Sample
from manifolds.analysis.common import Array, Row, brief
from manifolds.analysis.theory import printed
from manifolds.analysis.trials.tables import fitted, printed_weights
from manifolds.study import Case

SAMPLES, NEIGHBOURS = 400, 60  # the paper's m; the views in a neighbourhood of Figure 3
_PROBES, _VOTERS = 2000, 3
_RADII_RATIO = 10 / 5  # of the torus
_ELEVATION = np.radians(40)
_QUERY = np.array([[0.9, -0.8]])  # (φ, ψ) of a point that faces the reader


def fibre_trial(rng: np.random.Generator, manifold: Case, dots: bool) -> list[Row]:
    """The surface, one circle of each factor and the point where they cross."""
    space = manifold.load()
    probes = space.sample(_PROBES, 2, rng)
    if not dots:
        return [_shares(space, probes, probes.views[:, 0]) | _moved(*probes.views.swapaxes(0, 1))]
    turn = np.linspace(0, 2 * np.pi, 240)[:, None]
    layers = {"surface": probes.views[:, 0], "point": space.whole.embed(_QUERY)}
    layers |= {
        x: space.whole.embed(_QUERY + turn * step) for x, step in (("φ", (1, 0)), ("ψ", (0, 1)))
    }
    return _seen(layers)


def embedding_trial(
    rng: np.random.Generator, manifold: Case, representation: str, t: float, dots: bool
) -> list[Row]:
    """The shares are those of the picture's dots. The views of a sample share their coordinates
    by construction, so invariance is measured on new points, each placed by one view."""
    space = manifold.load()
    sample = space.sample(SAMPLES, printed.VIEWS, rng)
    model = fitted(representation, sample.views, t)
    if dots:
        coordinates = model.embedding_ * printed_weights(model)
        columns = np.column_stack([coordinates, sample.signal, sample.nuisance[:, 0]])
        return [brief(dict(zip(("x", "y", "phi", "psi"), dot, strict=True))) for dot in columns]
    probes = space.sample(_PROBES, 2, rng)
    first, second = map(model.transform, probes.views.swapaxes(0, 1))
    trace = {"psi_new": _shares(space, probes, first)["psi"]}
    return [_shares(space, sample, model.embedding_) | _moved(first, second) | trace]


def neighbourhood_trial(rng: np.random.Generator, manifold: Case, dots: bool) -> list[Row]:
    """The nearest views to a point of the torus: how far they stray in φ, and how they agree
    in ψ. Without `dots` these are means over many points."""
    space = manifold.load()
    sample = space.sample(SAMPLES, printed.VIEWS, rng)
    model = fitted("Θ₁", sample.views, printed.BANDWIDTH)
    views = sample.views.reshape(-1, 3)
    angles = np.column_stack([np.repeat(sample.signal, printed.VIEWS), sample.nuisance.ravel()])
    points = {"X": views, "Θ": np.repeat(model.embedding_, printed.VIEWS, axis=0)}
    found = {name: KDTree(each).query(each, NEIGHBOURS)[1] for name, each in points.items()}
    if dots:
        centre = KDTree(views).query(space.whole.embed(_QUERY))[1]
        layers = {name: views[each[centre[0]]] for name, each in found.items()}
        return _seen({"surface": views, "point": views[centre], **layers})
    rows = []
    for name, each in found.items():
        phi, psi = np.angle(np.exp(1j * (angles[each] - angles[:, None]))).T
        rows.append(
            {"representation": name, "phi": np.sqrt(np.mean(phi**2)), "psi": np.cos(psi).mean()}
        )
    return rows


def predicted_spreads() -> dict[str, float]:
    """The root mean square of Δφ. On Θ the neighbours fill an arc, and on X a disc."""
    share = NEIGHBOURS / (SAMPLES * printed.VIEWS)
    return {
        "X": float(np.sqrt(np.pi * share * _RADII_RATIO)),
        "Θ": float(np.pi * share / np.sqrt(3)),
    }


def explained_share(coordinates: Array, target: Array) -> float:
    """Var E[target | coordinates] / Var target: 1 if they determine it, 0 if they tell nothing.

    Given the coordinates, a point's target and its near neighbours' are independent copies, so
    their covariance estimates the numerator.
    """
    centred = target - target.mean(axis=0)
    neighbours = KDTree(coordinates).query(coordinates, _VOTERS + 1)[1][:, 1:]
    return float(np.sum(centred * centred[neighbours].mean(axis=1)) / np.sum(centred**2))


def _shares(space: Manifold, probes: Sample, coordinates: Array) -> Row:
    targets = {"phi": probes.signal, "psi": probes.nuisance[:, 0]}
    if not space.has_boundary:  # both are angles
        targets = {name: np.hstack([np.cos(x), np.sin(x)]) for name, x in targets.items()}
    return {name: explained_share(coordinates, target) for name, target in targets.items()}


def _moved(first: Array, second: Array) -> Row:
    """The share of the coordinates' variance that comes from ψ, given two views of each point."""
    return {"moved": np.mean((first - second) ** 2) / (2 * first.var(axis=0).mean())}


def _seen(layers: dict[str, Array]) -> list[Row]:
    """Points of R³, as seen from the front and above."""
    return [
        {"layer": name, "x": x, "y": y * np.sin(_ELEVATION) + z * np.cos(_ELEVATION)}
        for name, points in layers.items()
        for x, y, z in points
    ]
