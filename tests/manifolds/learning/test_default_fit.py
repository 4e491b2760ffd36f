"""`DiffusionMaps` with no option, on each kind of input that one bandwidth serves badly."""

from itertools import product

import numpy as np
import pytest
from scipy.special import jnp_zeros
from scipy.stats import ortho_group
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.manifold import SpectralEmbedding
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from manifolds import Circle, Product, Sphere, get_manifold
from manifolds.convergence import eigenspace_error, heat_kernel_error
from manifolds.learning import AdaptiveDiffusionMaps, DiffusionMaps, _neighbour_walk


def box(*sides):
    waves = np.array(list(product(range(9), repeat=len(sides)))) * np.pi / sides
    return np.sort(np.sum(waves**2, axis=1))[:9]


def sphere(rng, m=1000):
    return Sphere().sample(m, rng=rng).views[:, 0]


def disc(rng):
    return Circle().sample(1000, rng=rng).views[:, 0] * np.sqrt(rng.random((1000, 1)))


def grid(*counts):
    axes = np.meshgrid(*(np.linspace(0, 1, each) for each in counts))
    return np.column_stack([each.ravel() for each in axes])


def windings(rng):
    angles = np.outer(np.linspace(0, 40 * np.pi, 4000), [1, (1 + 5**0.5) / 2])
    return np.hstack([np.cos(angles), np.sin(angles)])


def noisy_circle(rng, m=1000, features=50, sigma=0.02):
    clean = np.pad(Circle().sample(m, rng=rng).views[:, 0], ((0, 0), (0, features - 2)))
    return clean + sigma * rng.normal(size=clean.shape)


def noisy_square(rng, sigma):
    return rng.random((1500, 2)) @ np.eye(2, 50) + sigma * rng.normal(size=(1500, 50))


RING, SPHERE = Circle().eigenvalues(9), Sphere().eigenvalues(9)
DISC = np.sort([0, *np.concatenate([np.tile(jnp_zeros(n, 2), 1 + (n > 0)) for n in range(6)])]) ** 2
# A way to draw, the spectrum, the dimension and the volume.
SHAPES = {
    "square": (lambda rng: rng.random((1000, 2)), box(1, 1), 2, 1),
    "disc": (disc, DISC[:9], 2, np.pi),
    "cube": (lambda rng: rng.random((1000, 3)), box(1, 1, 1), 3, 1),
    "4-sphere": (
        lambda rng: Sphere(4).sample(1000, rng=rng).views,
        Sphere(4).eigenvalues(9),
        4,
        26.3,
    ),
    "roll": (lambda rng: make_swiss_roll(1500, random_state=0)[0], box(89.3733, 21), 2, 1877),
    "patch": (
        lambda rng: np.r_[rng.random((700, 2)), 0.1 + 0.05 * rng.random((700, 2))],
        box(1, 1),
        2,
        1,
    ),
    "grid": (lambda rng: grid(50, 50), box(1, 1), 2, 1),
    "uneven grid": (lambda rng: grid(20, 100), box(1, 1), 2, 1),
    "quantised": (lambda rng: np.round(29 * rng.random((2000, 2))) / 29, box(1, 1), 2, 1),
    "windings": (windings, np.repeat([0, 1, 2], [1, 4, 4]), 2, 4 * np.pi**2),
    "near copies": (
        lambda rng: np.repeat(sphere(rng, 500), 4, axis=0) + 1e-3 * rng.normal(size=(2000, 3)),
        SPHERE,
        2,
        4 * np.pi,
    ),
    "noise in 50 coordinates": (noisy_circle, RING, 1, 2 * np.pi),
    "noise wider than a list": (lambda rng: noisy_circle(rng, 6000), RING, 1, 2 * np.pi),
    "faint noise": (lambda rng: noisy_square(rng, 0.004), box(1, 1), 2, 1),
    "uneven noise": (
        lambda rng: noisy_circle(rng, features=100, sigma=0.03 * rng.random((1000, 1))),
        RING,
        1,
        2 * np.pi,
    ),
    "noise in 3": (lambda rng: noisy_circle(rng, features=3), RING, 1, 2 * np.pi),
    "many views": (
        lambda rng: get_manifold("flat-torus").sample(300, 40, rng).views,
        RING,
        1,
        2 * np.pi,
    ),
    "thin fibre": (
        lambda rng: Product(Circle(), Circle(0.02)).sample(500, 5, rng).views,
        RING,
        1,
        2 * np.pi,
    ),
    "noise as views": (
        lambda rng: sphere(rng)[:, None] + 0.04 * rng.normal(size=(1000, 4, 3)),
        SPHERE,
        2,
        4 * np.pi,
    ),
    "two sheets": (lambda rng: np.stack([x := sphere(rng), x + 5], axis=1), SPHERE, 2, 4 * np.pi),
}


