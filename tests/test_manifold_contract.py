"""What every manifold promises, checked from its embedding and its sampler alone."""

import numpy as np
import pytest
from scipy.linalg import null_space

from manifolds import Circle, Interval, Product, Sphere, get_manifold, manifold_names
from manifolds.geometry.product import WholeProduct

NAMED = {name: get_manifold(name) for name in manifold_names()}
MANIFOLDS = NAMED | {
    "wide-circle": Circle(radius=3.0, tilt=-0.3),
    "S1": Sphere(1, radius=2.0, tilt=0.4),
    "S3": Sphere(3, radius=0.5, tilt=0.3),
    "S4": Sphere(4),
    "tilted-product": Product(Circle(2.0, tilt=0.5), Interval(3.0)),
    "nested": Product(NAMED["torus"], Circle(8.0, tilt=0.2)),
}
# Quadrature in five dimensions is too dear; those products are checked through their factors.
MANIFOLDS |= {f"{name}.whole": m.whole for name, m in MANIFOLDS.items() if m.signal_dim < m.dim < 5}
COUNT = 12

each_manifold = pytest.mark.parametrize("manifold", MANIFOLDS.values(), ids=MANIFOLDS)
each_alpha = pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])


def rule(manifold):
    return manifold.quadrature({1: 128, 2: 56, 3: 26, 4: 14}[manifold.signal_dim])


def weighted_rule(manifold, alpha):
    """Nodes, and weights for w · dvol with w = f^(2 - 2α) scaled to mean 1."""
    points, volumes = rule(manifold)
    weight = manifold.density(points) ** (2 - 2 * alpha)
    if manifold == NAMED["torus"]:  # the surface's weight, integrated over each fibre
        on_surface = manifold.whole.density(np.c_[points, 0 * points])
        weight = on_surface ** (2 - 2 * alpha) * (10 + 5 * np.cos(points[:, 0]))
    return points, volumes * weight / np.average(weight, weights=volumes)


def chart(manifold, point, steps):
    """Points near `point`, at the local coordinates `steps` (k, d)."""
    if isinstance(manifold, WholeProduct):
        cut, dim = manifold.first._columns, manifold.first.dim
        first = chart(manifold.first, point[:cut], steps[:, :dim])
        return np.hstack([first, chart(manifold.second, point[cut:], steps[:, dim:])])
    if isinstance(manifold, Sphere):
        moved = point + steps @ null_space(point[None]).T
        return moved / np.linalg.norm(moved, axis=1, keepdims=True)
    return point + steps


def limit_operator(whole, point, alpha, function, h=1e-4):
    """-(1/(w √g)) ∂ᵢ(w √g gⁱʲ ∂ⱼ u) by central differences, with g taken from the embedding."""
    axes = h * np.eye(whole.dim)

    def gradient(of, at):
        values = of(chart(whole, point, np.vstack([at + axes, at - axes])))
        return (values[: whole.dim] - values[whole.dim :]) / (2 * h)

    def measure_and_flux(at):
        metric = gradient(whole.embed, at) @ gradient(whole.embed, at).T
        measure = whole.density(chart(whole, point, at[None]))[0] ** (2 - 2 * alpha)
        measure *= np.sqrt(np.linalg.det(metric))
        return measure, measure * np.linalg.solve(metric, gradient(function, at))

    fluxes = [measure_and_flux(e)[1][i] - measure_and_flux(-e)[1][i] for i, e in enumerate(axes)]
    return -sum(fluxes) / (2 * h) / measure_and_flux(0 * axes[0])[0]


@each_manifold
def test_views_share_a_signal_and_lie_on_the_whole_manifold(manifold):
    sample = manifold.sample(7, n_views=3, rng=0)
    assert sample.views.shape[:2] == sample.nuisance.shape[:2] == (7, 3)
    for view in range(3):
        points = np.hstack([sample.signal, sample.nuisance[:, view]])
        assert np.array_equal(sample.views[:, view], manifold.whole.embed(points))
    assert np.any(sample.views[:, 0] != sample.views[:, 1]) == (manifold.signal_dim < manifold.dim)
    assert np.array_equal(manifold.sample(7, n_views=3, rng=0).views, sample.views)


@each_manifold
def test_sampler_follows_the_density(manifold):
    space = manifold.whole if manifold.dim < 5 else manifold
    points, volumes = rule(space)
    mass = volumes * space.density(points)
    assert volumes.sum() == pytest.approx(space.volume, rel=1e-10)
    assert mass.sum() == pytest.approx(1, rel=1e-10)
    sample = manifold.sample(20_000, n_views=2, rng=1)
    drawn = np.hstack([sample.signal, sample.nuisance[:, 1]])[:, : points.shape[1]]
    observed = space.eigenfunctions(drawn, COUNT)[:, 1:]
    expected = mass @ space.eigenfunctions(points, COUNT)[:, 1:]
    scores = (observed.mean(axis=0) - expected) / observed.std(axis=0) * np.sqrt(len(drawn))
    assert np.abs(scores).max() < 4.5


@each_manifold
@each_alpha
def test_eigenfunctions_are_orthonormal(manifold, alpha):
    points, weights = weighted_rule(manifold, alpha)
    functions = manifold.eigenfunctions(points, COUNT, alpha)
    assert np.abs((functions.T * weights) @ functions - np.eye(COUNT)).max() < 1e-8
    assert np.allclose(functions[:, 0], manifold.volume**-0.5, rtol=1e-8)
    assert np.allclose(functions[:, :4], manifold.eigenfunctions(points, 4, alpha), atol=1e-8)


@each_manifold
@each_alpha
def test_eigenfunctions_satisfy_their_equation(manifold, alpha):
    """On the whole manifold, where the signal factor's are those that ignore the nuisance."""
    values = manifold.eigenvalues(COUNT, alpha)
    assert values[0] == 0 and values[1] > 0 and np.all(np.diff(values) >= 0)
    columns = manifold.sample(1).signal.shape[1]

    def functions(points):
        return manifold.eigenfunctions(points[:, :columns], COUNT, alpha)

    for point in manifold.whole.sample(2, rng=2).signal:
        residual = limit_operator(manifold.whole, point, alpha, functions)
        residual -= values * functions(point[None])[0]
        assert np.abs(residual).max() < 1e-4 * values[-1] / np.sqrt(manifold.volume)


@each_manifold
@pytest.mark.parametrize("alpha", [0.0, 1.0])
def test_heat_kernel_has_mass_one_and_is_a_semigroup(manifold, alpha):
    points, weights = weighted_rule(manifold, alpha)
    x = manifold.sample(3, rng=3).signal
    values = manifold.eigenvalues(COUNT, alpha)
    time = 3 / values[-1]
    first, second = (manifold.heat_kernel(x, points, tau, alpha) for tau in (time, 2 * time))
    assert np.allclose(first @ weights, 1, atol=1e-6)
    later = manifold.heat_kernel(x, x, 3 * time, alpha)
    assert np.abs((first * weights) @ second.T - later).max() < 1e-6 * later.max()
    decayed = (first * weights) @ manifold.eigenfunctions(points, COUNT, alpha)
    expected = manifold.eigenfunctions(x, COUNT, alpha) * np.exp(-time * values)
    assert np.abs(decayed - expected).max() < 1e-6 * np.abs(expected).max()
