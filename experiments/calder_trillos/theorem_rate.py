"""Calder and García Trillos (arXiv 1910.13476): the rate of the unnormalised graph Laplacians."""

from itertools import product

import numpy as np

from manifolds.analysis.bounds import exponent_claims
from manifolds.analysis.cases import best_modes, suited
from manifolds.analysis.common import (
    ERROR_NAMES,
    GAP,
    REPEATS,
    Cases,
    Row,
    Settings,
    brief,
    with_constant,
    with_gap,
)
from manifolds.analysis.hypotheses import is_uniform, no_boundary
from manifolds.convergence import eigenspace_error
from manifolds.experiments.calder_trillos._graphs import (
    GRAPHS,
    STEEP_RADII,
    density_power,
    fitted,
    limit,
    neighbours,
    whole_of,
)
from manifolds.study import Case, Claim, Curve, Key, Panel, Result, Section, Series, Sweep

STATEMENT = r"""
Take \(m\) samples of a closed manifold of dimension \(d\). The ε-graph joins those within \(ε\) of
each other, and the k-NN graph joins each to its \(k\) nearest. For the best \(ε\) or \(k\), the
eigenvalues and the eigenvectors of either graph's unnormalised Laplacian converge, up to
logarithms, like
\[ m^{-1/(d+4)}. \]
The authors' script takes that choice to be \(k = m^{4/(d+4)}\), so that \(ε \propto m^{-1/(d+4)}\).
"""
ERROR_POWER = 1.0  # of ε, for both


def exponent(d: int) -> float:
    return ERROR_POWER / (d + 4)


def rate(settings: Settings, cases: Cases) -> Section:
    title, points, claims, panels = "Rate of the graphs", [], [], []
    kernels = settings["kernels"] or ["indicator"]
    for case, space in suited(title, cases, whole_of).items():
        curves: dict[str, list[Curve]] = {"values": [], "l2": []}
        for graph, kernel in product(GRAPHS, kernels):
            where = {"manifold": case, "graph": graph, "kernel": kernel}
            points += [where | {"n": 1, "m": m} for m in settings["graph_m"]]
            label = GRAPHS[graph] + f", {kernel}" * (kernels != ["indicator"])
            printed = -exponent(space.dim)
            for error in curves:
                series = Series(where, "m", error)
                name = f"{title}: {label}, {ERROR_NAMES[error]}"
                if (graph, error) == ("knn", "values") and not is_uniform(space):
                    claims.append(Claim.measurement(name, series, kind="sharp", note=STEEP_RADII))
                else:
                    claims += exponent_claims(name, series, printed, None)
                curves[error].append(Curve(label, series, references={"printed": printed}))
        for error, own in curves.items():
            panels.append(
                Panel(f"{case}, {ERROR_NAMES[error]}", case, "samples m", "relative error", own)
            )
    statement = (
        "With k = m^(4/(d+4)) neighbours, or an ε that gives no point more, the lowest eigenvalues "
        "and eigenvectors of each graph approach those of its limit at least like m^(−1/(d+4)). "
        "The samples are real, since no nodes resolve a kernel that ends. At these sizes several "
        "terms of the error are alike in size, so no true exponent is claimed."
    )
    sweep = Sweep("graph-rate", rate_trial, points, settings["repeats"], ["graph", "kernel"])
    return Section(
        "rate", title, "Calder and García Trillos, abstract", statement, sweep, panels, claims
    )


def rate_trial(
    rng: np.random.Generator, manifold: Case, graph: str, kernel: str, n: int, m: int
) -> Row:
    """The mean relative error of the eigenvalues up to a gap, and their eigenspaces' in L²."""
    space = manifold.load().whole
    sample, truth, d = (
        space.sample(m, n, rng),
        limit(space, density_power(graph, space.dim)),
        space.dim,
    )
    modes = best_modes(truth.values[:24]) or d + 2
    model = fitted(sample.views[:, 0], graph, neighbours(m, d), d, modes - 1, kernel)
    ends = with_constant(model.embedding_), truth.functions(sample.signal)[:, :modes]
    return brief(
        {
            "values": np.abs(model.eigenvalues_[1:] / truth.values[1:modes] - 1).mean(),
            "l2": eigenspace_error(*ends, with_gap(truth.values[:modes]), norm="l2", gap=GAP),
        }
    )


RESULT = Result(
    "Calder and García Trillos",
    "The eigenvalues and eigenvectors of the ε-graph and of the k-NN graph converge like "
    "m^(−1/(d+4)), up to logarithms.",
    latex=STATEMENT,
    place="Calder and García Trillos, arXiv 1910.13476, abstract",
    parts=[rate],
    hypotheses=[no_boundary],
    caveat="as its abstract states it",
    takes_kernels=True,
    exponent=exponent,
    manifolds=["circle", "sphere", "sphere-3"],
    presets={
        "smoke": {"graph_m": (250, 350, 500), "repeats": 2, "manifolds": ["sphere"]},
        "quick": {"graph_m": (500, 1000, 2000, 4000), "repeats": 6, "manifolds": ["sphere"]},
        "full": {"graph_m": (1000, 2000, 4000, 8000), "repeats": 16},
    },
    keys={"graph_m": Key("numbers of samples", 100, 40_000), "repeats": REPEATS},
)