@pytest.mark.parametrize("name", SHAPES)
def test_the_spectrum_the_dimension_and_the_volume(name):
    draw, spectrum, dimension, volume = SHAPES[name]
    model = DiffusionMaps(8).fit(data := draw(np.random.default_rng(0)))
    error = np.mean(np.abs(model.eigenvalues_[1:] / spectrum[1:] - 1))
    assert error < (0.05 if dimension < 3 else 0.1)
    assert model.dimension_ == dimension
    assert model.eigenfunctions()[0, 0] ** -2 == pytest.approx(volume, rel=0.15)
    vectors = model.embedding_
    assert (vectors.T * model.stationary_) @ vectors == pytest.approx(np.eye(8), abs=1e-9)
    assert model.transform(data) == pytest.approx(vectors, abs=1e-5)


def test_a_given_bandwidth_keeps_the_papers_estimator_unless_debias_says_otherwise():
    points = np.random.default_rng(0).random((1000, 2))
    plain, explicit, corrected = (
        DiffusionMaps(bandwidth=0.005, debias=x).fit(points) for x in ("auto", False, True)
    )
    assert np.array_equal(plain.eigenvalues_, explicit.eigenvalues_)
    assert plain.eigenvalues_[1] < 0.9 * np.pi**2
    assert corrected.eigenvalues_ == pytest.approx(box(1, 1)[:3], rel=0.05)


@pytest.mark.parametrize("options", [{}, {"bandwidth": 0.03}], ids=str)
def test_a_cube_has_three_dimensions_in_every_sample(options):
    for seed, m in product(range(3), (500, 2000)):
        points = np.random.default_rng(seed).random((m, 3))
        assert DiffusionMaps(**options).fit(points).dimension_ == 3


def test_the_intervals_allow_for_noise_that_has_widened_the_shape():
    for seed in range(3):
        model = DiffusionMaps(4).fit(noisy_square(np.random.default_rng(seed), 0.01))
        low, high = model.eigenvalue_intervals().T
        assert np.all((low <= box(1, 1)[:5]) & (box(1, 1)[:5] <= high))


def test_the_fine_detail_of_a_clean_curve_is_not_taken_for_noise():
    orders = np.arange(1, 41)
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (2000, 1)) * orders
    curve = np.hstack([np.cos(angles), np.sin(angles)]) / np.tile(orders, 2)
    assert DiffusionMaps(4).fit(curve).eigenvalues_ == pytest.approx(RING[:5] / 40, rel=0.01)


def test_a_curve_that_winds_within_a_list_of_neighbours_is_not_smoothed():
    """As an image with sharp edges does when it is turned."""
    orders = np.arange(1, 151)
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, (1000, 1)) * orders
    curve = np.hstack([np.cos(angles), np.sin(angles)]) / np.tile(orders, 2) ** 1.5
    truth = RING[:5] / np.sum(1 / orders)
    assert DiffusionMaps(4).fit(curve).eigenvalues_ == pytest.approx(truth, rel=0.05)


def test_a_thin_strip_is_a_curve_under_noise_and_not_one_that_winds():
    strip = np.random.default_rng(0).random((2000, 2)) * [10, 0.05]
    assert DiffusionMaps(4).fit(strip).eigenvalues_ == pytest.approx(box(10)[:5], rel=0.05)


def test_a_walk_among_very_many_views_joins_only_some_and_finds_the_same(monkeypatch):
    rng = np.random.default_rng(0)
    signal = Circle(4.0).sample(200, rng=rng).views
    views = np.concatenate([np.repeat(signal, 12, axis=1), rng.random((200, 12, 8))], axis=2)
    whole = AdaptiveDiffusionMaps().fit_transform(views)
    monkeypatch.setattr(_neighbour_walk, "_MOST_PAIRS", 200 * 16 * 5**2)
    model = AdaptiveDiffusionMaps().fit(views)
    assert model._walk._kernel.count == 5 * 16
    assert model.transform(views) == pytest.approx(model.embedding_)
    turned = model.embedding_ @ np.linalg.lstsq(model.embedding_, whole)[0]
    assert np.sqrt(np.mean((turned - whole) ** 2)) < 0.1


def test_the_heat_kernel_of_a_cube():
    points = np.random.default_rng(0).random((2000, 3))
    waves = np.cos(np.pi * np.arange(1, 6)[:, None, None] * points) * np.sqrt(2)
    decays = np.exp(-0.1 * np.pi**2 * np.arange(1, 6) ** 2)
    truth = np.prod(1 + np.einsum("k,kid,kjd->ijd", decays, waves[:, :50], waves), axis=2)
    assert (
        heat_kernel_error(DiffusionMaps(26).fit(points).heat_kernel(0.1, rows=range(50)), truth)
        < 0.1
    )


