"""The paths that only many samples take: the block solver, multigrid and near neighbours."""

from contextlib import nullcontext
from warnings import catch_warnings

import numpy as np
import pytest
from scipy.linalg import subspace_angles
from scipy.spatial.distance import cdist
from scipy.special import ive
from threadpoolctl import threadpool_limits

from manifolds import Circle, ManifoldWarning, Sphere
from manifolds.learning import AdaptiveDiffusionMaps, DiffusionMaps, _adaptive
from manifolds.learning._kernel import nearest
from manifolds.learning._solvers import choice
from manifolds.learning._solvers import sparse as sparse_solver

SPHERE = Sphere().sample(2100, rng=0).views[:, 0]


@pytest.fixture
def steps(monkeypatch):
    """For each solve by a block, whether it had multigrid and whether it converged."""
    seen, solve = [], sparse_solver.by_block

    def watched(*arguments):
        found = solve(*arguments)
        seen.append((arguments[-1] is not None, found is not None))
        return found

    monkeypatch.setattr(sparse_solver, "by_block", watched)
    return seen


@pytest.mark.parametrize(("t", "has_multigrid"), [(0.015, True), (0.08, False)])
@pytest.mark.parametrize("options", [{}, {"tol": 1e-8}], ids=str)
def test_the_block_solver_agrees_with_dense(steps, t, has_multigrid, options):
    dense, fast = (
        DiffusionMaps(8, bandwidth=t, solver=x, **options).fit(SPHERE) for x in ("dense", "sparse")
    )
    tol = options.get("tol", 1e-4)
    assert fast.eigenvalues_ == pytest.approx(dense.eigenvalues_, rel=tol)
    assert subspace_angles(fast.embedding_, dense.embedding_).max() < 10 * tol
    assert steps[0][1] and (tol < 1e-4 or steps[0][0] == has_multigrid)


def test_the_cells_of_a_solid_take_the_block_solver_and_agree_with_dense(steps):
    points = np.random.default_rng(0).random((3000, 3))
    dense, fast = (DiffusionMaps(7, solver=x).fit(points) for x in ("dense", "auto"))
    assert fast.eigenvalues_ == pytest.approx(dense.eigenvalues_, rel=1e-4)
    assert subspace_angles(fast.embedding_, dense.embedding_).max() < 1e-3
    assert steps[0][1] and (dense.solver_, fast.solver_) == ("dense", "sparse")


@pytest.mark.parametrize(("side", "dim", "t"), [(90, 2, 0.01), (16, 3, 0.12)])
@pytest.mark.parametrize("count", [3, 10, 19])
def test_no_copy_is_lost_on_a_grid(steps, side, dim, t, count):
    """On a product of rings the walk is a product of circulants, with up to 12 copies."""
    angles = 2 * np.pi * np.arange(side) / side
    row = np.exp((2 * np.cos(angles) - 2) / t)
    of_a_ring = np.fft.fft(row).real / row.sum()
    of_all = np.sort(np.prod(np.meshgrid(*[of_a_ring] * dim), axis=0), axis=None)[::-1]
    grid = np.meshgrid(*[angles] * dim)
    points = np.column_stack([f(each.ravel()) for each in grid for f in (np.cos, np.sin)])
    model = DiffusionMaps(count, bandwidth=t, solver="sparse").fit(points)
    assert model.eigenvalues_ == pytest.approx(4 * (1 - of_all[: count + 1]) / t, 1e-4, 1e-9)
    assert steps[-1][1]


@pytest.mark.parametrize("gap", [0.35, 50])
def test_parts_that_are_barely_joined_or_not_at_all(gap):
    parts = [SPHERE[i::3] + np.array([i * (2 + gap), 0, 0]) for i in range(3)]
    with pytest.warns(ManifoldWarning, match="3 comp") if gap > 1 else nullcontext():
        dense, fast = (
            DiffusionMaps(11, bandwidth=0.04, solver=x).fit(np.vstack(parts))
            for x in ("dense", "sparse")
        )
    assert fast.eigenvalues_ == pytest.approx(dense.eigenvalues_, rel=1e-4, abs=1e-7)


@pytest.mark.filterwarnings("ignore::manifolds.ManifoldWarning")
@pytest.mark.parametrize("t", [0.001, 0.03])
def test_outliers_whose_modes_span_many_decades(t):
    points = np.random.default_rng(0).normal(size=(2100, 2))
    dense, fast = (
        DiffusionMaps(10, bandwidth=t, solver=x).fit(points) for x in ("dense", "sparse")
    )
    floor = 1e-7 * dense.eigenvalues_[-1] + 1e-11 / t
    assert fast.eigenvalues_ == pytest.approx(dense.eigenvalues_, rel=1e-4, abs=floor)
    assert (fast.embedding_.T * fast.stationary_) @ fast.embedding_ == pytest.approx(
        np.eye(10), abs=1e-6
    )


