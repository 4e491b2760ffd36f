"""Rows with masses: random points that have weights, and nodes that count points."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import ive
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.learning import (
    AdaptiveDiffusionMaps,
    BistochasticMaps,
    DiffusionMaps,
    HeatKernelRegressor,
    LaplacianEigenmaps,
    integrated_kernel,
)

POINTS, T = Circle(tilt=0.5).sample(400, rng=0).views[:, 0], 0.1
COUNTS = np.random.default_rng(1).integers(0, 5, 400)
SOLVERS = ["dense", "sparse", "low-rank"]
FORMS = [*SOLVERS, "given", "given sparse"]


def prepared(form, points, t=T, **options):
    """An estimator, and the X for it."""
    if form in SOLVERS:
        return DiffusionMaps(4, bandwidth=t, solver=form, **options), points
    weights = integrated_kernel(points, t)
    given = sparse.csr_array(weights) if form == "given sparse" else weights
    return DiffusionMaps(4, bandwidth=t, affinity="precomputed", **options), given


def plain_walk(points, masses, t, alpha):
    weights = np.exp(-cdist(points, points, "sqeuclidean") / t)
    steps = weights * masses / (weights @ masses) ** alpha
    return steps / steps.sum(axis=1, keepdims=True)


def circle_nodes(t, tilt=0.5):
    angles = np.linspace(0, 2 * np.pi, int(9 / np.sqrt(t)), endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)]), 1 + tilt * np.cos(angles)


def sphere_nodes(order):
    points, weights = Sphere().quadrature(order)
    return Sphere().embed(points), weights


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("kind", ["scattered", "smooth", "step"])
def test_the_formula_for_weights_over_many_orders(form, alpha, kind):
    masses = {
        "scattered": 10 ** np.random.default_rng(0).uniform(-7, 0, 400),
        "smooth": np.exp(8 * POINTS[:, 0]),
        "step": np.where(POINTS[:, 0] > 0, 1, 1e-8),
    }[kind]
    (model, X), walk = prepared(form, POINTS, alpha=alpha), plain_walk(POINTS, masses, T, alpha)
    model.fit(X, sample_weight=masses)
    values = np.sort(np.linalg.eigvals(walk).real)[::-1][:5]
    assert model.eigenvalues_ == pytest.approx(4 * (1 - values) / T, rel=1e-4, abs=1e-9)
    modes = model.embedding_ / np.abs(model.embedding_).max(axis=0)
    assert walk @ modes == pytest.approx(modes * values[1:], abs=1e-4)
    assert model.stationary_ @ walk == pytest.approx(model.stationary_, rel=1e-3)
    found = model.laplacian(X, POINTS, sample_weight=masses)
    assert found == pytest.approx(4 * (POINTS - walk @ POINTS) / T, abs=1e-3)


def check_repeated(model, X, points, counts, within):
    rows = np.repeat(np.arange(len(points)), counts)
    repeated = type(model)(**model.get_params()).set_params(solver="dense")
    if X is not points:
        repeated.set_params(affinity="gaussian")
    repeated.fit(points[rows])
    coordinates = model.fit_transform(X, sample_weight=counts)
    assert model.bandwidth_ == pytest.approx(repeated.bandwidth_)
    assert model.eigenvalues_ == pytest.approx(repeated.eigenvalues_, rel=within)
    assert coordinates[rows] == pytest.approx(repeated.embedding_, abs=30 * within)
    assert model.transform(X) == pytest.approx(repeated.transform(points), abs=30 * within)
    summed = np.bincount(rows, repeated.stationary_, len(points))
    assert model.stationary_ == pytest.approx(summed, rel=30 * within)
    values = np.random.default_rng(0).normal(size=len(points))
    found = model.laplacian(X, values, sample_weight=counts)[rows]
    assert found == pytest.approx(repeated.laplacian(points[rows], values[rows]), abs=100 * within)
    return repeated


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("self_loops", [True, False])
def test_integers_are_repeated_rows(form, self_loops):
    model, X = prepared(form, POINTS, self_loops=self_loops)
    check_repeated(model, X, POINTS, COUNTS, 1e-4 if form in SOLVERS[1:] else 1e-9)


@pytest.mark.parametrize(
    "model",
    [
        DiffusionMaps(4),
        LaplacianEigenmaps(4, bandwidth=T),
        BistochasticMaps(4, bandwidth=T),
        DiffusionMaps(4, bandwidth=T, alpha=0.5, debias=True),
    ],
    ids=repr,
)
def test_integers_are_repeated_rows_for_the_other_estimators(model):
    check_repeated(model, POINTS, POINTS, COUNTS, 1e-7)


@pytest.mark.parametrize("solver", SOLVERS)
def test_debias_reads_counts_as_repeated_rows_at_a_boundary_too(solver):
    arc = POINTS[POINTS[:, 1] > 0]
    model = DiffusionMaps(3, bandwidth=0.05, debias=True, solver=solver)
    within = 1e-8 if solver == "dense" else 1e-4
    repeated = check_repeated(model, arc, arc, COUNTS[: len(arc)], within)
    assert model.eigenfunctions(1)[0, 0] == pytest.approx(repeated.eigenfunctions(1)[0, 0], within)


def test_samples_with_several_views():
    views = get_manifold("flat-torus").sample(200, n_views=6, rng=0).views
    model = DiffusionMaps(2, bandwidth=0.3)
    repeated = check_repeated(model, views, views, COUNTS[:200], 1e-9)
    assert model.dimension_ == 1
    assert model.eigenfunctions()[0, 0] == pytest.approx(repeated.eigenfunctions(1)[0, 0], 0.02)


@pytest.mark.parametrize("factor", [2 * 10**18, 1e-300, 0.37, 1e300])
def test_the_scale_of_the_weights_changes_nothing(factor):
    scaled = COUNTS * factor
    before = scaled.copy()
    first, second = (DiffusionMaps(4).fit(POINTS, sample_weight=x) for x in (COUNTS, scaled))
    assert second.eigenvalues_ == pytest.approx(first.eigenvalues_, rel=1e-10)
    assert second.eigenfunctions() == pytest.approx(first.eigenfunctions(), abs=1e-9)
    assert np.array_equal(scaled, before)


@pytest.mark.parametrize("options", [{}, {"debias": False}, {"debias": False, "self_loops": False}])
def test_equal_weights_and_zeros_give_the_plain_fit_of_the_rest(options):
    kept = COUNTS > 0
    plain = DiffusionMaps(4, **options).fit(POINTS[kept])
    model = DiffusionMaps(4, **options).fit(POINTS, sample_weight=0.3 * kept)
    assert np.array_equal(model.eigenvalues_, plain.eigenvalues_)
    assert np.array_equal(model.eigenfunctions()[kept], plain.eigenfunctions())
    assert np.array_equal(model.eigenvalue_intervals(), plain.eigenvalue_intervals())
    assert model.embedding_[~kept] == pytest.approx(plain.transform(POINTS[~kept]))
    assert not model.stationary_[~kept].any()


@pytest.mark.parametrize("form", FORMS)
def test_the_laplacian_at_rows_of_no_weight(form):
    model, X = prepared(form, POINTS)
    wanted = 4 * (POINTS - plain_walk(POINTS, COUNTS, T, 1) @ POINTS) / T
    assert model.laplacian(X, POINTS, sample_weight=COUNTS) == pytest.approx(wanted, abs=1e-5)


def test_rows_at_one_place_are_one_sample():
    nodes, masses = circle_nodes(T)
    masses *= 1 + 0.1 * nodes[:, 1]  # so that no mode has two equal peaks to choose a sign from
    whole = DiffusionMaps(4, bandwidth=T).fit(nodes, sample_weight=masses)
    parts = np.r_[0.25 * masses, 0.75 * masses]
    split = DiffusionMaps(4, bandwidth=T).fit(np.r_[nodes, nodes], sample_weight=parts)
    assert split.eigenvalues_ == pytest.approx(whole.eigenvalues_, rel=1e-10)
    assert split.eigenfunctions() == pytest.approx(np.tile(whole.eigenfunctions(), (2, 1)))
    assert split.stationary_ == pytest.approx(np.outer([0.25, 0.75], whole.stationary_).ravel())


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_lightest_rows_get_their_coordinates(solver):
    points = Sphere().sample(2100 if solver == "sparse" else 500, rng=0).views[:, 0]
    masses = np.resize([1, 1, 1, 1, 1e-6, 1e-40], len(points))
    model = DiffusionMaps(3, bandwidth=0.1, solver=solver).fit(points, sample_weight=masses)
    assert model.embedding_ == pytest.approx(model.transform(points), abs=1e-4)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("t", [0.1, 1e-4])
def test_counted_nodes_give_a_circles_exact_operator(form, t):
    nodes, chances = circle_nodes(t, tilt=0)
    counts = np.random.default_rng(0).multinomial(10**18, chances / chances.sum())
    model, X = prepared(form, nodes, t)
    model.fit(X, sample_weight=counts)
    exact = 4 * (1 - ive([0, 1, 1, 2, 2], 2 / t) / ive(0, 2 / t)) / t
    assert model.eigenvalues_ == pytest.approx(exact, rel=1e-5)
    volume = model.eigenfunctions(1)[0, 0] ** -2
    assert volume == pytest.approx(np.sqrt(np.pi * t) / ive(0, 2 / t))


@pytest.mark.parametrize("form", FORMS)
def test_the_volume_and_the_heat_kernel_on_gauss_nodes(form):
    nodes, masses = sphere_nodes(32)
    model, X = prepared(form, nodes)
    model.set_params(n_components=8).fit(X, sample_weight=masses * (2 + nodes[:, 0]))
    assert form not in SOLVERS or model.dimension_ == 2
    volume = model.eigenfunctions(2)[0, 0] ** -2
    assert volume == pytest.approx(4 * np.pi, rel=0.01)  # the kernel blurs the density
    cosines = nodes[:3] @ nodes.T
    exact = 1 + 3 * np.exp(-2) * cosines + 2.5 * np.exp(-6) * (3 * cosines**2 - 1)
    assert model.heat_kernel(1.0, 2, rows=[0, 1, 2]) == pytest.approx(exact / 4 / np.pi, rel=0.02)


def test_the_dimension_of_weighted_points_with_few_neighbours():
    points, masses = Sphere().sample(1500, rng=0).views, np.resize([1.0, 2.0], 1500)
    assert DiffusionMaps(bandwidth=0.015).fit(points, sample_weight=masses).dimension_ == 2


def test_many_nodes_take_the_sparse_solver():
    nodes, masses = circle_nodes(1e-6)
    model = DiffusionMaps(4, bandwidth=1e-6).fit(nodes, sample_weight=masses)
    assert model.solver_ == "sparse"
    assert model.eigenvalues_ == pytest.approx([0, 1, 1, 4, 4], rel=1e-4)


def test_a_diagnosis_keeps_the_weights():
    nodes, masses = circle_nodes(0.02)
    found = LaplacianEigenmaps(2, bandwidth=0.02).fit(nodes, sample_weight=masses).diagnose()
    wider = LaplacianEigenmaps(2, bandwidth=0.04).fit(nodes, sample_weight=masses)
    assert found.spectra[2] == pytest.approx(wider.eigenvalues_[1:])
    assert found.advice == [] and round(found.dimension) == 1


def test_warnings_name_the_users_rows():
    points, masses = np.r_[POINTS, [[2.0, 0.0]]], np.r_[COUNTS, 1]
    with pytest.warns(ManifoldWarning, match=r"rows 400\)"):
        DiffusionMaps(bandwidth=T).fit(points, sample_weight=masses)
    with pytest.warns(ManifoldWarning, match="rows of weight 0 lie outside"):
        DiffusionMaps(bandwidth=T).fit(np.r_[POINTS, [[9, 0]]], sample_weight=np.r_[COUNTS, 0])


def test_the_automatic_bandwidth_warns_of_weights_that_leave_few_neighbours():
    masses = np.exp(1.5 * np.random.default_rng(0).normal(size=400))
    with pytest.warns(ManifoldWarning, match="so uneven"):
        DiffusionMaps(debias=False).fit(POINTS, sample_weight=masses)


def test_weights_give_the_default_fit_a_density_and_for_alpha_1_nothing():
    nodes, masses = circle_nodes(1e-4)
    plain, weighted = (DiffusionMaps(4).fit(nodes, sample_weight=x) for x in (None, masses))
    assert weighted.eigenvalues_ == pytest.approx(plain.eigenvalues_, rel=1e-9)
    found = LaplacianEigenmaps(4).fit(nodes, sample_weight=masses).eigenvalues_
    assert found == pytest.approx(Circle(tilt=0.5).eigenvalues(5, alpha=0), rel=0.05)


def test_a_pipeline_passes_the_weights_on():
    pipeline = make_pipeline(DiffusionMaps(bandwidth=T), KNeighborsClassifier())
    pipeline.fit(POINTS, POINTS[:, 0] > 0, diffusionmaps__sample_weight=COUNTS)
    alone = DiffusionMaps(bandwidth=T).fit(POINTS, sample_weight=list(COUNTS))
    assert np.array_equal(pipeline[0].eigenvalues_, alone.eigenvalues_)


@pytest.mark.parametrize(
    ("masses", "words"),
    [
        (COUNTS - 1, "negative"),
        (np.where(COUNTS, COUNTS, np.nan), "finite"),
        (np.where(COUNTS, COUNTS, np.inf), "finite"),
        (np.ma.masked_equal(COUNTS, 0), "masked"),
        (COUNTS[1:], "shape"),
        (COUNTS[:, None], "shape"),
        (2.0, "shape"),
        (0 * COUNTS, "not zero"),
        (COUNTS.astype(str), "real numbers"),
        (COUNTS + 1j, "real numbers"),
    ],
)
def test_bad_weights_are_refused(masses, words):
    for model in (DiffusionMaps(), HeatKernelRegressor()):
        with pytest.raises(ValueError, match=f"sample_weight.*{words}"):
            model.fit(POINTS, POINTS[:, 0], sample_weight=masses)


def test_what_weights_give_no_meaning_to_is_refused():
    for model in (DiffusionMaps(bandwidth=T, self_loops=False), BistochasticMaps(bandwidth=T)):
        with pytest.raises(ValueError, match="must count points"):
            model.fit(POINTS, sample_weight=COUNTS + 0.5)
    with pytest.raises(ValueError, match="number of independent points"):
        LaplacianEigenmaps().fit(POINTS, sample_weight=COUNTS).eigenvalue_intervals()
    with pytest.raises(TypeError, match=r"no sample_weight.*Use DiffusionMaps"):
        AdaptiveDiffusionMaps().fit_transform(POINTS, sample_weight=COUNTS)
    with pytest.raises(TypeError, match="unexpected keyword argument 'weights'"):
        AdaptiveDiffusionMaps().fit(POINTS, weights=COUNTS)


def test_the_regressor_reads_a_weight_as_a_precision():
    truth, spreads = POINTS[:, 0] * POINTS[:, 1], np.resize([0.02, 1.0], 400)
    labels = truth + spreads * np.random.default_rng(0).normal(size=400)
    plain, weighted, scaled = (
        HeatKernelRegressor(12, bandwidth=T).fit(POINTS, labels, sample_weight=x)
        for x in (None, spreads**-2, 100 * spreads**-2)
    )
    errors = [np.std(each.predict(POINTS) - truth) for each in (plain, weighted)]
    assert errors[1] < errors[0] / 5
    assert weighted.noise_ == pytest.approx(1, rel=0.2)
    assert scaled.noise_ == pytest.approx(10 * weighted.noise_)
    assert scaled.predict(POINTS) == pytest.approx(weighted.predict(POINTS))


def test_the_regressor_leaves_out_rows_of_no_weight():
    kept, labels = COUNTS > 0, POINTS[:, 0] ** 3
    plain = HeatKernelRegressor(12, bandwidth=T, noise=0.1).fit(POINTS[kept], labels[kept])
    model = HeatKernelRegressor(12, bandwidth=T, noise=0.2)
    model.fit(POINTS, np.where(kept, labels, 50), sample_weight=4 * kept)
    assert model.predict(POINTS) == pytest.approx(plain.predict(POINTS))
    assert model.log_marginal_likelihood_ == pytest.approx(plain.log_marginal_likelihood_)
