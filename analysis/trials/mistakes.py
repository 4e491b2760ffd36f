"""Small mistakes that a trial can be told to make, to see what its claims would catch."""

from typing import NamedTuple

import numpy as np

from analysis.common import Array

KINDS = {
    "eigenvalues": "every eigenvalue",
    "one_eigenvalue": "the first eigenvalue",
    "operator": "the operator's scale",
    "alpha": "α",
    "bandwidth": "the kernel's t",
    "norm": "the eigenvectors' norm",
    "volume": "the volume",
    "leak": "a leak of ψ",
}


class Mistake(NamedTuple):
    """One of the `KINDS`. Its `size` is a share, but for α a difference, and for a leak the spread
    of what is added to a representation over that of the representation."""

    kind: str = ""
    size: float = 0.0

    def factor(self, *kinds: str) -> float:
        return 1 + self.size if self.kind in kinds else 1.0

    def alpha(self, right: float) -> float:
        """It moves towards the middle, since an α outside 0 to 1 is refused."""
        return right + (self.factor("alpha") - 1) * (1 if right < 0.5 else -1)

    def eigenvalues(self, found: Array) -> Array:
        """A kernel with the wrong t is still divided by the right one."""
        first = np.where(np.arange(len(found)) == 1, self.factor("one_eigenvalue"), 1.0)
        return found * first * self.factor("eigenvalues", "bandwidth")

    def leaked(self, coordinates: Array, raw: Array) -> Array:
        if self.kind != "leak":
            return coordinates
        spreads = [np.linalg.norm(each.std(axis=0)) for each in (coordinates, raw)]
        return np.hstack([coordinates, self.size * spreads[0] / spreads[1] * raw])


NO_MISTAKE = Mistake()
