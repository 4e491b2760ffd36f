import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from manifolds.learning import integrated_kernel


def double_loop(left, right, t):
    pairs = [(a, b) for a in range(left.shape[1]) for b in range(right.shape[1])]
    return np.mean(
        [np.exp(-cdist(left[:, a], right[:, b], "sqeuclidean") / t) for a, b in pairs], 0
    )


@pytest.mark.parametrize("seed", range(12))
def test_equals_the_double_loop(seed):
    rng = np.random.default_rng(seed)
    ambient, t = [1, 2, 3, 4, 5, 40][seed % 6], 10 ** rng.uniform(-1, 2)
    left, right = (
        rng.normal(size=(rng.integers(1, 600), rng.integers(1, 5), ambient)) for _ in range(2)
    )
    square = integrated_kernel(left, t)
    np.testing.assert_allclose(square, double_loop(left, left, t), rtol=1e-12, atol=1e-300)
    assert np.array_equal(square, square.T)
    across = integrated_kernel(left, t, others=right)
    np.testing.assert_allclose(across, double_loop(left, right, t), rtol=1e-12, atol=1e-300)


def test_a_diagonal_tile_of_products_equals_the_double_loop():
    views = np.random.default_rng(0).normal(size=(300, 3, 40))
    np.testing.assert_allclose(integrated_kernel(views, 40), double_loop(views, views, 40), 1e-12)


def test_samples_may_have_different_numbers_of_views():
    rng = np.random.default_rng(0)
    left, right = ([rng.normal(size=(n, 3)) for n in rng.integers(1, 5, m)] for m in (40, 9))
    for others, columns in ((None, left), (right, right)):
        expected = [[double_loop(x[None], y[None], 2)[0, 0] for y in columns] for x in left]
        np.testing.assert_allclose(integrated_kernel(left, 2, others=others), expected, 1e-12)


def test_exponential_is_accurate_down_to_underflow():
    x = np.r_[np.linspace(0, 26.6, 50_000), 27.0, 1e3, 1e150, 1e300][:, None]
    row = integrated_kernel([[0.0]], 1.0, others=x)[0]
    np.testing.assert_allclose(row[:-4], np.exp(-(x[:-4, 0] ** 2)), rtol=1e-14)
    assert row[0] == 1 and not row[-4:].any()


@pytest.mark.parametrize(("offset", "dtype"), [(1e4, np.float32), (1e8, np.float64)])
def test_far_from_the_origin_it_uses_direct_differences(offset, dtype):
    views = (np.random.default_rng(0).normal(size=(50, 2, 2)) + offset).astype(dtype)
    stored = views.astype(float)
    np.testing.assert_allclose(integrated_kernel(views, 1), double_loop(stored, stored, 1), 1e-12)


@pytest.mark.parametrize("spread", [1, 1.9, 2.5, 1000])
def test_many_coordinates_keep_the_accuracy_however_far_apart_clusters_lie(spread):
    rng = np.random.default_rng(0)
    views = rng.normal(size=(300, 2, 784)) + 1e4 + 5 * spread * rng.choice([-1, 1], (300, 1, 1))
    expected = double_loop(views, views, 784)
    # In a weight like exp(-600), the reference's own sum of 784 squares errs by more than 1e-12.
    np.testing.assert_allclose(integrated_kernel(views, 784), expected, rtol=1e-12, atol=1e-50)


@pytest.mark.parametrize("ambient", [3, 30])
def test_threads_do_not_change_a_bit(ambient):
    views = np.random.default_rng(0).normal(size=(700, 2, ambient))
    with threadpool_limits(1):
        serial = integrated_kernel(views, 1.0)
    with threadpool_limits(2):
        assert np.array_equal(serial, integrated_kernel(views, 1.0))


def test_view_pairs_are_never_held():
    views = np.random.default_rng(0).normal(size=(400, 12, 3))
    integrated_kernel(views[:2], 1.0)
    tracemalloc.start()
    weights = integrated_kernel(views, 1.0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert weights.nbytes < peak < 2 * weights.nbytes


@pytest.mark.parametrize(
    ("views", "t", "message"),
    [
        (np.ones((3, 2)), 0, "bandwidth=0"),
        (np.ones((3, 2)), np.nan, "bandwidth=nan"),
        (np.ones(3), 1, "got 1D array"),
        (np.ones((3, 0, 2)), 1, "not be empty"),
        ([[1, np.nan]], 1, "views contains NaN"),
        ([np.ones((2, 3)), np.ones((1, 4))], 1, "the same D"),
        (np.ones((500_000, 1)), 1, "2,000.0 GB"),
    ],
)
def test_bad_input_is_named(views, t, message):
    with pytest.raises(ValueError, match=message):
        integrated_kernel(views, t)
