"""A fit to W is the fit to the views that gave it."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph
from sklearn.pipeline import make_pipeline

from manifolds import Circle, Sphere, get_manifold
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps, integrated_kernel

T = 0.2
VIEWS = get_manifold("flat-torus").sample(420, 3, rng=0).views
W = integrated_kernel(VIEWS[:400], T)


def given(**more):
    return DiffusionMaps(4, **{"bandwidth": T, "affinity": "precomputed"} | more)


@pytest.mark.parametrize("form", [np.asfortranarray, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize("self_loops", [True, False])
@pytest.mark.parametrize("m", [60, 400])
@pytest.mark.parametrize("estimator", [DiffusionMaps, LaplacianEigenmaps])
def test_it_equals_the_fit_to_views(estimator, m, self_loops, form):
    settings = {"n_components": 4, "bandwidth": T, "self_loops": self_loops}
    direct, weights = estimator(**settings).fit(VIEWS[:m]), form(W[:m, :m].copy())
    model = estimator(**settings, affinity="precomputed").fit(weights, n_views=3)
    assert model.eigenvalues_ == pytest.approx(direct.eigenvalues_, rel=1e-10)
    assert np.allclose(model.eigenfunctions(1), direct.eigenfunctions(1), atol=1e-8)
    new = form(integrated_kernel(VIEWS[400:], T, others=VIEWS[:m]))
    assert np.allclose(model.transform(new), direct.transform(VIEWS[400:]), atol=1e-8)
    assert np.array_equal(sparse.csr_array(weights).toarray(), W[:m, :m])


@pytest.mark.parametrize("scale", [1e-20, 1e6])
def test_the_scale_of_w_does_not_matter(scale):
    weights = integrated_kernel(Circle().sample(100, rng=0).views, T)
    first, second = (given().fit(factor * weights).heat_kernel(1, 1) for factor in (1, scale))
    assert np.allclose(first, second)


def test_a_sparse_graph_may_exceed_the_dense_limit():
    graph = kneighbors_graph(Sphere(3).sample(31_000, rng=0).signal, 12)
    values = given(bandwidth=4).fit(graph + graph.T).eigenvalues_[1:]
    assert values == pytest.approx(values.mean(), rel=0.1)  # the four harmonics of degree 1


def test_cross_validation_cuts_rows_and_columns():
    pipeline = make_pipeline(given(), KNeighborsClassifier())
    assert cross_val_score(pipeline, W, VIEWS[:400, 0, 0] > 0, cv=2).min() > 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: given(bandwidth="auto").fit(W), "give bandwidth=t"),
        (lambda: given().fit(VIEWS), r"shape \(m, m\)"),
        (lambda: given().fit(np.triu(W)), "symmetric"),
        (lambda: given().fit(sparse.triu(W)), "symmetric"),
        (lambda: given().fit(W - 0.1), "negative"),
        (lambda: given().fit(0 * W), "only zeros"),
        (lambda: given().fit(W * np.nan), "NaN"),
        (lambda: given().fit(np.pad(W, (0, 1))), "1 of 401 samples with no neighbour"),
        (lambda: given().fit(W).transform(W[:, :5]), r"\(m', 400\)"),
        (lambda: given().fit(W).eigenfunctions(1), "n_views=n"),
        (lambda: given(affinity="rbf").fit(W), "choose from gaussian, precomputed"),
        (lambda: DiffusionMaps().fit(VIEWS, n_views=3), "goes with"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
