import numpy as np
import pytest
from scipy.special import ive

from manifolds import Circle, Interval, Product, Sphere, get_manifold
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps


def test_on_a_fine_grid_it_extrapolates_the_exact_operator():
    points = Circle().embed(np.linspace(0, 2 * np.pi, 4000, endpoint=False)[:, None])
    k = np.repeat([2, 3, 4], 2)
    narrow, wide = (-4 * np.log(ive(k, 2 / t) / ive(0, 2 / t)) / t for t in (0.2, 0.4))
    model = DiffusionMaps(8, bandwidth=0.2, debias=True).fit(points)
    assert model.eigenvalues_[3:] == pytest.approx(narrow**2 / wide, rel=0.001)
    assert model.eigenfunctions()[0, 0] ** -2 == pytest.approx(2 * np.pi, rel=0.005)


@pytest.mark.parametrize(("name", "n", "t", "count"), [("sphere", 1, 0.1, 15), ("torus", 4, 2, 8)])
def test_eigenvalues_and_the_heat_kernel_improve(name, n, t, count):
    """The volume is given, as its noise from the views is the same for both and hides the rest."""
    space = get_manifold(name)
    sample, time = space.sample(1500, n, rng=0), 1 / space.eigenvalues(2)[1]
    truth = space.eigenvalues(count + 1), space.heat_kernel(sample.signal, sample.signal, time)
    volume = space.quadrature(32)[1].sum()
    plain, debiased = (
        np.array(
            [
                eigenvalue_error(model.eigenvalues_, truth[0]),
                heat_kernel_error(model.heat_kernel(time, volume=volume), truth[1]),
            ]
        )
        for model in (
            DiffusionMaps(count, bandwidth=t, debias=x).fit(sample.views) for x in (False, True)
        )
    )
    assert debiased[0] < 0.7 * plain[0] and debiased[1] < plain[1] and debiased.max() < 0.1


def test_modes_that_cross_between_t_and_2t_keep_their_own_eigenvalues():
    """On a product of circles of radii 2.02 and 1.03, the small one's first mode lies 4% below
    the large one's second. It has the larger bias, and so overtakes as t grows."""
    space = Product(Circle(2.02), Circle()).whole
    nodes = space.quadrature(48)[0]
    points = space.embed(nodes) * [1, 1, 1.03, 1.03]
    truth = np.array([0, *np.repeat([1 / 2.02**2, 1 / 1.03**2, 4 / 2.02**2], 2)])
    narrow, wide = (
        DiffusionMaps(6, bandwidth=t, self_loops=False).fit_transform(points) for t in (0.15, 0.3)
    )
    unit = points[:, 2:] / 1.03 * np.sqrt(2)
    overlap = [np.linalg.norm(x[:, 2:4].T @ unit) / len(unit) for x in (narrow, wide)]
    assert overlap[0] > 1.4 and overlap[1] < 0.01, "the modes must cross for this to be a test"
    model = DiffusionMaps(6, bandwidth=0.15, debias=True, solver="dense").fit(points)
    assert eigenspace_error(model.embedding_[:, 2:4], unit, [1, 1]) < 1e-6
    assert model.eigenvalues_[3] / model.eigenvalues_[5] == pytest.approx(truth[3] / truth[5], 0.01)


@pytest.mark.parametrize("alpha", [0, 1])
def test_the_embedding_is_the_transform_and_is_orthonormal(alpha):
    views = get_manifold("flat-torus").sample(400, n_views=3, rng=0).views
    model = DiffusionMaps(4, bandwidth=0.2, alpha=alpha, debias=True).fit(views)
    assert model.transform(views + 1e-9) == pytest.approx(model.embedding_, abs=1e-7)
    assert model.embedding_.T @ model.embedding_ / 400 == pytest.approx(np.eye(4), abs=0.15)
    assert np.all(model.embedding_.max(axis=0) >= -model.embedding_.min(axis=0))


def test_new_points_get_the_eigenfunctions():
    model = DiffusionMaps(8, debias=True).fit(Sphere().sample(1500, rng=0).views)
    new = Sphere().sample(300, rng=1)
    truth = Sphere().eigenfunctions(new.signal, 9)[:, 1:] * np.sqrt(4 * np.pi)
    values = Sphere().eigenvalues(9)[1:]
    assert eigenspace_error(model.transform(new.views), truth, values, norm="l2") < 0.1


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_the_bias_of_a_boundary_is_removed(alpha):
    """At √t = 1/40 the extrapolation alone leaves 2% to 3.5% of an eigenvalue, but for α = ½."""
    points = (np.arange(1500)[:, None] + 0.5) / 1500
    model = DiffusionMaps(3, bandwidth=40.0**-2, alpha=alpha, debias=True).fit(points)
    # A grid needs its diagonal, a 66th of a row. Without it the extrapolation rises by 1.3 / 66.
    expected = Interval(1.0).eigenvalues(4) * (1 if alpha == 1 else 1.02)
    assert model.eigenvalues_ == pytest.approx(expected, rel=0.006)
    modes = np.sqrt(2) * np.cos(np.pi * points * [1, 2, 3])
    assert np.abs(model.eigenfunctions(1)[:, 1:]) == pytest.approx(
        np.abs(modes), abs=0.07
    )  # as stretched, 0.2


def test_even_weights_remove_most_of_the_noise():
    """With one division by the density the error is 3%."""
    model = DiffusionMaps(15, bandwidth=0.08, debias=True).fit(Sphere().sample(2000, rng=0).views)
    assert np.mean(np.abs(model.eigenvalues_[1:] / Sphere().eigenvalues(16)[1:] - 1)) < 0.01


@pytest.mark.parametrize("distance", [0.2, 0.35, 0.5, 0.7])
def test_an_outlier_is_no_part_of_the_manifold_under_even_weights(distance):
    points = np.r_[Circle().sample(600, rng=0).views[:, 0], [[1 + distance, 0]]]
    model = DiffusionMaps(6, bandwidth=0.04, debias=True).fit(points)
    assert model.eigenvalues_ == pytest.approx(Circle().eigenvalues(7), rel=0.06)
