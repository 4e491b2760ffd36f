"""`AdaptiveDiffusionMaps`: its limit, its forms of input, and data on which one bandwidth fails."""

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.manifold import SpectralEmbedding
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, kneighbors_graph
from sklearn.pipeline import make_pipeline

from manifolds import Circle, ManifoldWarning, get_manifold
from manifolds.learning import AdaptiveDiffusionMaps, DiffusionMaps

X, NEW = np.split(np.random.default_rng(0).normal(size=(420, 5)) * [5, 4, 3, 2, 1], [400])


def largest_share(embedding):
    return np.max(embedding**2 / np.sum(embedding**2, axis=0))


def test_the_eigenvalues_are_those_of_the_plain_dense_walk():
    distances = cdist(X, X)
    reach = np.sort(distances, axis=1)[:, [15]]
    weights = np.exp(-3 * (distances / reach) ** 2) * (distances <= reach)
    weights += weights.T
    degrees = weights.sum(axis=1)
    model = AdaptiveDiffusionMaps(6).fit(X)
    plain = eigh(np.diag(degrees) - weights, np.diag(degrees), eigvals_only=True)[:7]
    assert model.eigenvalues_ == pytest.approx(plain, abs=1e-9)
    assert model.stationary_ == pytest.approx(degrees / degrees.sum())
    modes = np.column_stack([np.ones(len(X)), model.embedding_])
    assert (modes.T * model.stationary_) @ modes == pytest.approx(np.eye(7), abs=1e-9)


def test_the_limit_on_a_curve_is_that_of_an_even_density():
    """For d = 1, -(1/f) (g′/f)′ is -d²/dF² in the share F of the mass. So the first pair stays a
    pair, with the modes exp(2πiF), and not Laplace-Beltrami's exp(iφ)."""
    sample = Circle(tilt=0.8).sample(4000, rng=0)
    model, phi = AdaptiveDiffusionMaps(4, 80).fit(sample.views), sample.signal[:, 0]

    def unexplained(angle):
        waves = np.column_stack([np.cos(angle), np.sin(angle), 1 + 0 * angle])
        return np.sqrt(np.linalg.lstsq(waves, model.embedding_[:, :2])[1].mean() / len(angle))

    assert unexplained(phi + 0.8 * np.sin(phi)) < 0.08 and unexplained(phi) > 0.2
    ratios = model.eigenvalues_[1:] / model.eigenvalues_[1:3].mean()
    assert ratios == pytest.approx([1, 1, 4, 4], rel=0.08)


def test_views_leave_only_the_signal():
    sample = get_manifold("flat-torus").sample(500, n_views=4, rng=0)
    ragged = [each[: 3 + place % 2] for place, each in enumerate(sample.views)]
    waves = np.hstack([np.cos(sample.signal), np.sin(sample.signal)])
    for views in sample.views, ragged:
        model = AdaptiveDiffusionMaps(2).fit(views)
        assert np.linalg.lstsq(waves, model.embedding_)[1].max() / 500 < 0.02
        assert model.transform(views) == pytest.approx(model.embedding_)


FORMS = {
    "sparse rows": ("manhattan", sparse.csr_matrix),
    "a function": (lambda x, y: np.abs(x - y).sum(), np.array),
    "distances": ("precomputed", lambda rows: cdist(rows, X, "cityblock")),
    "a graph": ("precomputed", KNeighborsTransformer(n_neighbors=20, p=1).fit(X).transform),
}


@pytest.mark.parametrize(("metric", "form"), FORMS.values(), ids=FORMS)
def test_each_form_of_the_same_distances_gives_the_same_fit(metric, form):
    plain = AdaptiveDiffusionMaps(3, metric="manhattan").fit(X)
    model = AdaptiveDiffusionMaps(3, metric=metric).fit(form(X))
    assert model.embedding_ == pytest.approx(plain.embedding_, abs=1e-7)
    assert model.transform(form(NEW)) == pytest.approx(plain.transform(NEW), abs=1e-7)


def test_a_graph_need_not_store_its_diagonal_nor_enough_neighbours():
    graph = kneighbors_graph(X, 9, mode="distance")
    found = AdaptiveDiffusionMaps(3, metric="precomputed").fit_transform(graph)
    assert found == pytest.approx(AdaptiveDiffusionMaps(3, 9).fit_transform(X), abs=1e-7)


@pytest.mark.parametrize("scale", [1e-8, 1e8])
def test_units_do_not_matter(scale):
    found, plain = (AdaptiveDiffusionMaps().fit_transform(each) for each in (scale * X, X))
    assert found == pytest.approx(plain, abs=1e-6)


def test_no_sample_takes_over_a_mode():
    rng = np.random.default_rng(1)
    outliers = np.vstack([X, 1e3 * rng.normal(size=(5, 5))])
    for data in rng.normal(size=(1500, 10)), rng.standard_cauchy((1000, 3)), outliers:
        assert largest_share(AdaptiveDiffusionMaps(5).fit_transform(data)) < 0.15


