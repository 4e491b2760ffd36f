"""No solver leaves out a mode, however often its eigenvalue repeats."""

from functools import cache

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from manifolds import Circle, ManifoldWarning
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.learning._kernel.low_rank import LowRankGaussian
from manifolds.learning._normalisation import ByDensity, Walk
from manifolds.learning._solvers import low_rank as low_rank_solver
from manifolds.learning._solvers import sparse as sparse_solver
from manifolds.learning._views import as_views

SOLVERS = ["dense", "sparse", "low-rank"]


def torus_grid(*sides):
    angles = np.meshgrid(*(2 * np.pi * np.arange(side) / side for side in sides))
    return np.column_stack([f(each.ravel()) for each in angles for f in (np.cos, np.sin)])


def blobs(count, size=40):
    centres = 100 * np.arange(count).repeat(size)[:, None] * [1, 0]
    return centres + 0.5 * np.random.default_rng(0).normal(size=centres.shape)


def of_walk(points, t, self_loops=True):
    """All eigenvalues of P, descending, by the plain dense formula."""
    weights = np.exp(-cdist(points, points, "sqeuclidean") / t)
    weights -= np.eye(len(points)) * (not self_loops)
    weights /= np.outer(weights.sum(axis=1), weights.sum(axis=1))
    root = np.sqrt(weights.sum(axis=1))
    return np.linalg.eigvalsh(weights / np.outer(root, root))[::-1]


@cache
def grid_spectrum(sides, t, self_loops):
    return 4 * (1 - of_walk(torus_grid(*sides), t, self_loops)) / t


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("sides", "t", "count", "self_loops"),
    [
        ((10, 10, 10), 0.3, 18, True),
        ((10, 10, 10), 0.3, 7, False),
        ((30, 30), 0.1, 20, True),
        ((30, 30), 0.1, 11, False),
        ((5, 5, 5, 5), 1.5, 32, True),
    ],
)
def test_a_grid_has_the_spectrum_of_the_plain_solve(solver, sides, t, count, self_loops):
    model = DiffusionMaps(count, bandwidth=t, solver=solver, self_loops=self_loops)
    expected = grid_spectrum(sides, t, self_loops)[: count + 1]
    assert model.fit(torus_grid(*sides)).eigenvalues_ == pytest.approx(expected, 1e-4, 1e-9)


@pytest.mark.parametrize("factorised", [False, True])
def test_every_count_is_right_by_products_and_by_factors(monkeypatch, factorised):
    monkeypatch.setattr(sparse_solver, "_factors_cheaply", lambda _: factorised)
    weights = integrated_kernel(torus_grid(8, 8, 8), 0.3)
    graph, expected = sparse.csr_array(weights * (weights > 1e-9)), grid_spectrum((8, 8, 8), 0.3, 1)
    for count in range(1, 28, 2):
        model = DiffusionMaps(count, bandwidth=0.3, affinity="precomputed").fit(graph)
        assert model.eigenvalues_ == pytest.approx(expected[: count + 1], 1e-6, 1e-9)


@pytest.mark.parametrize("debias", [False, True])
@pytest.mark.parametrize("solver", SOLVERS)
def test_pieces_beyond_the_modes_are_all_counted(solver, debias):
    with pytest.warns(ManifoldWarning, match="falls into 20 components"):
        model = DiffusionMaps(10, bandwidth=2, solver=solver, debias=debias).fit(blobs(20))
    assert model.eigenvalues_ == pytest.approx(np.zeros(11), abs=1e-7)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_pieces_of_a_given_graph_are_counted(form):
    weights = form(1e-3 * integrated_kernel(blobs(20), 2))
    with pytest.warns(ManifoldWarning, match="falls into 20 components"):
        DiffusionMaps(3, bandwidth=2, affinity="precomputed").fit(weights)


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_views_of_a_sample_join_their_pieces(solver):
    views = blobs(20).reshape(10, 2, 40, 2).swapaxes(1, 2).reshape(400, 2, 2)
    with pytest.warns(ManifoldWarning, match="falls into 10 components"):
        DiffusionMaps(2, bandwidth=2, solver=solver).fit(views)


@pytest.mark.parametrize("self_loops", [True, False])
def test_the_low_rank_count_of_modes_is_that_of_the_plain_solve(self_loops):
    points = np.r_[Circle().sample(400, rng=0).views[:, 0], [[1.5, 0], [1.55, 0.1], [0, 1.6]]]
    weights = LowRankGaussian(as_views(points, "X"), 0.05, 1e-8).weights()
    walk = Walk(weights, ByDensity(1.0), self_loops)
    values = of_walk(points, 0.05, self_loops)[:16]
    counts = [low_rank_solver._modes_above(walk, x) for x in (values[1:] + values[:-1]) / 2]
    assert len(walk.weights.weak) == 3 and counts == list(range(1, 16))


def test_a_low_rank_iteration_that_passes_a_mode_by_is_refused(monkeypatch):
    def without_the_second(*arguments):
        values, vectors = refined(*arguments)
        return np.delete(values, 1), np.delete(vectors, 1, axis=1)

    refined = low_rank_solver.refined
    monkeypatch.setattr(low_rank_solver, "refined", without_the_second)
    with pytest.raises(ValueError, match="cannot find all of the first 4 modes"):
        DiffusionMaps(4, bandwidth=0.1, solver="low-rank", debias=False, self_loops=False).fit(
            torus_grid(400)
        )
