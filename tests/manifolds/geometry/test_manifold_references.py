"""Spectra and heat kernels against derivations that share no code with them."""

from math import comb

import numpy as np
import pytest
from scipy.integrate import quad, solve_ivp
from scipy.optimize import brentq
from scipy.special import eval_legendre

from manifolds import Circle, Interval, Product, Sphere, get_manifold


def shoot(near, start, stop, weight, speed, potential=lambda u: 0.0, odd=False):
    """The eigenvalue within 0.1% of `near`, by integrating the differential equation."""

    def miss(value):
        def slope(u, y):
            mass = weight(u) * speed(u)
            return [y[1] * speed(u) / weight(u), (potential(u) - value) * mass * y[0]]

        begin = [0, weight(start)] if odd else [1, 0]
        end = solve_ivp(slope, (start, stop), begin, "DOP853", rtol=1e-12, atol=1e-14).y[:, -1]
        return end[0 if odd else 1]

    return brentq(miss, 0.999 * near, 1.001 * near, rtol=1e-12, xtol=1e-16)


def rho(phi):
    return 10 + 5 * np.cos(phi)


@pytest.mark.parametrize(
    ("name", "alpha", "values", "accuracy"),
    [
        ("torus", 1, [0.0390692525, 0.0448915308, 0.1613079588, 0.1620689492], 1e-10),
        ("torus", 0, [0.0390692525, 0.0448915308, 0.1613079588, 0.1620689492], 1e-10),
        ("torus", 0.5, [0.04, 0.04, 0.16, 0.16], 1e-14),
        ("nonuniform-circle", 0, [1.044925, 1.347916, 4.155294, 4.183637], 1e-6),
        ("nonuniform-circle", 0.5, [0.976731, 1.122288, 4.032699, 4.051724], 1e-6),
        ("swiss-roll-1", 1, (np.arange(1, 5) * np.pi / 89.3732747105) ** 2, 1e-12),
        ("swiss-roll-2", 0, (np.arange(1, 5) * np.pi / 10) ** 2, 1e-14),
    ],
)
def test_reference_eigenvalues(name, alpha, values, accuracy):
    assert get_manifold(name).eigenvalues(5, alpha)[1:] == pytest.approx(values, abs=accuracy)


def test_galerkin_on_the_spiral_agrees_with_shooting():
    for value in get_manifold("swiss-roll-1").eigenvalues(20, alpha=0)[[1, 19]]:
        problem = 1.5 * np.pi, 4.5 * np.pi, lambda u: 1 / (1 + u * u), lambda u: np.hypot(1, u)
        assert value == pytest.approx(shoot(value, *problem), rel=1e-8)


def test_galerkin_on_the_whole_torus_agrees_with_shooting():
    values = get_manifold("torus").whole.eigenvalues(7)
    for index, order, odd in [(1, 1, False), (3, 2, False), (5, 0, True), (6, 0, False)]:
        exact = shoot(
            values[index], 0, np.pi, rho, lambda u: 5, lambda u, k=order: (k / rho(u)) ** 2, odd
        )
        assert values[index] == pytest.approx(exact, rel=1e-8)


def test_galerkin_on_the_tilted_sphere_agrees_with_shooting():
    value = get_manifold("nonuniform-sphere").eigenvalues(4, alpha=0)[3]
    problem = 1e-6, np.pi - 1e-6, lambda u: np.sin(u) * (1 + np.cos(u) / 2) ** 2, lambda u: 1
    assert value == pytest.approx(shoot(value, *problem), rel=1e-8)


@pytest.mark.parametrize("dim", [1, 2, 3, 7])
def test_sphere_multiplicities(dim):
    degrees = np.arange(5)
    copies = [comb(dim + k, dim) - (comb(dim + k - 2, dim) if k > 1 else 0) for k in degrees]
    expected = np.repeat(degrees * (degrees + dim - 1), copies)
    assert Sphere(dim).eigenvalues(len(expected)) == pytest.approx(expected)


