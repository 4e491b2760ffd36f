"""`check_manifold` names the mistake in a manifold that a user wrote."""

import numpy as np
import pytest
from numpy import cos, pi, sin

from manifolds import Circle, ClosedForm, Product, Sphere, check_manifold


class Ring(ClosedForm):
    bounds = ((0, 2 * pi),)

    def position(self, u):
        return np.hstack([cos(u), sin(u)])

    def level(self, k, u):
        waves = np.hstack([cos(k * u), sin(k * u)]) if k else np.full((len(u), 1), 0.5**0.5)
        return k**2, waves / pi**0.5


def spoiled(change, at=2):
    class Spoiled(Ring):
        def level(self, k, u):
            return change(*super().level(k, u), u) if k == at else super().level(k, u)

    return Spoiled()


class Lopsided(Ring):
    def sample(self, m, n_views=1, rng=None):
        return Circle(tilt=0.1).sample(m, n_views, rng)


class Skipping(Ring):
    def level(self, k, u):
        return super().level(k + (k > 0), u)


class Sines(ClosedForm):
    """Dirichlet's eigenfunctions in place of Neumann's."""

    bounds, has_boundary = ((0, pi),), True

    def position(self, u):
        return u

    def level(self, k, u):
        return (2 * k) ** 2, sin(2 * k * u) * (2 / pi) ** 0.5 if k else 0 * u + pi**-0.5


class Hasty(Ring):
    def heat_kernel(self, x, y, time, alpha=1.0):
        return super().heat_kernel(x, y, 2 * time, alpha)


class Gappy(Sphere):
    """One of the five harmonics of degree 2 is left out."""

    def eigenvalues(self, count, alpha=1.0):
        return np.delete(super().eigenvalues(count + 1, alpha), 6)

    def eigenfunctions(self, points, count, alpha=1.0):
        return np.delete(super().eigenfunctions(points, count + 1, alpha), 6, axis=1)


def test_a_right_manifold_passes():
    check_manifold(Ring())
    assert Ring().volume == pytest.approx(2 * pi)
    assert np.allclose(Ring().heat_kernel([0], [1], 0.1), Circle().heat_kernel([0], [1], 0.1))


@pytest.mark.parametrize(
    ("manifold", "message"),
    [
        (spoiled(lambda value, g, u: (1.01 * value, g)), "eigenvalue 3 is 4.04, but .* is 4$"),
        (spoiled(lambda value, g, u: (value, g[:, :1])), "missing, or a multiplicity too low"),
        (Gappy(), "missing, or a multiplicity too low"),
        (Skipping(), "missing"),
        (spoiled(lambda value, g, u: (value, 1.01 * g)), "eigenfunction 3 is not normalised"),
        (spoiled(lambda value, g, u: (value, g[:, [0, 0]])), "3 and 4 are not orthogonal"),
        (spoiled(lambda value, g, u: (0.5, g)), "must ascend"),
        (Sines(), "equation or its boundary condition"),
        (Hasty(), "heat kernel does not damp"),
        (Lopsided(), "sampler does not follow the density"),
        (Product(Circle(), spoiled(lambda x, g, u: (x, 2 * g), 1)), "whole .* not normalised"),
    ],
)
def test_a_mistake_is_named(manifold, message):
    with pytest.raises(AssertionError, match=message):
        check_manifold(manifold)


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="must be a manifold"):
        check_manifold(Ring)
    with pytest.raises(ValueError, match="up to 4 dimensions"):
        check_manifold(Sphere(5))
    with pytest.raises(ValueError, match=r"\(m, multiplicity\)"):
        spoiled(lambda value, g, u: (value, g[:, 0])).eigenvalues(5)
