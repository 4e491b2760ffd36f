"""The graph Laplacian applied to functions on the samples, with no eigenproblem solved."""

from numpy.typing import ArrayLike
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked
from manifolds.learning._normalisation import Normalisation, Walk
from manifolds.learning._solvers.interface import Method


def apply_laplacian(
    methods: list[Method], normalisation: Normalisation, self_loops: bool, values: ArrayLike
) -> Array:
    """4 (I - P) / t. Nothing checks the result, so it takes the first solver's finest kernel."""
    check_unmasked("values", values)
    given = check_array(values, ensure_2d=False, dtype=float, input_name="values")
    kernel = [each.kernel for each in methods if each.solver.name == methods[0].solver.name][-1]
    walk = Walk(kernel.weights(), normalisation, self_loops)
    if len(given) != (m := len(walk.own)):
        raise ValueError(f"values must have a row for each of the {m} samples, not {len(given)}")
    stepped = walk.step(given.reshape(m, -1)).reshape(given.shape)
    return 4 * (given - stepped) / kernel.bandwidth
