"""Each fast solver against the dense one."""

import pickle
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import subspace_angles
from threadpoolctl import threadpool_limits

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.convergence import eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps, integrated_kernel
from manifolds.learning._kernel import features
from manifolds.learning._solvers import choice
from manifolds.learning._views import as_views

FAST = ["sparse", "low-rank"]
RNG = np.random.default_rng(0)
SPHERE = Sphere().sample(1000, rng=0).views[:, 0]
CIRCLE = Circle().sample(900, rng=0).views[:, 0]
TORUS = get_manifold("flat-torus").sample(400, n_views=4, rng=0).views
# The data, a bandwidth, and a number of modes that ends at a gap.
CASES = {
    "sorted": (SPHERE[np.argsort(SPHERE[:, 2])], 0.2, 8),
    "narrow": (CIRCLE, 0.002, 6),
    "tails": (RNG.normal(size=(900, 2)), 0.4, 2),
    "heavy tails": (np.random.default_rng(1).standard_t(3, size=(900, 1)), 1.0, 4),
    "small cluster last": (np.r_[CIRCLE, 0.3 * CIRCLE[:6] + [1.9, 0]], 0.05, 5),
    "outliers": (np.r_[CIRCLE, [[1.8, 0], [0, 1.9], [0.05, 1.95]]], 0.05, 5),
    "repeats": (np.repeat(CIRCLE[:150], 6, axis=0), 0.05, 4),
    "views": (TORUS, 0.4, 4),
    "ragged": ([x[: 1 + i % 4] for i, x in enumerate(TORUS)], 0.4, 4),
    "many coordinates": (SPHERE @ np.linalg.qr(RNG.normal(size=(60, 3)))[0].T + 50, 0.3, 8),
}
OPTIONS = [{}, {"debias": True}, {"alpha": 0, "self_loops": False}]


def agree(fast, dense, tol=1e-4):
    floor = 1e-3 * dense.eigenvalues_[-1]
    assert fast.eigenvalues_ == pytest.approx(dense.eigenvalues_, rel=tol, abs=tol * floor)
    assert subspace_angles(fast.embedding_, dense.embedding_).max() < 10 * tol


@pytest.mark.filterwarnings(
    "ignore:(one isolated|the samples show no|.*outside the data|the graph falls|.*modes (leave "
    "out|describe))"
)
@pytest.mark.parametrize("options", OPTIONS, ids=["printed", "debiased", "no-loops"])
@pytest.mark.parametrize("case", CASES)
def test_fits_and_their_uses_agree_with_dense(case, options):
    data, t, count = CASES[case]
    dense = DiffusionMaps(count, bandwidth=t, solver="dense", **options).fit(data)
    queries = [x + 0.1 * np.sqrt(t) * (i % 4) for i, x in enumerate(data)]
    expected, time = dense.transform(queries), 1 / dense.eigenvalues_[-1]
    for solver in FAST:
        fast = DiffusionMaps(count, bandwidth=t, solver=solver, **options).fit(data)
        agree(fast, dense)
        turn = np.linalg.lstsq(fast.embedding_, dense.embedding_)[0]
        assert fast.transform(queries) @ turn == pytest.approx(expected, rel=1e-3, abs=1e-3)
        kernels = (each.heat_kernel(time, 1, rows=[0, -1]) for each in (fast, dense))
        assert heat_kernel_error(*kernels) < 1e-3
        assert fast.solver_ == ("sparse" if fast.debias is True else solver)


@pytest.mark.parametrize("solver", FAST)
def test_the_tolerance_sets_the_accuracy(solver):
    dense, loose, tight = (
        DiffusionMaps(8, bandwidth=0.1, solver=name, tol=tol).fit(SPHERE)
        for name, tol in (("dense", 1e-4), (solver, 0.1), (solver, 1e-7))
    )
    agree(loose, dense, 0.1)
    agree(tight, dense, 1e-7)
    errors = [eigenvalue_error(each.eigenvalues_, dense.eigenvalues_) for each in (loose, tight)]
    assert errors[0] > 100 * errors[1]


@pytest.mark.parametrize("solver", FAST)
def test_a_kernel_that_is_too_coarse_is_caught(monkeypatch, solver):
    monkeypatch.setattr(choice, "weight_errors", lambda name, tol: [5e-3])
    with pytest.warns(ManifoldWarning, match=f"solver='{solver}' cannot meet tol=1e-06"):
        DiffusionMaps(3, bandwidth=0.1, solver=solver, tol=1e-6).fit(SPHERE)


@pytest.mark.parametrize(
    ("solver", "limit"),
    [("sparse", "sparse.MAX_ENTRIES"), ("low-rank", "landmarks.MAX_RANK")],
)
def test_past_its_limit_a_solver_refuses_and_auto_moves_on(monkeypatch, solver, limit):
    monkeypatch.setattr(f"manifolds.learning._kernel.{limit}", 100)
    with pytest.raises(ValueError, match=f"over 100.*the limit of solver='{solver}'"):
        DiffusionMaps(bandwidth=0.1, solver=solver).fit(SPHERE)
    monkeypatch.setattr(choice, "by_cost", lambda *_: [solver, "dense"])
    assert DiffusionMaps(bandwidth=0.1).fit(SPHERE).solver_ == "dense"


@pytest.mark.parametrize(
    ("m", "ambient", "t", "solver"),
    [
        (3000, 3, 0.04, "dense"),
        (6000, 50, 1, "dense"),
        (40_000, 3, 0.1, "low-rank"),
        (40_000, 3, 0.001, "sparse"),
    ],
)
def test_auto_picks_by_cost(m, ambient, t, solver):
    views = as_views(Sphere(ambient - 1).sample(m, rng=0).views, "views")
    assert choice.by_cost(views, t)[0] == solver


def test_far_past_the_dense_limit_with_little_memory(monkeypatch):
    monkeypatch.setattr(features, "KEPT_ENTRIES", 0)
    sample, m = Circle().sample(100_000, rng=0), 100_000
    tracemalloc.start()
    model = DiffusionMaps(4, bandwidth=0.02).fit(sample.views)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 * 8 * m and model.solver_ == "low-rank"
    assert eigenvalue_error(model.eigenvalues_, Circle().eigenvalues(5)) < 0.02
    truth = Circle().heat_kernel(sample.signal[:3], sample.signal, 1.0)
    assert heat_kernel_error(model.heat_kernel(1.0, rows=[0, 1, 2]), truth) < 0.01
    again = pickle.loads(pickle.dumps(model)).transform(sample.views[:2000])
    assert again == pytest.approx(model.embedding_[:2000], abs=1e-4)
    with pytest.raises(ValueError, match=r"80\.0 GB.*rows="):
        model.heat_kernel(1.0)


@pytest.mark.parametrize("solver", FAST)
def test_threads_do_not_matter(solver):
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(DiffusionMaps(3, bandwidth=0.1, solver=solver).fit_transform(SPHERE))
    assert found[0] == pytest.approx(found[1], abs=1e-4)


def test_a_precomputed_kernel_is_held_as_the_solver_says():
    weights = integrated_kernel(CIRCLE, 0.002)
    options = {"bandwidth": 0.002, "affinity": "precomputed"}
    dense = DiffusionMaps(4, solver="dense", **options).fit(sparse.csr_array(weights))
    fast = DiffusionMaps(4, solver="sparse", **options).fit(weights)
    agree(fast, dense, 1e-8)
    assert (dense.solver_, fast.solver_) == ("dense", "sparse")
    with pytest.raises(ValueError, match="needs the views"):
        DiffusionMaps(solver="low-rank", **options).fit(weights)
