"""Every built-in manifold keeps the contract, and satisfies its equation at single points."""

import numpy as np
import pytest
from scipy.linalg import null_space

from manifolds import (
    Circle,
    Interval,
    Product,
    Sphere,
    check_manifold,
    get_manifold,
    manifold_names,
)
from manifolds.geometry._product import WholeProduct

NAMED = {name: get_manifold(name) for name in manifold_names()}
MANIFOLDS = NAMED | {
    "wide-circle": Circle(radius=3.0, tilt=-0.3),
    "S1": Sphere(1, radius=2.0, tilt=0.4),
    "S3": Sphere(3, radius=0.5, tilt=0.3),
    "S4": Sphere(4),
    "tilted-product": Product(Circle(2.0, tilt=0.5), Interval(3.0)),
    "nested": Product(NAMED["torus"], Circle(8.0, tilt=0.2)),
}
WHOLES = {f"{name}.whole": m.whole for name, m in MANIFOLDS.items() if m.signal_dim < m.dim < 5}
COUNT = 12

each_manifold = pytest.mark.parametrize(
    "manifold", (MANIFOLDS | WHOLES).values(), ids=MANIFOLDS | WHOLES
)
each_alpha = pytest.mark.parametrize("alpha", [0.0, 0.5, 1.0])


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


# An ellipsoid times a sphere is checked as its two factors, and as the other products.
@pytest.mark.parametrize("name", [x for x in MANIFOLDS if not x.endswith("ellipsoid-sphere")])
def test_the_contract(name):
    manifold = MANIFOLDS[name]
    check_manifold(manifold, COUNT, tolerance=1e-8 if manifold.dim < 3 else 1e-5)
    views = manifold.sample(7, n_views=2, rng=0).views
    assert np.any(views[:, 0] != views[:, 1]) == (manifold.signal_dim < manifold.dim)


@each_manifold
@each_alpha
def test_a_basis_does_not_depend_on_how_many_modes_are_asked_for(manifold, alpha):
    points = manifold.sample(20, rng=0).signal
    functions = manifold.eigenfunctions(points, COUNT, alpha)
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