def test_it_classifies_digits_as_well_as_scikit_learns_and_also_new_ones():
    images, labels = load_digits(return_X_y=True)
    ours, vote = AdaptiveDiffusionMaps(10), KNeighborsClassifier(10)
    theirs = SpectralEmbedding(10, n_neighbors=15, random_state=0)
    own, peer = (cross_val_score(vote, x.fit_transform(images), labels) for x in (ours, theirs))
    assert own.mean() > peer.mean() - 0.01
    assert cross_val_score(make_pipeline(ours, vote), images, labels).mean() > own.mean() - 0.03


def test_pieces_are_counted():
    with pytest.warns(ManifoldWarning, match="3 components with n_neighbors=15"):
        found = AdaptiveDiffusionMaps().fit_transform(
            X[:120] + 1000 * (np.arange(120) % 3)[:, None]
        )
    assert np.isfinite(found).all()


@pytest.mark.parametrize("form", ["array", "sparse", "distances", "views"])
def test_copies_change_nothing(form):
    rows = np.repeat(np.arange(200), 1 + np.arange(200) % 20)
    data = {"array": X[:200], "sparse": sparse.csr_array(X[:200]), "views": X.reshape(200, 2, 5)}
    plain = data.get(form, cdist(X[:200], X[:200]))
    copied = plain[rows][:, rows] if form == "distances" else plain[rows]
    first, second = (
        AdaptiveDiffusionMaps(3, metric="precomputed" if form == "distances" else "euclidean").fit(
            x
        )
        for x in (plain, copied)
    )
    assert second.eigenvalues_ == pytest.approx(first.eigenvalues_)
    assert second.embedding_ == pytest.approx(first.embedding_[rows])
    assert second.transform(copied) == pytest.approx(second.embedding_, abs=1e-6)
    assert np.bincount(rows, second.stationary_) == pytest.approx(first.stationary_)


@pytest.mark.parametrize("estimator", [AdaptiveDiffusionMaps, DiffusionMaps])
def test_ties_do_not_make_the_order_of_the_rows_matter(estimator):
    rows = np.random.default_rng(0).random((1200, 30)) < 0.3
    order = np.lexsort(rows.T)
    first, second = (estimator(4).fit(x) for x in (rows, rows[order]))
    assert second.eigenvalues_ == pytest.approx(first.eigenvalues_, rel=1e-6)
    assert second.embedding_ == pytest.approx(first.embedding_[order], abs=1e-5)


@pytest.mark.parametrize("estimator", [AdaptiveDiffusionMaps, DiffusionMaps])
def test_a_large_constant_column_changes_nothing(estimator):
    images = load_digits().data[:600] / 16
    first, second = (estimator(3).fit(x) for x in (images, np.c_[images, np.full(600, 1.7e9)]))
    assert second.eigenvalues_ == pytest.approx(first.eigenvalues_, rel=1e-6)


def test_a_sparse_matrix_of_distances_is_left_alone():
    graph = kneighbors_graph(X, 20, mode="distance")
    before = graph.indices.copy(), graph.data.copy()
    for each in (graph.indices, graph.data, graph.indptr):
        each.flags.writeable = False
    AdaptiveDiffusionMaps(metric="precomputed").fit(graph).transform(graph)
    assert np.array_equal(graph.indices, before[0]) and np.array_equal(graph.data, before[1])


@pytest.mark.parametrize("metric", ["mahalanobis", "seuclidean", "manhattan", "jaccard"])
def test_metrics_that_need_more_than_their_name(metric):
    rows = np.random.default_rng(0).random((400, 30)) < 0.3 if metric == "jaccard" else X
    options = {
        "mahalanobis": {"VI": np.linalg.inv(np.cov(X.T))},
        "seuclidean": {"V": X.var(axis=0)},
    }
    distances = cdist(
        rows, rows, metric.replace("manhattan", "cityblock"), **options.get(metric, {})
    )
    if metric == "manhattan":
        rows = sparse.csr_array(rows)
        rows.indices, rows.indptr = rows.indices.astype(np.int64), rows.indptr.astype(np.int64)
    expected = AdaptiveDiffusionMaps(3, metric="precomputed").fit(distances).eigenvalues_
    assert AdaptiveDiffusionMaps(3, metric=metric).fit(rows).eigenvalues_ == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "data", "message"),
    [
        ({"n_neighbors": 0}, X, "n_neighbors must be"),
        ({"n_components": 400}, X, "less than the number of samples"),
        ({"metric": "nearness"}, X, "metric"),
        ({"metric": "precomputed"}, np.abs(X), r"shape \(m, m\)"),
        ({"metric": "precomputed"}, np.exp(-cdist(X, X)), "0 on its diagonal"),
        ({"metric": "precomputed"}, -cdist(X, X), "Negative"),
        ({}, np.ones((30, 2)), "are equal"),
    ],
)
def test_a_refusal_names_its_cause(arguments, data, message):
    with pytest.raises(ValueError, match=message):
        AdaptiveDiffusionMaps(**arguments).fit(data)