def test_a_slow_start_is_no_stall(steps):
    """Clusters in many dimensions, with few links between them, take the block many steps."""
    rng = np.random.default_rng(0)
    centres = 1.3 * rng.normal(size=(30, 20))
    points = centres[rng.integers(30, size=12_000)] + rng.normal(size=(12_000, 20))
    with catch_warnings(action="ignore", category=ManifoldWarning):  # a cluster may be apart
        assert AdaptiveDiffusionMaps(10).fit(points).eigenvalues_[-1] > 0
    assert [converged for _, converged in steps] == [True]


def test_more_pieces_than_modes():
    with pytest.warns(ManifoldWarning, match="falls into 130 components"):
        model = AdaptiveDiffusionMaps(5).fit(
            (SPHERE[:130, None] + 1e-4 * SPHERE[:16]).reshape(-1, 3)
        )
    assert not model.eigenvalues_.any()
    assert np.ptp(model.embedding_.reshape(130, 16, 5), axis=1).max() < 1e-9


def test_a_curve_is_factorised_and_a_large_fill_is_refused(steps, monkeypatch):
    points = Circle().embed(np.linspace(0, 2 * np.pi, 6000, endpoint=False)[:, None])
    model, t = DiffusionMaps(2, bandwidth=1e-5, solver="sparse"), 1e-5
    exact = 4 * (1 - ive(1, 2 / t) / ive(0, 2 / t)) / t
    assert model.fit(points).eigenvalues_[1:] == pytest.approx(exact, rel=1e-4) and not steps
    monkeypatch.setattr(sparse_solver, "MAX_FILL", 10**5)
    with pytest.raises(ValueError, match=r"factorisation would take.*larger bandwidth"):
        model.fit(points)


def test_a_kernel_that_no_solver_holds_is_refused_before_any_is_tried(monkeypatch):
    monkeypatch.setattr(choice, "SparseGaussian", None)
    monkeypatch.setattr(choice, "LowRankGaussian", None)
    with pytest.raises(ValueError, match=r"no solver can hold.*debias=True"):
        DiffusionMaps(bandwidth=3.0).fit(np.random.default_rng(0).normal(size=(31_000, 10)))


def test_the_order_along_a_tree_and_the_threads_change_nothing(monkeypatch):
    with threadpool_limits(1):
        plain = AdaptiveDiffusionMaps(8).fit(SPHERE)
    monkeypatch.setattr(_adaptive, "EXACT_UP_TO", 1000)
    with threadpool_limits(2):
        ordered = AdaptiveDiffusionMaps(8).fit(SPHERE)
    assert ordered.eigenvalues_ == pytest.approx(plain.eigenvalues_, rel=1e-5)
    assert ordered.stationary_ == pytest.approx(plain.stationary_)
    assert subspace_angles(ordered.embedding_, plain.embedding_).max() < 2e-3
    assert ordered.transform(SPHERE) == pytest.approx(ordered.embedding_, abs=1e-10)


@pytest.mark.parametrize(
    ("decay", "scale", "is_exact"), [(0.95, 1, False), (0.95, 1e30, False), (1, 1, True)]
)
def test_a_shortlist_finds_the_neighbours_or_is_not_used(monkeypatch, decay, scale, is_exact):
    monkeypatch.setattr(nearest, "EXACT_UP_TO", 1000)
    rows = np.random.default_rng(0).normal(size=(2300, 150)) * decay ** np.arange(150)
    rows, queries = np.split(scale * (rows + 1000), [2000])
    index, squares = nearest.index_of(rows, 16, "euclidean"), cdist(queries, rows)
    distances, places = index.nearest(queries, 16)
    assert isinstance(index, nearest._Searched) == is_exact
    assert distances == pytest.approx(np.take_along_axis(squares, places, axis=1), rel=1e-6)
    assert np.mean(distances <= np.sort(squares)[:, [15]] * (1 + 1e-6)) >= nearest.RECALL


@pytest.mark.parametrize("estimator", [DiffusionMaps, AdaptiveDiffusionMaps])
def test_a_progress_bar_is_shown_only_if_asked_for(capsys, estimator):
    estimator().fit(SPHERE[:300])
    assert capsys.readouterr() == ("", "")
    estimator(verbose=True).fit(SPHERE[:300])
    out, err = capsys.readouterr()
    assert not out and f"{estimator.__name__}: done" in err
