"""What a kernel's moments say of the scale of the eigenvalues, and of the volume."""

from dataclasses import dataclass

import numpy as np

from manifolds._kernels import Kernel, walk_factor


@dataclass(frozen=True)
class Scale:
    """For a `kernel` at the bandwidth t, on views that fill the dimension `dim`. The Gaussian's
    does not depend on that, which is then left at 0."""

    kernel: Kernel
    t: float
    dim: int = 0

    @property
    def factor(self) -> float:
        """c for which c (I - P) / t tends to the Laplacian."""
        return walk_factor(self.kernel, self.dim)

    @property
    def as_gaussian(self) -> float:
        """The t of a Gaussian whose steps are as long."""
        return 4 * self.t / self.factor

    def mass(self, signal_dim: int) -> float:
        """The kernel's integral over the whole manifold, over that along a fibre."""
        if self.kernel.factorises:
            return (np.pi * self.t) ** (signal_dim / 2)
        fibre = max(self.dim - signal_dim, 0)
        along = self.kernel.moment(fibre) if fibre else 1.0
        return self.t ** (signal_dim / 2) * self.kernel.moment(signal_dim + fibre) / along
