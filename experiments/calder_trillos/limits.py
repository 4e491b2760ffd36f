"""Under an uneven density, the two graphs of Calder and García Trillos have different limits.

The k-NN graph's eigenvalues are only measured. A pair takes the larger of its two radii r, which
adds a bias of the first order in r: on a curve, 3/2 times the mean of |r′|. That is the order which
they prove, but at these sizes the next order offsets part of it.
"""

from itertools import product

import numpy as np

from manifolds import Manifold, OutOfReach
from manifolds.analysis.cases import suited
from manifolds.analysis.common import (
    REPEATS,
    SAMPLES,
    Array,
    Cases,
    Row,
    Settings,
    brief,
    significant,
)
from manifolds.analysis.compared import as_control
from manifolds.analysis.hypotheses import is_uniform, no_boundary
from manifolds.experiments.calder_trillos._graphs import (
    GRAPHS,
    STEEP_RADII,
    density_power,
    fitted,
    limit,
    lost_shares,
    neighbours,
    whole_of,
)
from manifolds.study import Case, Claim, Result, Section, Series, Sweep

STATEMENT = r"""
For a density \(f\) in \(d\) dimensions, the Laplacians of the ε-graph and of the k-NN graph tend to
\[ -\frac{1}{f} \operatorname{div}(f^2 \nabla g) \]
and
\[ -\frac{1}{f} \operatorname{div}(f^{1 - 2/d} \nabla g). \]
On a tilted circle or sphere their first eigenvalues nearly agree but for a constant, so the modes
tell them apart.
"""


def limits(settings: Settings, cases: Cases) -> Section:
    title, points, claims, m = "Limits of the graphs", [], [], settings["limit_m"]
    for case, space in suited(title, cases, _uneven).items():
        signals = space.sample(4000, rng=0).signal
        apart = _distance(*(_first_modes(space, graph, signals) for graph in GRAPHS))
        for graph, kernel in product(GRAPHS, settings["kernels"] or ["indicator"]):
            where = {"manifold": case, "graph": graph, "kernel": kernel}
            points.append(where | {"n": 1, "m": m})
            name = f"{title}: {GRAPHS[graph]}" + f", {kernel}" * (kernel != "indicator")
            own, other = (
                Claim(
                    f"{name}, modes from {words}",
                    Series(where, "m", y),
                    0.0,
                    significant(apart / 2, 2),
                )
                for words, y in (("its own limit's", "own"), ("the other graph's limit's", "other"))
            )
            claims += [own, as_control(other, "the two limits differ")]
            words, size = f"{name}, eigenvalues over its limit's", Series(where, "m", "ratio")
            if graph == "knn":
                claims.append(Claim.measurement(words, size, note=STEEP_RADII))
            else:
                # A ceiling, and no derived size: by so much r^(d+2) moves with a count of k ± √k.
                scatter = (1 + 2 / space.dim) / np.sqrt(neighbours(m, space.dim))
                claims.append(Claim(words, size, 1.0, significant(scatter, 2)))
    statement = (
        "The first d + 1 modes of each graph lie nearer to those of its own limit than half the "
        "distance between the two limits, as the root mean square sine of their angles. The "
        "ε-graph's eigenvalues are the limit's, within (1 + 2/d) / √k."
    )
    sweep = Sweep("graph-limits", limits_trial, points, settings["repeats"], ["graph", "kernel"])
    return Section("limits", title, "Their matrices; our expansion", statement, sweep, [], claims)


def limits_trial(
    rng: np.random.Generator, manifold: Case, graph: str, kernel: str, n: int, m: int
) -> Row:
    space = manifold.load().whole
    sample, d = space.sample(m, n, rng), space.dim
    model = fitted(sample.views[:, 0], graph, neighbours(m, d), d, d + 1, kernel)
    row = {
        "ratio": np.mean(
            model.eigenvalues_[1:] / limit(space, density_power(graph, d)).values[1 : d + 2]
        )
    }
    for each in GRAPHS:
        modes = _first_modes(space, each, sample.signal)
        row["own" if each == graph else "other"] = _distance(model.embedding_, modes)
    return brief(row)


def _first_modes(space: Manifold, graph: str, signals: Array) -> Array:
    return limit(space, density_power(graph, space.dim)).functions(signals)[:, 1 : space.dim + 2]


def _distance(vectors: Array, truth: Array) -> float:
    return float(np.sqrt(lost_shares(vectors, truth).mean()))


def _uneven(case: Case) -> Manifold:
    if is_uniform(space := whole_of(case)):
        raise OutOfReach("its density is even, so the two limits have the same modes")
    for graph in GRAPHS:
        last, following = limit(space, density_power(graph, space.dim)).values[space.dim + 1 :][:2]
        if following < 1.5 * last:
            raise OutOfReach("no wide gap follows the first d + 1 modes of its limits")
    return space


RESULT = Result(
    "Calder and García Trillos, the limits",
    "Under an uneven density the ε-graph and the k-NN graph each tend to a weighted Laplacian, and "
    "not to the other's.",
    latex=STATEMENT,
    parts=[limits],
    hypotheses=[no_boundary],
    takes_kernels=True,
    manifolds=["nonuniform-circle", "nonuniform-sphere"],
    presets={
        "smoke": {"limit_m": 500, "repeats": 2, "manifolds": ["nonuniform-circle"]},
        "quick": {"limit_m": 3000, "repeats": 4, "manifolds": ["nonuniform-circle"]},
        "full": {"limit_m": 12_000, "repeats": 6},
    },
    keys={"limit_m": SAMPLES, "repeats": REPEATS},
)
