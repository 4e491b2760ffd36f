import numpy as np
import pytest
import shapes
from scipy.stats import ortho_group

from manifolds import Circle, Interval, ManifoldWarning, Noisy, Product, Sphere, get_manifold
from manifolds.convergence import eigenvalue_error
from manifolds.learning import BistochasticMaps, DiffusionMaps, integrated_kernel
from manifolds.learning._bandwidth import choose_bandwidth
from manifolds.learning._views import as_views

SEEDS = range(3)


def error(space, m, n, count, seed, **options):
    model = DiffusionMaps(count, **{"debias": True} | options).fit(space.sample(m, n, seed).views)
    return eigenvalue_error(model.eigenvalues_, space.eigenvalues(count + 1))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("debias", [False, True])
@pytest.mark.parametrize(
    ("space", "m", "n", "bridged"),
    [(get_manifold("swiss-roll-1"), 400, 3, 8), (shapes.helix(), 500, 1, 1.5)],
    ids=["roll", "helix"],
)
def test_folds_are_not_bridged(space, m, n, bridged, debias, seed):
    assert error(space, m, n, 2, seed, debias=debias) < 0.4
    assert error(space, m, n, 2, seed, debias=False, bandwidth=bridged) > 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("space", [Circle(tilt=0.9), Interval()], ids=["uneven", "interval"])
def test_a_gap_in_the_sample_is_not_taken_for_a_fold(space, seed):
    assert error(space, 700, 1, 6, seed) < 0.25


@pytest.mark.parametrize("radius", [0.02, 1, 4])
def test_the_scale_is_the_signals_whatever_the_size_of_the_fibre(radius):
    assert error(Product(Circle(), Circle(radius)), 500, 5, 4, 0) < 0.15


def test_more_modes_get_a_narrower_kernel():
    points = Sphere().sample(1000, rng=0).views
    few, many = (DiffusionMaps(count, debias=False).fit(points).bandwidth_ for count in (3, 35))
    assert many < few


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.filterwarnings("ignore:.*modes leave out")
def test_order_rigid_motion_and_units_do_not_matter(seed):
    rng = np.random.default_rng(seed)
    name, n = [("torus", 3), ("nonuniform-sphere", 1), ("swiss-roll-1", 4)][seed % 3]
    views = get_manifold(name).sample(350, n, rng).views
    order, unit, ambient = rng.permutation(350), 10 ** rng.uniform(-6, 6), rng.integers(3, 40)
    turned = views[order][:, rng.permutation(n)] @ ortho_group.rvs(ambient, random_state=rng)[:3]
    moved = unit * (turned + rng.normal(size=ambient))
    first, second = (DiffusionMaps(3, debias=seed % 2 == 0).fit(x) for x in (views, moved))
    assert second.bandwidth_ == pytest.approx(unit**2 * first.bandwidth_)
    assert second.eigenvalues_ * unit**2 == pytest.approx(first.eigenvalues_)
    assert second.embedding_ == pytest.approx(first.embedding_[order], abs=1e-6)
    assert second.dimension_ == first.dimension_
    kernel = second.heat_kernel(unit**2) * unit**first.dimension_
    assert kernel == pytest.approx(first.heat_kernel(1)[np.ix_(order, order)], abs=1e-6)


def test_repeating_every_view_changes_no_weight():
    views = get_manifold("torus").sample(50, 2, rng=0).views
    ragged = [np.tile(each, (1 + i % 3, 1)) for i, each in enumerate(views)]
    assert integrated_kernel(ragged, 9) == pytest.approx(integrated_kernel(views, 9))


@pytest.mark.parametrize("debias", [False, True])
@pytest.mark.parametrize("jitter", [0, 1e-9])
def test_repeated_samples(debias, jitter):
    distinct = Circle().sample(10, rng=0).views[:, 0]
    points = np.tile(distinct, (30, 1)) + jitter * np.random.default_rng(0).normal(size=(300, 2))
    model = DiffusionMaps(debias=debias).fit(points)
    assert model.bandwidth_ > 0.01 and np.ptp(model.embedding_, axis=0).min() > 1
    assert model.embedding_ == pytest.approx(np.tile(model.embedding_[:10], (30, 1)), abs=1e-6)


