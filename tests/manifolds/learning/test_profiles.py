"""Kernels other than the Gaussian, and the two graphs, against their formulas in plain NumPy."""

import math
import pickle

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.linalg import eigh
from scipy.spatial.distance import cdist

from manifolds import Circle, Kernel, ManifoldWarning, Noisy, OutOfReach, Sphere, get_manifold
from manifolds.convergence import ExactOperator, Influence
from manifolds.learning import BistochasticMaps, DiffusionMaps, GraphLaplacian, LaplacianEigenmaps


def tent(u):
    return np.maximum(1 - u, 0)


def heavy(u):
    return (1 + u**2) ** -3.0


BY_HAND = {
    "gaussian": lambda u: 3 * np.exp(-(u**2)),
    "indicator": lambda u: u <= 1,
    "epanechnikov": lambda u: np.where(u < 1, 1 - u**2, 0),
}


@pytest.mark.parametrize("name", BY_HAND)
def test_closed_moments_are_those_by_quadrature(name):
    for dim, power in (1, 0), (2, 2), (3, 4), (5, 8):
        closed = Kernel(name).moment(dim, power)
        assert Kernel(BY_HAND[name]).moment(dim, power) == pytest.approx(closed, rel=1e-7)


def test_a_heavy_tail_is_summed_while_it_has_a_sum():
    assert Kernel(heavy).moment(3, 2) == pytest.approx(4 * np.pi * 3 * np.pi / 16, rel=1e-6)
    with pytest.raises(ValueError, match="heavy has no second moment in dimension 4"):
        Kernel(heavy).moment(4, 2)


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        (lambda u: 1 - u**2, "is negative at u = 1"),
        (lambda u: u * np.exp(-u), "rises"),
        (lambda u: tent(u) + tent(abs(u - 3)), "rises at u = 2"),
        (lambda u: 1 / (1 + u**2), "no second moment"),
        (lambda u: 1 + 0 * u, "no second moment"),
        (lambda u: 1 / u, "is not finite at u = 0"),
        (lambda u: 0 * u, "is 0"),
        (lambda u: math.exp(-u), "must take an array"),
        ("cosine", "choose from gaussian, indicator, epanechnikov"),
    ],
)
def test_a_bad_profile_is_named(profile, message):
    with pytest.raises(ValueError, match=message):
        DiffusionMaps(bandwidth=0.1, kernel=profile).fit(Circle().sample(50, rng=0).views)


@pytest.mark.parametrize("solver", ["dense", "sparse"])
@pytest.mark.parametrize(
    ("kernel", "factor"), [("indicator", 8), ("epanechnikov", 12), (tent, 40 / 3)]
)
@pytest.mark.parametrize("n", [1, 3])
def test_the_walk_is_the_plain_formula(kernel, factor, n, solver):
    views, t = get_manifold("flat-torus").sample(400, n, rng=0).views, 1.1
    points = views.reshape(400 * n, 4)
    weights = (
        Kernel(kernel)(cdist(points, points) / t**0.5).reshape(400, n, 400, n).mean(axis=(1, 3))
    )
    weights /= weights.sum(axis=1)
    walk = weights / weights.sum(axis=1, keepdims=True)
    wanted = np.sort(factor * (1 - np.linalg.eigvals(walk).real) / t)[:5]
    model = DiffusionMaps(4, bandwidth=t, kernel=kernel, solver=solver).fit(views)
    assert model.eigenvalues_ == pytest.approx(wanted, abs=1e-8)
    assert model.transform(views) == pytest.approx(model.embedding_, abs=1e-7)
    values = views[:, 0, 0]
    assert model.laplacian(views, values) == pytest.approx(factor * (values - walk @ values) / t)


@pytest.mark.parametrize("kind", [DiffusionMaps, LaplacianEigenmaps, BistochasticMaps])
def test_a_kernel_that_ends_finds_the_sphere_by_the_sparse_solver(kind):
    model = kind(3, bandwidth=0.3, kernel=tent).fit(Sphere().sample(3000, rng=0).views)
    assert model.solver_ == "sparse" and model.dimension_ == 2 and not model.diagnose().advice
    assert model.eigenvalues_[1:].mean() == pytest.approx(2, rel=0.04)
    assert model.eigenfunctions()[0, 0] ** -2 == pytest.approx(4 * np.pi, rel=0.04)
    assert pickle.loads(pickle.dumps(model)).transform([[0, 0, 1]]).shape == (1, 3)


def test_the_signals_volume_takes_out_the_fibres_own_factor():
    views = get_manifold("flat-torus").sample(600, 12, rng=0).views
    model = DiffusionMaps(2, bandwidth=0.3, kernel="epanechnikov").fit(views)
    assert model.eigenvalues_ == pytest.approx([0, 1, 1], rel=0.1) and model.dimension_ == 1
    assert model.eigenfunctions()[0, 0] ** -2 == pytest.approx(2 * np.pi, rel=0.05)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"bandwidth": "auto"}, "the automatic bandwidth"),
        ({"debias": True}, "debias=True"),
        ({"solver": "low-rank"}, "solver='low-rank'"),
        ({"affinity": "precomputed"}, "precomputed W"),
    ],
)
def test_what_rests_on_the_gaussian_is_refused_by_name(settings, name):
    with pytest.raises(ValueError, match=f"{name} rests on the Gaussian.*kernel tent"):
        DiffusionMaps(**{"bandwidth": 1.0, "kernel": tent} | settings).fit(np.eye(9))


