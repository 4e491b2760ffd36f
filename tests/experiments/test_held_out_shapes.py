"""The closed forms of the held-out shapes, against finite elements and printed tables."""

import numpy as np
import pytest

from manifolds import Parametric
from manifolds.experiments.beyond._held_out import held_out

# A radius and a height for each u, and the range of u.
PROFILES = {
    "annulus": (lambda u: (u, 0 * u), (0.5, 1)),
    "cylinder": (lambda u: (1 + 0 * u, u), (0, 2)),
    "hemisphere": (lambda u: (np.sin(u), np.cos(u)), (0, np.pi / 2)),
    "narrow cone": (lambda u: (u / 4, (15 / 16) ** 0.5 * u), (0, 1)),
}


@pytest.mark.parametrize("name", PROFILES)
def test_a_surface_of_revolution(name):
    profile, ends = PROFILES[name]

    def embed(places):
        (radii, heights), angles = profile(places[:, 0]), places[:, 1]
        return np.column_stack([radii * np.cos(angles), radii * np.sin(angles), heights])

    surface, shape = Parametric(embed, [ends, (0, 2 * np.pi)], [False, True]), held_out()[name]
    assert shape.spectrum[:9] == pytest.approx(surface.eigenvalues(9), rel=2e-3, abs=1e-9)
    assert shape.volume == pytest.approx(surface.volume, rel=1e-3)


def test_the_ball():
    """The first zeros of the derivatives of j₁ and j₂, as Abramowitz and Stegun print them."""
    roots = np.repeat([0, 2.081576, 3.342094], [1, 3, 5])
    assert held_out()["ball"].spectrum == pytest.approx(roots**2, rel=1e-6)