@pytest.mark.parametrize("debias", [False, True])
def test_far_clusters_are_reported_and_not_bridged(debias):
    circle = Circle().sample(300, rng=0).views[:, 0]
    with pytest.warns(ManifoldWarning, match="into 2 components"):
        model = DiffusionMaps(5, debias=debias).fit(np.r_[circle, circle + 100])
    assert model.eigenvalues_[2:] == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(
    ("name", "n", "dim"),
    [("circle", 1, 1), ("sphere-3", 1, 3), ("sphere-circle", 3, 2), ("swiss-roll-2", 6, 1)],
)
@pytest.mark.filterwarnings("ignore:.*modes leave out")
def test_the_dimension_is_the_signal_factors(name, n, dim):
    views = get_manifold(name).sample(700, n, rng=0).views
    model = DiffusionMaps(4, debias=True).fit(
        [x[: n - (n > 1) * (i % 2)] for i, x in enumerate(views)]
    )
    assert model.dimension_ == dim
    assert np.array_equal(model.heat_kernel(0.5), model.heat_kernel(0.5, dim))


@pytest.mark.parametrize("model", [DiffusionMaps(debias=True), BistochasticMaps()], ids=str)
def test_under_noise_in_many_coordinates_the_scale_is_far_narrower_than_any_distance(model):
    """A closed curve of length 2π√14, which winds near itself. All squared distances exceed 12."""
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 2 * np.pi, (800, 1))
    clean = np.hstack([f(k * angles) for k in (1, 2, 3) for f in (np.cos, np.sin)])
    noisy = np.pad(clean, ((0, 0), (0, 794))) + 0.1 * rng.normal(size=(800, 800))
    assert model.fit(noisy).eigenvalues_[1] == pytest.approx(1 / 14, rel=0.15)
    assert model.bandwidth_ < 2 and np.isfinite(model.transform(noisy[:3] + 0.01)).all()


def test_a_kernel_that_noise_has_dimmed_past_rounding_is_taken_but_gives_no_volume():
    points = Noisy(Circle(), sigma=0.06, ambient=1500).sample(500, rng=0).views
    model = DiffusionMaps(2, bandwidth=0.3, self_loops=False).fit(points)  # weights of exp(-36)
    assert model.eigenvalues_[1:] == pytest.approx([1, 1], rel=0.15)
    with pytest.raises(ValueError, match=r"tiny weights.*pass volume="):
        model.eigenfunctions(1)


@pytest.mark.parametrize("m", [10_000, 20_000])
def test_a_long_grid(m):
    model = DiffusionMaps().fit(np.arange(m, dtype=float)[:, None])
    assert model.eigenvalues_ == pytest.approx(Interval(float(m)).eigenvalues(3), rel=0.01)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.filterwarnings("ignore:the graph falls into 2")
def test_one_component_parts_two_rings(seed):
    radii = np.repeat([1, 2.5], 100)
    points = Circle().sample(200, rng=seed).views[:, 0] * radii[:, None]
    assert abs(np.corrcoef(DiffusionMaps(1).fit_transform(points)[:, 0], radii)[0, 1]) > 0.99


def test_the_bandwidth_does_not_shrink_to_suit_a_solver(monkeypatch):
    views = as_views(np.random.default_rng(0).normal(size=(500, 10)), "X")
    free = choose_bandwidth(views, 1.0, 2)
    assert choose_bandwidth(views, 1.0, 2) == free


def test_the_turns_of_a_spring_are_not_merged():
    """800 of its points look like a tube, whose first eigenvalue is 40 times as large."""
    u = np.random.default_rng(0).uniform(0, 32 * np.pi, 2500)
    model = DiffusionMaps(2, debias=True).fit(np.c_[np.cos(u), np.sin(u), 0.15 * u])
    length = 32 * np.pi * np.hypot(1, 0.15)
    assert model.eigenvalues_ == pytest.approx(Interval(length).eigenvalues(3), rel=0.02)
