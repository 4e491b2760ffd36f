"""The cells against an independent construction, and the corrections against closed forms."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull, Voronoi

from manifolds import Circle
from manifolds.learning import DiffusionMaps
from manifolds.learning._corrected.cells import Cells
from manifolds.learning._corrected.cloud import Cloud
from manifolds.learning._corrected.rays import RAYS, directions
from manifolds.learning._views import Views


@pytest.mark.parametrize(("dimension", "within", "angle"), [(2, 0.002, 0.033), (3, 0.02, 0.18)])
def test_inner_cells_have_the_volumes_and_the_faces_of_qhulls(dimension, within, angle):
    """A face errs by about the `angle` between two rays."""
    points = np.random.default_rng(0).random((1500, dimension))
    cells = Cells.of(Cloud.of(Views.single(points))[0], dimension)
    points = cells.cloud.points
    exact, is_inner = Voronoi(points), np.all(np.abs(points - 0.5) < 0.25, axis=1)
    regions = [exact.regions[each] for each in exact.point_region[is_inner]]
    volumes = [ConvexHull(exact.vertices[each]).volume for each in regions]
    assert np.mean(np.abs(cells.volumes[is_inner] / volumes - 1)) < within

    found, wanted = [], []
    for (i, j), corners in exact.ridge_dict.items():
        if is_inner[i] and is_inner[j]:
            step, face = points[j] - points[i], exact.vertices[corners]
            prism = ConvexHull(np.vstack([face, face + step]), qhull_options="QJ").volume
            found.append(cells.conductances[i, j])
            wanted.append(prism / (step @ step))
    assert np.abs(np.subtract(found, wanted)).sum() < angle * np.sum(wanted)


@pytest.mark.parametrize("dimension", RAYS)
def test_the_rays_are_spread_evenly(dimension):
    rays = directions(dimension)
    assert rays.shape == (dimension, RAYS[dimension])
    assert np.linalg.norm(rays, axis=0) == pytest.approx(1)
    assert np.mean(rays[0] ** 4) == pytest.approx(3 / dimension / (dimension + 2), rel=0.03)


def test_the_slowing_of_short_waves_is_taken_back():
    """Differences alone give the 10th wave on 60 points an eigenvalue 8.8% too low."""
    points = Circle().embed(np.linspace(0, 2 * np.pi, 60, endpoint=False)[:, None])
    found = DiffusionMaps(20).fit(points).eigenvalues_
    assert found == pytest.approx(Circle().eigenvalues(21), rel=0.005)
