import numpy as np
import pytest
from sklearn.datasets import make_swiss_roll

from manifolds import Circle, Interval, ManifoldWarning, Product, Sphere
from manifolds.learning import BistochasticMaps, DiffusionMaps, integrated_kernel

RING = Circle(tilt=0.5)
POINTS = RING.sample(400, rng=0).views


@pytest.mark.parametrize(
    ("space", "alpha"),
    [(Sphere(), 1), (Interval(), 1), (Product(Interval(1.0), Interval(1.5)).whole, 1), (RING, 0)],
    ids=["repeated", "ends", "edges", "weighted"],
)
def test_they_cover_and_are_not_needlessly_wide(space, alpha):
    truth, found = space.eigenvalues(9, alpha=alpha)[1:], []
    for seed in range(12 if space.signal_dim > 1 else 40):  # on a curve all modes err together
        model = DiffusionMaps(8, alpha=alpha).fit(space.sample(500, rng=seed).views)
        found.append([model.eigenvalues_[1:], *model.eigenvalue_intervals()[1:].T])
    estimates, low, high = np.swapaxes(found, 0, 1) / truth
    assert np.mean((low < 1) & (high > 1)) >= 0.9
    assert np.median(high - low) / 2 <= 3 * np.quantile(np.abs(estimates - 1), 0.95)


@pytest.mark.parametrize("estimator", [DiffusionMaps, BistochasticMaps])
def test_without_debias_they_are_those_of_the_default_fit(estimator):
    plain, debiased = (estimator(4, bandwidth=t).fit(POINTS) for t in (0.1, "auto"))
    before = plain.eigenvalues_.copy()
    assert plain.eigenvalue_intervals() == pytest.approx(debiased.eigenvalue_intervals())
    assert np.array_equal(plain.eigenvalues_, before)


@pytest.mark.parametrize("solver", ["sparse", "low-rank"])
def test_every_solver_gives_the_same(solver):
    exact, fast = (
        DiffusionMaps(4, bandwidth=0.1, debias=True, solver=x).fit(POINTS).eigenvalue_intervals()
        for x in ("dense", solver)
    )
    assert fast == pytest.approx(exact, rel=1e-3)


def test_a_higher_level_is_wider_and_bad_requests_are_refused():
    model = DiffusionMaps(3, bandwidth=0.1, debias=True).fit(POINTS)
    inner, outer = model.eigenvalue_intervals(0.5), model.eigenvalue_intervals(0.99)
    ordered = np.column_stack(
        [outer[:, 0], inner[:, 0], model.eigenvalues_, inner[:, 1], outer[:, 1]]
    )
    assert np.all(np.diff(ordered[1:]) > 0) and not ordered[0].any()
    with pytest.raises(ValueError, match="level"):
        model.eigenvalue_intervals(95)
    given = DiffusionMaps(bandwidth=0.1, affinity="precomputed").fit(integrated_kernel(POINTS, 0.1))
    with pytest.raises(ValueError, match="the views, not W"):
        given.eigenvalue_intervals()


@pytest.mark.filterwarnings("ignore:the samples seem to lie as far apart as the folds")
@pytest.mark.parametrize("m", [200, 300])
def test_where_gaps_are_as_wide_as_the_folds_are_apart_they_still_hold_the_truth(m):
    for seed in range(10):
        model = DiffusionMaps().fit(make_swiss_roll(m, random_state=seed)[0])
        low, high = model.eigenvalue_intervals()[1]
        assert low < (np.pi / 89.3733) ** 2 < high


def test_a_sample_too_sparse_for_its_folds_says_so():
    with pytest.warns(ManifoldWarning, match="as far apart as the folds"):
        DiffusionMaps().fit(make_swiss_roll(200, random_state=0)[0])


def test_without_a_manifold_they_are_unbounded():
    model = DiffusionMaps().fit(np.random.default_rng(0).normal(size=(300, 10)))
    assert model.eigenvalue_intervals().tolist() == [[0, 0], [0, np.inf], [0, np.inf]]


def test_a_piece_of_the_graph_has_the_eigenvalue_0_and_leaves_the_others_alone():
    with pytest.warns(ManifoldWarning, match="2 components"):
        model = DiffusionMaps(3, bandwidth=0.1, debias=True).fit(np.r_[POINTS, POINTS + 50])
    found = model.eigenvalue_intervals()
    assert found[1] == pytest.approx([0, 0], abs=1e-9)
    assert np.all((found[2:] > 0.9) & (found[2:] < 1.1))
