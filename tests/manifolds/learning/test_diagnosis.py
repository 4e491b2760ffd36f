"""Each sign of trouble is shown where it is planted, and none on a sound fit."""

import matplotlib
import numpy as np
import pytest

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.learning import DiffusionMaps, integrated_kernel

RING = Circle().sample(400, rng=0).views[:, 0]


def advice(model):
    return " ".join(model.diagnose().advice)


@pytest.mark.parametrize(("space", "n"), [(Sphere(), 1), (get_manifold("flat-torus"), 4)])
def test_a_sound_fit_has_no_advice_and_is_left_as_it_is(space, n):
    model = DiffusionMaps(3, debias=True).fit(space.sample(800, n, rng=0).views)
    before, found = model.eigenvalues_.copy(), model.diagnose()
    assert found.advice == [] and found.pieces == 1
    assert found.dimension == pytest.approx(space.signal_dim, abs=0.3)
    assert np.array_equal(model.eigenvalues_, before) and model.bandwidth == "auto"


def test_the_neighbours_on_a_circle():
    found = DiffusionMaps(bandwidth=0.05).fit(RING).diagnose()
    assert found.neighbours.mean() == pytest.approx(399 * np.sqrt(0.05 / np.pi) / 2, rel=0.05)


def test_a_spike_is_named_by_the_fit_and_by_the_diagnosis():
    with pytest.warns(ManifoldWarning, match=r"\(rows 400\). Use AdaptiveDiffusionMaps"):
        model = DiffusionMaps(3, bandwidth=0.1).fit(np.vstack([RING, [2.0, 0.0]]))
    assert "rows 400" in advice(model) and "on sample 400" in str(model.diagnose())


def test_a_gaussian_in_ten_dimensions_is_sent_to_the_adaptive_estimator():
    with pytest.warns(ManifoldWarning, match="describe single samples"):
        model = DiffusionMaps(10).fit(np.random.default_rng(0).normal(size=(700, 10)))
    assert "so many dimensions" in advice(model)


def test_pieces_and_too_few_neighbours():
    with pytest.warns(ManifoldWarning, match="components"):
        model = DiffusionMaps(4, bandwidth=0.1).fit(np.vstack([RING, RING + 9, RING - 9]))
    assert model.diagnose().pieces == 3 and "in pieces" in advice(model)
    narrow = DiffusionMaps(bandwidth=0.02).fit(Sphere().sample(500, rng=0).views)
    assert "weight with itself" in advice(narrow)


def test_a_bridged_fold_shows_as_an_unsettled_spectrum():
    views = get_manifold("swiss-roll-1").sample(600, 3, rng=0).views
    assert "depend on the bandwidth" in advice(DiffusionMaps(bandwidth=6.0).fit(views))


def test_a_precomputed_fit_says_what_it_cannot_know_and_is_drawn():
    matplotlib.use("Agg")
    model = DiffusionMaps(bandwidth=0.1, affinity="precomputed").fit(integrated_kernel(RING, 0.1))
    assert str(model.diagnose()).count("not known") == 3
    assert [ax.has_data() for ax in model.diagnose().plot().axes] == [True, False, True]
