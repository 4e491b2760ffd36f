"""The heat kernel at new points, and the Gaussian process on it."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn import config_context
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from manifolds import Circle, ManifoldWarning, get_manifold
from manifolds.convergence import heat_kernel_error
from manifolds.learning import DiffusionMaps, HeatKernelRegressor
from manifolds.learning._process import most_likely


@pytest.mark.parametrize("options", [{}, {"debias": True}, {"diffusion_time": 2.0}])
def test_the_heat_kernel_at_new_points(options):
    ring = Circle(tilt=0.5)
    sample, first, second = (ring.sample(m, rng=m) for m in (1500, 20, 30))
    model = DiffusionMaps(6, bandwidth=0.05, **options).fit(sample.views)
    found = model.heat_kernel(0.6, 1, X=first.views, Y=second.views)
    assert heat_kernel_error(found, ring.heat_kernel(first.signal, second.signal, 0.6)) < 0.06
    fitted = model.heat_kernel(0.6, 1, rows=range(5))
    assert model.heat_kernel(0.6, 1, X=sample.views[:5]) == pytest.approx(fitted)
    assert model.heat_kernel(0.6, 1, Y=sample.views[:5]) == pytest.approx(fitted.T)


@pytest.mark.parametrize("debias", [False, True])
def test_the_modes_are_orthonormal_under_the_stationary_law(debias):
    views = Circle(tilt=0.5).sample(400, rng=0).views
    model = DiffusionMaps(4, bandwidth=0.1, alpha=0.5, debias=debias).fit(views)
    modes = np.column_stack([np.ones(400), model.embedding_])
    assert (modes.T * model.stationary_) @ modes == pytest.approx(np.eye(5), abs=1e-8)


@pytest.mark.parametrize("labels", [6, 40])
def test_the_fast_process_is_the_textbook_one(labels):
    rng, rates = np.random.default_rng(0), np.arange(12.0)
    modes, new = rng.normal(size=(labels, 12)), rng.normal(size=(5, 12))
    y = modes @ (np.exp(-rates / 4) * rng.normal(size=12)) + 0.3 * rng.normal(size=labels)
    found = most_likely(modes, rates, y, 0.01, time=0.5, noise=0.3)

    def textbook(amplitude):
        prior = amplitude * np.exp(-rates / 2) / np.exp(-rates / 2).sum()
        among, across = (modes * prior) @ modes.T + 0.09 * np.eye(labels), (new * prior) @ modes.T
        solved = np.linalg.solve(among, across.T).T
        spread = np.sqrt(new**2 @ prior - np.sum(solved * across, axis=1))
        return multivariate_normal(cov=among).logpdf(y), solved @ y, spread

    best, mean, spread = max(map(textbook, 0.09 / np.geomspace(1e-4, 1, 41)), key=lambda x: x[0])
    assert (found.log_likelihood, found.noise) == pytest.approx((best, 0.3))
    assert new @ found.mean == pytest.approx(mean)
    assert np.linalg.norm(new @ found.spread, axis=1) == pytest.approx(spread)


def beside_a_euclidean_process(X, truth, labels, noise):
    """The two errors on the unlabelled points, and our fit with its share of covered values."""
    y = truth[:labels] + noise * np.random.default_rng(1).normal(size=labels)
    ours = HeatKernelRegressor(40).fit(X[:labels], y, unlabelled=X[labels:])
    theirs = GaussianProcessRegressor(1.0 * RBF() + WhiteKernel(), normalize_y=True).fit(
        X[:labels], y
    )
    mean, spread = ours.predict(X[labels:], return_std=True)
    misses = np.array([mean, theirs.predict(X[labels:])]) - truth[labels:]
    return *np.sqrt(np.mean(misses**2, axis=1)), ours, np.mean(np.abs(misses[0]) < 2 * spread)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_wins_on_a_tight_spiral_and_knows_its_error():
    turn = np.sqrt(np.random.default_rng(0).uniform(4, 400, 900))
    X = np.column_stack([np.cos(turn), np.sin(turn)]) * turn[:, None] / 6
    ours, theirs, model, covered = beside_a_euclidean_process(X, np.sin(turn**2 / 40), 40, 0.1)
    assert ours < theirs / 2 and covered > 0.8 and model.noise_ == pytest.approx(0.1, rel=0.4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_loses_where_the_function_is_smooth_in_space():
    X = np.random.default_rng(0).random((500, 2))
    ours, theirs, *_ = beside_a_euclidean_process(X, 3 * X[:, 0] + X[:, 1] ** 2, 40, 0.1)
    assert theirs < ours < 0.2


def test_what_is_given_is_kept_and_views_find_the_signal():
    sample = get_manifold("flat-torus").sample(300, n_views=3, rng=0)
    y = np.sin(sample.signal[:, 0])
    model = HeatKernelRegressor(8, bandwidth=0.3, time=0.5, noise=0.05)
    model.fit(sample.views[:15], y[:15], unlabelled=sample.views[15:])
    assert (model.bandwidth_, model.time_, model.noise_) == pytest.approx((0.3, 0.5, 0.05))
    assert model.score(sample.views[15:], y[15:]) > 0.97


def test_units_do_not_matter_and_equal_labels_stay_equal():
    X = Circle().sample(150, rng=0).views[:, 0]
    y = X[:20, 0] + 0.1 * np.random.default_rng(0).normal(size=20)
    plain = HeatKernelRegressor(10).fit(X[:20], y, X[20:]).predict(X, return_std=True)
    scaled = HeatKernelRegressor(10).fit(1e3 * X[:20], 1e-6 * y, 1e3 * X[20:])
    assert 1e6 * np.array(scaled.predict(1e3 * X, True)) == pytest.approx(np.array(plain), abs=1e-5)
    assert HeatKernelRegressor(10).fit(X, np.full(150, 7.0)).predict(X) == pytest.approx(7)


POINTS = np.random.default_rng(0).random((30, 2))


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        ({"noise": 0}, (POINTS, POINTS[:, 0]), "noise must be a positive"),
        ({"time": "long"}, (POINTS, POINTS[:, 0]), "time must be"),
        ({"bandwidth": 1e-12}, (POINTS, POINTS[:, 0]), "connects nothing"),
        ({}, (POINTS, POINTS[1:, 0]), "inconsistent numbers"),
        ({}, (POINTS, np.full(30, np.nan)), "NaN"),
        ({}, (POINTS, POINTS[:, 0], POINTS[:, :1]), "unlabelled has 1 features"),
    ],
)
def test_a_refusal_names_its_cause(arguments, given, message):
    with pytest.raises(ValueError, match=message):
        HeatKernelRegressor(**arguments).fit(*given)


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
def test_unlabelled_points_that_miss_a_pipelines_steps_are_refused(scaler):
    sample = Circle().sample(400, rng=0)
    X, y = 1.5 * sample.views[:, 0], np.sin(2 * sample.signal[:, 0])
    steps = scaler(), HeatKernelRegressor(20)
    with pytest.raises(ValueError, match="transform_input"):
        make_pipeline(*steps).fit(X[:30], y[:30], heatkernelregressor__unlabelled=X[30:])
    with config_context(enable_metadata_routing=True):
        steps[1].set_fit_request(unlabelled=True)
        routed = make_pipeline(*steps, transform_input=["unlabelled"])
        assert routed.fit(X[:30], y[:30], unlabelled=X[30:]).score(X[30:], y[30:]) > 0.98


def test_labels_may_cover_a_region_of_their_own():
    x = np.linspace(0.1, 1.3, 200)[:, None]
    model = HeatKernelRegressor(10).fit(x[:100], x[:100, 0], unlabelled=x[100:])
    assert model.score(x[:100], x[:100, 0]) > 0.99


def test_fits_in_threads_leave_the_warning_filters_alone(monkeypatch):
    """`catch_warnings` would swap them for a copy while it fits."""
    X, seen, fit = Circle().sample(100, rng=0).views[:, 0], [], DiffusionMaps.fit

    def watched(model, views):
        seen.append(("ignore", None, ManifoldWarning, None, 0) in warnings.filters)
        return fit(model, views)

    monkeypatch.setattr(DiffusionMaps, "fit", watched)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: HeatKernelRegressor(5).fit(X, X[:, 0]), range(4)))
    assert seen and not any(seen)
    with pytest.warns(ManifoldWarning, match="2 components"):
        DiffusionMaps().fit(np.r_[X, X + 9])
