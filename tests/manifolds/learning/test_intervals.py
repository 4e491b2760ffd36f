import numpy as np
import pytest

from manifolds import Circle, Interval, ManifoldWarning, Sphere
from manifolds.learning import BistochasticMaps, DiffusionMaps, integrated_kernel

RING = Circle(tilt=0.5)
POINTS = RING.sample(400, rng=0).views


@pytest.mark.parametrize(
    ("space", "t", "alpha"),
    [(Sphere(), 0.15, 1), (Interval(), 0.001, 1), (RING, 0.05, 0)],
    ids=["repeated", "boundary", "weighted"],
)
def test_they_cover_and_are_not_needlessly_wide(space, t, alpha):
    truth, found = space.eigenvalues(9, alpha=alpha)[1:], []
    for seed in range(12):
        model = DiffusionMaps(8, bandwidth=t, alpha=alpha, debias=True)
        model.fit(space.sample(500, rng=seed).views)
        found.append([model.eigenvalues_[1:], *model.eigenvalue_intervals()[1:].T])
    estimates, low, high = np.swapaxes(found, 0, 1) / truth
    assert np.mean((low < 1) & (high > 1)) >= 0.9
    assert np.mean(high - low) / 2 <= 2 * np.quantile(np.abs(estimates - 1), 0.95)


@pytest.mark.parametrize("estimator", [DiffusionMaps, BistochasticMaps])
def test_without_debias_they_are_those_of_a_fit_with_it(estimator):
    plain, debiased = (estimator(4, bandwidth=0.1, debias=x).fit(POINTS) for x in (False, True))
    before = plain.eigenvalues_.copy()
    assert plain.eigenvalue_intervals() == pytest.approx(debiased.eigenvalue_intervals())
    assert np.array_equal(plain.eigenvalues_, before) and not plain.debias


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


def test_a_piece_of_the_graph_has_the_eigenvalue_0_and_leaves_the_others_alone():
    with pytest.warns(ManifoldWarning, match="2 components"):
        model = DiffusionMaps(3, bandwidth=0.1, debias=True).fit(np.r_[POINTS, POINTS + 50])
    found = model.eigenvalue_intervals()
    assert found[1] == pytest.approx([0, 0], abs=1e-9)
    assert np.all((found[2:] > 0.9) & (found[2:] < 1.1))
