"""Each sign of trouble is shown where it is planted, and none on a sound fit."""

import matplotlib
import numpy as np
import pytest
from sklearn.datasets import load_digits, load_iris, make_s_curve, make_swiss_roll

from manifolds import Circle, ManifoldWarning, Sphere, get_manifold
from manifolds.learning import (
    AdaptiveDiffusionMaps,
    BistochasticMaps,
    DiffusionMaps,
    LaplacianEigenmaps,
    integrated_kernel,
)

RING = Circle().sample(400, rng=0).views[:, 0]


def advice(model):
    return " ".join(model.diagnose().advice)


@pytest.mark.parametrize(("space", "n"), [(Sphere(), 1), (get_manifold("flat-torus"), 4)])
def test_a_sound_fit_has_no_advice_and_is_left_as_it_is(space, n):
    model = DiffusionMaps(3).fit(space.sample(800, n, rng=0).views)
    before, found = model.eigenvalues_.copy(), model.diagnose()
    assert found.advice == [] and found.pieces == 1
    assert found.dimension == pytest.approx(space.signal_dim, abs=0.3)
    assert np.array_equal(model.eigenvalues_, before) and model.bandwidth == "auto"


def test_the_neighbours_on_a_circle():
    found = DiffusionMaps(bandwidth=0.05).fit(RING).diagnose()
    assert found.neighbours.mean() == pytest.approx(399 * np.sqrt(0.05 / np.pi) / 2, rel=0.05)


def test_a_spike_is_named_by_the_fit_and_by_the_diagnosis():
    with pytest.warns(ManifoldWarning, match=r"\(rows 400\). Remove them, or leave the bandwidth"):
        model = DiffusionMaps(3, bandwidth=0.1).fit(np.vstack([RING, [2.0, 0.0]]))
    assert "rows 400" in advice(model) and "on sample 400" in str(model.diagnose())


@pytest.mark.parametrize(
    "estimator", [DiffusionMaps, LaplacianEigenmaps, BistochasticMaps, AdaptiveDiffusionMaps]
)
def test_overtones_along_a_strip_are_named_and_raise_no_alarm(estimator):
    """The S-curve is 9.4 long and 2 wide, so four waves along it come before one across."""
    found = estimator(5).fit(make_s_curve(2000, random_state=0)[0]).diagnose()
    assert found.repeats.tolist() == [False, True, True, True, False] and found.advice == []
    assert "columns 1, 2, 3 of the embedding are functions of earlier ones" in str(found)


@pytest.mark.filterwarnings("ignore:the graph falls")
def test_a_direction_within_a_piece_does_not_repeat_the_coordinate_that_parts_the_pieces():
    assert not DiffusionMaps(2).fit(load_iris().data).diagnose().repeats.any()


def test_data_with_no_manifold_is_described_and_raises_no_alarm():
    found = DiffusionMaps(10).fit(load_digits().data).diagnose()
    assert found.advice == [] and "show no manifold" in str(found)


def test_outliers_are_listed_by_their_rows():
    found = DiffusionMaps().fit(np.vstack([[[3.0, 0.0]], RING, [[0.0, 9.0]]])).diagnose()
    assert found.outliers.tolist() == [0, 401] and found.advice == []


def test_a_large_move_is_given_as_its_factor():
    model = DiffusionMaps(bandwidth=6.0).fit(get_manifold("swiss-roll-1").sample(600, 3, 0).views)
    found = model.diagnose()
    factor = np.max(np.maximum(found.spectra / found.spectra[1], found.spectra[1] / found.spectra))
    assert factor > 2 and f"a factor of up to {factor:.3g} " in str(found)


@pytest.mark.filterwarnings("ignore:the samples seem to lie")
def test_too_few_samples_leave_the_default_fit_unsettled():
    assert "do not settle" in advice(DiffusionMaps().fit(make_swiss_roll(300, random_state=0)[0]))


def test_pieces_and_too_few_neighbours():
    with pytest.warns(ManifoldWarning, match="components"):
        model = DiffusionMaps(4, bandwidth=0.1).fit(np.vstack([RING, RING + 9, RING - 9]))
    assert model.diagnose().pieces == 3 and "in pieces" in advice(model)
    narrow = DiffusionMaps(bandwidth=0.02).fit(Sphere().sample(500, rng=0).views)
    assert "weight with itself" in advice(narrow)


def test_a_bridged_fold_shows_as_an_unsettled_spectrum():
    views = get_manifold("swiss-roll-1").sample(600, 3, rng=0).views
    assert "depend on the bandwidth" in advice(DiffusionMaps(bandwidth=6.0).fit(views))


def test_a_precomputed_fit_leaves_out_what_it_cannot_know_and_is_drawn():
    matplotlib.use("Agg")
    model = DiffusionMaps(bandwidth=0.1, affinity="precomputed").fit(integrated_kernel(RING, 0.1))
    assert str(model.diagnose()).count("\n") == 4
    assert [ax.get_title() for ax in model.diagnose().plot().axes] == ["Spikes", "Stability"]
    drawn = DiffusionMaps().fit(RING).diagnose().plot()
    assert [ax.get_title() for ax in drawn.axes] == ["Spikes", "95% intervals"]
