"""Dunson, Wu and Wu (arXiv 1912.05680), Definition 1 and Proposition 5: the norm of an eigenvector.

Weighting each sample by the inverse of its count in an ε-ball estimates the manifold's L² norm.
"""

import math

import numpy as np

from manifolds.analysis.cases import TORUS, whole_fit
from manifolds.analysis.common import (
    FIT_KEYS,
    REPEATS,
    SAMPLES,
    Cases,
    Row,
    Settings,
    with_constant,
)
from manifolds.analysis.hypotheses import no_boundary, simple_eigenvalues
from manifolds.analysis.trials.spectral import ball_normalised
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Result, Section, Series, Sweep


def normalisation(settings: Settings, cases: Cases) -> Section:
    title, m, fit = "Normalisation", settings["samples"], whole_fit(TORUS)
    # A ball that holds μ other samples on average counts a share exp(-μ) too little volume.
    empty = math.exp(-m * math.pi * fit.t / 4 / TORUS.manifold.whole.volume)
    name, norm = f"{title}: mean squared L² norm", Series({}, "m", "norm")
    claim = Claim(name, norm, predicted=1.0, tolerance=round(0.05 + empty, 2), manifold="torus")
    statement = (
        "Scaled by counts in ε-balls, and extended to the whole surface, the eigenvectors have "
        "L² norm 1. The density on the torus varies threefold, so without the counts the constant "
        "alone would be off by 15%."
    )
    sweep = Sweep(
        "norm", norm_trial, [fit.point(TORUS, m)], settings["repeats"], same_sample=FIT_KEYS
    )
    source = "DWW Definition 1 and Proposition 5"
    return Section("normalisation", title, source, statement, sweep, claims=[claim])


def norm_trial(
    rng: np.random.Generator, manifold: Case, m: int, n: int, t: float, modes: int
) -> list[Row]:
    """The mean squared L² norm, by quadrature, of the extended eigenvectors once DWW's
    Definition 1 has scaled them."""
    space = manifold.load().whole
    points = space.sample(m, n, rng).views[:, 0]
    model = DiffusionMaps(modes - 1, bandwidth=t).fit(points)
    vectors = with_constant(model.embedding_)
    scales = ball_normalised(vectors, points, t, space.dim)[0] / vectors[0]
    nodes, volumes = space.quadrature(32)
    extended = with_constant(model.transform(space.embed(nodes))) * scales
    return [{"norm": np.mean(volumes @ extended**2)}]


RESULT = Result(
    "DWW, Proposition 5",
    "Counts in ε-balls scale an eigenvector to the L² norm 1, whatever the density.",
    parts=[normalisation],
    hypotheses=[no_boundary, simple_eigenvalues],
    manifolds=[TORUS],
    why_fixed="it needs an uneven density, and no boundary to cut the balls",
    presets={
        "smoke": {"samples": 500, "repeats": 2},
        "quick": {"samples": 2000, "repeats": 4},
        "full": {"samples": 4000, "repeats": 16},
    },
    keys={"samples": SAMPLES, "repeats": REPEATS},
)
