import numpy as np
import pytest
from scipy.linalg import block_diag
from scipy.stats import ortho_group

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.convergence import (
    assert_rate,
    eigenspace_error,
    eigenvalue_error,
    heat_kernel_error,
    measure_errors,
)
from manifolds.learning import DiffusionMaps, LaplacianEigenmaps

TRUTH = Sphere().eigenfunctions(Sphere().sample(300, rng=0).signal, 9)
VALUES = Sphere().eigenvalues(17)


def test_errors_worked_by_hand():
    assert eigenvalue_error([0, 0.9, 1.1, 5], [0, 1, 1, 4]) == pytest.approx(0.25)
    assert heat_kernel_error([[2, 0.5]], [[2, 1]]) == pytest.approx(0.25)
    estimate, truth = [[-1], [-1], [-1], [-2]], np.ones((4, 1))
    assert eigenspace_error(estimate, truth, [0]) == pytest.approx(1)
    assert eigenspace_error(estimate, truth, [0], norm="l2") == pytest.approx(0.5)


@pytest.mark.parametrize("norm", ["sup", "l2"])
def test_an_eigenspace_may_turn_but_not_stretch_or_mix(norm):
    turned = TRUTH @ block_diag(-1, *(ortho_group.rvs(size, random_state=0) for size in (3, 5)))
    assert eigenspace_error(turned, TRUTH, VALUES, norm=norm) < 1e-12
    assert eigenspace_error(1.1 * turned, TRUTH, VALUES, norm=norm) == pytest.approx(0.1)
    mixed = TRUTH[:, [0, 1, 2, 4, 3, 5, 6, 7, 8]]
    assert eigenspace_error(mixed, TRUTH, VALUES, norm=norm) > 0.5
    assert eigenspace_error(mixed, TRUTH, VALUES[:9], norm=norm, gap=0.7) < 1e-12


def test_a_cut_eigenspace_and_a_wrong_shape_are_refused():
    with pytest.raises(ValueError, match=r"6 modes cut.*\[4, 9, 16\]"):
        eigenspace_error(TRUTH[:, :6], TRUTH[:, :6], VALUES)
    with pytest.raises(ValueError, match="one shape"):
        eigenvalue_error([1, 2], [0, 1, 2])
    with pytest.raises(ValueError, match="NaN"):
        heat_kernel_error([[np.nan]], [[1]])


@pytest.mark.parametrize(
    "measure", ["eigenvalues", "eigenvectors-sup", "eigenvectors-l2", "heat-kernel"]
)
@pytest.mark.filterwarnings("ignore:one isolated sample")  # as some draws of 50 have
def test_measured_errors_are_ready_for_assert_rate(measure):
    """At α = 0, so the truth must be the weighted limit."""
    sizes, manifold = [50, 200, 800], get_manifold("nonuniform-circle")
    model = LaplacianEigenmaps(4, bandwidth=0.1)
    errors = measure_errors(manifold, model, sizes, 12, measure=measure, time=1.0, gap=0.3)
    assert errors.shape == (3, 12) and not hasattr(model, "embedding_")
    assert_rate(sizes, errors, -0.3, 0.1, "bound", max_error=0.3)


def test_a_sample_depends_on_its_seed_size_and_repeat_alone():
    model = DiffusionMaps(2, bandwidth=0.2)
    errors = measure_errors(Circle(), model, [60, 90], 3)
    assert len(np.unique(errors)) == 6
    assert np.array_equal(measure_errors(Circle(), lambda m: model, [90], 2), errors[1:, :2])
    assert not np.isin(measure_errors(Circle(), model, [60], 3, seed=1), errors).any()


def test_one_view_of_a_product_is_warned_of():
    with pytest.warns(ManifoldWarning, match="manifold.whole"):
        measure_errors(get_manifold("flat-torus"), DiffusionMaps(bandwidth=1), [50], 1)


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    ("estimate", "truth"),
    [
        ([2, 2, 2, 2], [0, 2, 2, 2]),
        ([1, 4, 9], [0, 1, 4]),
        ([-2, 2, 2], [0, 2, 2]),
        ([1, 1, 1, 1], [0, 1e-16, 1, 1]),
    ],
)
def test_a_missing_zero_mode_is_refused(estimate, truth, unit):
    with pytest.raises(ValueError, match="the zero mode is missing"):
        eigenvalue_error(unit * np.array(estimate), unit * np.array(truth))


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    ("estimate", "truth", "error"),
    [
        pytest.param([0.5, 2, 8], [0, 2, 8], 0.25, id="shifted"),
        pytest.param([-0.5, 2, 8], [0, 2, 8], 0.25, id="shifted down"),
        pytest.param([0, 0, 2, 2], [0, 2, 2, 2], 1, id="extra"),
        pytest.param([0, 2, 2], [2, 2, 2], 1, id="in the estimate alone"),
        pytest.param([0, 2, 2, 2], [0, 0, 2, 2], 1, id="one of two is missing"),
        pytest.param([0, 0.2, 2, 2], [0, 0, 2, 2], 0.1, id="one of two is shifted"),
        pytest.param([-1e-15, 1e-15, 2], [0, 0, 2], 0, id="two, rounded"),
        pytest.param([1e-4, 2, 2.2], [0, 2, 2], 0.1, id="within a tolerance"),
        pytest.param([-1e-4, 2, 2.2], [-1e-15, 2, 2], 0.1, id="slightly negative"),
        pytest.param([2, 2.2], [2, 2], 0.1, id="left out of both"),
    ],
)
def test_a_zero_mode_errs_on_the_scale_of_the_next_eigenvalue(estimate, truth, error, unit):
    found = eigenvalue_error(unit * np.array(estimate), unit * np.array(truth))
    assert found == pytest.approx(error)
