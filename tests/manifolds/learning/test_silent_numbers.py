"""Inputs whose result would be wrong, and must therefore come with a warning or an error."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.neighbors import kneighbors_graph

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.convergence import eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps, integrated_kernel

T = 0.1
SPHERE = Sphere().sample(1000, rng=0).views[:, 0]
CIRCLE = Circle().sample(400, rng=0).views[:, 0]
DIGITS = load_digits().data[:500]
W = integrated_kernel(SPHERE, T)
HOLLOW = W - np.eye(len(W))
SQUARES = cdist(SPHERE, SPHERE, "sqeuclidean")


def given(**more):
    return DiffusionMaps(8, **{"bandwidth": T, "affinity": "precomputed"} | more)


def symmetric(graph):
    return (graph + graph.T) / 2


def volume_of(functions):
    return functions[0, 0] ** -2


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (0.01 * HOLLOW, "does not show its scale"),
        (0.9 * HOLLOW, "does not show its scale"),
        (50 * HOLLOW, "does not show its scale"),
        (0.01 * HOLLOW + np.eye(len(W)), "does not look like"),
        (np.exp(-np.sqrt(SQUARES / T)), "does not look like"),
        (np.maximum(1 - SQUARES / T, 0), "does not look like"),
        (W * (W > 0.3), "does not look like"),
        (symmetric(kneighbors_graph(SPHERE, 12)), "does not look like"),
    ],
)
def test_a_volume_that_w_does_not_show_is_doubted_and_may_be_given(weights, cause):
    model = given().fit(weights)
    for call in (lambda: model.eigenfunctions(2), lambda: model.heat_kernel(20.0, 2)):
        with pytest.warns(ManifoldWarning, match=f"may be far off: W {cause}.*Pass volume="):
            call()
    assert volume_of(model.eigenfunctions(volume=4 * np.pi)) == pytest.approx(4 * np.pi)


@pytest.mark.parametrize("weights", [W, 0.01 * W, HOLLOW])
def test_a_gaussian_that_shows_its_scale_gives_the_volume(weights):
    assert volume_of(given().fit(weights).eigenfunctions(2)) == pytest.approx(4 * np.pi, rel=0.05)


def test_a_given_volume_mends_the_heat_kernel():
    kernel = given().fit(0.01 * HOLLOW).heat_kernel(1.0, 2, volume=4 * np.pi)
    assert heat_kernel_error(kernel, Sphere().heat_kernel(SPHERE, SPHERE, 1.0)) < 0.1


@pytest.mark.parametrize("scale", [0.01, 0.5, 3])
def test_a_rescaled_kernel_of_views_is_doubted(scale):
    weights = integrated_kernel(get_manifold("flat-torus").sample(300, 3, rng=0).views, 0.2)
    model = given(bandwidth=0.2).fit(scale * weights, n_views=3)
    with pytest.raises((ManifoldWarning, ValueError), match="does not show its scale"):
        model.eigenfunctions(1)


@pytest.mark.parametrize("bandwidth", ["auto", 4])
@pytest.mark.parametrize("points", [SPHERE, CIRCLE[:30], DIGITS], ids=["sphere", "few", "digits"])
@pytest.mark.parametrize(
    "distances",
    [
        lambda x: cdist(x, x),
        lambda x: cdist(x, x, "sqeuclidean"),
        lambda x: cdist(x, x, "cosine"),
        lambda x: cdist(x, x, "chebyshev") / 1e3,
        lambda x: kneighbors_graph(x, 10, mode="distance"),
        lambda x: kneighbors_graph(x, 10, mode="distance").toarray(),
    ],
)
def test_distances_are_not_taken_for_weights(distances, points, bandwidth):
    with pytest.raises(ValueError, match="looks like distances"):
        given(bandwidth=bandwidth).fit(distances(points))


@pytest.mark.filterwarnings("ignore::manifolds.ManifoldWarning")
@pytest.mark.parametrize("points", [SPHERE, CIRCLE[:30], DIGITS], ids=["sphere", "few", "digits"])
@pytest.mark.parametrize("width", [0.05, 1, 1000])
def test_weights_with_no_diagonal_are_not_taken_for_distances(points, width):
    squares = cdist(points, points, "sqeuclidean")
    weights = np.exp(-squares / (width * squares.mean())) - np.eye(len(points))
    edges = kneighbors_graph(points, 10)
    for each in weights, symmetric(edges), symmetric(edges.multiply(weights)):
        assert np.isfinite(given().fit(each).eigenvalues_).all()


@pytest.mark.parametrize(
    ("space", "count", "t", "time"),
    [(Sphere(), 15, T, 0.01), (Sphere(), 8, T, 0.1), (Circle(0.01), 4, 5e-6, 1e-6)],
)
def test_a_time_too_short_for_the_modes_says_how_many_it_needs(space, count, t, time):
    model = DiffusionMaps(count, bandwidth=t).fit(space.sample(1000, rng=0).views)
    with pytest.warns(ManifoldWarning, match="modes leave out") as caught:
        model.heat_kernel(time, rows=[0])
    text = str(caught[0].message).replace(",", "")
    shares = np.cumsum(np.exp(-time * space.eigenvalues(2000)))
    needed = np.searchsorted(shares, 0.99 * shares[-1])
    assert int(re.search(r"about (\d+) modes", text)[1]) == pytest.approx(needed, rel=0.3)
    suited = float(text.split()[-1])
    model.heat_kernel(suited, rows=[0])
    with pytest.warns(ManifoldWarning, match="2 modes leave out"):
        model.heat_kernel(suited, n_modes=2, rows=[0])


@pytest.mark.parametrize(("size", "time"), [(0.1, 1), (1, 20), (1e-4, 0.1)])
def test_a_diffusion_time_that_fades_every_coordinate_is_explained(size, time):
    with pytest.warns(ManifoldWarning, match="is a time.*not a number of steps"):
        DiffusionMaps(4, bandwidth=0.05 * size**2, diffusion_time=time).fit(size * CIRCLE)
    DiffusionMaps(4, bandwidth=0.05 * size**2, diffusion_time=size**2).fit(size * CIRCLE)


def test_reordered_columns_of_weights_are_refused():
    frame = pd.DataFrame(W, columns=[f"sample {i}" for i in range(len(W))])
    model = given().set_output(transform="pandas").fit(frame)
    assert model.transform(frame[:5]).to_numpy() == pytest.approx(model.embedding_[:5])
    with pytest.raises(ValueError, match="same order"):
        model.transform(frame.iloc[:5, ::-1])
    with pytest.raises(ValueError, match="same order"):
        model.fit(frame.set_axis(frame.columns).iloc[:, ::-1])


@pytest.mark.filterwarnings("ignore:.*(not resolved|describe single samples)")
def test_distances_from_new_samples_are_doubted():
    with pytest.warns(ManifoldWarning, match="are they distances"):
        given().fit(W).transform(np.sqrt(SQUARES[:5]))
    noise = np.random.default_rng(0).normal(size=(420, 500))  # in which all pairs are alike
    weights = integrated_kernel(noise, 250)
    assert np.isfinite(given().fit(weights[20:, 20:]).transform(weights[:20, 20:])).all()


def test_reordered_columns_of_views_are_refused():
    views = get_manifold("flat-torus").sample(80, 3, rng=0).views
    frames = [pd.DataFrame(each, columns=list("abcd")) for each in views]
    turned, model = frames[0].iloc[:, ::-1], DiffusionMaps(bandwidth=0.5)
    assert model.fit_transform(frames) == pytest.approx(model.transform(frames))
    for call in (
        lambda: model.transform([turned]),
        lambda: model.fit([*frames, turned]),
        lambda: integrated_kernel(frames[0], 0.5, others=turned),
    ):
        with pytest.raises(ValueError, match="same order"):
            call()


@pytest.mark.parametrize(
    "call",
    [
        DiffusionMaps(bandwidth=T).fit,
        lambda x: DiffusionMaps(bandwidth=T).fit(list(x)),
        lambda x: integrated_kernel(x, T),
        lambda x: given().fit(np.ma.array(W, mask=np.eye(len(W)))),
        lambda x: Sphere().eigenfunctions(x, 4),
        lambda x: eigenvalue_error(x[:, 0], np.arange(len(x))),
    ],
)
def test_masked_entries_do_not_count_as_data(call):
    with pytest.raises(ValueError, match="masked entries"):
        call(np.ma.masked_greater(SPHERE, 0.99))
