import numpy as np
import pytest
from scipy.spatial.distance import cdist

from manifolds import Circle, ManifoldWarning, Noisy
from manifolds.convergence import eigenvalue_error
from manifolds.learning import BistochasticMaps, DiffusionMaps

UNEVEN = Noisy(Circle(), sigma=lambda x: 0.035 + 0.015 * x[:, 0], ambient=400)


@pytest.mark.parametrize("solver", ["dense", "sparse", "low-rank"])
def test_it_is_the_matrix_whose_rows_and_columns_are_scaled_in_turn(solver):
    X = Circle(tilt=0.5).sample(400, rng=0).views[:, 0]
    matrix = np.exp(-cdist(X, X, "sqeuclidean") / 0.3) * (1 - np.eye(400))
    for _ in range(300):
        matrix = (matrix / matrix.sum(axis=1, keepdims=True)).T
    model = BistochasticMaps(4, bandwidth=0.3, solver=solver).fit(X)
    plain = 4 * (1 - np.linalg.eigvalsh(matrix)[:-6:-1]) / 0.3
    assert model.eigenvalues_ == pytest.approx(plain, rel=1e-4, abs=1e-9)
    assert model.stationary_ == pytest.approx(1 / 400, rel=1e-4)


def mean_spectrum(model, space, m=3000):
    return np.mean([model.fit(space.sample(m, rng=k).views).eigenvalues_ for k in range(3)], axis=0)


def test_its_limit_is_that_of_alpha_one_half():
    ring = Circle(tilt=0.7)
    found = mean_spectrum(BistochasticMaps(2, bandwidth=0.05, debias=True), ring)
    errors = {alpha: eigenvalue_error(found, ring.eigenvalues(3, alpha)) for alpha in (0, 0.5, 1)}
    assert errors[0.5] < 0.04 and min(errors[0], errors[1]) > 0.1


def test_it_cancels_uneven_noise_where_the_papers_normalisation_does_not():
    ours, papers = BistochasticMaps(2, 0.25), DiffusionMaps(2, bandwidth=0.25, self_loops=False)
    errors = [eigenvalue_error(mean_spectrum(x, UNEVEN), [0, 1, 1]) for x in (ours, papers)]
    assert errors[0] < 0.08 and errors[1] > 0.5


def test_fitted_and_new_samples_are_placed_alike_under_noise():
    fitted, new = UNEVEN.sample(800, rng=0), UNEVEN.sample(100, rng=1)
    model = BistochasticMaps(2, bandwidth=0.25).fit(fitted.views)
    assert np.array_equal(model.transform(fitted.views[::-1]), model.embedding_[::-1])
    waves = [np.hstack([np.cos(x.signal), np.sin(x.signal)]) for x in (fitted, new)]
    turn = np.linalg.lstsq(waves[0], model.embedding_)[0]
    assert np.std(model.transform(new.views) - waves[1] @ turn) < 0.1


def test_a_far_point_does_not_stop_a_fit():
    points = np.vstack([Circle().sample(300, rng=0).views[:, 0], [50, 50]])
    plain, found = (BistochasticMaps().fit(x).eigenvalues_ for x in (points[:-1], points))
    assert found == pytest.approx(plain)
    with pytest.warns(ManifoldWarning, match="2 components"):
        found = BistochasticMaps(3, bandwidth=0.1).fit(points).eigenvalues_
    assert found[1:] == pytest.approx(
        BistochasticMaps(2, 0.1).fit(points[:-1]).eigenvalues_, 1e-4, 1e-9
    )
