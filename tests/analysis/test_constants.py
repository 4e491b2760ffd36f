"""Each constant against something that shares no code with its derivation."""

import numpy as np
import pytest
from scipy.special import ive

from manifolds import Circle, Interval, Sphere, get_manifold
from manifolds.analysis.common import GAP
from manifolds.analysis.theory.bias_constants import leading_bias, on_unit_sphere
from manifolds.analysis.theory.predicted import draw_errors
from manifolds.analysis.theory.sizes import predicted_row
from manifolds.convergence import (
    ExactOperator,
    eigenspace_error,
    eigenvalue_error,
    heat_kernel_error,
)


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
        exact = ExactOperator(space, t, modes)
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


def test_the_errors_of_many_draws_are_the_public_ones():
    rng, space = np.random.default_rng(0), Circle()
    spectrum, truth = space.eigenvalues(6), space.eigenfunctions(space.sample(50, rng=0).signal, 5)
    values = spectrum[:5] * rng.normal(1, 0.1, (3, 5))
    functions, kernel = (
        truth + rng.normal(0, 0.1, (3, 50, 5)),
        (truth * np.exp(-spectrum[:5])) @ truth.T,
    )
    found = draw_errors(values, functions, spectrum[:5], truth)
    for k in range(3):
        assert found["values"][k] == eigenvalue_error(values[k], spectrum[:5])
        public = eigenspace_error(functions[k], truth, spectrum, norm="l2", gap=GAP)
        assert found["l2"][k] == pytest.approx(public)
        estimate = (functions[k] * np.exp(-values[k])) @ functions[k].T
        assert found["heat"][k] == pytest.approx(heat_kernel_error(estimate, kernel), rel=1e-5)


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
