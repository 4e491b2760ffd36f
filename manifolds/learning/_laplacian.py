"""The graph Laplacian of a fit, applied to any function on its samples."""

from dataclasses import dataclass

from numpy.typing import ArrayLike
from sklearn.utils import check_array

from manifolds._common import Array, check_unmasked
from manifolds.learning._kernel.interface import Kernel, Weights
from manifolds.learning._normalisation import Normalisation, Walk


@dataclass(frozen=True)
class GraphLaplacian:
    """4 (I - P) / t on m samples. A fit holds no W, so each call builds it again."""

    kernel: Kernel[Weights]
    normalisation: Normalisation
    self_loops: bool
    m: int

    def __call__(self, values: ArrayLike) -> Array:
        check_unmasked("values", values)
        given = check_array(values, ensure_2d=False, dtype=float, input_name="values")
        if len(given) != self.m:
            raise ValueError(
                f"values must have a row for each of the {self.m} samples, not {len(given)}"
            )
        walk = Walk(self.kernel.weights(), self.normalisation, self.self_loops)
        stepped = walk.step(given.reshape(self.m, -1)).reshape(given.shape)
        return 4 * (given - stepped) / self.kernel.bandwidth
