"""`NeuralEigenmaps` as a scikit-learn transformer, and its saved files."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks
from terminal import ROOT

pytest.importorskip("torch")

from manifolds import Circle
from manifolds.neural import NeuralEigenmaps

STORED = ROOT / "tests/stored/encoder-format-1"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
FRAME = pd.DataFrame(Circle().sample(100, rng=0).views[:, 0], columns=["x", "y"])


@pytest.mark.filterwarnings("ignore::manifolds.ManifoldWarning")
@parametrize_with_checks([NeuralEigenmaps(2, epochs=2)])
def test_the_contract(estimator, check):
    check(estimator)


def test_names_of_columns_are_checked_and_given_also_after_saving(tmp_path):
    fitted = NeuralEigenmaps(3, epochs=2, bandwidth=0.2).fit(FRAME)
    fitted.save(tmp_path / "model.pt")
    expected = fitted.transform(FRAME[5:])
    for model in fitted, NeuralEigenmaps.load(tmp_path / "model.pt"):
        codes = model.set_output(transform="pandas").transform(FRAME[5:])
        assert list(codes) == [f"neuraleigenmaps{k}" for k in range(3)] and codes.index[0] == 5
        assert np.array_equal(codes, expected) and model.n_features_in_ == 2
        with pytest.raises(ValueError, match="same order"):
            model.transform(FRAME[["y", "x"]])


def test_a_file_of_format_1_opens_whole():
    model = NeuralEigenmaps.load(STORED / "model.pt")
    assert np.allclose(model.transform(EXPECTED["points"]), EXPECTED["outputs"], atol=1e-5)
    assert model.losses_ == EXPECTED["losses"] and len(model.get_feature_names_out()) == 3


@pytest.mark.parametrize(("release", "recipe"), [("0.1.0", "author"), ("0.2.0", "graph")])
def test_an_encoder_of_images_from_each_release_opens_whole(release, recipe):
    """Commit 748a5c4 wrote the first, and 3c58dad the second."""
    folder = ROOT / f"tests/stored/encoder-{release}"
    model = NeuralEigenmaps.load(folder / "model.pt")
    then = json.loads((folder / "expected.json").read_text("utf-8"))
    assert np.allclose(model.transform(np.array(then["points"])), then["outputs"], atol=1e-5)
    assert (model.recipe, model.settings_) == (recipe, then["settings"])
    assert (model.losses_, model.rank_) == (then["losses"], then["rank"])


@pytest.mark.parametrize("place", [0, 700, 10_000, 25_000, -600])
def test_a_zeroed_block_is_found(tmp_path, place):
    data = bytearray((STORED / "model.pt").read_bytes())
    data[place : place + 512] = bytes(512)
    (tmp_path / "model.pt").write_bytes(data)
    with pytest.raises(ValueError, match="is damaged"):
        NeuralEigenmaps.load(tmp_path / "model.pt")


def test_a_flipped_bit_is_found_or_changes_nothing(tmp_path):
    """Padding and dates carry no data. The headers lie at both ends of the file."""
    rng, whole, refused = np.random.default_rng(0), (STORED / "model.pt").read_bytes(), 400
    expected = NeuralEigenmaps.load(STORED / "model.pt").transform(EXPECTED["points"])
    for place in rng.integers(-1500, 2500, refused):
        data = bytearray(whole)
        data[place] ^= 1 << rng.integers(8)
        (tmp_path / "model.pt").write_bytes(data)
        try:
            model = NeuralEigenmaps.load(tmp_path / "model.pt")
        except ValueError as error:
            assert "is damaged" in str(error)
            continue
        refused -= 1
        assert np.array_equal(model.transform(EXPECTED["points"]), expected)
        assert model.losses_ == EXPECTED["losses"]
    assert refused > 200
