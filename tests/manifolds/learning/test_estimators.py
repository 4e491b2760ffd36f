import numpy as np
import pytest
from scipy.linalg import eigh, expm
from sklearn.base import clone

from manifolds import Circle, get_manifold
from manifolds.convergence import eigenspace_error, heat_kernel_error
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps, integrated_kernel

CIRCLE = Circle().sample(200, rng=0).views[:, 0]
VIEWS = get_manifold("flat-torus").sample(150, n_views=3, rng=0).views


def walk(views, t, alpha, self_loops=True):
    """P and its stationary distribution, as Algorithm S1 prints them."""
    weights = integrated_kernel(views, t)
    if not self_loops:
        np.fill_diagonal(weights, 0)
    q = weights.sum(axis=1)
    balanced = weights / np.outer(q, q) ** alpha
    return balanced / balanced.sum(axis=1)[:, None], balanced.sum(axis=1) / balanced.sum()


@pytest.mark.parametrize("m", [80, 400], ids=["direct", "lanczos"])
@pytest.mark.parametrize(("alpha", "self_loops"), [(0, True), (0.3, False), (1, True)])
def test_diffusion_maps_are_the_eigenpairs_of_the_walk(m, alpha, self_loops):
    views = get_manifold("torus").sample(m, n_views=2, rng=1).views
    model = DiffusionMaps(5, bandwidth=9, alpha=alpha, self_loops=self_loops).fit(views)
    matrix, stationary = walk(views, 9, alpha, self_loops)
    values = np.sort(np.linalg.eigvals(matrix).real)[::-1][:6]
    assert model.eigenvalues_ == pytest.approx(4 * (1 - values) / 9, abs=1e-12)
    vectors = model.embedding_
    assert matrix @ vectors == pytest.approx(vectors * values[1:], abs=1e-10)
    assert (vectors.T * stationary) @ vectors == pytest.approx(np.eye(5), abs=1e-10)
    assert np.all(vectors.max(axis=0) >= -vectors.min(axis=0))


def test_laplacian_eigenmaps_solve_the_generalised_problem():
    weights = integrated_kernel(VIEWS, 0.3)
    degree = np.diag(weights.sum(axis=1))
    values, vectors = eigh(degree - weights, degree, subset_by_index=(1, 4))
    model = clone(LaplacianEigenmaps(4, bandwidth=0.3)).fit(VIEWS)
    assert model.eigenvalues_[1:] == pytest.approx(4 * values / 0.3)
    assert np.abs(model.embedding_) == pytest.approx(np.abs(vectors) * np.sqrt(degree.sum()))
    assert "alpha" not in model.get_params()


def test_diffusion_time_favours_the_smooth_modes():
    plain = DiffusionMaps(4, bandwidth=0.3).fit(VIEWS)
    timed = DiffusionMaps(4, bandwidth=0.3, diffusion_time=0.5).fit(VIEWS)
    assert timed.embedding_ == pytest.approx(plain.embedding_ * np.exp(-plain.eigenvalues_[1:] / 2))
    assert np.array_equal(timed.eigenfunctions(1), plain.eigenfunctions(1))


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_nystrom_returns_the_embedding_on_the_training_data(alpha):
    model = DiffusionMaps(4, bandwidth=0.3, alpha=alpha, diffusion_time=0.2)
    embedding = model.fit_transform(VIEWS)
    many = np.tile(VIEWS + 1e-9, (15, 1, 1))  # more than one block of queries
    assert model.transform(many) == pytest.approx(np.tile(embedding, (15, 1)), abs=1e-7)


@pytest.mark.parametrize("n_views", [1, 5])
def test_nystrom_recovers_the_eigenfunctions_at_new_points(n_views):
    manifold = get_manifold("flat-torus")
    model = DiffusionMaps(4, bandwidth=0.2).fit(manifold.sample(1500, 4, rng=0).views)
    new = manifold.sample(300, n_views, rng=1)
    truth = manifold.eigenfunctions(new.signal, 5)[:, 1:] * np.sqrt(manifold.volume)
    assert eigenspace_error(model.transform(new.views), truth, [1, 1, 4, 4], norm="l2") < 0.1


@pytest.mark.parametrize(
    ("name", "n_views", "t", "alpha", "time"),
    [("nonuniform-circle", 1, 0.02, 0, 0.5), ("torus", 8, 2.0, 1, 25), ("torus", 8, 2.0, 0.5, 25)],
)
def test_normalisation_and_heat_kernel_match_the_limit(name, n_views, t, alpha, time):
    manifold = get_manifold(name)
    sample = manifold.sample(2000, n_views, rng=0)
    model = DiffusionMaps(8, bandwidth=t, alpha=alpha).fit(sample.views)
    assert model.eigenfunctions(dim=1)[0, 0] ** -2 == pytest.approx(manifold.volume, rel=0.05)
    truth = manifold.heat_kernel(sample.signal, sample.signal, time, alpha)
    assert heat_kernel_error(model.heat_kernel(time, dim=1), truth) < (0.07 if alpha == 1 else 0.2)


@pytest.mark.filterwarnings("ignore:.*modes leave out")
def test_heat_kernel_with_every_mode_is_the_matrix_exponential():
    views = VIEWS[:40]
    model = DiffusionMaps(39, bandwidth=0.5).fit(views)
    matrix, stationary = walk(views, 0.5, 1)
    expected = expm(0.3 * 4 * (matrix - np.eye(40)) / 0.5) / stationary
    kernel = model.heat_kernel(0.3, dim=1)
    assert kernel == pytest.approx(expected * model.eigenfunctions(1)[0, 0] ** 2)
    assert model.heat_kernel(0.3, 1, rows=[3, 1]) == pytest.approx(kernel[[3, 1]])
    fewer = DiffusionMaps(2, bandwidth=0.5).fit(views).heat_kernel(0.3, 1)
    assert model.heat_kernel(0.3, 1, n_modes=3) == pytest.approx(fewer)
