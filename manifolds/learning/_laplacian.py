"""The graph Laplacian applied to functions on the samples, with no eigenproblem solved."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked
from manifolds.learning._health import check_density
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._solvers.interface import Method
from manifolds.learning._views import Views
from manifolds.learning._weighting import Weighting


def apply_laplacian(
    methods: list[Method],
    normalisation: Normalisation,
    self_loops: bool,
    factor: float,
    values: ArrayLike,
    weighting: Weighting,
    unused: ArrayLike | Views | None,
) -> Array:
    """`factor` (I - P) / t. Nothing checks the result, so it takes the first solver's finest
    kernel. `unused` has the rows of no weight, as queries."""
    check_unmasked("values", values)
    given = check_array(values, ensure_2d=False, dtype=float, input_name="values")
    kernel = [each.kernel for each in methods if each.solver.name == methods[0].solver.name][-1]
    walk = Walk(kernel.weights(), normalisation, self_loops, weighting.masses)
    check_density(walk, methods[0].solver.name)
    if len(given) != (m := len(weighting.samples)):
        raise ValueError(f"values must have a row for each of the {m} samples, not {len(given)}")
    merged = weighting.means(given.reshape(m, -1))
    stepped = weighting.at_rows(walk.step(merged))
    if unused is not None:
        loads = np.column_stack(
            [np.ones(len(merged)), walk.balance, walk.balance[:, None] * merged]
        )
        sums = kernel.sums_at_queries(loads)(unused)
        if lost := np.sum(sums[:, 1] <= 0):
            raise ValueError(
                f"bandwidth={kernel.bandwidth:g} leaves {lost} rows of weight 0 with no neighbour; "
                "use a larger one, or leave them out"
            )
        stepped[weighting.unused] = sums[:, 2:] / sums[:, 1:2]
    return factor * (given - stepped.reshape(given.shape)) / kernel.bandwidth
