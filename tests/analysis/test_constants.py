"""Each constant against something that shares no code with its derivation."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import ive

from analysis.theory import draw_errors
from analysis.theory.bias_constants import leading_bias
from analysis.theory.exact import exact_operator, on_unit_sphere
from analysis.theory.expanded import exact_modes
from analysis.theory.hand_settings import GAP
from analysis.theory.pointwise import exact_laplacian, terms_at
from analysis.theory.pointwise_errors import bias_constant
from analysis.theory.sizes import predicted_row
from analysis.theory.volume import ball_norms, kernel_volume, volume_excess
from analysis.trials.balls import ball_normalised
from manifolds import Circle, Interval, Product, Sphere, get_manifold
from manifolds.convergence import eigenspace_error, eigenvalue_error, heat_kernel_error
from manifolds.learning import DiffusionMaps


@pytest.mark.parametrize(
    ("space", "t"),
    [
        (get_manifold("torus"), 0.1),
        (Circle(2.0), 0.02),
        (Circle(tilt=0.5), 0.004),
        (Sphere(2, radius=3.0), 0.5),
        (Interval(10.0), 0.002),
        (get_manifold("swiss-roll-1"), 0.03),
    ],
    ids=str,
)
def test_the_leading_bias_is_that_of_the_exact_operator(space, t):
    """Richardson's step takes off the next order. Near eigenvalues mix, so it takes their sum."""
    bias, modes = leading_bias(space, 5), 5

    def constants(t):
        exact = exact_operator(space, t, 1.0, modes)
        shares = exact.eigenvalues[1:] / space.eigenvalues(modes)[1:] - 1
        return np.r_[shares.sum(), exact.volume / space.volume - 1] / t**bias.power

    growth = 2**bias.power
    limit = (growth * constants(t) - constants(2 * t)) / (growth - 1)
    assert limit == pytest.approx([bias.eigenvalues.sum(), bias.volume], rel=0.03, abs=2e-5)


@pytest.mark.parametrize("dim", [1, 3, 5])
def test_on_any_sphere_it_is_that_of_the_bessel_functions(dim):
    space, t, order = Sphere(dim), 1e-4, (dim - 1) / 2
    bias = leading_bias(space, dim + 3)
    assert on_unit_sphere(dim, t, 2) / (2 * dim + 2) - 1 == pytest.approx(
        t * bias.eigenvalues[-1], rel=1e-3
    )
    mass = ive(order, 2 / t) * np.sqrt(4 * np.pi / t)  # of the kernel, over that on a plane
    assert 1 / mass - 1 == pytest.approx(t * bias.volume, rel=1e-3)


@pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])
@pytest.mark.parametrize(("name", "t"), [("nonuniform-circle", 0.004), ("nonuniform-sphere", 0.04)])
def test_the_pointwise_bias_is_that_of_the_exact_walk(name, t, alpha):
    space = get_manifold(name)
    points, _ = space.quadrature(128 if space.dim == 1 else 48)
    limit = terms_at(space, points).limit(alpha)
    error = np.abs(exact_laplacian(space, points, t, alpha) - limit).max() / np.abs(limit).max()
    assert error / t == pytest.approx(bias_constant(space, alpha), rel=0.04)


def test_the_volume_estimate_has_its_term_in_one_over_m():
    space, t, m = Product(Circle(), Circle(tilt=0.8)).whole, 0.8, 300
    fits = (DiffusionMaps(bandwidth=t).fit(space.sample(m, rng=x).views) for x in range(100))
    found = np.mean([each.eigenfunctions(2)[0, 0] ** -2 for each in fits])
    modes = exact_modes(space, t, 1, 3)
    excess = found / kernel_volume(space, modes) - 1
    assert excess == pytest.approx(volume_excess(space, modes, 1) / m, rel=0.25)


def test_and_on_a_fibre_of_varying_density_its_term_in_one_over_n():
    fibre, t, n, draws = Circle(tilt=0.8), 0.8, 12, 10_000
    nodes, volumes = fibre.quadrature(64)
    views = fibre.sample(draws * n, rng=0).views.reshape(draws, n, 2)
    kernel = np.exp(-cdist(views.reshape(-1, 2), fibre.embed(nodes), "sqeuclidean") / t)
    q = (kernel @ (volumes * fibre.density(nodes))).reshape(draws, n).mean(axis=1)
    space = Product(Circle(), fibre)
    few, many = (kernel_volume(space, exact_modes(space, t, x, 3)) for x in (n, np.inf))
    s = np.exp(-np.sum((views[:, : n // 2] - views[:, n // 2 :]) ** 2, axis=2) / t).mean(axis=1)
    assert np.mean(s / q) / (s.mean() / q.mean()) - 1 == pytest.approx(few / many - 1, rel=0.2)


def test_ball_counts_miss_the_volume_that_is_predicted():
    space, t, m = get_manifold("torus").whole, 8.0, 400
    draws = (space.sample(m, rng=seed).views[:, 0] for seed in range(40))
    found = np.mean([ball_normalised(np.ones((m, 1)), each, t, 2)[0, 0] ** -2 for each in draws])
    assert found == pytest.approx(ball_norms(space, exact_modes(space, t, 1, 3), m)[0], rel=0.02)
    assert found < 0.8 * space.volume


def test_the_errors_of_many_draws_are_the_public_ones():
    rng, space = np.random.default_rng(0), Circle()
    spectrum, truth = space.eigenvalues(6), space.eigenfunctions(space.sample(50, rng=0).signal, 5)
    values = spectrum[:5] * rng.normal(1, 0.1, (3, 5))
    functions, kernel = truth + rng.normal(0, 0.1, (3, 50, 5)), truth @ truth.T
    spaces = draw_errors.space_errors(functions, truth, spectrum)
    heat = draw_errors.heat_errors(values, functions, 0.5, kernel)
    for k, error in enumerate(draw_errors.value_errors(values, spectrum[:5])):
        assert error == eigenvalue_error(values[k], spectrum[:5])
        for norm, each in spaces.items():
            public = eigenspace_error(functions[k], truth, spectrum, norm=norm, gap=GAP)
            assert each[k] == pytest.approx(public)
        estimate = (functions[k] * np.exp(-0.5 * values[k])) @ functions[k].T
        assert heat[k] == pytest.approx(heat_kernel_error(estimate, kernel), rel=1e-5)


@pytest.mark.parametrize(
    ("mean", "neighbours", "repeats", "claimed", "tolerance"),
    [(0.1, 500, 900, 0.1, 0.01), (0.1, 500, 4, 0.0, 0.21), (0.1, 12, 900, 0.0, 0.14)],
)
def test_a_size_is_held_from_both_sides_only_where_that_can_fail(
    mean, neighbours, repeats, claimed, tolerance
):
    draws = mean * (1 + 0.4 * np.tile([-1.0, 1.0], 2000))
    row = predicted_row({"values": draws}, neighbours, repeats)
    assert (row["values_claimed"], row["values_tolerance"]) == pytest.approx(
        (claimed, tolerance), abs=0.006
    )
    large = predicted_row({"values": 5 * draws}, neighbours, repeats)
    assert ("values_tolerance" in large) == bool(claimed)
