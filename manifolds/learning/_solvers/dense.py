"""The modes of a walk whose W is one array."""

from scipy.linalg.blas import dsymv

from manifolds.learning._kernel.dense import DenseWeights
from manifolds.learning._normalisation import Walk
from manifolds.learning._solvers.interface import Eigenpairs
from manifolds.learning._solvers.symmetric import SymmetricForm


class DenseSolver:
    """By Lanczos's method or, where that is slow, by LAPACK."""

    name = "dense"

    def eigenpairs(self, walk: Walk[DenseWeights], count: int) -> Eigenpairs:
        form, weights = SymmetricForm.of(walk), walk.weights.matrix
        found = form.by_lanczos(lambda x: dsymv(1.0, weights.T, x), count)
        return found or form.directly(weights, count)