def test_product_eigenvalues_are_all_the_sums():
    first, second = Sphere(2), Interval(7.0)
    sums = np.add.outer(first.eigenvalues(200), second.eigenvalues(200))
    expected = np.sort(sums, axis=None)[:200]
    assert Product(first, second).whole.eigenvalues(200) == pytest.approx(expected)


def test_no_mode_of_the_whole_torus_is_missing():
    """The heat trace is area / 4πτ + χ / 6 + O(τ), and a torus has χ = 0."""
    whole, time = get_manifold("torus").whole, 4.0
    trace = np.exp(-time * whole.eigenvalues(800)).sum()
    assert trace == pytest.approx(whole.volume / (4 * np.pi * time), abs=0.05)


@pytest.mark.parametrize("time", [1e-3, 0.01, 0.1, 2.0])
def test_heat_kernels_at_short_and_long_times(time):
    k, x = np.arange(1, 400)[:, None], np.linspace(0, 3, 7)
    circle = (1 + 2 * np.sum(np.exp(-(k**2) * time) * np.cos(k * (x - 6)), axis=0)) / (2 * np.pi)
    assert Circle().heat_kernel([6.0], x, time)[0] == pytest.approx(circle, abs=1e-10)
    waves = np.cos(k * x) * np.cos(k * 0.1)
    interval = (1 + 2 * np.sum(np.exp(-(k**2) * time) * waves, axis=0)) / np.pi
    assert Interval(np.pi).heat_kernel([0.1], x, time)[0] == pytest.approx(interval, abs=1e-10)
    terms = (2 * k + 1) * np.exp(-k * (k + 1) * time) * eval_legendre(k, np.cos(x))
    points = np.column_stack([np.sin(x), 0 * x, np.cos(x)])
    sphere = Sphere().heat_kernel(points[:1], points, time)[0]
    assert sphere == pytest.approx((1 + terms.sum(axis=0)) / (4 * np.pi), abs=1e-9)


def test_embeddings_are_the_printed_ones():
    for name, printed in {
        "torus": lambda f, p: (rho(f) * np.cos(p), rho(f) * np.sin(p), 5 * np.sin(f)),
        "swiss-roll-1": lambda f, p: (f * np.cos(f), f * np.sin(f), p),
        "swiss-roll-2": lambda f, p: (p * np.cos(p), p * np.sin(p), f),
    }.items():
        sample = get_manifold(name).sample(5, rng=0)
        expected = np.column_stack(printed(sample.signal[:, 0], sample.nuisance[:, 0, 0]))
        assert sample.views[:, 0] == pytest.approx(expected)
    length, _ = quad(lambda u: np.hypot(1, u), 1.5 * np.pi, 4.5 * np.pi)
    assert get_manifold("swiss-roll-1").volume == pytest.approx(length)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: get_manifold("tours"), "choose from torus"),
        (lambda: Circle(radius=0), "radius=0"),
        (lambda: Circle(tilt=1), "tilt=1"),
        (lambda: Sphere(dim=1.5), "dim=1.5"),
        (lambda: Circle().sample(0), "m=0"),
        (lambda: Circle().eigenvalues(3, alpha=2), "alpha=2"),
        (lambda: Circle().eigenvalues(10**6), "count=1000000"),
        (lambda: Circle().eigenfunctions(np.ones((4, 2)), 3), r"shape \(m, 1\)"),
        (lambda: Sphere().eigenfunctions(np.ones((4, 3)), 3), "do not lie on"),
        (lambda: Interval().eigenfunctions([2.0], 3), "do not lie on"),
        (lambda: Circle().heat_kernel([0], [0], time=0), "time=0"),
        (lambda: get_manifold("torus").whole.heat_kernel([[0, 0]], [[0, 0]], 1e-4), "too short"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
