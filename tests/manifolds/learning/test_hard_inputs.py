"""Inputs that break tools of this kind."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

from manifolds import Circle, ManifoldWarning, get_manifold
from manifolds.learning import DiffusionMaps

CIRCLE = Circle().sample(200, rng=0).views[:, 0]


@pytest.fixture(params=["dense", "sparse", "low-rank"])
def solver(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["printed", "debiased"])
def model(request, solver):
    return partial(DiffusionMaps, bandwidth=0.05, debias=request.param, solver=solver)


@pytest.fixture
def error(solver):
    """What a solver may add to an entry of an eigenvector, at the default tolerance."""
    return {"dense": 0, "sparse": 1e-7, "low-rank": 1e-4}[solver]


@pytest.mark.parametrize("shift", [100, 3.5])
def test_a_graph_in_pieces_is_reported(model, shift):
    with pytest.warns(ManifoldWarning, match="into 2 components.*fit each component alone"):
        fitted = model(3).fit(np.r_[CIRCLE, CIRCLE + np.array([shift, 0])])
    assert np.isfinite(fitted.embedding_).all() and np.isfinite(fitted.eigenvalues_).all()


@pytest.mark.parametrize(
    ("parameters", "data", "message"),
    [
        ({"bandwidth": -1}, CIRCLE, "bandwidth=-1"),
        ({"bandwidth": 0}, CIRCLE, "bandwidth=0"),
        ({"bandwidth": np.nan}, CIRCLE, "bandwidth=nan"),
        ({"bandwidth": "best"}, CIRCLE, "'auto' or a number"),
        ({"bandwidth": 1e20, "debias": False}, CIRCLE, "flat"),
        ({"bandwidth": 1e-8, "debias": False}, CIRCLE, "connects nothing"),
        ({"self_loops": False, "debias": False}, np.r_[CIRCLE, [[9, 9]]], "1 of 201 samples"),
        ({"debias": "yes"}, CIRCLE, "debias must be"),
        ({"debias": True}, np.repeat(CIRCLE[:2], 9, axis=0), "number of distinct samples"),
        ({}, [CIRCLE, CIRCLE + 0.01, CIRCLE - 0.01], r"3 samples of 200 views.*axis=1"),
        ({}, load_digits().images, r"images of 8 × 8 pixels.*reshape"),
        ({"alpha": 2}, CIRCLE, "alpha=2"),
        ({"diffusion_time": -1}, CIRCLE, "diffusion_time=-1"),
        ({"solver": "fast"}, CIRCLE, "choose from auto, dense"),
        ({"n_components": 200}, CIRCLE, "n_components=200"),
        ({}, CIRCLE[:1], "m=1"),
        ({}, np.ones((9, 2)), "are equal"),
        ({"bandwidth": "auto"}, np.ones((9, 3, 2)), "are equal"),
        ({"bandwidth": "auto"}, 1e-200 * CIRCLE, "rescale it"),
        ({}, np.r_[CIRCLE, [[np.inf, 0]]], "X contains infinity"),
        ({}, np.r_[CIRCLE, [[np.nan, 0]]], "X contains NaN"),
        ({}, [np.ones((2, 3)), np.ones((0, 3))], "a view or more"),
        ({"solver": "dense"}, np.arange(500_000.0)[:, None], "2,000.0 GB.*solver='low-rank'"),
    ],
)
def test_bad_input_to_fit_is_named(model, parameters, data, message):
    with pytest.raises(ValueError, match=message):
        model(**parameters).fit(data)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fitted: fitted.transform(np.ones((2, 3))), "3 features"),
        (lambda fitted: fitted.eigenfunctions(0), "dim=0"),
        (lambda fitted: fitted.heat_kernel(-1, 1), "time=-1"),
        (lambda fitted: fitted.heat_kernel(1, 1, n_modes=4), "n_modes=4"),
        (lambda fitted: fitted.heat_kernel(1, 1, rows=[200]), "rows must be"),
    ],
)
def test_bad_input_after_fit_is_named(model, call, message):
    with pytest.raises(ValueError, match=message):
        call(model().fit(CIRCLE))


@pytest.mark.parametrize(
    ("space", "nodes", "copies", "count"),
    [("circle", 500, 2, 6), ("flat-torus", 32, 4, 4), ("flat-torus", 32, 4, 12)],
)
def test_every_copy_of_a_repeated_eigenvalue_is_kept(model, error, space, nodes, copies, count):
    whole = get_manifold(space).whole
    fitted = model(count, bandwidth=0.1).fit(whole.embed(whole.quadrature(nodes)[0]))
    values = fitted.eigenvalues_
    assert np.ptp(values[1:].reshape(-1, copies), axis=1).max() < 1e-9 + error
    assert values / values[1] == pytest.approx(whole.eigenvalues(count + 1), rel=0.12)
    # The bias tλ/8 is 11% at the circle's last mode.
    if space == "flat-torus" or fitted.debias:
        assert values == pytest.approx(whole.eigenvalues(count + 1), rel=0.05)


def test_unresolved_modes_are_reported_and_never_divided_by(model):
    with pytest.warns(ManifoldWarning, match="not resolved"):
        fitted = model(60, bandwidth=2, debias=False).fit(CIRCLE)
    assert fitted.embedding_.shape == (200, 60) and np.isfinite(fitted.embedding_).all()
    assert not fitted.transform(CIRCLE)[:, -1].any()


def test_a_far_query_is_reported(model):
    fitted = model().fit(CIRCLE)
    with pytest.warns(ManifoldWarning, match="1 of 2 queries lie outside"):
        assert np.isfinite(fitted.transform([[1000, 1000], [1, 0]])).all()


def test_transform_follows_the_formula_next_to_the_training_data(model, error):
    fitted = model(4)
    embedding = fitted.fit_transform(CIRCLE)
    assert fitted.transform(CIRCLE + 1e-9) == pytest.approx(embedding, abs=1e-7 + error)


@pytest.mark.parametrize(("offset", "dtype"), [(1e4, np.float32), (1e8, np.float64)])
def test_far_from_the_origin_the_stored_values_count(model, error, offset, dtype):
    stored = (CIRCLE + offset).astype(dtype)
    exact = stored.astype(float) - offset
    expected = model().fit_transform(exact)
    assert model().fit_transform(stored) == pytest.approx(expected, abs=1e-9 + error)


@pytest.mark.parametrize("bandwidth", [0.05, "auto"])
def test_the_container_does_not_matter_and_the_data_is_not_shared(model, error, bandwidth):
    expected = model(bandwidth=bandwidth).fit_transform(CIRCLE)
    frozen = np.asfortranarray(CIRCLE)
    frozen.flags.writeable = False
    for data in (CIRCLE, CIRCLE.tolist(), pd.DataFrame(CIRCLE), frozen, list(CIRCLE[:, None])):
        assert np.array_equal(model(bandwidth=bandwidth).fit_transform(data), expected)
    data = CIRCLE.copy()
    fitted = model(bandwidth=bandwidth).fit(data)
    assert np.array_equal(data, CIRCLE)
    data[:] = 0
    assert fitted.transform(CIRCLE) == pytest.approx(expected, abs=1e-7 + error)


@pytest.mark.parametrize("solver", ["auto"])
def test_memory_stays_near_that_of_the_kernel(model):
    views = get_manifold("flat-torus").sample(1200, n_views=10, rng=0).views
    model(debias=False).fit(views[:50])
    tracemalloc.start()
    model(debias=False).fit(views)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.5 * 8 * 1200**2
