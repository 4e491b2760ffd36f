"""`augment=`: views that an estimator makes itself."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline

from manifolds.learning import (
    AdaptiveDiffusionMaps,
    BistochasticMaps,
    DiffusionMaps,
    HeatKernelRegressor,
    LaplacianEigenmaps,
    _augmenting,
)

EMBEDDERS = [
    DiffusionMaps(),
    DiffusionMaps(bandwidth=0.3),
    LaplacianEigenmaps(bandwidth=0.3),
    BistochasticMaps(bandwidth=0.3),
    AdaptiveDiffusionMaps(),
]


def torus(m, seed=0):
    """The signal is the first circle. The second is wider, so a plain fit finds only that."""
    signal, nuisance = np.random.default_rng(seed).uniform(0, 2 * np.pi, (2, m))
    X = np.column_stack([np.cos(signal), np.sin(signal), np.cos(nuisance), np.sin(nuisance)])
    return X * [1, 1, 1.5, 1.5], X[:, 0].copy()


def spin(X, rng):
    """In place, as users may write it."""
    angles = rng.uniform(0, 2 * np.pi, len(X))
    X[:, 2:] = 1.5 * np.column_stack([np.cos(angles), np.sin(angles)])
    return X


def augmented(estimator, **more):
    return clone(estimator).set_params(**{"augment": spin, "n_views": 5, **more})


@pytest.mark.parametrize("estimator", EMBEDDERS, ids=repr)
def test_a_pipeline_learns_the_signal_only_with_views(estimator):
    (X, y), new = torus(300), torus(100, seed=1)
    plain, viewed = (
        make_pipeline(each, KNeighborsRegressor()).fit(X, y).score(*new)
        for each in (clone(estimator), augmented(estimator))
    )
    assert plain < 0.6 and viewed > 0.95
    assert np.array_equal(X, torus(300)[0])


@pytest.mark.parametrize("estimator", EMBEDDERS, ids=repr)
def test_it_is_the_fit_to_the_views_that_were_made(estimator):
    made, X = [], torus(200)[0]

    def recorded(X, rng):
        made.append(spin(X, rng))
        return made[-1]

    model = augmented(estimator, augment=recorded).fit(X)
    assert len(made) == 5 and model.n_features_in_ == 4
    assert model.embedding_ == pytest.approx(clone(estimator).fit_transform(np.stack(made, axis=1)))
    assert model.transform(X) == pytest.approx(model.embedding_, abs=1e-6)
    assert model.diagnose().pieces == 1


def test_the_seed_settles_the_views():
    X, model = torus(200)[0], augmented(DiffusionMaps(bandwidth=0.3))
    first, again, other = (
        clone(model).set_params(random_state=seed).fit(X).eigenvalues_ for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again) and not np.allclose(first, other)
    unseeded = pickle.loads(pickle.dumps(model.set_params(random_state=None).fit(X)))
    assert np.array_equal(unseeded.transform(X[:9]), model.transform(X[:9]))


def test_a_query_does_not_get_the_noise_of_the_fitted_row_in_its_place():
    drawn, X = [], torus(100)[0]

    def jitter(X, rng):
        drawn.append(rng.normal(0, 0.01, X.shape))
        return X + drawn[-1]

    DiffusionMaps(bandwidth=1.0, augment=jitter, n_views=1).fit(X).transform(X[::-1])
    assert not np.allclose(*drawn)


def test_samples_may_be_images_and_views_of_another_size():
    X = torus(200)[0].reshape(200, 2, 2)
    model = DiffusionMaps(4, augment=lambda X, rng: X[:, :1], n_views=2).fit(X)
    assert model.eigenvalues_ == pytest.approx([0, 1, 1, 4, 4], rel=0.01)
    assert model.heat_kernel(1.0, X=X[:3], Y=X[:2]).shape == (3, 2)
    with pytest.raises(ValueError, match=r"has the shape \(2, 1\), and not \(2, 2\)"):
        model.transform(X[:, :, :1])


def test_a_frame_keeps_its_names():
    frame = pd.DataFrame(torus(100)[0], columns=list("abcd"))
    model = augmented(DiffusionMaps(bandwidth=0.5)).fit(frame)
    with pytest.raises(ValueError, match="feature names"):
        model.transform(frame[list("dcba")])


def test_the_regressor_needs_fewer_labels_with_views():
    (X, y), new = torus(200), torus(100, seed=1)
    plain = HeatKernelRegressor(8, bandwidth=0.5)
    scores = [x.fit(X[:8], y[:8], unlabelled=X[8:]).score(*new) for x in (plain, augmented(plain))]
    assert scores[0] < 0.9 < scores[1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"augment": "rotate"}, "augment must be a function"),
        ({"augment": None}, "n_views goes with augment"),
        ({"n_views": 0}, "n_views must be an integer"),
        ({"augment": lambda X, rng: None}, "one view of each of the 50 samples, got None"),
        ({"augment": lambda X, rng: X[1:]}, r"got the shape \(49, 4\)"),
        ({"augment": lambda X, rng: X[:, : rng.integers(1, 5)]}, "and then of"),
        ({"augment": lambda X, rng: X * np.nan}, "NaN or infinity for sample 0"),
        ({"augment": lambda X, rng: X * 1j}, "not complex"),
        ({"affinity": "precomputed"}, "augment needs the samples"),
        ({"n_views": 10**7}, f"over {_augmenting.MAX_NUMBERS:,} numbers"),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        augmented(DiffusionMaps(), **settings).fit(torus(50)[0])
