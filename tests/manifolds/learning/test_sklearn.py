import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from manifolds import Circle, get_manifold
from manifolds.learning import (
    AdaptiveDiffusionMaps,
    BistochasticMaps,
    DiffusionMaps,
    GraphLaplacian,
    HeatKernelRegressor,
    LaplacianEigenmaps,
)


def expected_to_fail(estimator):
    if not isinstance(estimator, HeatKernelRegressor):
        return {}
    reason = "a weight is a label's precision, and a repeated label would show that it has no noise"
    return {"check_sample_weight_equivalence_on_dense_data": reason}


# The checks' data are far-apart blobs, of which the estimators rightly warn.
@pytest.mark.filterwarnings("ignore::manifolds.ManifoldWarning")
@parametrize_with_checks(
    [
        DiffusionMaps(),
        DiffusionMaps(debias=True),
        LaplacianEigenmaps(),
        AdaptiveDiffusionMaps(),
        AdaptiveDiffusionMaps(metric="precomputed"),
        BistochasticMaps(),
        GraphLaplacian(),
        HeatKernelRegressor(40),
    ],
    expected_failed_checks=expected_to_fail,
)
def test_the_contract(estimator, check):
    check(estimator)


ZERO_ROWS = dict.fromkeys(
    [f"check_estimator_sparse_{x}" for x in ("tag", "array", "matrix")]
    + [f"check_sample_weights_{x}" for x in ("pandas_series", "not_an_array")]
    + ["check_fit2d_1feature"],
    "its W has a row of zeros, from which no walk can leave",
)


@pytest.mark.filterwarnings("ignore::manifolds.ManifoldWarning")
@parametrize_with_checks(
    [DiffusionMaps(1, bandwidth=4, affinity="precomputed")],
    expected_failed_checks=lambda _: ZERO_ROWS,
)
def test_the_contract_for_given_weights(estimator, check):
    check(estimator)


@pytest.mark.parametrize("ragged", [False, True])
def test_a_grid_search_over_a_pipeline_of_views(ragged):
    sample = get_manifold("flat-torus").sample(240, n_views=4, rng=0)
    views = [x[: 2 + i % 3] for i, x in enumerate(sample.views)] if ragged else sample.views
    pipeline = make_pipeline(DiffusionMaps(debias=True), KNeighborsClassifier())
    grid = {"diffusionmaps__n_components": [1, 2], "diffusionmaps__bandwidth": ["auto", 0.3]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise")
    search.fit(views, np.sin(3 * sample.signal[:, 0]) > 0)
    assert search.best_params_["diffusionmaps__n_components"] == 2 and search.best_score_ > 0.9


def test_frames_keep_their_index_and_their_columns_are_checked():
    points = Circle().sample(100, rng=0).views[:, 0]
    frame = pd.DataFrame(points, columns=["x", "y"], index=range(5, 105))
    model = DiffusionMaps().set_output(transform="pandas")
    embedding = model.fit_transform(frame)
    assert list(embedding) == ["diffusionmaps0", "diffusionmaps1"] and embedding.index[0] == 5
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).transform(frame), embedding)
    with pytest.raises(ValueError, match="same order"):
        model.transform(frame[["y", "x"]])
