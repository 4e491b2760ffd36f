"""How a manifold is judged that the papers' model leaves out: noisy, creased, or no product.

Their theorems claim nothing there. But the exact operator gives the bias at one bandwidth, and
tends to the manifold's reference.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from manifolds.analysis.common import QUERIES, Row, brief, heat_rows, with_constant
from manifolds.analysis.compared import Compared
from manifolds.analysis.trials.spectral import pair_errors
from manifolds.convergence import heat_kernel_error
from manifolds.learning import DiffusionMaps
from manifolds.study import Case, Claim, Curve, Panel, Series

LIMIT = "The limit with unlimited samples"
METHOD = (
    "The diagonal of W is dropped, and the modes are scaled by the true volume. The line without "
    "markers is the bias at this bandwidth: the error of the walk with unlimited samples, by "
    "quadrature over the fibres and in closed form over the noise. The measured error must lie "
    "within a ceiling on the sampling error of it."
)
MEASURES = {
    "values": "error of the eigenvalues",
    "mean": "mean ratio of the eigenvalues to the reference's",
    "l2": "L² error",
    "new_l2": "L² error on new samples",
    "heat": "error of the heat kernel",
}
_FORMULAS = {"limit": "restricted Laplacian", "product": "product formula"}


def size_claims(both: Compared, title: str, where: Row, end: Row, *columns: str) -> list[Claim]:
    """For some `MEASURES`, at the one setting in `end`."""
    ((x, value),) = end.items()
    return [
        both.size(f"{title} {MEASURES[y]} at {x} = {value:g}", both.series(where, x, y), end)
        for y in columns
    ]


def limit_claim(subject: str, where: Row, formula: str = "limit") -> Claim:
    """That the extrapolated walk of `towards_the_limit` has no error against a formula."""
    error = Series(where | {"row": "extrapolated"}, "t", formula)
    name = f"{LIMIT}: {subject}, against the {_FORMULAS[formula]}"
    return Claim(name, error, 0.0, replace(error, y="tolerance"))


def limit_panel(title: str, where: Row, *formulas: str) -> Panel:
    walk = where | {"row": "walk"}
    curves = [Curve(_FORMULAS[x], Series(walk, "at_t", x), fit=x == "limit") for x in formulas]
    return Panel(title, where["manifold"], "bandwidth t", "relative eigenvalue error", curves)


def outside_trial(
    rng: np.random.Generator,
    manifold: Case,
    m: int,
    n: int,
    t: float,
    modes: int,
    as_product: float = 0.0,
    **labels: Any,
) -> Row:
    """The `MEASURES` of a fit with no diagonal in W, which noise would let swamp every other
    weight. `product` is the eigenvalues' distance from `as_product`, if that is given."""
    space = manifold.load()
    sample, spectrum = space.sample(m, n, rng), space.eigenvalues(modes + 1)
    model = DiffusionMaps(modes - 1, bandwidth=t, self_loops=False).fit(sample.views)
    values, vectors, time = model.eigenvalues_, with_constant(model.embedding_), 1 / spectrum[1]
    new = space.sample(QUERIES, n, rng)
    truth, new_truth = (
        space.eigenfunctions(each.signal, modes) * np.sqrt(space.volume) for each in (sample, new)
    )
    extended = with_constant(model.transform(new.views))
    row = pair_errors(values, vectors, spectrum, truth) | {
        "mean": np.mean(values[1:] / spectrum[1:-1]),
        "new_l2": pair_errors(values, extended, spectrum, new_truth)["l2"],
        "heat": heat_kernel_error(
            heat_rows(values, vectors, time), heat_rows(spectrum, truth, time)
        ),
    }
    return brief(
        row | ({"product": np.abs(values[1:] / as_product - 1).max()} if as_product else {})
    )
