"""`DiffusionMaps.laplacian`, against the plain dense formula."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from manifolds import Circle, Product
from manifolds.learning import DiffusionMaps, integrated_kernel

T = 0.3
VIEWS = Product(Circle(tilt=0.5), Circle(0.3)).sample(400, 2, rng=0).views
VALUES = VIEWS[:, 0, :2] ** 3


def plain(alpha, self_loops):
    flat = VIEWS.reshape(800, -1)
    W = np.exp(-cdist(flat, flat, "sqeuclidean") / T).reshape(400, 2, 400, 2).mean(axis=(1, 3))
    W -= np.diag(W.diagonal() * (not self_loops))
    A = W / W.sum(axis=1) ** alpha
    return 4 * (VALUES - A @ VALUES / A.sum(axis=1, keepdims=True)) / T


@pytest.mark.parametrize("solver", ["dense", "sparse", "low-rank"])
@pytest.mark.parametrize(("alpha", "self_loops"), [(0.0, True), (0.5, False), (1.0, True)])
def test_it_is_the_papers_operator(solver, alpha, self_loops):
    model = DiffusionMaps(bandwidth=T, alpha=alpha, self_loops=self_loops, solver=solver)
    assert model.laplacian(VIEWS, VALUES) == pytest.approx(plain(alpha, self_loops), abs=1e-5)


def test_it_takes_one_function_and_a_precomputed_kernel_and_changes_neither():
    W, model = integrated_kernel(VIEWS, T), DiffusionMaps(bandwidth=T, affinity="precomputed")
    model.set_params(self_loops=False)
    assert model.laplacian(W, VALUES[:, 0]) == pytest.approx(plain(1.0, False)[:, 0])
    assert np.array_equal(W, integrated_kernel(VIEWS, T)) and not hasattr(model, "eigenvalues_")


@pytest.mark.parametrize(
    ("values", "message"), [(VALUES[1:], "each of the 400 samples"), (VALUES * np.nan, "NaN")]
)
def test_wrong_values_are_refused(values, message):
    with pytest.raises(ValueError, match=message):
        DiffusionMaps(bandwidth=T).laplacian(VIEWS, values)