def test_a_dimension_that_is_a_guess_is_called_one():
    X = np.random.default_rng(0).normal(size=(300, 12))
    with pytest.warns(ManifoldWarning, match="pass dim"):
        GraphLaplacian(n_neighbors=20).fit(X)
    assert GraphLaplacian(n_neighbors=20, dim=12).fit(X).dimension_ == 12


@pytest.mark.parametrize("kernel", ["indicator", tent, lambda u: (u < 0.5) * 1.0 + (u < 1)])
@pytest.mark.parametrize(("space", "t"), [(Circle(), 0.2), (Sphere(), 0.6)])
def test_the_exact_operator_is_the_integral_of_the_profile_itself(space, t, kernel):
    kernel, d = Kernel(kernel), space.dim
    mode = (lambda a: np.cos(2 * a)) if d == 1 else (lambda a: 1.5 * np.cos(a) ** 2 - 0.5)
    half, end = 2 * np.arcsin(np.array([0.5, 1]) * t**0.5 / 2)

    def integral(f):
        def integrand(a):
            return kernel(2 * np.sin(a / 2) / t**0.5) * f(a) * np.sin(a) ** (d - 1)

        return quad(integrand, 0, end, points=[half])[0]

    fading = 1 - integral(mode) / integral(lambda a: 1)
    wanted = fading * 2 * d * kernel.moment(d) / kernel.moment(d, 2) / t
    exact = ExactOperator(space, t, 5, kernel=kernel)
    assert exact.eigenvalues[-1] == pytest.approx(wanted, rel=1e-4)
    assert exact.volume == pytest.approx(space.volume, rel=0.02)


@pytest.mark.parametrize("kernel", ["indicator", "epanechnikov"])
def test_the_influence_function_predicts_where_a_sample_puts_the_eigenvalues(kernel):
    space, t, m = Circle(tilt=0.5), 0.8, 3000
    influence, left, moved = Influence(space, t, 3, alpha=0, kernel=kernel), [], []
    for seed in range(6):
        sample = space.sample(m, rng=seed)
        found = LaplacianEigenmaps(2, bandwidth=t, kernel=kernel).fit(sample.views).eigenvalues_
        left.append(found - influence.predict(sample))
        moved.append(found - influence.eigenvalues)
    assert np.linalg.norm(left) < 0.15 * np.linalg.norm(moved)
    assert 0.5 < np.linalg.norm(moved) / 6**0.5 / np.linalg.norm(influence.standard_errors(m)) < 2
    with pytest.raises(OutOfReach, match="not the Gaussian, on which rests the second order"):
        influence.remainder(m)


@pytest.mark.parametrize(
    ("space", "t", "message"),
    [
        (get_manifold("flat-torus"), 0.5, "fibre"),
        (get_manifold("interval"), 0.01, "boundary"),
        (Noisy(Circle()), 0.5, "noise"),
        (Circle(), 9.0, "too wide"),
    ],
)
def test_the_exact_operator_refuses_what_moments_do_not_settle(space, t, message):
    with pytest.raises(OutOfReach, match=message):
        ExactOperator(space, t, 3, kernel="indicator")


@pytest.mark.parametrize("m", [300, 2500])  # the second takes the block solver
@pytest.mark.parametrize(("kernel", "sigma"), [("indicator", np.pi / 4), (tent, np.pi / 20)])
@pytest.mark.parametrize("graph", [{"radius": 0.5}, {"n_neighbors": 80}], ids=str)
def test_a_graph_is_the_plain_formula(graph, kernel, sigma, m):
    X = Sphere(tilt=0.5).sample(m, rng=0).views[:, 0]
    distances = cdist(X, X)
    if "radius" in graph:
        radii, scale = 0.5, 2 / (sigma * m * 0.5**4)
    else:
        last = np.sort(distances, axis=1)[:, 79]
        radii, scale = np.maximum.outer(last, last), 2 * (m * np.pi / 80) ** 2 / (sigma * m)
    weights = Kernel(kernel)(distances / radii)
    matrix = scale * (np.diag(weights.sum(axis=1)) - weights)
    model = GraphLaplacian(4, kernel=kernel, **graph).fit(X)
    wanted = eigh(matrix, eigvals_only=True, subset_by_index=(1, 4))
    assert model.eigenvalues_[1:] == pytest.approx(wanted, rel=1e-6)
    assert matrix @ model.embedding_ == pytest.approx(
        wanted * model.embedding_, abs=2e-3 * wanted[-1]
    )
    assert np.mean(model.embedding_**2, axis=0) == pytest.approx(1)
    assert model.transform(X) == pytest.approx(model.embedding_, abs=1e-3)


def test_a_graph_in_pieces_warns_and_a_mistake_is_named():
    X = Circle().sample(200, rng=0).views[:, 0]
    with pytest.warns(ManifoldWarning, match="2 components at n_neighbors=20"):
        assert GraphLaplacian(n_neighbors=20).fit(np.vstack([X, X + 9])).diagnose().pieces == 2
    for settings, data, message in (
        ({"radius": 1, "n_neighbors": 9}, X, "not both"),
        ({"n_neighbors": 201}, X, "must not exceed"),
        ({"radius": 1e-9}, X, "joins none"),
        ({}, X.reshape(100, 2, 2), "one view"),
    ):
        with pytest.raises(ValueError, match=message):
            GraphLaplacian(**settings).fit(data)