@pytest.mark.parametrize(
    "change", ["copies", "copies in single precision", "outliers", "a far clump"]
)
def test_copies_and_outliers_change_nothing(change):
    rng = np.random.default_rng(0)
    points = sphere(rng, 3000)
    more = {
        "copies": np.repeat(points[:500], 40, axis=0),
        "copies in single precision": points.astype(np.float32),
        "outliers": sphere(rng, 5) * [[1.4], [1.5], [2], [10], [1e6]],
        "a far clump": 3 + 0.01 * rng.normal(size=(8, 3)),
    }[change]
    plain, model = (DiffusionMaps(3).fit(x) for x in (points, np.vstack([points, more])))
    assert model.eigenvalues_ == pytest.approx(plain.eigenvalues_, rel=1e-6)
    assert model.eigenfunctions()[:3000] == pytest.approx(plain.eigenfunctions(), abs=1e-4)
    assert np.abs(model.embedding_).max() < 1.1 * np.abs(plain.embedding_).max()


def test_an_outlier_beside_a_curve_does_not_cut_it():
    points = Circle().sample(600, rng=0).views[:, 0]
    for distance in (0.02, 0.05, 0.1, 0.2, 0.5):
        found = DiffusionMaps(4).fit(np.r_[points, [[1 + distance, 0]]]).eigenvalues_
        assert found == pytest.approx(RING[:5], rel=0.02)


@pytest.mark.parametrize("space", [Circle(), Sphere()], ids=str)
def test_more_components_do_not_change_the_first(space):
    points = space.sample(1000, rng=0).views
    few, many = (DiffusionMaps(count).fit(points).eigenvalues_ for count in (2, 200))
    assert many[:3] == pytest.approx(few, rel=1e-6)
    assert many == pytest.approx(space.eigenvalues(201), rel=0.5)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_each_alpha_has_its_limit(alpha):
    ring = Circle(tilt=0.7)
    found = np.mean(
        [
            DiffusionMaps(alpha=alpha).fit(ring.sample(4000, rng=k).views).eigenvalues_
            for k in range(3)
        ],
        axis=0,
    )
    assert found == pytest.approx(ring.eigenvalues(3, alpha), rel=0.04)


def test_new_points_get_the_eigenfunctions():
    model = DiffusionMaps(8).fit(Sphere().sample(1500, rng=0).views)
    new = Sphere().sample(300, rng=1)
    truth = Sphere().eigenfunctions(new.signal, 9)[:, 1:] * np.sqrt(4 * np.pi)
    assert eigenspace_error(model.transform(new.views), truth, SPHERE[1:], norm="l2") < 0.02


@pytest.mark.parametrize("count", [2, 10])
def test_digits_get_no_spike_and_keep_their_classes(count):
    images, labels = load_digits(return_X_y=True)
    ours = DiffusionMaps(count).fit_transform(images)
    theirs = SpectralEmbedding(count, n_neighbors=15, random_state=0).fit_transform(images)
    scores = [cross_val_score(KNeighborsClassifier(10), x, labels).mean() for x in (ours, theirs)]
    assert scores[0] > scores[1] - 0.03 and np.max(ours**2 / np.sum(ours**2, axis=0)) < 0.1


def test_heavy_tails_give_no_spike():
    found = DiffusionMaps(10).fit(np.random.default_rng(0).standard_t(2, size=(1500, 3))).diagnose()
    assert found.shares.max() < 0.1 and not found.shows_manifold


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "name",
    [
        "square",
        "cube",
        "roll",
        "patch",
        "grid",
        "quantised",
        "noise in 50 coordinates",
        "many views",
        "gaussian",
    ],
)
def test_order_shift_rotation_unit_and_a_constant_column_change_nothing(name, seed):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(500, 12)) if name == "gaussian" else SHAPES[name][0](rng)
    features, order, unit = data.shape[-1], rng.permutation(len(data)), 10 ** rng.uniform(-6, 6)
    turn = ortho_group.rvs(features + rng.integers(30), random_state=rng)[:features]
    moved = unit * (data[order] @ turn + 10 * rng.normal(size=turn.shape[1]))
    moved = np.concatenate([moved, np.full((*moved.shape[:-1], 1), 1.7e9)], axis=-1)
    first, second = (DiffusionMaps(3).fit(x) for x in (data, moved))
    assert second.eigenvalues_ * unit**2 == pytest.approx(first.eigenvalues_, rel=first.tol)
    assert name == "gaussian" or second.dimension_ == first.dimension_
    # Copies of an eigenvalue on a grid may mix, so the modes are compared by their span.
    turned = second.embedding_ @ np.linalg.lstsq(second.embedding_, first.embedding_[order])[0]
    assert turned == pytest.approx(first.embedding_[order], abs=10 * first.tol)
